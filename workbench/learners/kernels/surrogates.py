"""Surrogate splits: other columns that send rows the way the chosen split does.

Finding one is the usual search, with the branch as the class and errors as the impurity.
"""

from workbench.core.jit import Array, Record, helper, inlined, is_set, pasted, whole
from workbench.core.kernels.impurity import ERROR
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import bucket_at, gather, tally_levels
from workbench.learners.kernels.cuts import beats, find_cut
from workbench.learners.kernels.grower import add_entry, add_test, add_threshold_test, current_task
from workbench.learners.kernels.layout import (
    ALL,
    AMOUNT,
    FIRST_SLOT,
    KNOWN,
    SPREAD,
    WEIGHT,
    Levels,
    Search,
    Work,
)
from workbench.learners.kernels.thresholds import midpoint, neighbours, readable
from workbench.trees.kernels.layout import GROUPS, TreeArrays
from workbench.trees.kernels.routing import branch_by_test, value_at

_FEWEST_ROWS_A_SIDE = 2.0


@helper
def add_binary_test(
    columns: Columns,
    tree: TreeArrays,
    work: Work,
    levels: Levels,
    column: int,
    n_levels: int,
) -> None:
    """Write the column's candidate cut, or the groups in `levels`, as the open node's next test."""
    task, cursor, kind = current_task(work), work.cursor[0], columns.facts[column].kind
    node, candidate = tree.nodes[task.node], work.candidates[column]
    if kind == LEVELS:
        add_test(tree, cursor, node, column, whole(GROUPS))
        for level in range(n_levels):
            add_entry(tree, cursor, float(levels.codes[level]), levels.sides[level])
    else:
        low, high = neighbours(columns, column, work.ids[task.start : task.end], candidate.cut)
        threshold = readable(midpoint(low, high), low, high, whole(kind))
        task.cut = task.cut if node.n_tests else candidate.cut
        add_threshold_test(tree, cursor, node, column, threshold, candidate.flipped)


@inlined
def _load_branches(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, test: Record
) -> int:
    """Load and count the rows that the split can place, with their branch as their class."""
    task, state, count = current_task(work), search.state[0], 0
    search.sums[ALL, 0] = search.sums[ALL, 1] = 0.0
    for row in work.ids[task.start : task.end]:
        branch = branch_by_test(test, tree.entries, value_at(columns, test.column, row))
        if branch >= 0:
            work.spare_ids[count], search.slots[count] = row, branch
            loads = search.loads[count]
            loads[WEIGHT] = loads[SPREAD] = loads[AMOUNT] = targets.weights[row]
            search.sums[ALL, branch] += targets.weights[row]
            count += 1
    state.criterion, state.width, state.plain = ERROR, 2, work.rules[0].unweighted
    state.weight, state.least = search.sums[ALL, 0] + search.sums[ALL, 1], _FEWEST_ROWS_A_SIDE
    state.margin, state.is_whole = 1e-12 * state.weight, False
    return count


@helper
def _side_each_level(search: Search, levels: Levels, n_levels: int) -> float:
    """Send each level with most of its rows, else with most rows; return the agreement."""
    agreement, usual = 0.0, search.sums[KNOWN, 1] >= search.sums[KNOWN, 0]
    for level in range(n_levels):
        bucket = bucket_at(search, level)
        first, second = bucket[FIRST_SLOT], bucket[FIRST_SLOT + 1]
        levels.sides[level] = usual if first == second else second > first
        agreement += max(first, second)
    return agreement


@inlined
def _is_flipped(search: Search, codes: Array, rows: Array, cut: int) -> bool:
    lead = 0.0
    for place in range(len(rows)):
        lead += (
            (codes[rows[place]] <= cut)
            * (2.0 * search.slots[place] - 1)
            * search.loads[place, WEIGHT]
        )
    return lead > 0.0


@pasted
def add_surrogates(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    """Add those that agree with the open node's split more than its larger branch does."""
    state, candidates = search.state[0], work.candidates
    primary = tree.tests[tree.nodes[current_task(work).node].first_test]
    rows = work.spare_ids[: _load_branches(columns, targets, tree, work, search, primary)]
    majority = max(search.sums[ALL, 0], search.sums[ALL, 1])
    for column in range(len(candidates)):
        candidates[column].gain = 0.0
        if column == primary.column or is_set(work.cancel_flag):
            continue
        gather(search, columns.codes[column], columns.facts[column].size, rows)
        if columns.facts[column].kind == LEVELS:
            candidates[column].gain = _side_each_level(search, levels, tally_levels(search, levels))
        else:
            find_cut(search, majority - state.purity)
            candidates[column].gain, candidates[column].cut = state.purity + state.gain, state.cut
    for _ in range(work.rules[0].surrogates):
        best, agreement, n_levels = whole(-1), majority, whole(0)
        for column in range(len(candidates)):
            if beats(candidates[column].gain, agreement, state.margin):
                best, agreement = column, candidates[column].gain
        if best < 0:
            return
        candidate = candidates[best]
        if columns.facts[best].kind == LEVELS:
            gather(search, columns.codes[best], columns.facts[best].size, rows)
            n_levels = tally_levels(search, levels)
            _side_each_level(search, levels, n_levels)
        else:
            candidate.flipped = _is_flipped(search, columns.codes[best], rows, candidate.cut)
        add_binary_test(columns, tree, work, levels, best, n_levels)
        candidate.gain = 0.0
