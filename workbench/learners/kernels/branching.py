"""Sending a split node's rows down to its children."""

from workbench.core.jit import (
    Array,
    Record,
    helper,
    inlined,
    unsigned,
    whole,
)
from workbench.data.kernels.layout import Columns
from workbench.learners.kernels.buckets import load_of
from workbench.learners.kernels.layout import (
    WEIGHT,
    Search,
    Work,
)
from workbench.learners.kernels.tasks import current_node, current_rows, current_task
from workbench.trees.kernels.layout import BLEND, EMPTY, THRESHOLDS, UNKNOWN, Stop, TreeArrays
from workbench.trees.kernels.routing import branch_by_test, branch_for

_ROWS_WORTH_A_SEARCH = 24
_BY_TABLE, _BY_VALUE = -2, -3  # In place of a cut.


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
def _read_by_code(columns: Columns, tree: TreeArrays, task: Record, table: Array, gaps: int) -> int:
    """How a code tells a row's branch: by a cut, by the `table`, or not at all."""
    node, count = tree.nodes[unsigned(task.node)], task.end - task.start
    test = tree.tests[unsigned(node.first_test)]
    size = columns.facts[unsigned(test.column)].size
    is_cut = test.kind == THRESHOLDS and test.end - test.start == node.n_children == 2
    if is_cut and (task.cut >= 0 or count > _ROWS_WORTH_A_SEARCH):
        return whole(task.cut) if task.cut >= 0 else _code_below(columns, tree, test)
    if size >= min(len(table), 2 * count + 8):
        return _BY_VALUE
    for code in range(size + 1):
        branch = branch_by_test(test, tree.entries, columns.values[unsigned(test.column), code])
        table[code] = gaps if branch == UNKNOWN else branch
    return _BY_TABLE


@inlined
def _branch_of(code: int, cut: int, table: Array, gap_code: int, gaps: int) -> int:
    if cut == _BY_TABLE:
        return whole(table[code])
    return gaps if whole(code) == gap_code else whole(whole(code) > cut)


@inlined
def _deal(rows: Array, spare: Array, codes: Array, reading: tuple[int, Array, int, int]) -> int:
    """The first branch's rows stay, and the others go to `spare`. Returns how many go."""
    cut, table, gap_code, gaps = reading
    n_high = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[unsigned(place - n_high)] = spare[unsigned(n_high)] = row
        n_high += _branch_of(codes[row], cut, table, gap_code, gaps)
    return n_high


@helper
def _sort_in_two(
    work: Work, rows: Array, codes: Array, reading: tuple[int, Array, int, int]
) -> None:
    """As `_sort_by_branch`, for whole rows whose codes tell one of two branches."""
    cut, table, gap_code, gaps = reading
    if cut == _BY_TABLE:  # Each is compiled into a loop of its own.
        n_high = _deal(rows, work.spare_ids, codes, (whole(_BY_TABLE), table, gap_code, gaps))
    else:
        n_high = _deal(rows, work.spare_ids, codes, (max(cut, -1), table, gap_code, gaps))
    n_low = len(rows) - n_high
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


@inlined
def _part_rows(columns: Columns, tree: TreeArrays, work: Work, search: Search) -> None:
    """Where some are to be blended, it also weighs the branches."""
    task, node, rows, table = (
        current_task(work),
        current_node(tree, work),
        current_rows(work),
        search.counts,
    )
    column, shares = (
        unsigned(tree.tests[unsigned(node.first_test)].column),
        work.shares[task.start : task.end],
    )
    codes, facts, gap_rows, n_blended = columns.codes[column], columns.facts[column], 0.0, 0
    for place in range(len(rows) if facts.has_gaps else 0):
        gap_rows += max(whole(codes[rows[place]]) + 1 - facts.size, 0) * shares[place]
    node.gap_rows = gap_rows
    for branch in range(node.n_children + 1):
        work.branch_weights[branch] = 0.0
    gaps = whole(node.gap_branch if node.n_tests == 1 and node.gap_branch >= 0 else UNKNOWN)
    cut = _read_by_code(columns, tree, task, table, gaps)
    places_all = cut != _BY_VALUE and (gaps >= 0 or (cut != _BY_TABLE and gap_rows == 0.0))
    if places_all and node.n_children == 2 and node.rows == len(rows):
        _sort_in_two(work, rows, codes, (cut, table, facts.size, gaps))
        return
    for place in range(len(rows)):
        branch = (
            UNKNOWN
            if cut == _BY_VALUE
            else _branch_of(codes[rows[place]], cut, table, facts.size, gaps)
        )
        if branch == UNKNOWN:
            branch = branch_for(tree, node, columns, rows[place])
            n_blended += branch == BLEND
        work.branches[place] = node.n_children if branch == BLEND else branch
    for place in range(len(rows) if n_blended else 0):
        work.branch_weights[unsigned(work.branches[place])] += search.loads[load_of(place, WEIGHT)]
    _sort_by_branch(work, rows, shares, whole(node.n_children))


@helper
def push_children(columns: Columns, tree: TreeArrays, work: Work, search: Search) -> None:
    """Send the open node's rows down its tests, and add a task for each child, in order."""
    cursor, task, node = work.cursor[0], current_task(work), current_node(tree, work)
    _part_rows(columns, tree, work, search)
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
