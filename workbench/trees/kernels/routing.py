"""The one routing: growing, pruning and predicting all send a row down by `branch_for`."""

import math

from workbench.core.jit import Array, Kernel, Record, inlined, unsigned, whole
from workbench.data.kernels.layout import Columns
from workbench.trees.kernels.layout import (
    BLEND,
    EMPTY,
    GROUPS,
    THRESHOLDS,
    UNKNOWN,
    TreeArrays,
)

ABREAST = 64
_ENTRIES_COUNTED = 8


@inlined
def value_at(columns: Columns, column: int, row: int) -> float:
    code = columns.codes[unsigned(column), unsigned(row)]
    return float(columns.values[unsigned(column), code])


@inlined
def branch_by_test(test: Record, entries: Array, value: float) -> int:
    if math.isnan(value):
        return UNKNOWN
    place, length = whole(test.start), whole(test.end - test.start)
    while length > _ENTRIES_COUNTED:
        half = length >> 1
        place += half * (entries[unsigned(place + half - 1)].key < value)
        length -= half
    # The last few are counted, with no branch on the data, which is as good as random.
    for index in range(place, place + length - 1):
        place += entries[unsigned(index)].key < value
    entry = entries[unsigned(place)]
    if test.kind == THRESHOLDS or entry.key == value:
        return whole(entry.branch)
    return UNKNOWN if test.kind == GROUPS else EMPTY


@inlined
def branch_for(tree: TreeArrays, node: Record, columns: Columns, row: int) -> int:
    """The branch that a row takes at a split, or `EMPTY` or `BLEND`."""
    for index in range(node.first_test, node.first_test + node.n_tests):
        test = tree.tests[unsigned(index)]
        branch = branch_by_test(test, tree.entries, value_at(columns, test.column, row))
        if branch != UNKNOWN:
            return branch
    return whole(node.gap_branch)


@inlined
def _descend_abreast(tree: TreeArrays, columns: Columns, rows: Array, lanes: Array) -> None:
    """Take each row as far as it has one way. They step in turn, so none waits for memory alone."""
    reached, moving, count = lanes[0], lanes[1], len(rows) if tree.nodes[0].n_children else 0
    for lane in range(len(rows)):
        reached[lane], moving[lane] = 0, lane
    while count:
        n_moving = 0
        for place in range(count):
            lane = moving[place]
            node = tree.nodes[reached[lane]]
            branch = branch_for(tree, node, columns, rows[lane])
            if branch >= 0:
                reached[lane], moving[unsigned(n_moving)] = node.first_child + branch, lane
                n_moving += 1
        count = 0
        for place in range(n_moving):
            moving[unsigned(count)] = lane = moving[place]
            count += tree.nodes[reached[lane]].n_children > 0


@Kernel
def route_rows(
    tree: TreeArrays,
    columns: Columns,
    rows: Array,
    first: int,
    arrivals: Array,
    pending: Array,
    lanes: Array,
) -> tuple[int, int]:
    """Record where `rows[first:]` end up, while there is room for a row that reaches every leaf.

    Returns the next row to do and the number of arrivals.
    """
    count = 0
    for position in range(first, len(rows)):
        if count + len(tree.nodes) > len(arrivals):
            return position, count
        lane = (position - first) & (ABREAST - 1)
        if lane == 0:
            _descend_abreast(tree, columns, rows[position : position + ABREAST], lanes)
        index, share, waiting = whole(lanes[0, lane]), 1.0, 0
        while True:
            node = tree.nodes[unsigned(index)]
            branch = branch_for(tree, node, columns, rows[position]) if node.n_children else EMPTY
            if branch >= 0:
                index = node.first_child + branch
                continue
            if branch == BLEND:
                for child in range(
                    node.first_child + node.n_children - 1, node.first_child - 1, -1
                ):
                    pending[waiting].node = child
                    pending[waiting].share = share * tree.nodes[child].weight / node.weight
                    waiting += 1
            else:
                arrivals[count].row = position
                arrivals[count].node = index
                arrivals[count].share = share
                count += 1
            if waiting == 0:
                break
            waiting -= 1
            index, share = whole(pending[waiting].node), pending[waiting].share
    return len(rows), count
