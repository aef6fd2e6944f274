"""A large tree of plain two-way splits, kept in a fraction of its size."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.trees.kernels.layout import ENTRY, NODE, TEST, THRESHOLDS, TreeArrays
from workbench.trees.kernels.packing import LARGE, LIFT, NODE_FIELDS, TEST_FIELDS, pack
from workbench.trees.tree import Tree


class Packed:
    """Without its values and thresholds, which are kept as they are, for answering."""

    def __init__(self, tree: Tree) -> None:
        nodes, values, _, tests, entries = tree.arrays
        self._depth = nodes["depth"][0]
        self._shapes = (
            (len(nodes), len(NODE_FIELDS) + values.shape[1]),
            (len(tests), len(TEST_FIELDS) + 1),
            (len(entries), 2),
        )
        self._small = np.empty(sum(count * width for count, width in self._shapes), np.uint8)
        large, gains = np.empty(len(self._small)), np.full(tests["column"].max() + 1, np.nan)
        self._large = large[: pack(tree.arrays, self._small, large, gains)].copy()
        self.asked = np.flatnonzero(gains >= 0)
        self.gains: Floats = gains[self.asked]

    @property
    def n_bytes(self) -> int:
        return self._small.nbytes + self._large.nbytes

    def arrays(self, steps: Array, values: Floats) -> TreeArrays:
        numbers = self._small - np.float64(LIFT)
        numbers[self._small == LARGE] = self._large
        ends = np.cumsum([count * width for count, width in self._shapes])
        of_nodes, of_tests, of_entries = map(np.reshape, np.split(numbers, ends[:-1]), self._shapes)
        nodes = _records(of_nodes, NODE, NODE_FIELDS)
        tests = _records(of_tests, TEST, TEST_FIELDS)
        entries = _records(of_entries, ENTRY, ("key", "branch"))
        nodes["n_tests"] = is_split = nodes["n_children"] > 0
        Tree.link(nodes, tests, of_tests[:, -1].astype(np.intp))
        start, end, depth = 0, 1, self._depth
        while start < end:
            nodes["depth"][start:end] = depth
            last = nodes[end - 1]
            start, end, depth = end, last["first_child"] + last["n_children"], depth + 1
        is_cut = tests["kind"] == THRESHOLDS
        entries["key"][tests["start"][is_cut]] = steps["key"][is_split][is_cut].view(np.float64)
        entries["key"][tests["start"][is_cut] + 1] = np.inf
        return TreeArrays(nodes, values, of_nodes[:, len(NODE_FIELDS) :].copy(), tests, entries)


def _records(table: Floats, dtype: np.dtype[np.void], names: tuple[str, ...]) -> Array:
    records = np.zeros(len(table), dtype)
    for name, column in zip(names, table.T, strict=False):
        records[name] = column
    return records
