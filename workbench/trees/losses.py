"""What a node's answer costs, on the rows that grew it and on others."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns, Targets
from workbench.trees.kernels.walks import add_up
from workbench.trees.routing import arrivals
from workbench.trees.tree import Tree

_POWERS = np.arange(5)  # Enough for the square of a squared error.


def training_costs(tree: Tree, cost: str) -> Floats:
    """Each node's cost as a leaf: its weight times its impurity, or what its mistakes come to."""
    if cost == "errors" and not tree.is_regression:
        return tree.policy.mistakes(tree.arrays.values, tree.choices)
    return np.asarray(tree.nodes["weight"] * tree.nodes["impurity"])


def savings_of(tree: Tree, costs: Floats) -> Floats:
    """How much each split lowers these costs, were its children leaves."""
    below = np.bincount(tree.nodes["parent"][1:], costs[1:], len(tree))
    return np.asarray((costs - below) * tree.is_split)


@dataclass(frozen=True, eq=False)
class Tally:
    """Some rows, summed at each node of a tree. A row that is shared out counts in parts.

    A row's loss is its error if that is the `cost`, else its Brier score or squared error.
    """

    tree: Tree
    sums: Floats
    """(node, class) weights; in regression, the weighted powers of the standardised target."""
    n_rows: int

    @classmethod
    def of(
        cls, tree: Tree, columns: Columns, targets: Targets, rows: Rows, progress: Progress
    ) -> Tally:
        width = len(_POWERS) if tree.is_regression else tree.shares.shape[1]
        sums = np.full((len(tree), width), 0.0)  # Else np.add.at maps its pages, holding the GIL.
        for batch in arrivals(tree, columns, rows, progress):
            found = rows[batch["row"]]
            nodes = batch["node"].astype(np.intp)
            amounts = targets.weights[found] * batch["share"]
            if not tree.is_regression:
                np.add.at(sums.reshape(-1), nodes * width + targets.classes[found], amounts)
                continue
            deviations = _standardised(tree, targets.numbers[found])
            for power in _POWERS:
                sums[:, power] += np.bincount(nodes, amounts, len(tree))
                amounts = amounts * deviations
        add_up(tree.parents, sums)
        return cls(tree, sums, len(rows))

    @classmethod
    def of_training(cls, tree: Tree) -> Tally:
        """Without the rows, which leaves out the spread of squared errors."""
        sums, nodes = tree.arrays.values, tree.nodes
        if tree.is_regression:
            means = _standardised(tree, sums[:, 0])
            squares = means**2 + nodes["impurity"] / _unit(tree) ** 2
            sums = (means[:, None] ** _POWERS) * nodes["weight"][:, None]
            sums[:, 2] = squares * nodes["weight"]
            sums[:, 3:] = np.nan
        return cls(tree, sums, round(nodes["rows"][0]))

    @cached_property
    def weights(self) -> Floats:
        """At each node."""
        return self.sums[:, 0] if self.tree.is_regression else self.sums.sum(axis=1)

    def total_weight(self, cost: str) -> float:
        """What the loss is a mean over. Mistakes are priced by their costs, not by emphasis too."""
        is_priced = cost == "errors" and self.tree.policy.costs is not None
        return float(
            (self.sums[0] / self.tree.policy.emphasis).sum() if is_priced else self.weights[0]
        )

    def at_root(self, cost: str, power: int = 1) -> float:
        """The sum of the rows' losses to a `power`, were the root a leaf."""
        return float(self._losses(slice(1), np.zeros(1, np.intp), cost, power)[0])

    def as_leaves(self, cost: str) -> Floats:
        """The same for each node."""
        return self._losses(slice(None), np.arange(len(self.tree)), cost, 1)

    def savings(self, cost: str, power: int = 1) -> Floats:
        """How much each split lowers that sum. Rows at an empty branch keep the node's answer."""
        parents = self.tree.nodes["parent"][1:]
        children = np.arange(1, len(self.tree))
        before, after = (self._losses(slice(1, None), x, cost, power) for x in (parents, children))
        return np.bincount(parents, before - after, len(self.tree)).astype(np.float64)

    def _losses(self, nodes: slice, answering: NDArray[np.intp], cost: str, power: int) -> Floats:
        tree = self.tree
        sums = self.sums[nodes]
        if tree.is_regression:
            order = 2 * power
            answers = -_standardised(tree, tree.shares[answering, 0])
            terms = (comb(order, k) * sums[:, k] * answers ** (order - k) for k in range(order + 1))
            return np.asarray(sum(terms) * np.float64(_unit(tree)) ** order)
        if cost == "errors":
            return tree.policy.mistakes(sums, tree.choices[answering], power)
        shares = tree.shares[answering]
        briers = 1 - 2 * shares + np.einsum("nc,nc->n", shares, shares)[:, None]
        return np.asarray(np.einsum("nc,nc->n", sums, briers**power))


def _unit(tree: Tree) -> float:
    return float(np.sqrt(tree.nodes["impurity"][0])) or 1.0


def _standardised(tree: Tree, numbers: Floats) -> Floats:
    return np.asarray((numbers - tree.shares[0, 0]) / _unit(tree))
