"""Sending rows down a tree."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from workbench.core.jit import Array
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.trees.kernels.routing import ABREAST, route_rows
from workbench.trees.tree import Tree

ARRIVAL = np.dtype([("row", np.int32), ("node", np.int32), ("share", np.float64)], align=True)
_BATCH_CELLS = 1 << 19


def arrivals(
    tree: Tree, columns: Columns, rows: Rows, progress: Progress | None = None
) -> Iterator[Array]:
    """Where rows end up, as batches of `ARRIVAL`, in order of their place in `rows`.

    A blended row arrives at several leaves, with shares that add up to one.
    """
    batch = min(len(rows), _BATCH_CELLS // tree.shares.shape[1])
    pending, lanes = np.empty(len(tree), ARRIVAL), np.empty((2, ABREAST), np.uint32)
    done = 0
    while done < len(rows):
        if progress:
            progress.check()
        found = np.empty(batch + 2 * len(tree), ARRIVAL)
        done, count = route_rows(tree.arrays, columns, rows, done, found, pending, lanes)
        yield found[:count]


def answers_for(
    tree: Tree, columns: Columns, rows: Rows, progress: Progress | None = None
) -> NDArray[np.float64]:
    """(row, class) probabilities; in regression one column, the prediction."""
    answers = np.empty((len(rows), tree.shares.shape[1]))
    for batch in arrivals(tree, columns, rows, progress):
        first = batch["row"][0]
        end = batch["row"][-1] + 1
        found = tree.shares.take(batch["node"], axis=0)
        if len(batch) > end - first:
            starts = np.searchsorted(batch["row"], np.arange(first, end))
            found = np.add.reduceat(found * batch["share"][:, None], starts)
        answers[first:end] = found
    return tree.policy.probabilities(answers)
