"""The one grower. A learner's kernel loops: `next_node`, write a test, `finish_node`."""

import math

from workbench.core.jit import (
    Array,
    Kernel,
    Record,
    helper,
    inlined,
    is_set,
    pasted,
    unsigned,
    whole,
)
from workbench.core.kernels.impurity import SQUARED_ERROR, class_impurity
from workbench.core.kernels.quads import put_quad, quad_from
from workbench.data.kernels.layout import Columns, Targets
from workbench.learners.kernels.buckets import load_of, set_width
from workbench.learners.kernels.layout import (
    ALL,
    CANCELLED,
    FINISHED,
    OUT_OF_ROOM,
    SPREAD,
    WEIGHT,
    Search,
    Work,
)
from workbench.learners.kernels.scans import SLACK
from workbench.trees.kernels.layout import BLEND, EMPTY, THRESHOLDS, UNKNOWN, Stop, TreeArrays
from workbench.trees.kernels.routing import branch_by_test, branch_for

_ROWS_WORTH_A_SEARCH = 24


@inlined
def current_task(work: Work) -> Record:
    return work.tasks[unsigned(work.cursor[0].n_tasks - 1)]


@inlined
def current_node(tree: TreeArrays, work: Work) -> Record:
    return tree.nodes[unsigned(current_task(work).node)]


@pasted
def current_rows(work: Work) -> Array:
    return work.ids[unsigned(current_task(work).start) : unsigned(current_task(work).end)]


@Kernel
def begin(work: Work, nodes: Array, weights: Array, rows: Array, root: int, depth: int) -> None:
    """Make the first task. A `root` after other nodes is to repeat their splits."""
    task, cursor, n_plain = work.tasks[0], work.cursor[0], 0
    for place in range(len(rows)):
        work.ids[place] = rows[place]
    while n_plain < len(rows) and weights[rows[n_plain]] == 1.0:
        n_plain += 1
    for column in range(len(work.column_order)):
        work.column_order[column] = column
    work.rules[0].unweighted, nodes[root].depth = n_plain == len(rows), depth
    task.node, task.template, task.phase, task.on_trial = root, 0 if root else -1, 0, False
    task.start = task.gap_start = task.gap_end = cursor.n_deferred = 0
    task.end = task.top = cursor.n_rows = len(rows)
    cursor.status, cursor.n_nodes, cursor.n_tasks = FINISHED, root + 1, 1


@helper
def can_continue(tree: TreeArrays, work: Work) -> bool:
    """Whether there is a task, no wish to stop, and room for whatever one node may need."""
    cursor = work.cursor[0]
    if is_set(work.cancel_flag):
        cursor.status = CANCELLED
    elif cursor.n_tasks:
        task, tests = current_task(work), 1 + work.rules[0].surrogates
        n_gaps = task.gap_end - task.gap_start
        if (
            cursor.n_nodes + cursor.widest > len(tree.nodes)
            or cursor.n_tasks + cursor.widest > len(work.tasks)
            or cursor.n_tests + tests > len(tree.tests)
            or cursor.n_entries + tests * cursor.widest > len(tree.entries)
            or (n_gaps and task.top + task.end - task.start + n_gaps > len(work.ids))
        ):
            cursor.status = OUT_OF_ROOM
    return bool(cursor.n_tasks > 0 and cursor.status == 0)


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


