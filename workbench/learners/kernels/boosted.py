"""One tree of gradient boosting: the leaf that gains most is always split next."""

import math

import numpy as np

from workbench.core.jit import Array, Kernel, helper, inlined, unsigned, whole
from workbench.core.kernels.lots import draw
from workbench.learners.kernels.histograms import RIDGE, Bins, order_bins
from workbench.learners.kernels.tasks import add_entry, add_test, add_threshold_test
from workbench.learners.kernels.weighing import (
    Bed,
    can_split,
    dismiss_hands,
    lend_a_hand,
    weigh_waiting,
)
from workbench.trees.kernels.layout import GROUPS, Stop, TreeArrays

_UNLISTED = 2


@inlined
def _sow(tree: TreeArrays, bed: Bed) -> None:
    """Sample the rows, and leave the root waiting for its histogram."""
    state, ids, spare, count, n_others = bed.state[0], bed.ids, bed.spare, 0, 0
    gradient, curvature = 0.0, 0.0
    for row in range(len(ids)):
        is_taken = (row < state.n_eligible) & ((draw(state) < state.share) | (row == 0))
        gradient += bed.pairs[row, 0] * is_taken
        curvature += bed.pairs[row, 1] * is_taken
        ids[unsigned(count)] = spare[unsigned(n_others)] = row
        count += is_taken
        n_others += not is_taken
    for place in range(n_others):
        ids[count + place] = spare[place]
    root = bed.buds[0]
    root.start, root.end, root.others_start, root.others_end = 0, count, count, len(ids)
    root.slot = state.waiting = state.n_tests = state.n_entries = 0
    state.n_nodes, root.gradient, root.curvature = 1, gradient, curvature
    _open(tree, bed, whole(0), whole(-1))


@helper
def _open(tree: TreeArrays, bed: Bed, index: int, parent: int) -> None:
    node, bud = tree.nodes[index], bed.buds[index]
    node.parent, node.depth = parent, 0 if parent < 0 else tree.nodes[parent].depth + 1
    node.n_children = node.n_tests = 0
    node.rows = node.weight = tree.class_rows[index, 0] = bud.end - bud.start
    node.stop, node.gap_rows, node.impurity, bud.gain = Stop.LIMITED.value, 0.0, 0.0, 0.0


@helper
def _partition(bins: Bins, bed: Bed, column: int, start: int, end: int) -> int:
    ids, spare, codes, high = bed.ids, bed.spare, bins.by_column[column], 0
    for place in range(start, end):
        row = ids[unsigned(place)]
        ids[unsigned(place - high)] = spare[unsigned(high)] = row
        high += bed.sides[codes[row]]
    low = end - high
    for place in range(high):
        ids[unsigned(low + place)] = spare[place]
    return low


@inlined
def _write_test(bins: Bins, tree: TreeArrays, bed: Bed, index: int) -> None:
    """And each bin's branch, in `sides`."""
    bud, node, state, sides = bed.buds[index], tree.nodes[index], bed.state[0], bed.sides
    column, size = bud.column, bins.sizes[bud.column]
    order = bed.orders[0]
    count = order_bins(bins, column, bed.histograms[bud.slot, column], order)
    for code in range(size + 1):
        sides[code] = _UNLISTED
    for place in range(count):
        sides[order[place]] = place > bud.cut
    if bins.has_levels[column]:
        add_test(tree, state, node, column, whole(GROUPS))
    else:
        add_threshold_test(tree, state, node, column, bins.keys[column, bud.cut], size < 0)
    for code in range(size + 1):
        if sides[code] == _UNLISTED:
            sides[code] = bud.gap_branch
        elif bins.has_levels[column]:
            add_entry(tree, state, bins.keys[column, code], whole(sides[code]))
    node.first_child, node.n_children, node.gap_branch = state.n_nodes, 2, bud.gap_branch
    node.stop = Stop.SPLIT.value


@inlined
def _split(bins: Bins, tree: TreeArrays, bed: Bed, index: int) -> None:
    """The smaller child then waits for its histogram, and the larger one takes the parent's."""
    _write_test(bins, tree, bed, index)
    bud, state = bed.buds[index], bed.state[0]
    low, high = bed.buds[state.n_nodes], bed.buds[state.n_nodes + 1]
    low.start, high.end = bud.start, bud.end
    low.end = high.start = _partition(bins, bed, bud.column, bud.start, bud.end)
    low.others_start, high.others_end = bud.others_start, bud.others_end
    low.others_end = high.others_start = _partition(
        bins, bed, bud.column, bud.others_start, bud.others_end
    )
    low.gradient, high.gradient = bud.low_gradient, bud.gradient - bud.low_gradient
    low.curvature, high.curvature = bud.low_curvature, bud.curvature - bud.low_curvature
    for child in range(state.n_nodes, state.n_nodes + 2):
        _open(tree, bed, child, index)
    state.waiting = state.n_nodes + (high.end - high.start < low.end - low.start)
    low.slot = high.slot = bud.slot
    state.n_nodes += 2
    bed.buds[state.waiting].slot, bud.gain = state.n_nodes // 2, 0.0


@Kernel
def grow_boosted(bins: Bins, tree: TreeArrays, bed: Bed, hand: int) -> None:
    """Hand 0 grows the tree. Any others, each on its own thread, help until it is grown."""
    if hand:
        lend_a_hand(bins, tree, bed, hand)
        return
    state = bed.state[0]
    _sow(tree, bed)
    while state.n_nodes // 2 + 1 < state.max_leaves:
        last = state.n_nodes - 1
        if can_split(tree, state, last) or can_split(tree, state, last - 1):
            weigh_waiting(bins, tree, bed)
        best = 0
        for index in range(state.n_nodes):
            best = index if bed.buds[index].gain > bed.buds[best].gain else best
        if bed.buds[best].gain <= 0.0:
            break
        _split(bins, tree, bed, best)
    dismiss_hands(bed)
    for index in range(state.n_nodes):
        tree.values[index, 0] = -bed.buds[index].gradient / (bed.buds[index].curvature + RIDGE)


@Kernel
def take_step(tree: TreeArrays, bed: Bed, rate: float, scores: Array) -> None:
    """Shrink the leaves and add them to the scores. A split gets its leaves' mean and variance."""
    for index in range(bed.state[0].n_nodes - 1, -1, -1):
        node, bud = tree.nodes[index], bed.buds[index]
        if node.n_children == 0:
            step = tree.values[index, 0] = tree.values[index, 0] * rate
            for start, end in ((bud.start, bud.end), (bud.others_start, bud.others_end)):
                for place in range(start, end):
                    scores[bed.ids[unsigned(place)]] += step
            continue
        low, high = node.first_child, node.first_child + 1
        share = tree.nodes[high].rows / max(node.rows, 1.0)
        apart = tree.values[high, 0] - tree.values[low, 0]
        tree.values[index, 0] = tree.values[low, 0] + share * apart
        within = (1 - share) * tree.nodes[low].impurity + share * tree.nodes[high].impurity
        node.impurity = within + share * (1 - share) * math.pow(apart, 2)


@Kernel
def log_loss_pairs(shares: Array, classes: Array, label: int, weights: Array, pairs: Array) -> None:
    for row in range(len(shares)):
        share = shares[row]
        pairs[row, 0] = weights[row] * (share - np.float64(np.int32(classes[row] == label)))
        pairs[row, 1] = weights[row] * max(share * (1 - share), 1e-7)
