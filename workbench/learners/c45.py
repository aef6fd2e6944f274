"""C4.5 (Quinlan, 1993), release 8."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.jit import Array, Record
from workbench.core.options import Option
from workbench.data.kernels.layout import LEVELS, Columns
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Grower, Part, Training
from workbench.learners.kernels.c45 import NEAR_AVERAGE, NO_SPLIT, grow_c45
from workbench.learners.kernels.layout import CANDIDATE
from workbench.learners.kernels.raising import prune_with_raising
from workbench.learners.kernels.seen import lower_thresholds, note_closeness
from workbench.learners.options import CRITERION, MIN_LEAF, PRUNE
from workbench.learners.pruning import collapse, deviations_for
from workbench.learners.ranking import Ranking
from workbench.trees.kernels.layout import ENTRY
from workbench.trees.tree import Tree

GAIN_RATIO = replace(CRITERION, choices={"entropy": "gain ratio"})
MIN_WEIGHT = replace(MIN_LEAF, help="At least two branches of a split must hold this much weight.")
RAISING = Option(
    "Raise subtrees",
    "Lets pruning replace a split by its largest branch.",
    bool,
    only_when=("prune", "pessimistic"),
    brief="no raising",
)

_MANY_LEVELS_PER_ROW = 0.3


@dataclass(frozen=True, kw_only=True)
class C45(TreeLearner):
    """Gain ratio, thresholds on numbers, gaps shared among branches, and pessimistic pruning."""

    name = "C4.5"
    command = "c45"
    summary = "ID3 grown up: cuts numbers, shares out gaps, and prunes as it goes."

    criterion: str = GAIN_RATIO.default("entropy")
    min_leaf: int = MIN_WEIGHT.default(2)
    prune: str = PRUNE.default("pessimistic")
    raising: bool = RAISING.default(True)

    def grower_for(self, training: Training) -> Grower:
        # Fractions of rows and heavy rows may split, so the usual floor of two is no floor here.
        grower = self.grower(grow_c45, training, min_split=self.min_split * (self.min_split > 2))
        return replace(grower, candidates=_column_facts(training))

    def grow(self, training: Training, part: Part | None = None) -> Tree:
        return collapse(super().grow(training, part))

    @property
    def raises_subtrees(self) -> bool:
        return self.raising and self.prune == "pessimistic"

    def without_raising(self) -> Self:
        return self.with_options(raising=False)

    @property
    def ranking(self) -> Ranking:
        return Ranking.GAIN_RATIO

    def merit(self, candidate: Record, impurity: float) -> float:
        return float(candidate["ratio"])

    def eligible(self, candidates: Array) -> list[bool]:
        gains = candidates["gain"]
        counted = gains[(gains != NO_SPLIT) & ~candidates["many_levels"]]
        return [bool(len(counted) and gain >= counted.mean() - NEAR_AVERAGE) for gain in gains]

    def prune_pessimistically(self, tree: Tree, training: Training) -> Tree:
        if not self.raising:
            return super().prune_pessimistically(tree, training)
        rules = {"confidence": self.confidence, "deviations": deviations_for(self.confidence)}
        return self.grower(prune_with_raising, training, **rules).grow(training.rows, tree)

    def readable(self, tree: Tree, training: Training) -> Tree:
        """Move each threshold down to a value that a training row has."""
        columns, tests = training.dataset.columns, tree.arrays.tests
        entries = np.frombuffer(bytearray(tree.arrays.entries), ENTRY)
        order = tests["column"].argsort(kind="stable")
        lower_thresholds(columns, training.rows, tests, order, entries, _room_for_codes(columns))
        training.progress.check()
        return replace(tree, arrays=tree.arrays._replace(entries=entries))


def _room_for_codes(columns: Columns) -> Array:
    return np.empty(columns.values.shape[1], np.uint32)


def _column_facts(training: Training) -> Array:
    columns = training.dataset.columns
    facts = np.zeros(len(columns.facts), CANDIDATE)
    many = columns.facts["size"] >= _MANY_LEVELS_PER_ROW * len(training.rows)
    many &= columns.facts["kind"] == LEVELS
    facts["many_levels"] = many & ~many.all()
    note_closeness(
        columns, training.rows, facts, _room_for_codes(columns), training.progress.cancel_flag
    )
    return facts
