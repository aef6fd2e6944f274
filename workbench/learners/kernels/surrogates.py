"""Surrogate splits: other columns that send rows the way the chosen split does.

Finding one is the usual search, with the branch as the class and errors as the impurity.
"""

import math

from workbench.core.jit import Array, Record, helper, inlined, is_set, pasted, unsigned, whole
from workbench.core.kernels.impurity import ERROR
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import bucket_at, load_of, set_width, tally_levels
from workbench.learners.kernels.cuts import find_cut
from workbench.learners.kernels.layout import (
    ALL,
    FIRST_SLOT,
    KNOWN,
    Levels,
    Search,
    Work,
)
from workbench.learners.kernels.loading import set_load
from workbench.learners.kernels.offers import beats
from workbench.learners.kernels.tasks import (
    add_entry,
    add_test,
    add_threshold_test,
    current_rows,
    current_task,
)
from workbench.learners.kernels.thresholds import code_above, midpoint, readable
from workbench.trees.kernels.layout import GROUPS, THRESHOLDS, TreeArrays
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
    """Write the column's candidate cut, or the groups in `levels`, as the open node's next test.

    A cut is written as the codes on either side of it, for `settle_thresholds`.
    """
    task, cursor, kind = current_task(work), work.cursor[0], columns.facts[column].kind
    node, candidate = tree.nodes[task.node], work.candidates[column]
    if kind == LEVELS:
        add_test(tree, cursor, node, column, whole(GROUPS))
        for level in range(n_levels):
            add_entry(tree, cursor, float(levels.codes[level]), levels.sides[level])
    else:
        task.cut = task.cut if node.n_tests else candidate.cut
        add_threshold_test(tree, cursor, node, column, float(candidate.cut), candidate.flipped)
        above = code_above(columns, column, current_rows(work), candidate.cut)
        tree.entries[unsigned(cursor.n_entries - 1)].key = above


@helper
def settle_thresholds(columns: Columns, tree: TreeArrays, start: int, end: int) -> int:
    """Returns `end`. Values lie far apart in memory, so many are fetched before any is used."""
    for test in tree.tests[start:end]:
        if test.kind == THRESHOLDS:
            for index in range(test.start, test.end):
                entry = tree.entries[unsigned(index)]
                entry.key = columns.values[unsigned(test.column), unsigned(int(entry.key))]
    for test in tree.tests[start:end]:
        if test.kind == THRESHOLDS:
            low, high = tree.entries[unsigned(test.start)], tree.entries[unsigned(test.start + 1)]
            kind = whole(columns.facts[test.column].kind)
            low.key, high.key = (
                readable(midpoint(low.key, high.key), low.key, high.key, kind),
                math.inf,
            )
    return end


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
            work.spare_ids[count], weight = row, targets.weights[row]
            set_load(search.loads, count, weight, weight * (1 - branch), weight * branch)
            search.sums[ALL, branch] += weight
            count += 1
    set_width(search, 2)
    state.weight, state.least = search.sums[ALL, 0] + search.sums[ALL, 1], _FEWEST_ROWS_A_SIDE
    state.criterion, state.margin = ERROR, 1e-12 * state.weight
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
        own = (
            search.loads[load_of(place, FIRST_SLOT + 1)] - search.loads[load_of(place, FIRST_SLOT)]
        )
        lead += (codes[rows[place]] <= cut) * own
    return lead > 0.0


@pasted
def add_surrogates(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    """Add those that agree with the open node's split more than its larger branch does."""
    state, candidates = search.state[0], work.candidates
    primary = tree.tests[tree.nodes[current_task(work).node].first_test]
    rows = work.spare_ids[: _load_branches(columns, targets, tree, work, search, primary)]
    state.wanted_purity = majority = max(search.sums[ALL, 0], search.sums[ALL, 1])
    for column in range(len(candidates)):
        candidates[column].gain = 0.0
        if column == primary.column or is_set(work.cancel_flag):
            continue
        codes, size = columns.codes[column], columns.facts[column].size
        if columns.facts[column].kind == LEVELS:
            n_levels = tally_levels(search, levels, codes, size, rows)
            candidates[column].gain = _side_each_level(search, levels, n_levels)
        else:
            find_cut(search, codes, size, rows, 0.0)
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
            size = columns.facts[best].size
            n_levels = tally_levels(search, levels, columns.codes[best], size, rows)
            _side_each_level(search, levels, n_levels)
        else:
            candidate.flipped = _is_flipped(search, columns.codes[best], rows, candidate.cut)
        add_binary_test(columns, tree, work, levels, best, n_levels)
        candidate.gain = 0.0
