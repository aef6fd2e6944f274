"""A tree of plain two-way splits, boiled down so that many rows can descend it at once.

Rows end where `route_rows` would send them.
"""

import math

import numpy as np

from workbench.core.jit import Array, Kernel, inlined, unsigned, whole
from workbench.data.kernels.layout import LEVELS, Columns
from workbench.trees.kernels.layout import GROUPS, THRESHOLDS, TreeArrays
from workbench.trees.kernels.routing import value_at

STEP = np.dtype(
    [
        ("key", np.uint64),  # A threshold's bits, or a bit for each level that takes branch 1.
        ("column", np.uint32),  # Times four, plus the two flags.
        ("first_child", np.uint32),  # A leaf's is itself.
    ],
    align=True,
)
GAPS_TAKE_ONE, HAS_LEVELS = 1, 2
FLAG_BITS = 2
_GAP_BIT = 63
LANES = 128
_FIRST_STEPS, _LATER_STEPS = 8, 6
_STARTS, _NODES = range(2)  # The first two of the four lines of lanes.
PLAIN, WITH_GAPS, WITH_LEVELS = range(3)
"""What the steps must allow for."""


@Kernel
def write_steps(tree: TreeArrays, steps: Array) -> tuple[int, bool, bool, int]:
    """The depth is -1 if a step cannot hold some split.

    With it come whether any split is of levels, whether any was chosen by a statistical test, and
    how many columns there must be.
    """
    deepest, has_levels, is_tested, n_columns = 0, False, False, 0
    for index in range(len(steps)):
        node, step = tree.nodes[index], steps[index]
        step.key, step.column, step.first_child = np.float64(math.inf).view(np.uint64), 0, index
        deepest = max(deepest, node.depth)
        if node.n_children == 0:
            continue
        if node.n_children != 2 or node.n_tests != 1 or node.gap_branch < 0:
            return -1, False, False, 0
        test = tree.tests[node.first_test]
        step.column, step.first_child = 4 * test.column + node.gap_branch, node.first_child
        is_tested |= test.lists_gaps or test.df != 0 or test.statistic != 0.0 or test.log_p != 0.0
        first, n_columns = tree.entries[unsigned(test.start)], max(n_columns, test.column + 1)
        if test.kind == THRESHOLDS:
            if (
                test.end - test.start != 2
                or first.branch != 0
                or tree.entries[test.end - 1].branch != 1
            ):
                return -1, False, False, 0
            step.key = np.float64(first.key).view(np.uint64)
            continue
        if tree.entries[test.end - 1].key >= _GAP_BIT or test.kind != GROUPS:
            return -1, False, False, 0
        levels = -whole(node.gap_branch)
        for entry in tree.entries[test.start : test.end]:
            levels = levels & ~(1 << int(entry.key)) | (entry.branch << int(entry.key))
        step.key, step.column = levels, step.column + HAS_LEVELS
        has_levels = True
    return deepest - tree.nodes[0].depth, has_levels, is_tested, n_columns


@inlined
def _next_node(steps: Array, node: int, values: Array, start: int, manner: int) -> int:
    step = steps[unsigned(node)]
    value = values[unsigned(start) + unsigned(step.column >> FLAG_BITS)]
    side = whole(value > np.uint64(step.key).view(np.float64))
    if manner != PLAIN:
        side |= whole(math.isnan(value)) & step.column & GAPS_TAKE_ONE
    if manner == WITH_LEVELS:
        is_listed = whole(step.key & np.float64(value).view(np.uint64) != 0)
        is_level = step.column >> 1 & 1
        side ^= (side ^ is_listed) & is_level
    return whole(step.first_child + side)


@inlined
def _step_each(steps: Array, values: Array, manner: int, lanes: Array, count: int) -> None:
    for lane in range(count):
        start, node = whole(lanes[_STARTS, lane]), whole(lanes[_NODES, lane])
        lanes[_NODES, lane] = _next_node(steps, node, values, start, manner)


@Kernel
def descend(
    steps: Array, values: Array, manner: int, depth: int, lanes: Array, leaves: Array
) -> None:
    """Find the leaf of each row, whose `values` lie end to end.

    The rows of a batch take their steps in turn, so none waits for another's branch or memory.
    Every few steps, those that have arrived drop out.
    """
    (starts, nodes, rows, is_moving), width = (
        (lanes[0], lanes[1], lanes[2], lanes[3]),
        len(values) // max(len(leaves), 1),
    )
    for first in range(0, len(leaves), LANES):
        count, n_left, stride = min(LANES, len(leaves) - first), depth, _FIRST_STEPS
        own = values[unsigned(first * width) :]
        for lane in range(count):
            starts[lane], nodes[lane], rows[lane] = lane * width, 0, lane
        while count:
            for _ in range(min(stride, n_left)):
                if manner == PLAIN:
                    _step_each(steps, own, whole(PLAIN), lanes, count)
                elif manner == WITH_GAPS:
                    _step_each(steps, own, whole(WITH_GAPS), lanes, count)
                else:
                    _step_each(steps, own, whole(WITH_LEVELS), lanes, count)
            n_left, stride, moving = n_left - stride, _LATER_STEPS, 0
            for lane in range(count):
                leaves[unsigned(first + rows[lane])] = nodes[lane]
                is_moving[lane] = steps[nodes[lane]].first_child != nodes[lane]
            for lane in range(count if n_left > 0 else 0):
                row, node, to = rows[lane], nodes[lane], unsigned(moving)
                starts[to], nodes[to], rows[to] = row * width, node, row
                moving += is_moving[lane]
            count = moving


@Kernel
def gather_values(columns: Columns, rows: Array, values: Array) -> bool:
    """As (row, column). A level becomes its bit. Returns whether any number is missing."""
    has_gaps = False
    for first in range(0, len(rows), LANES):
        for column in range(values.shape[1]):
            are_levels = columns.facts[column].kind == LEVELS
            for place in range(first, min(first + LANES, len(rows))):
                value = value_at(columns, column, rows[place])
                if are_levels:
                    level = whole(value if 0.0 <= value < _GAP_BIT else _GAP_BIT)
                    value = np.int64(1 << level).view(np.float64)
                values[unsigned(place), unsigned(column)] = value
                has_gaps |= math.isnan(value)
    return has_gaps


@Kernel
def add_rows(totals: Array, table: Array, leaves: Array, first_slot: int) -> None:
    """Add each leaf's row of the table to its own row's totals."""
    for row in range(len(leaves)):
        for slot in range(table.shape[1]):
            totals[unsigned(row), unsigned(first_slot + slot)] += table[leaves[row], unsigned(slot)]


@Kernel
def make_shares(table: Array) -> None:
    """Of each line's total."""
    for line in range(len(table)):
        total = 0.0
        for slot in range(table.shape[1]):
            total += table[line, slot]
        for slot in range(table.shape[1]):
            table[line, slot] /= total
