"""Cutting a grown tree back."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from workbench.core.parallel import map_in_threads
from workbench.data.folds import deal_folds
from workbench.learners.growth import Training
from workbench.learners.kernels.pruning import (
    PESSIMISTIC_SLACK,
    estimate_each,
    mark_useless,
    weakest_links,
)
from workbench.trees.kernels.layout import Stop
from workbench.trees.losses import held_out_savings, training_costs
from workbench.trees.tree import Tree

FEWEST_ROWS_TO_PRUNE = 30
MOST_ROWS_FOR_TEN_FOLDS = 2_000
MOST_ROWS_FOR_FOLDS = 50_000


def collapse(tree: Tree) -> Tree:
    """Undo the splits below which no fewer training rows are misclassified."""
    return _cut_useless(tree, training_costs(tree, "errors"), 1e-3, Stop.COLLAPSED)


def prune_pessimistically(tree: Tree, confidence: float) -> Tree:
    """Undo the splits that do not lower the upper confidence limit of the errors."""
    errors = training_costs(tree, "errors")
    estimate_each(tree.nodes, errors, float(confidence), deviations_for(confidence))
    return _cut_useless(tree, errors, PESSIMISTIC_SLACK, Stop.PRUNED)


def deviations_for(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def _cut_useless(tree: Tree, costs: NDArray[np.float64], slack: float, why: Stop) -> Tree:
    useless = np.empty(len(tree), np.bool_)
    mark_useless(tree.nodes, costs, slack, useless)
    return tree.cut(useless, why)


def critical_alphas(tree: Tree, cost: str) -> NDArray[np.float64]:
    """For each split, the price of a leaf per training row from which it is pruned."""
    alphas = np.empty(len(tree))
    scratch = np.empty((len(tree), 2)), np.empty((len(tree) + 1, 2), np.int64)
    weakest_links(tree.nodes, training_costs(tree, cost), alphas, *scratch)
    return np.asarray(alphas / tree.nodes["weight"][0])


def prune_at(tree: Tree, alpha: float, cost: str) -> Tree:
    return tree.cut(critical_alphas(tree, cost) <= alpha * (1 + 1e-9))


def prune_by_cross_validation(
    grow: Callable[[Training], Tree], training: Training, cost: str, seed: int
) -> Tree:
    """Grow a tree, and take the subtree whose like did best on held-out rows."""
    n_rows = len(training.rows)
    if n_rows < FEWEST_ROWS_TO_PRUNE:
        return grow(training)
    n_folds = 10 if n_rows <= MOST_ROWS_FOR_TEN_FOLDS else 5
    folds = deal_folds(training.dataset, training.rows, n_folds, seed)

    def try_fold(fold: int) -> tuple[Tree, NDArray[np.float64], NDArray[np.float64]]:
        tree = grow(training.only(folds != fold))
        columns, held_out = training.dataset.columns, training.rows[folds == fold]
        saved = held_out_savings(tree, columns, training.targets, held_out, cost, training.progress)
        return tree, critical_alphas(tree, cost), saved

    # Fold -1 holds nothing out, so it grows the tree itself.
    n_tried = n_folds if n_rows <= MOST_ROWS_FOR_FOLDS else 1
    (tree, alphas, _), *trials = map_in_threads(
        try_fold, range(-1, n_tried), worthwhile=n_rows > 300
    )
    steps = np.unique(alphas)
    # Each subtree is the best from its step to the next, and is tried at their geometric mean.
    prices = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf)
    savings = np.zeros(len(prices))
    for _, trial_alphas, saved in trials:
        first_gone = np.searchsorted(prices, trial_alphas)
        savings += saved.sum() - np.cumsum(np.bincount(first_gone, saved, len(prices)))
    simplest_best = np.flatnonzero(savings >= savings.max() - 1e-9 * np.abs(savings).max())[-1]
    return tree.cut(alphas <= steps[simplest_best] * (1 + 1e-9))
