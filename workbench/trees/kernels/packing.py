"""What a tree has besides its steps, in little room: most is small counts, which take a byte."""

import math

from workbench.core.jit import Array, Kernel, inlined, unsigned, whole
from workbench.trees.kernels.layout import GROUPS, TreeArrays
from workbench.trees.kernels.walks import gain_at

LARGE = 255
"""In place of a number that stands in full among the large ones."""
FIELDS = "stop", "rows", "weight", "gap_rows", "impurity"


@inlined
def _put(small: Array, place: int, large: Array, n_large: int, number: float) -> int:
    byte = whole(number) & LARGE
    is_large = whole(byte != number) | whole(byte == LARGE)
    small[unsigned(place)], large[unsigned(n_large)] = byte | LARGE * is_large, number
    return n_large + is_large


@Kernel
def pack(
    tree: TreeArrays, small: Array, large: Array, levels: Array, gains: Array
) -> tuple[int, int]:
    """Each node's `FIELDS` and rows by class, and a bit for each level that a split knows.

    Returns how many numbers are large and how many splits have levels, and adds the splits' gains
    to their columns', which begin as NaN.
    """
    place, count, n_groups = whole(0), whole(0), 0
    for index in range(len(tree.nodes)):
        node = tree.nodes[index]
        small[unsigned(place)] = node.stop
        count = _put(small, place + 1, large, count, node.rows)
        count = _put(small, place + 2, large, count, node.weight)
        count = _put(small, place + 3, large, count, node.gap_rows)
        count, place = _put(small, place + 4, large, count, node.impurity), place + len(FIELDS)
        for slot in range(tree.class_rows.shape[1]):
            place, count = place + 1, _put(small, place, large, count, tree.class_rows[index, slot])
        if node.n_children:
            test = tree.tests[unsigned(node.first_test)]
            before = gains[unsigned(test.column)]
            gains[unsigned(test.column)] = gain_at(tree.nodes, index) + (
                0.0 if math.isnan(before) else before
            )
            if test.kind == GROUPS:
                bits = 0
                for entry in range(test.start, test.end):
                    bits |= 1 << int(tree.entries[unsigned(entry)].key)
                levels[n_groups], n_groups = bits, n_groups + 1
    return count, n_groups
