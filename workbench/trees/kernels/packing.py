"""A tree's numbers in little room: most are small counts, which take a byte each."""

import math

from workbench.core.jit import Array, Kernel, inlined, unsigned, whole
from workbench.trees.kernels.layout import THRESHOLDS, TreeArrays
from workbench.trees.kernels.walks import gain_at

LARGE = 255
"""In place of a number that stands in full among the large ones."""
NODE_FIELDS = "n_children", "gap_branch", "stop", "rows", "weight", "gap_rows", "impurity"
TEST_FIELDS = "column", "kind", "lists_gaps", "df", "statistic", "log_p"
LIFT = 1  # Added to each small number, so that -1 is one of them.


@inlined
def _put(small: Array, place: int, large: Array, n_large: int, number: float) -> int:
    byte = whole(number + LIFT) & LARGE
    is_large = whole(byte - LIFT != number) | whole(byte == LARGE)
    small[unsigned(place)], large[unsigned(n_large)] = byte | LARGE * is_large, number
    return n_large + is_large


@Kernel
def pack(tree: TreeArrays, small: Array, large: Array, gains: Array) -> int:
    """Each node's fields and rows by class, each test's fields and length, then the entries.

    Each split has one test. A threshold is left out, for its step holds it. Returns how many
    numbers are large, and adds the splits' gains to their columns', which begin as NaN.
    """
    place, count = 0, whole(0)
    for index in range(len(tree.nodes)):
        node = tree.nodes[index]
        counts = float(node.n_children), float(node.gap_branch), float(node.stop)
        for number in (*counts, node.rows, node.weight, node.gap_rows, node.impurity):
            place, count = place + 1, _put(small, place, large, count, number)
        for slot in range(tree.class_rows.shape[1]):
            place, count = place + 1, _put(small, place, large, count, tree.class_rows[index, slot])
        if node.n_children:
            column = unsigned(tree.tests[unsigned(node.first_test)].column)
            gains[column] = gain_at(tree.nodes, index) + (
                0.0 if math.isnan(gains[column]) else gains[column]
            )
    for test in tree.tests:
        counts = float(test.column), float(test.kind), 1.0 * test.lists_gaps
        for number in (
            *counts,
            float(test.df),
            test.statistic,
            test.log_p,
            float(test.end - test.start),
        ):
            place, count = place + 1, _put(small, place, large, count, number)
    for test in tree.tests:
        for index in range(test.start, test.end):
            entry = tree.entries[unsigned(index)]
            count = _put(small, place, large, count, 0.0 if test.kind == THRESHOLDS else entry.key)
            place, count = place + 2, _put(small, place + 1, large, count, float(entry.branch))
    return count
