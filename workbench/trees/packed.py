"""A large tree of plain two-way splits, kept in a fraction of its size."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.trees.kernels.layout import ENTRY, GROUPS, NODE, TEST, THRESHOLDS, TreeArrays
from workbench.trees.kernels.packing import FIELDS, LARGE, pack
from workbench.trees.kernels.steps import FLAG_BITS, GAPS_TAKE_ONE, HAS_LEVELS


class Packed:
    """Without its values and its steps, which are kept as they are, for answering."""

    def __init__(self, tree: TreeArrays, n_columns: int) -> None:
        self._depth = tree.nodes["depth"][0]
        self._small = np.empty(len(tree.nodes) * (len(FIELDS) + tree.values.shape[1]), np.uint8)
        large, levels = np.empty(len(self._small)), np.empty(len(tree.nodes), np.int64)
        gains = np.full(n_columns, np.nan)
        n_large, n_groups = pack(tree, self._small, large, levels, gains)
        self._large, self._levels = large[:n_large].copy(), levels[:n_groups].copy()
        self.asked = np.flatnonzero(gains >= 0)
        self.gains: Floats = gains[self.asked]

    @property
    def n_bytes(self) -> int:
        return self._small.nbytes + self._large.nbytes + self._levels.nbytes

    def arrays(self, steps: Array, values: Floats) -> TreeArrays:
        """For `Tree.gather`."""
        numbers = self._small.astype(np.float64)
        numbers[self._small == LARGE] = self._large
        table, nodes = numbers.reshape(len(steps), -1), np.zeros(len(steps), NODE)
        for name, column in zip(FIELDS, table.T, strict=False):
            nodes[name] = column
        nodes["n_tests"] = is_split = steps["first_child"] != np.arange(len(steps))
        nodes["n_children"], nodes["first_child"] = 2 * is_split, steps["first_child"]
        nodes["first_test"], nodes["depth"] = np.cumsum(is_split) - 1, self._depth
        nodes["gap_branch"] = steps["column"] & GAPS_TAKE_ONE
        return TreeArrays(nodes, values, table[:, len(FIELDS) :], *self._tests(steps[is_split]))

    def _tests(self, steps: Array) -> tuple[Array, Array]:
        """The entries of thresholds come first, and then those of levels."""
        tests, has_levels = np.zeros(len(steps), TEST), steps["column"] & HAS_LEVELS > 0
        tests["column"] = steps["column"] >> FLAG_BITS
        tests["kind"] = np.where(has_levels, GROUPS, THRESHOLDS)
        cuts = steps["key"][~has_levels].view(np.float64)
        owners, levels = np.nonzero(self._levels[:, None] >> np.arange(63) & 1)
        entries, first = np.zeros(2 * len(cuts) + len(levels), ENTRY), 2 * len(cuts)
        entries["key"][:first:2], entries["key"][1:first:2] = cuts, np.inf
        entries["branch"][1:first:2], entries["key"][first:] = 1, levels
        entries["branch"][first:] = steps["key"][has_levels].view(np.int64)[owners] >> levels & 1
        bounds = first + np.searchsorted(owners, np.arange(len(self._levels) + 1))
        tests["start"][has_levels], tests["end"][has_levels] = bounds[:-1], bounds[1:]
        tests["start"][~has_levels] = np.arange(0, first, 2)
        tests["end"][~has_levels] = np.arange(0, first, 2) + 2
        return tests, entries
