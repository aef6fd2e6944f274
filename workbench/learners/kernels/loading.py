"""Opening a node: its rows are counted, and each one's load is set out for the search."""

import math

from workbench.core.jit import (
    Array,
    Record,
    helper,
    inlined,
    unsigned,
)
from workbench.core.kernels.impurity import SQUARED_ERROR, class_impurity
from workbench.core.kernels.quads import put_quad, quad_from
from workbench.data.kernels.layout import Targets
from workbench.learners.kernels.buckets import load_of, set_width
from workbench.learners.kernels.layout import (
    ALL,
    SPREAD,
    WEIGHT,
    Search,
    Work,
)
from workbench.learners.kernels.tasks import (
    current_node,
    current_task,
)
from workbench.trees.kernels.layout import Stop, TreeArrays


@inlined
def _join_gap_rows(work: Work, task: Record) -> None:
    top = task.top
    for start, end, share in (
        (task.start, task.end, 1.0),
        (task.gap_start, task.gap_end, task.gap_share),
    ):
        for index in range(start, end):
            work.ids[unsigned(top)] = work.ids[unsigned(index)]
            work.shares[unsigned(top)] = work.shares[unsigned(index)] * share
            top += 1
    task.start, task.end, task.top, task.gap_end = task.top, top, top, task.gap_start


@inlined
def set_load(loads: Array, place: int, weight: float, first: float, second: float) -> None:
    put_quad(loads, load_of(place, WEIGHT), quad_from(weight, 1.0, first, second))


@inlined
def _row_at(targets: Targets, work: Work, index: int, is_plain: bool) -> tuple[int, float, float]:
    """Its number, its share and its weight."""
    row, share = work.ids[unsigned(index)], work.shares[unsigned(index)]
    return row, share, share if is_plain else share * targets.weights[row]


@inlined
def _load_two_classes(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> None:
    """They are summed in registers, as adding to one cell again and again is slow."""
    task, is_plain = current_task(work), work.rules[0].unweighted
    start, first, second, first_rows, second_rows = task.start, 0.0, 0.0, 0.0, 0.0
    for place in range(task.end - start):
        row, share, weight = _row_at(targets, work, start + place, is_plain)
        is_second = float(targets.classes[row])
        amount, part = weight * is_second, share * is_second
        set_load(search.loads, place, weight, weight - amount, amount)
        first, first_rows = first + (weight - amount), first_rows + (share - part)
        second, second_rows = second + amount, second_rows + part
    index, node = unsigned(task.node), current_node(tree, work)
    tree.values[index, -1], tree.class_rows[index, -1] = second, second_rows
    tree.values[index, 0], tree.class_rows[index, 0] = first, first_rows
    node.weight, node.rows = first + second, first_rows + second_rows
    search.sums[ALL, 0], search.sums[ALL, 1] = first, second
    set_width(search, 1 + (first > 0.0 and second > 0.0))


@inlined
def _load_many_classes(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> None:
    """Only the classes present get a slot, which keeps deep nodes cheap."""
    task, node, is_plain = current_task(work), current_node(tree, work), work.rules[0].unweighted
    sums, class_rows = tree.values[unsigned(task.node)], tree.class_rows[unsigned(task.node)]
    start, count, width = task.start, task.end - task.start, 0
    for label in range(len(sums)):
        sums[label] = class_rows[label] = 0.0
    for place in range(count):
        row, share, weight = _row_at(targets, work, start + place, is_plain)
        search.slots[place] = label = targets.classes[row]
        set_load(search.loads, place, weight, weight, 0.0)
        sums[label] += weight
        class_rows[label] += share
    weight, n_rows = 0.0, 0.0
    for label in range(len(sums)):
        work.slot_of_class[label], search.sums[ALL, unsigned(width)] = width, sums[label]
        width += sums[label] > 0.0
        weight, n_rows = weight + sums[label], n_rows + class_rows[label]
    node.weight, node.rows = weight, n_rows
    set_width(search, width)
    for place in range(count if 2 < width < len(sums) else 0):
        search.slots[place] = work.slot_of_class[search.slots[place]]
    for place in range(count if width == 2 else 0):
        weight = search.loads[load_of(place, WEIGHT)]
        amount = weight * work.slot_of_class[search.slots[place]]
        set_load(search.loads, place, weight, weight - amount, amount)


@inlined
def _load_numbers(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> float:
    """Returns the sum of squares. Amounts are centred, so squares do not cancel."""
    task, node, is_plain = current_task(work), current_node(tree, work), work.rules[0].unweighted
    start, count, loads = task.start, task.end - task.start, search.loads
    origin, total, squares, n_rows, all_weight = (
        targets.numbers[work.ids[start]],
        0.0,
        0.0,
        0.0,
        0.0,
    )
    for place in range(count):
        row, share, weight = _row_at(targets, work, start + place, is_plain)
        loads[load_of(place, WEIGHT)] = weight
        loads[load_of(place, SPREAD)] = number = targets.numbers[row]
        total, n_rows = total + weight * (number - origin), n_rows + share
        all_weight += weight
    mean, total = origin + total / all_weight, 0.0
    for place in range(count):
        weight, deviation = loads[load_of(place, WEIGHT)], loads[load_of(place, SPREAD)] - mean
        amount = weight * deviation
        set_load(loads, place, weight, amount, amount * deviation)
        total, squares = total + amount, squares + amount * deviation
    tree.values[unsigned(task.node), 0], tree.class_rows[unsigned(task.node), 0] = mean, n_rows
    node.weight, node.rows, search.sums[ALL, 0] = all_weight, n_rows, total
    set_width(search, 1)
    return squares


@helper
def open_node(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> None:
    """Count the current task's rows into its node, as a leaf, and load them for searching."""
    task, state, rules = current_task(work), search.state[0], work.rules[0]
    if task.gap_end > task.gap_start:
        _join_gap_rows(work, task)
    node, criterion = current_node(tree, work), rules.criterion
    node.n_children, node.n_tests, node.gap_rows, node.stop = 0, 0, 0.0, Stop.NO_GAIN.value
    if criterion == SQUARED_ERROR:
        squares = _load_numbers(targets, tree, work, search)
        node.impurity, state.margin = squares / node.weight, 1e-13 * squares
    else:
        if tree.values.shape[1] > 2:
            _load_many_classes(targets, tree, work, search)
        else:
            _load_two_classes(targets, tree, work, search)
        node.impurity, state.margin = 0.0, 1e-13 * node.weight
        if state.width > 1:
            sums = search.sums[ALL, : unsigned(state.width)]
            node.impurity = class_impurity(criterion, sums, node.weight, search.logs)
    state.criterion, state.weight, task.cut = criterion, node.weight, -1
    state.least, state.by_weight = rules.min_leaf, rules.weights_are_counts
    state.most_scale, state.wanted_purity = 1.0, -math.inf
