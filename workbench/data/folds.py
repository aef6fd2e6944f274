"""Dealing rows into folds."""

import numpy as np
from numpy.typing import NDArray

from workbench.data.dataset import Dataset, Rows


def deal_folds(dataset: Dataset, rows: Rows, n_folds: int, seed: int) -> NDArray[np.intp]:
    """A fold number for each of `rows`, with each class spread evenly, however small it is.

    In regression the target's range is spread evenly instead.
    """
    lots = np.random.default_rng(seed)
    order = lots.permutation(len(rows))
    folds = np.empty(len(rows), np.intp)
    if dataset.target.classes:
        classes = dataset.targets.classes[rows[order]].astype(np.uint16)
        folds[order[np.argsort(classes, kind="stable")]] = np.arange(len(rows)) % n_folds
    else:
        order = order[np.argsort(dataset.targets.numbers[rows[order]], kind="stable")]
        rounds = np.tile(np.arange(n_folds), (-(-len(rows) // n_folds), 1))
        folds[order] = lots.permuted(rounds, axis=1).ravel()[: len(rows)]
    return folds
