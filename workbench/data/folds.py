"""Dealing rows into folds."""

import numpy as np
from numpy.typing import NDArray

from workbench.data.dataset import Dataset, Rows


def deal_folds(dataset: Dataset, rows: Rows, n_folds: int, seed: int) -> NDArray[np.intp]:
    """A fold number for each of `rows`, with each class spread evenly, however small it is.

    In regression the target's range is spread evenly instead. The rows of a group stay together,
    where there are groups enough.
    """
    lots = np.random.default_rng(seed)
    targets = dataset.targets
    if dataset.groups is not None:
        found, groups = np.unique(dataset.groups[rows], return_inverse=True)
        if len(found) >= n_folds:
            outcomes = targets.classes[rows] + targets.numbers[rows]
            return _deal_groups(groups, outcomes, n_folds, lots)
    order = _in_order_of_target(dataset, rows, lots)
    folds = np.empty(len(rows), np.intp)
    if dataset.target.classes:
        folds[order] = np.arange(len(rows)) % n_folds
    else:
        folds[order] = _in_rounds(len(rows), n_folds, lots)
    return folds


def hold_out(dataset: Dataset, rows: Rows, share: float, seed: int) -> NDArray[np.bool_]:
    """About that share of each class, or of the groups; never none of `rows`, nor all."""
    lots = np.random.default_rng(seed)
    held = np.zeros(len(rows), np.bool_)
    if dataset.groups is not None:
        found, groups = np.unique(dataset.groups[rows], return_inverse=True)
        if len(found) > 1:
            return np.asarray(lots.permutation(len(found))[groups] < _part_of(len(found), share))
    count = _part_of(len(rows), share)
    evenly = ((np.arange(count) + lots.random()) * (len(rows) / count)).astype(np.intp)
    held[_in_order_of_target(dataset, rows, lots)[evenly]] = True
    return held


def _in_rounds(count: int, n_folds: int, lots: np.random.Generator) -> NDArray[np.intp]:
    """Fold numbers, of which each round has every one, in an order of its own."""
    rounds = np.tile(np.arange(n_folds), (-(-count // n_folds), 1))
    return lots.permuted(rounds, axis=1).ravel()[:count]


def _part_of(count: int, share: float) -> int:
    return max(min(round(count * share), count - 1), 1)


def _in_order_of_target(
    dataset: Dataset, rows: Rows, lots: np.random.Generator
) -> NDArray[np.intp]:
    """Places among `rows`; equals come in random order."""
    order = lots.permutation(len(rows))
    targets = dataset.targets
    if dataset.target.classes:
        return order[np.argsort(targets.classes[rows[order]].astype(np.uint16), kind="stable")]
    return order[np.argsort(targets.numbers[rows[order]], kind="stable")]


def _deal_groups(
    groups: NDArray[np.intp], outcomes: NDArray[np.float64], n_folds: int, lots: np.random.Generator
) -> NDArray[np.intp]:
    """In rounds of groups alike in size and outcome, each dealt by lot."""
    sizes = np.bincount(groups)
    means = np.bincount(groups, outcomes) / sizes
    order = np.lexsort((lots.random(len(sizes)), means, -np.log2(sizes).round()))
    folds = np.empty(len(sizes), np.intp)
    folds[order] = _in_rounds(len(sizes), n_folds, lots)
    return folds[groups]
