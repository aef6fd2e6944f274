"""Rows laid over a tree. A model holds none, so whatever needs them asks here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.jit import Array
from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns, Targets
from workbench.data.matching import match_columns
from workbench.data.predictors import values_at
from workbench.data.schema import Predictor
from workbench.data.table import Table
from workbench.trees.bars import level_bars, number_bars
from workbench.trees.branches import child_conditions
from workbench.trees.model import Model
from workbench.trees.routing import answers_for, arrivals
from workbench.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class SplitHistogram:
    column: int
    heights: NDArray[np.float64]
    """(bar, class) weights; in regression, one column."""
    means: NDArray[np.float64]
    """The mean target of each bar, in regression."""
    cuts: list[float]
    """Where the branches part, from 0 at the left to 1 at the right."""


@dataclass(frozen=True, eq=False)
class Evidence:
    model: Model
    columns: Columns
    targets: Targets
    rows: Rows | None = None
    """Those that are meant, if not all."""

    @classmethod
    def of(cls, model: Model, data: Table | pd.DataFrame) -> Evidence:
        """For raw rows, such as a test file's. Those without a known target are left out."""
        frame = model.prepared(data)
        target = model.target
        if target.name not in frame:
            raise InputError(f"The rows lack the target, {quoted(target.name)}.")
        kind = Kind.NOMINAL if target.classes else Kind.NUMERIC
        answers = match_columns(
            frame, [Predictor(target.name, kind, tuple(target.class_names))], ()
        )[0].values[0]
        if not (known := ~np.isnan(answers)).any():
            raise InputError(f"No row has a value of {quoted(target.name)} that the tree knows.")
        answers = answers[known]
        zeros = np.zeros(np.count_nonzero(known))
        classes, numbers = (answers, zeros) if target.classes else (zeros, answers)
        return cls(
            model,
            model.match(frame[known])[0],
            Targets(classes.astype(np.uint32), numbers, zeros + 1),
        )

    @property
    def tree(self) -> Tree:
        return self.model.tree

    @cached_property
    def _arrivals(self) -> tuple[Array, NDArray[np.int64]]:
        """In depth-first order of node, so that a subtree's are adjacent; and that order."""
        everyone = np.arange(len(self.targets.weights), dtype=np.uint32)
        rows = everyone if self.rows is None else self.rows
        found = np.concatenate(list(arrivals(self.tree, self.columns, rows)))
        found["row"] = rows[found["row"]]
        order = np.argsort(self.tree.preorder[found["node"]])
        found = found.take(order)
        return found, self.tree.preorder[found["node"]]

    def rows_of(self, node: int) -> tuple[Rows, NDArray[np.float64]]:
        """The rows that reach a node, in order, and how much of each does."""
        found, places = self._arrivals
        first = self.tree.preorder[node]
        found = found[slice(*places.searchsorted([first, first + self.tree.sizes[node]]))]
        rows, which = np.unique(found["row"], return_inverse=True)
        return rows.astype(np.uint32), np.bincount(which, found["share"]).astype(np.float64)

    def spread_of(
        self, rows: Rows, shares: NDArray[np.float64] | float = 1.0
    ) -> NDArray[np.float64]:
        """How many of these rows reach each node."""
        member = np.zeros(len(self.targets.weights))
        member[rows] = shares
        return self._totals(member[self._arrivals[0]["row"]])

    @cached_property
    def errors(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each node, its rows, and the tree's error rate or RMSE on them (NaN if none)."""
        found = self._arrivals[0]
        tree = self.tree
        # A blended row has one answer, wherever its parts went.
        rows_met, which = np.unique(found["row"], return_inverse=True)
        answers = answers_for(tree, self.columns, rows_met.astype(np.uint32))
        if tree.is_regression:
            losses = ((answers[:, 0] - self.targets.numbers[rows_met]) ** 2)[which]
        else:
            losses = (tree.policy.choose(answers) != self.targets.classes[rows_met])[which]
        rows = self._totals(1.0)
        means = self._totals(losses) / np.where(rows > 0, rows, np.nan)
        return rows, np.sqrt(means) if self.tree.is_regression else means

    def histogram(self, node: int) -> SplitHistogram:
        """Of the column that splits a node, over the node's rows."""
        conditions = [each for each in child_conditions(self.tree, node) if not each.is_gap]
        column = conditions[0].column
        rows, shares = self.rows_of(node)
        values = values_at(self.columns, column, rows)
        known = ~np.isnan(values)
        weights = (shares * self.targets.weights[rows])[known]
        rows, values = rows[known], values[known]
        if conditions[0].levels is None:
            bars, n_bars, cuts = number_bars(values, [each.high for each in conditions[:-1]])
        else:
            bars, n_bars, cuts = level_bars(values, [each.levels or () for each in conditions])
        width = self.tree.answers.shape[1]
        cells = np.bincount(
            (bars + 1) * width + self.targets.classes[rows], weights, (n_bars + 1) * width
        )
        heights = cells.reshape(-1, width)[1:].astype(np.float64)
        sums = np.bincount(bars + 1, weights * self.targets.numbers[rows], n_bars + 1)[1:]
        return SplitHistogram(column, heights, sums / np.maximum(heights.sum(axis=1), 1e-300), cuts)

    def _totals(self, amounts: Array | float) -> NDArray[np.float64]:
        found = self._arrivals[0]
        own = np.bincount(found["node"], found["share"] * amounts, len(self.tree))
        return self.tree.subtree_sums(own[:, None])[:, 0]
