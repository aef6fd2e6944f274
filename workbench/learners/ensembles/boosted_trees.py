"""Binning a table for boosting, and running the kernel that grows its trees."""

import numpy as np

from workbench.core.jit import Array
from workbench.core.kernels.quads import QUAD
from workbench.core.parallel import map_in_threads, run_together
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import LEVELS, Columns
from workbench.learners.binning import bin_limits
from workbench.learners.kernels.boosted import grow_boosted
from workbench.learners.kernels.histograms import BUD, MOST_BINS, SHEET, Bins
from workbench.learners.kernels.weighing import DISMISSED, FLAG_ROOM, IDLE, STATE, Bed
from workbench.trees.kernels.layout import ENTRY, NODE, TEST, TreeArrays

_CELLS_WORTH_SHARING = 150_000
_MOST_HANDS, _COLUMNS_A_HAND = 8, 4


def binned(columns: Columns, fitted: Rows, rows: Rows, progress: Progress) -> Bins:
    """`rows` in bins that the `fitted` ones decide. The rarest of too many levels count as gaps."""
    facts = columns.facts
    places = rows.astype(np.intp)
    keys = np.full((len(facts), MOST_BINS), np.inf)
    sizes = np.empty(len(facts), np.int64)
    by_column = np.empty((len(facts), len(rows)), np.uint8)

    def bin_one(column: int) -> None:
        progress.check()
        size = facts["size"][column]
        own: Array
        bin_of_code: Array
        if facts["kind"][column] == LEVELS:
            counts = np.bincount(columns.codes[column].take(fitted), minlength=size + 1)[:size]
            own = np.sort(np.argsort(-counts, kind="stable")[:MOST_BINS])
            bin_of_code = np.full(size + 1, len(own))
            sizes[column] = len(own)
            bin_of_code[own] = np.arange(len(own))
        else:
            own, bin_of_code = bin_limits(columns, column, fitted, MOST_BINS)
            sizes[column] = len(own) + 1
        keys[column, : len(own)] = own
        by_column[column] = bin_of_code.astype(np.uint8).take(columns.codes[column].take(places))

    map_in_threads(bin_one, range(len(facts)), worthwhile=by_column.size > _CELLS_WORTH_SHARING)
    return Bins(np.ascontiguousarray(by_column.T), by_column, keys, sizes, facts["kind"] == LEVELS)


class Nursery:
    """Its buffers serve tree after tree."""

    def __init__(self, bins: Bins, max_leaves: int, max_depth: int, min_leaf: int) -> None:
        n_rows, n_columns = bins.codes.shape
        stride = (int(bins.sizes.max()) + QUAD) & -QUAD
        max_leaves = max(min(max_leaves, n_rows), 2)
        n_nodes = 2 * max_leaves
        state = np.zeros(1, STATE)
        state["max_leaves"], state["max_depth"], state["min_leaf"] = max_leaves, max_depth, min_leaf
        self._bins = bins
        self.pairs = np.empty((n_rows, 2))
        self.tree = TreeArrays(
            np.zeros(n_nodes, NODE),
            np.zeros((n_nodes, 1)),
            np.zeros((n_nodes, 1)),
            np.zeros(max_leaves, TEST),
            np.zeros(max_leaves * (stride + 1), ENTRY),
        )
        self.bed = Bed(
            state=state,
            pairs=self.pairs,
            columns=np.arange(n_columns, dtype=np.uint32),
            buds=np.zeros(n_nodes, BUD),
            histograms=np.empty((max_leaves, n_columns, stride, 2)),
            tops=np.empty((n_columns, 2)),
            ids=np.empty(n_rows, np.uint32),
            spare=np.empty(n_rows + 1, np.uint32),
            sides=np.empty(MOST_BINS + 1, np.uint8),
            flags=np.empty((_MOST_HANDS, FLAG_ROOM), np.int64),
            orders=np.empty((_MOST_HANDS, MOST_BINS + 1), np.uint32),
            sheets=np.zeros((_MOST_HANDS, *SHEET)),
        )

    def grow(self, columns: Rows, n_eligible: int, share: float, seed: int, threads: int) -> None:
        """From `pairs` into `tree`, with Newton's step in each leaf."""
        n_hands = max(min(threads, len(columns) // _COLUMNS_A_HAND), 1)
        bed = self.bed._replace(columns=columns, flags=self.bed.flags[:n_hands])
        state, bed.flags[:] = bed.state[0], IDLE
        state["lots"], state["n_eligible"], state["share"] = seed, n_eligible, share
        calls = [(self._bins, self.tree, bed, hand) for hand in range(len(bed.flags))]
        try:
            run_together(grow_boosted, calls)
        finally:
            bed.flags[:] = DISMISSED  # Else Ctrl+C could leave the hands waiting for ever.

    def leaves(self) -> list[tuple[int, Array]]:
        """Each with its sampled rows."""
        nodes = self.tree.nodes[: self.bed.state["n_nodes"][0]]
        buds = self.bed.buds
        found = np.flatnonzero(nodes["n_children"] == 0).tolist()
        return [(leaf, self.bed.ids[buds["start"][leaf] : buds["end"][leaf]]) for leaf in found]
