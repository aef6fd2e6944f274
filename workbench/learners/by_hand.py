"""Splits that a person chooses, counted by the same grower as any other."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.wording import quoted
from workbench.data.predictors import values_at
from workbench.learners.candidates import Candidate, candidates_at
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Part, Training
from workbench.trees.kernels.layout import ENTRY, GROUPS, TEST, THRESHOLDS, Stop, TreeArrays
from workbench.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Site:
    """A node's rows, from which the subtrees that could stand there are made."""

    learner: TreeLearner
    training: Training
    part: Part

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Each column's best split, the best first."""
        return candidates_at(self.learner, self.training, self.part)

    def weighed(self) -> Site:
        """With its candidates found, which takes a while."""
        _ = self.candidates
        return self

    def levels(self, column: int) -> dict[int, float]:
        """Those that occur here, with their rows."""
        values = self.values(column)
        rows = np.bincount(
            values[~np.isnan(values)].astype(np.intp), self.part.shares[~np.isnan(values)]
        )
        return {int(level): float(rows[level]) for level in np.flatnonzero(rows)}

    def values(self, column: int) -> Floats:
        """Numbers or places of levels, with NaN for gaps."""
        return values_at(self.training.dataset.columns, column, self.part.rows)

    def best_split(self, column: int | None = None) -> Tree:
        found = next((each for each in self.candidates if column in (None, each.column)), None)
        if found is None:
            subject = "any column" if column is None else self._name(column)
            raise InputError(
                f"{self.learner.name} finds no split by {subject} here that helps and is allowed. "
                "You can still choose one yourself."
            )
        return _marked(found.stump)

    def split_at(self, column: int, threshold: float) -> Tree:
        values = self.values(column)
        entries = [(threshold, 0), (np.inf, 1)]
        return self._split(column, THRESHOLDS, entries, values <= threshold, values > threshold)

    def split_between(self, column: int, first: Collection[int]) -> Tree:
        """The `first` levels against the others that occur here."""
        values = self.values(column)
        entries = [(float(level), int(level not in first)) for level in self.levels(column)]
        is_first = np.isin(values, list(first))
        return self._split(column, GROUPS, entries, is_first, ~is_first & ~np.isnan(values))

    def regrown(self) -> Tree:
        """In full, by the learner's own rules."""
        subtree = self.learner.full_tree(self.training, self.part)
        if len(subtree) == 1:
            raise InputError(f"{self.learner.name} finds nothing to grow here.")
        return subtree

    def _name(self, column: int) -> str:
        return quoted(self.training.dataset.predictors[column].name)

    def _split(
        self, column: int, kind: int, entries: list[tuple[float, int]], *sides: np.ndarray
    ) -> Tree:
        """Rows that lack the column join the branch with more rows."""
        if not all(side.any() for side in sides):
            raise InputError(f"Every row here that has {self._name(column)} would go the same way.")
        rows, shares, depth = self.part
        gaps = ~(sides[0] | sides[1])
        larger = int(shares[sides[1]].sum() > shares[sides[0]].sum())
        members = [side | (gaps & (branch == larger)) for branch, side in enumerate(sides)]
        parts = [self.part, *(Part(rows[each], shares[each], depth + 1) for each in members)]
        grower = self.learner.with_options(max_depth=0).grower_for(self.training)
        leaves = [grower.grow_part(part) for part in parts]
        nodes, values, class_rows = (
            np.concatenate([x.arrays[i] for x in leaves]) for i in range(3)
        )
        root = nodes[0]
        root["first_child"], root["n_children"], root["first_test"], root["n_tests"] = 1, 2, 0, 1
        root["gap_branch"] = larger
        root["gap_rows"] = shares[gaps].sum()
        tests = np.array([(column, kind, 0, len(entries), False, 0, 0, 0)], TEST)
        arrays = TreeArrays(nodes, values, class_rows, tests, np.array(entries, ENTRY))
        return _marked(Tree.gather(arrays, leaves[0].is_regression, leaves[0].policy))


def _marked(stump: Tree) -> Tree:
    nodes = stump.nodes.copy()
    nodes["stop"][nodes["stop"] != Stop.PURE] = Stop.BY_HAND
    nodes["stop"][0] = Stop.BY_HAND
    return replace(stump, arrays=stump.arrays._replace(nodes=nodes))
