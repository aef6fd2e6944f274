"""Cutting a grown tree back, by what it knows itself or by a tally of other rows."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.learners.kernels.pruning import (
    PESSIMISTIC_SLACK,
    estimate_each,
    mark_useless,
    weakest_links,
)
from workbench.trees.kernels.layout import Stop
from workbench.trees.ladder import Ladder
from workbench.trees.losses import Tally, savings_of, training_costs
from workbench.trees.tree import Tree


def collapse(tree: Tree) -> Tree:
    """Undo the splits below which no fewer training rows are misclassified."""
    useless, _ = _weigh(tree, savings_of(tree, training_costs(tree, "errors")), 1e-3)
    return tree.cut(useless, Stop.COLLAPSED)


def pessimistic_cuts(tree: Tree, confidence: float) -> NDArray[np.bool_]:
    """The splits that do not lower the upper confidence limit of the errors."""
    # The limit is for a count, so each mistake counts as its row's weight whatever it costs.
    errors = tree.nodes["weight"] - tree.arrays.values[np.arange(len(tree)), tree.choices]
    estimate_each(tree.nodes, errors, float(confidence), deviations_for(confidence))
    return _weigh(tree, savings_of(tree, errors), PESSIMISTIC_SLACK)[0]


def deviations_for(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def by_price(tree: Tree, cost: str) -> Ladder:
    """Weakest links. The pressure is the price of a leaf, for each training row."""
    alphas = np.empty(len(tree))
    scratch = np.empty((len(tree), 2)), np.empty((len(tree) + 1, 2), np.int64)
    weakest_links(tree.nodes, training_costs(tree, cost), alphas, *scratch)
    return Ladder(tree, np.where(tree.is_split, alphas / tree.nodes["weight"][0], -np.inf))


def by_depth(tree: Tree) -> Ladder:
    """The pressure is the greatest depth, negated."""
    return Ladder.of(tree, -tree.nodes["depth"])


def by_leaf_size(tree: Tree) -> Ladder:
    """The pressure is the fewest rows in a branch."""
    smallest = np.full(len(tree), np.inf)
    np.minimum.at(smallest, tree.nodes["parent"][1:], tree.nodes["rows"][1:])
    return Ladder.of(tree, np.floor(smallest + 1e-6) + 1)


def by_leaves(tree: Tree) -> Ladder:
    """Split by split, as the weakest links go. The pressure is the most leaves, negated."""
    order = np.argsort(-by_price(tree, "impurity").strengths, kind="stable")
    strengths = np.empty(len(tree))
    strengths[order] = -np.cumsum(np.maximum(tree.nodes["n_children"][order] - 1, 0))
    return Ladder.of(tree, strengths)


LIMITS = {"depth": (by_depth, -1), "leaf-size": (by_leaf_size, 1), "leaves": (by_leaves, -1)}
"""For each limit, its ladder and the sign that makes the limit a pressure."""


def by_validation(tally: Tally) -> tuple[Ladder, Floats]:
    """Reduced-error pruning, deepest first. The pressure is the number of cuts made.

    With it comes what each split saves on the tallied rows, once those below it are pruned.
    A split that no row reaches saves nothing, and so is cut.
    """
    tree = tally.tree
    slack = 1e-12 * tally.at_root("errors")
    useless, savings = _weigh(tree, tally.savings("errors"), slack)
    turns = np.cumsum((useless & tree.is_split)[::-1])[::-1]
    return Ladder.of(tree, np.where(useless, turns, np.inf)), savings


def _weigh(tree: Tree, savings: Floats, slack: float) -> tuple[NDArray[np.bool_], Floats]:
    useless = np.empty(len(tree), np.bool_)
    mark_useless(tree.nodes, savings, float(slack), useless)
    return useless, savings