@helper
def next_node(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> bool:
    """Finish tasks as leaves until one may be split, and leave that one open."""
    rules, cursor = work.rules[0], work.cursor[0]
    while can_continue(tree, work):
        open_node(targets, tree, work, search)
        task = current_task(work)
        node = tree.nodes[task.node]
        is_new, size = task.template < 0, task.end - task.start
        # Rows that were blended lie in borrowed room, so they cannot be left for later.
        can_wait = rules.defer_from <= size <= rules.defer_to and task.top == cursor.n_rows
        if not is_new and not tree.nodes[task.template].n_children:
            node.stop = tree.nodes[task.template].stop
        elif node.impurity == 0.0:
            node.stop = Stop.PURE.value
        elif node.depth >= rules.max_depth:
            node.stop = Stop.DEEP_ENOUGH.value
        elif (node.weight if rules.weights_are_counts else node.rows) < rules.min_split - SLACK:
            node.stop = Stop.TOO_FEW_ROWS.value
        elif can_wait and cursor.n_deferred < len(work.deferred):
            node.stop = Stop.DEFERRED.value
            work.deferred[cursor.n_deferred] = task
            cursor.n_deferred += 1
        else:
            return True
        cursor.n_tasks -= 1
    return False


@helper
def add_test(tree: TreeArrays, cursor: Record, node: Record, column: int, kind: int) -> None:
    if node.n_tests == 0:
        node.first_test = cursor.n_tests
    test = tree.tests[cursor.n_tests]
    test.column, test.kind, test.start, test.end = column, kind, cursor.n_entries, cursor.n_entries
    test.lists_gaps, test.df, test.statistic, test.log_p = False, 0, 0.0, 0.0
    cursor.n_tests += 1
    node.n_tests += 1


@helper
def add_entry(tree: TreeArrays, cursor: Record, key: float, branch: int) -> None:
    """To the test added last."""
    entry = tree.entries[cursor.n_entries]
    entry.key, entry.branch = key, branch
    cursor.n_entries += 1
    tree.tests[cursor.n_tests - 1].end = cursor.n_entries


@helper
def add_threshold_test(
    tree: TreeArrays, cursor: Record, node: Record, column: int, threshold: float, flipped: bool
) -> None:
    add_test(tree, cursor, node, column, whole(THRESHOLDS))
    add_entry(tree, cursor, threshold, whole(flipped))
    add_entry(tree, cursor, math.inf, whole(not flipped))


@inlined
def _code_below(columns: Columns, tree: TreeArrays, test: Record) -> int:
    """The highest that takes the first branch of one threshold."""
    cut, above = whole(-1), columns.facts[test.column].size
    while above - cut > 1:
        middle = (cut + above) >> 1
        is_high = branch_by_test(test, tree.entries, columns.values[test.column, middle])
        cut, above = (cut, middle) if is_high else (middle, above)
    return cut


@inlined
def _find_branches(
    columns: Columns, tree: TreeArrays, work: Work, table: Array, task: Record
) -> int:
    """For each row, by its code where that is quicker. Returns how many are to be blended."""
    node, rows, branches = tree.nodes[task.node], work.ids[task.start : task.end], work.branches
    test = tree.tests[node.first_test]
    codes, facts = columns.codes[test.column], columns.facts[test.column]
    is_cut = test.kind == THRESHOLDS and test.end - test.start == node.n_children == 2
    size, n_blended, may_be_unknown = facts.size, 0, True
    unplaced = whole(node.gap_branch if node.n_tests == 1 and node.gap_branch >= 0 else UNKNOWN)
    if is_cut and (task.cut >= 0 or len(rows) > _ROWS_WORTH_A_SEARCH):
        cut = task.cut if task.cut >= 0 else _code_below(columns, tree, test)
        for place in range(len(rows)):
            code = whole(codes[rows[place]])
            branches[place] = unplaced if code == size else code > cut
        may_be_unknown = unplaced == UNKNOWN and facts.has_gaps
    elif size < min(len(table), 2 * len(rows) + 8):
        for code in range(size + 1):
            branch = branch_by_test(test, tree.entries, columns.values[unsigned(test.column), code])
            table[code] = unplaced if branch == UNKNOWN else branch
        for place in range(len(rows)):
            branches[place] = table[codes[rows[place]]]
        may_be_unknown = unplaced == UNKNOWN
    else:
        for place in range(len(rows)):
            branches[place] = UNKNOWN
    for place in range(len(rows) if may_be_unknown else 0):
        if branches[place] == UNKNOWN:
            branch = branch_for(tree, node, columns, rows[place])
            branches[place] = node.n_children if branch == BLEND else branch
            n_blended += branch == BLEND
    return n_blended


@inlined
def _sort_in_two(work: Work, rows: Array) -> None:
    """As `_sort_by_branch`, for two branches and whole rows."""
    n_low, n_high = 0, 0
    for place in range(len(rows)):
        rows[unsigned(n_low)] = work.spare_ids[unsigned(n_high)] = rows[place]
        is_high = whole(work.branches[place])
        n_low, n_high = n_low + 1 - is_high, n_high + is_high
    for place in range(n_high):
        rows[unsigned(n_low + place)] = work.spare_ids[place]
    work.offsets[0], work.offsets[1] = n_low, len(rows)


@inlined
def _sort_by_branch(work: Work, rows: Array, shares: Array, n_children: int) -> None:
    """Group the rows by branch, keeping their order; rows to blend go last."""
    offsets, start = work.offsets, 0
    for branch in range(n_children + 1):
        offsets[branch] = 0
    for place in range(len(rows)):
        offsets[unsigned(work.branches[place])] += 1
        work.spare_ids[place], work.spare_shares[place] = rows[place], shares[place]
    for branch in range(n_children + 1):
        offsets[branch], start = start, start + offsets[branch]
    for place in range(len(rows)):
        branch = unsigned(work.branches[place])
        target = unsigned(offsets[branch])
        offsets[branch] += 1
        rows[target], shares[target] = work.spare_ids[place], work.spare_shares[place]


@helper
def push_children(columns: Columns, tree: TreeArrays, work: Work, search: Search) -> None:
    """Send the open node's rows down its tests, and add a task for each child, in order."""
    cursor, task = work.cursor[0], current_task(work)
    node = tree.nodes[task.node]
    rows, shares = work.ids[task.start : task.end], work.shares[task.start : task.end]
    n_blended = _find_branches(columns, tree, work, search.counts, task)
    column, gap_rows = unsigned(tree.tests[unsigned(node.first_test)].column), 0.0
    last = columns.facts[column].size - 1
    for place in range(len(rows) if columns.facts[column].has_gaps else 0):
        gap_rows += max(whole(columns.codes[column, rows[place]]) - last, 0) * shares[place]
    node.gap_rows = gap_rows
    for branch in range(node.n_children + 1):
        work.branch_weights[branch] = 0.0
    for place in range(len(rows) if n_blended else 0):
        work.branch_weights[unsigned(work.branches[place])] += search.loads[load_of(place, WEIGHT)]
    if node.n_children == 2 and n_blended == 0 and node.rows == len(rows):
        _sort_in_two(work, rows)
    else:
        _sort_by_branch(work, rows, shares, whole(node.n_children))
    node.first_child, node.stop = cursor.n_nodes, Stop.SPLIT.value
    known_weight, start = 0.0, task.start
    for branch in range(node.n_children):
        known_weight += work.branch_weights[branch]
    for branch in range(node.n_children):
        child = work.tasks[cursor.n_tasks]
        child.node, child.template, child.top = cursor.n_nodes, EMPTY, task.top
        child.start, child.end = start, task.start + work.offsets[branch]
        child.gap_start, child.gap_end = task.start + work.offsets[node.n_children - 1], task.end
        child.gap_share = work.branch_weights[branch] / known_weight
        child.phase, child.on_trial = 0, task.on_trial
        tree.nodes[child.node].depth = node.depth + 1
        start = child.end
        cursor.n_nodes += 1
        cursor.n_tasks += 1


@helper
def finish_node(columns: Columns, tree: TreeArrays, work: Work, search: Search) -> None:
    """Replace the open node's task by its children's, if it was given any."""
    cursor, task = work.cursor[0], current_task(work)
    place, template, n_children = (
        cursor.n_tasks - 1,
        task.template,
        tree.nodes[task.node].n_children,
    )
    if n_children:
        push_children(columns, tree, work, search)
        if template >= 0:
            for branch in range(n_children):
                work.tasks[place + 1 + branch].template = tree.nodes[template].first_child + branch
        work.tasks[place] = current_task(work)
    cursor.n_tasks -= 1
