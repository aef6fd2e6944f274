"""The one grower. A learner's kernel loops: `next_node`, write a test, `finish_node`."""

import math

from workbench.core.jit import Array, Record, helper, inlined, is_set, unsigned, whole
from workbench.core.kernels.impurity import SQUARED_ERROR, class_impurity
from workbench.data.kernels.layout import Columns, Targets
from workbench.learners.kernels.cuts import SLACK
from workbench.learners.kernels.layout import (
    ALL,
    AMOUNT,
    CANCELLED,
    OUT_OF_ROOM,
    ROWS,
    SPREAD,
    WEIGHT,
    Search,
    Work,
)
from workbench.trees.kernels.layout import BLEND, EMPTY, THRESHOLDS, UNKNOWN, Stop, TreeArrays
from workbench.trees.kernels.routing import branch_by_test, branch_for

_ROWS_WORTH_A_SEARCH = 24


@inlined
def current_task(work: Work) -> Record:
    return work.tasks[work.cursor[0].n_tasks - 1]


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
def _count_classes(search: Search, shares: Array, sums: Array, class_rows: Array) -> None:
    """Up to two are summed in registers, as adding to one cell again and again is slow."""
    if len(sums) > 2:
        for place in range(len(shares)):
            sums[search.slots[place]] += search.loads[place, WEIGHT]
            class_rows[search.slots[place]] += shares[place]
        return
    first, second, first_rows, second_rows = 0.0, 0.0, 0.0, 0.0
    for place in range(len(shares)):
        is_second = float(search.slots[place])
        first += search.loads[place, WEIGHT] * (1 - is_second)
        second += search.loads[place, WEIGHT] * is_second
        first_rows += shares[place] * (1 - is_second)
        second_rows += shares[place] * is_second
    sums[-1], class_rows[-1] = second, second_rows
    sums[0], class_rows[0] = first, first_rows


@inlined
def _load_classes(work: Work, search: Search, n_rows: int, sums: Array) -> None:
    """Only the classes present get a slot, which keeps deep nodes cheap."""
    state = search.state[0]
    state.width = 0
    for label in range(len(sums)):
        if sums[label] > 0.0:
            work.slot_of_class[label] = state.width
            search.sums[ALL, state.width] = sums[label]
            state.width += 1
    if state.width < len(sums):
        for place in range(n_rows):
            search.slots[place] = work.slot_of_class[search.slots[place]]


@inlined
def _load_numbers(targets: Targets, search: Search, rows: Array) -> tuple[float, float]:
    """Returns the mean and the sum of squares. Amounts are centred, so squares do not cancel."""
    origin, total, squares = targets.numbers[rows[0]], 0.0, 0.0
    for place in range(len(rows)):
        total += search.loads[place, WEIGHT] * (targets.numbers[rows[place]] - origin)
    mean, total = origin + total / search.state[0].weight, 0.0
    for place in range(len(rows)):
        deviation = targets.numbers[rows[place]] - mean
        amount = search.loads[place, WEIGHT] * deviation
        search.loads[place, AMOUNT], search.loads[place, SPREAD] = amount, amount * deviation
        search.loads[place, ROWS] = 1.0
        total += amount
        squares += amount * deviation
    search.sums[ALL, 0], search.state[0].width = total, 1
    return mean, squares


@helper
def open_node(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> None:
    """Count the current task's rows into its node, as a leaf, and load them for searching."""
    task, state, rules = current_task(work), search.state[0], work.rules[0]
    if task.gap_end > task.gap_start:
        _join_gap_rows(work, task)
    rows, shares = work.ids[task.start : task.end], work.shares[task.start : task.end]
    node, sums, class_rows = (
        tree.nodes[task.node],
        tree.values[task.node],
        tree.class_rows[task.node],
    )
    for label in range(len(sums)):
        sums[label] = class_rows[label] = 0.0
    for place in range(len(rows)):
        weight = shares[place] if rules.unweighted else shares[place] * targets.weights[rows[place]]
        search.loads[place, WEIGHT] = search.loads[place, AMOUNT] = weight
        search.slots[place] = targets.classes[rows[place]]
    _count_classes(search, shares, sums, class_rows)
    node.rows = node.weight = node.gap_rows = 0.0
    for label in range(len(sums)):
        node.rows += class_rows[label]
        node.weight += sums[label]
    node.n_children = node.n_tests = 0
    node.stop = Stop.NO_GAIN.value
    state.criterion, state.weight, state.is_whole, task.cut = (
        rules.criterion,
        node.weight,
        False,
        -1,
    )
    state.least, state.by_weight = rules.min_leaf, rules.weights_are_counts
    if rules.criterion == SQUARED_ERROR:
        sums[0], squares = _load_numbers(targets, search, rows)
        state.plain, state.margin = False, 1e-13 * squares
        node.impurity = squares / node.weight
        return
    _load_classes(work, search, len(rows), sums)
    state.plain, state.margin = rules.unweighted and node.rows == len(rows), 1e-13 * node.weight
    is_mixed = state.width > 1
    node.impurity = (
        class_impurity(rules.criterion, sums, node.weight, search.logs) if is_mixed else 0.0
    )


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
        can_wait = rules.defer_from <= size <= rules.defer_to and task.top == len(work.spare_ids)
        if not is_new and not tree.nodes[task.template].n_children:
            node.stop = tree.nodes[task.template].stop
        elif node.impurity == 0.0:
            node.stop = Stop.PURE.value
        elif node.depth >= rules.max_depth:
            node.stop = Stop.DEEP_ENOUGH.value
        elif (node.weight if rules.weights_are_counts else node.rows) < rules.min_split - SLACK:
            node.stop = Stop.TOO_FEW_ROWS.value
        elif can_wait:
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
    if is_cut and (task.cut >= 0 or len(rows) > _ROWS_WORTH_A_SEARCH):
        cut = task.cut if task.cut >= 0 else _code_below(columns, tree, test)
        for place in range(len(rows)):
            code = whole(codes[rows[place]])
            branches[place] = UNKNOWN if code == facts.size else code > cut
        if not facts.has_gaps:
            return 0
    elif facts.size < min(len(table), 2 * len(rows)):
        for code in range(facts.size + 1):
            table[code] = branch_by_test(test, tree.entries, columns.values[test.column, code])
        for place in range(len(rows)):
            branches[place] = table[codes[rows[place]]]
    else:
        for place in range(len(rows)):
            branches[place] = UNKNOWN
    n_blended = 0
    for place in range(len(rows)):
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
    column, gap_rows = tree.tests[node.first_test].column, 0.0
    for place in range(len(rows) if columns.facts[column].has_gaps else 0):
        gap_rows += (columns.codes[column, rows[place]] == columns.facts[column].size) * shares[
            place
        ]
    node.gap_rows = gap_rows
    for branch in range(node.n_children + 1):
        work.branch_weights[branch] = 0.0
    for place in range(len(rows) if n_blended else 0):
        work.branch_weights[unsigned(work.branches[place])] += search.loads[place, WEIGHT]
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
