"""What the learners of one greedy tree share: their options, and growing then pruning."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.jit import Array, Record
from workbench.core.kernels.impurity import CRITERIA, SQUARED_ERROR
from workbench.core.limits import MAX_ROWS
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.dataset import Dataset, Rows
from workbench.data.frames import as_table
from workbench.data.notices import Notice
from workbench.data.schema import Goal, Task
from workbench.data.steps.balance import Balance
from workbench.data.table import Table
from workbench.learners import options
from workbench.learners.base import Learner
from workbench.learners.growth import Grower, GrowthKernel, Part, Training
from workbench.learners.pruning import LIMITS, by_price, by_validation, pessimistic_cuts
from workbench.learners.ranking import Ranking
from workbench.learners.trials import prune_by_cross_validation, tally_on
from workbench.learners.validation import Validation, shares_rows, table_of, validation_dataset
from workbench.trees.kernels.layout import Stop
from workbench.trees.losses import training_costs
from workbench.trees.members import Member
from workbench.trees.merging import merged
from workbench.trees.model import Model
from workbench.trees.tree import Tree

_ALL_CUTS = 1e300
_DEPTHS_TRIED = (1, 2, 3, 4, 6)
_LEAF_SHARES_TRIED = (0.003, 0.01, 0.03)
_CONFIDENCES_TRIED = (0.01, 0.1, 0.25, 0.5)
_PRICES_TRIED = (0.0003, 0.001, 0.003, 0.01, 0.03)  # As shares of the root's cost.


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Learner, options.PruningOptions, options.GrowthOptions):
    """Grows one tree greedily, then prunes it."""

    seed: int = options.SEED.default(0)
    validation_rows: Table | None = field(default=None, repr=False)
    """Where `validation` was given as a table rather than as a file's name."""

    def __post_init__(self) -> None:
        given: object = self.validation
        if isinstance(given, Table | pd.DataFrame):
            object.__setattr__(self, "validation_rows", as_table(given))
            object.__setattr__(self, "validation", None)
        elif isinstance(given, PathLike):
            object.__setattr__(self, "validation", fspath(given))
        super().__post_init__()
        if self.prune == "leaves" and not self.limit:
            raise InputError("A tree has at least one leaf, so the limit must be 1 or more.")

    @property
    def briefs(self) -> list[str]:
        """A limit is told with its kind, as in 'pruned to depth 3'."""
        if self.prune not in LIMITS:
            return super().briefs
        words = {"depth": "depth {:,}", "leaf-size": "leaves of {:,}", "leaves": "{:,} leaves"}
        usual = type(self)().settings()
        unpruned = {
            name: usual[name] for name in options.PruningOptions.options() if name != "merge"
        }
        others = self.with_options(**unpruned).briefs
        return [*others, f"pruned to {words[self.prune].format(self.limit)}"]

    def cannot_predict(self, goal: Goal) -> str | None:
        if reason := super().cannot_predict(goal):
            return reason
        if goal.task is Task.REGRESS and self.prune == "pessimistic":
            return f"Pessimistic pruning counts wrong classes, and {quoted(goal.name)} is a number."
        return None

    def learn(self, training: Training) -> Tree:
        training = replace(training, shelf=[]) if training.shelf is None else training
        if self.prune == "reduced-error":
            parts = self.validation_for(training)
            ladder, _ = by_validation(tally_on(self.full_tree(parts.growing), parts.judging))
            tree = ladder.at(_ALL_CUTS)
        else:
            tree = self.completed(self._pruned(training), training)
        return merged(tree, self.criterion) if self.merge or self.prune == "merge" else tree

    def member(self, training: Training) -> Member:
        """Its tree, for an ensemble."""
        if self.is_as_grown and not training.dataset.others:
            return self.grower_for(training).grow_member(training.rows)
        return Member(self.learn(training))

    @property
    def is_as_grown(self) -> bool:
        """Whether its tree is just what its grower gives, which shares out no row."""
        return False

    def _pruned(self, training: Training) -> Tree:
        if self.prune == "cost-complexity" and self.alpha is None:
            return prune_by_cross_validation(
                self.grow, training, self.cost, self.seed, self.within_se
            )
        tree = self.grow(training)
        if self.prune == "cost-complexity" and self.alpha is not None:
            return by_price(tree, self.cost).at(self.alpha)
        if self.prune in LIMITS:
            ladder_of, sign = LIMITS[self.prune]
            return tree.cut(ladder_of(tree).cuts(sign * self.limit), self.why_cut)
        return self.prune_pessimistically(tree, training) if self.prune == "pessimistic" else tree

    @property
    def why_cut(self) -> Stop:
        return Stop.LIMITED if self.prune in LIMITS else Stop.PRUNED

    @property
    def validation_source(self) -> object:
        """What the validation rows depend on; None if it needs none."""
        if self.prune != "reduced-error":
            return None
        return self.validation_rows or self.validation or (self.validation_percent, self.seed)

    def with_validation_read(self) -> Self:
        """Holding the file's rows as they first were, whatever becomes of the file."""
        is_read = self.validation and self.prune == "reduced-error"
        held = self.validation_rows
        if is_read and held and held.path == Path(str(self.validation)).expanduser():
            return self
        return replace(self, validation_rows=table_of(str(self.validation)) if is_read else None)

    def validation_for(self, training: Training) -> Validation:
        if not (source := self.validation_rows or self.validation):
            return Validation.split_from(training, self.validation_percent, self.seed)
        other = validation_dataset(training.dataset, source)
        rows = np.flatnonzero(other.targets.weights).astype(np.uint32)
        weighed = replace(other, table=training.dataset.table)
        return Validation(
            training, self.training_for(weighed, rows, training.progress), other.notices
        )

    def require_apart(self, dataset: Dataset, test: Dataset) -> None:
        source = self.prune == "reduced-error" and (self.validation_rows or self.validation)
        if source and shares_rows(source, dataset, test):
            raise InputError(
                "Validation rows are among the test rows. Rows that choose the pruning cannot "
                "score it, so give other rows for one of the two."
            )

    def rows_grown_on(self, dataset: Dataset, rows: Rows) -> Rows:
        if not isinstance(self.validation_source, tuple):
            return rows
        return self.validation_for(self.training_for(dataset, rows, Progress())).growing.rows

    def fit_training(self, training: Training) -> Model:
        notices = self.validation_for(training).notices if self.validation_source else ()
        tree = self.learn(training)
        return self.model_of(
            tree, training.dataset, [*notices, *self.notices_about(tree, training)]
        )

    def notices_about(self, tree: Tree, training: Training) -> list[Notice]:
        return []

    @property
    def raises_subtrees(self) -> bool:
        return False

    def without_raising(self) -> Self:
        return self

    @property
    def balancing(self) -> list[Balance]:
        return [Balance()] if self.balance else []

    def variants(self, training: Training) -> list[Self]:
        """From a stump to a bushy tree, by depth, by leaf size and by the strength of pruning."""
        pruned = self.pruned_variants(training)
        # Choosing a price inside each trial would take ten times as long.
        mild = pruned[0] if self.prune == "cost-complexity" and self.alpha is None else self
        sizes = {max(round(share * len(training.rows)), 3) for share in _LEAF_SHARES_TRIED}
        limited = [
            *(mild.with_options(max_depth=depth) for depth in _DEPTHS_TRIED),
            *(mild.with_options(min_leaf=size) for size in sorted(sizes)),
        ]
        return list(dict.fromkeys([self, *pruned, *limited]))

    def pruned_variants(self, training: Training) -> list[Self]:
        if self.prune == "pessimistic":
            return [self.with_options(confidence=each) for each in _CONFIDENCES_TRIED]
        if self.prune in LIMITS or self.prune == "reduced-error":
            return []
        root = self.with_options(max_depth=0).grow(training)
        scale = training_costs(root, self.cost)[0] / root.nodes["weight"][0]
        prices = (float(f"{scale * share:.2g}") for share in _PRICES_TRIED)
        return [self.with_options(prune="cost-complexity", alpha=price) for price in prices]

    @abstractmethod
    def grower_for(self, training: Training) -> Grower: ...

    def grow(self, training: Training, part: Part | None = None) -> Tree:
        grower = self.grower_for(training)
        return grower.grow_part(part) if part else grower.grow(training.rows)

    def full_tree(self, training: Training, part: Part | None = None) -> Tree:
        """Not pruned, and ready for any row."""
        return self.completed(self.grow(training, part), training, part)

    def completed(self, tree: Tree, training: Training, part: Part | None = None) -> Tree:
        return self.finish(self.readable(tree, training), training, part)

    def readable(self, tree: Tree, training: Training) -> Tree:
        """With its thresholds as they are to be shown."""
        return tree

    @property
    def ranking(self) -> Ranking:
        return Ranking.GAIN

    def merit(self, candidate: Record, impurity: float) -> float:
        """Of a `CANDIDATE` split, at a node of that impurity. The greatest wins."""
        return float(candidate["gain"])

    def eligible(self, candidates: Array) -> list[bool]:
        """Which of a node's `CANDIDATE` splits may be chosen."""
        return [True] * len(candidates)

    def prune_pessimistically(self, tree: Tree, training: Training) -> Tree:
        return tree.cut(pessimistic_cuts(tree, self.confidence))

    def finish(self, tree: Tree, training: Training, part: Part | None) -> Tree:
        """Work that is only worth doing on the pruned tree."""
        return tree

    def grower(self, kernel: GrowthKernel, training: Training, **rules: float) -> Grower:
        n_classes = len(training.dataset.target.classes)
        # The squared error of classes is their Gini impurity.
        criterion = "gini" if self.criterion == "squared-error" else self.criterion
        rules |= {
            "criterion": CRITERIA[criterion] if n_classes else SQUARED_ERROR,
            "max_depth": MAX_ROWS if self.max_depth is None else self.max_depth,
            "min_leaf": self.min_leaf,
        }
        rules.setdefault("min_split", max(self.min_split, 2 * self.min_leaf))
        columns = training.dataset.columns
        progress, policy = training.progress, training.policy
        return Grower(
            kernel,
            columns,
            training.targets,
            n_classes,
            rules,
            progress,
            policy,
            shelf=training.shelf,
        )
