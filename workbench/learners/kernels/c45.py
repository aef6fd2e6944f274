"""C4.5's choice: the best gain ratio among the columns whose gain is at least average."""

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
from workbench.core.kernels.impurity import n_log_n
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import (
    bucket_at,
    gather,
    load_of,
    multiway_gain,
    tally_levels,
)
from workbench.learners.kernels.crossed import count_ahead
from workbench.learners.kernels.cuts import find_cut, scan_all
from workbench.learners.kernels.grower import finish_node, next_node
from workbench.learners.kernels.layout import WEIGHT, Levels, Search, Work
from workbench.learners.kernels.offers import SLACK, is_allowed
from workbench.learners.kernels.sorting import code_of, key_of, place_of, sort_keys
from workbench.learners.kernels.tasks import (
    add_entry,
    add_test,
    add_threshold_test,
    current_rows,
    current_task,
    list_unspent,
)
from workbench.learners.kernels.thresholds import code_above, midpoint
from workbench.trees.kernels.layout import BLEND, EACH_LEVEL, Stop, TreeArrays

NO_SPLIT = -1.0
NEAR_AVERAGE = 1e-3
_LARGEST_LEAST_SIDE = 25.0
_MOST_ROWS_TO_SCAN = 300


@inlined
def _record(search: Search, candidate: Record, gain: float, branch_logs: float) -> None:
    """Gaps count as one more branch in the split information."""
    state, logs = search.state[0], search.logs
    gap_logs = n_log_n(state.weight - state.known_weight, logs)
    information = n_log_n(state.weight, logs) - branch_logs - gap_logs
    candidate.gain = max(gain / state.weight, 0.0)
    candidate.ratio = gain / information if information > SLACK else 0.0


@inlined
def _rate_levels(search: Search, n_levels: int, candidate: Record, min_leaf: float) -> None:
    n_large, branch_logs = 0, 0.0
    for level in range(n_levels):
        weight = bucket_at(search, level)[WEIGHT]
        n_large += weight >= min_leaf - SLACK
        branch_logs += n_log_n(weight, search.logs)
    if n_large >= 2:
        _record(search, candidate, multiway_gain(search, n_levels), branch_logs)


@helper
def _merge_close_values(
    search: Search, values: Array, candidate: Record, last_codes: Array, are_whole: bool
) -> int:
    """Recode the sorted keys by runs of values too close to cut, and count the allowed cuts."""
    state, keys, reach = search.state[0], search.keys[0], unsigned(candidate.reach)
    run, n_cuts, low_weight, previous, suspects = 0, 0, 0.0, state.lowest, candidate.suspects
    for index in range(state.n_known):
        code, place = code_of(keys[index]), place_of(keys[index])
        is_apart = code > previous
        # Values lie far away in memory, so only a suspect's is fetched.
        if unsigned(code - previous - 1) < reach * unsigned(suspects >> (code & 63) & 1):
            is_apart = values[unsigned(previous)] + candidate.tolerance < values[unsigned(code)]
        n_cuts += is_apart & is_allowed(state, 0.0, low_weight)
        run += is_apart
        last_codes[unsigned(run)], previous = code, code
        keys[index] = key_of(run, place)
        low_weight += 1.0 if are_whole else search.loads[load_of(place, WEIGHT)]
    state.lowest, state.highest = 0, run
    keys[unsigned(state.n_known)] = key_of(run + 1, 0)
    return n_cuts


@inlined
def _set_least_side(state: Record, known_weight: float, min_leaf: float, n_classes: int) -> None:
    state.least = max(min_leaf, min(0.1 * known_weight / n_classes, _LARGEST_LEAST_SIDE))
    state.by_weight, state.margin = True, SLACK * state.weight


@pasted
def _rate_numbers(
    columns: Columns, work: Work, search: Search, column: int, n_classes: int, are_whole: bool
) -> None:
    """The MDL correction takes off the bits that name one of the cuts, so they must be counted.

    That needs a sort, which is spared where no cut would pay even for the fewest there can be.
    """
    state, min_leaf, rows = search.state[0], work.rules[0].min_leaf, current_rows(work)
    codes, facts, candidate = columns.codes[column], columns.facts[column], work.candidates[column]
    is_searched_first = len(rows) > _MOST_ROWS_TO_SCAN and not facts.has_gaps
    if is_searched_first:
        _set_least_side(state, state.weight, min_leaf, n_classes)
        fewest = (len(rows) - 2 * math.ceil(state.least) - candidate.n_close) * are_whole
        find_cut(search, codes, facts.size, rows, math.log2(max(fewest, 1)))
        if state.cut < 0:
            return
    gain, cut, low_weight = state.gain, state.cut, state.low_weight
    gather(search, codes, facts.size, rows)
    _set_least_side(state, state.known_weight, min_leaf, n_classes)
    sort_keys(search, state.n_known, len(rows))
    n_cuts = _merge_close_values(
        search, columns.values[column], candidate, work.branches, are_whole
    )
    if n_cuts == 0:
        return
    price = math.log2(n_cuts)
    if not (is_searched_first and _is_among(work.branches, state.highest, cut)):
        scan_all(search, price)
        gain, cut, low_weight = state.gain, work.branches[state.cut], state.low_weight
    if gain - price > state.margin:
        high_weight = state.known_weight - low_weight
        side_logs = n_log_n(low_weight, search.logs) + n_log_n(high_weight, search.logs)
        _record(search, candidate, gain - price, side_logs)
        candidate.cut = cut


@inlined
def _is_among(codes: Array, count: int, code: int) -> bool:
    found = False
    for index in range(count):
        found |= codes[index] == code
    return found


@inlined
def _choose(candidates: Array) -> int:
    total, count = 0.0, 0
    for candidate in candidates:
        if candidate.gain != NO_SPLIT and not candidate.many_levels:
            total += candidate.gain
            count += 1
    best_column, best_ratio = -1, 0.0
    for column in range(len(candidates) if count else 0):
        candidate = candidates[column]
        if candidate.gain >= total / count - NEAR_AVERAGE and candidate.ratio > best_ratio + SLACK:
            best_column, best_ratio = column, candidate.ratio
    return best_column


@helper
def split_on_levels(
    columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels, column: int
) -> None:
    """Give the open node a branch for each level that its rows have."""
    task, cursor = current_task(work), work.cursor[0]
    node, rows = tree.nodes[task.node], work.ids[task.start : task.end]
    codes, size = columns.codes[column], columns.facts[column].size
    node.n_children, node.gap_branch = tally_levels(search, levels, codes, size, rows), BLEND
    add_test(tree, cursor, node, column, whole(EACH_LEVEL))
    for branch in range(node.n_children):
        add_entry(tree, cursor, float(levels.codes[branch]), whole(branch))


@Kernel
def grow_c45(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    min_leaf, n_classes = work.rules[0].min_leaf, tree.values.shape[1]
    while next_node(targets, tree, work, search):
        task = current_task(work)
        node, rows = tree.nodes[task.node], work.ids[task.start : task.end]
        are_whole = work.rules[0].unweighted and node.rows == len(rows)
        is_heavy_enough = node.weight >= 2 * min_leaf - SLACK
        for candidate in work.candidates:
            candidate.gain = NO_SPLIT
        listed = work.column_order[: list_unspent(work, whole(node.depth))]
        for place in range(len(listed) if is_heavy_enough else 0):
            if is_set(work.cancel_flag):
                break
            column = whole(listed[place])
            codes, size = columns.codes[column], columns.facts[column].size
            if columns.facts[column].kind == LEVELS:
                count_ahead(search, columns, listed, place, rows)
                n_levels = tally_levels(search, levels, codes, size, rows)
                _rate_levels(search, n_levels, work.candidates[column], min_leaf)
            else:
                _rate_numbers(columns, work, search, column, n_classes, are_whole)
        column = _choose(work.candidates)
        if not is_heavy_enough:
            node.stop = Stop.TOO_FEW_ROWS.value
        elif column >= 0 and columns.facts[column].kind == LEVELS:
            split_on_levels(columns, tree, work, search, levels, column)
            work.candidates[column].spent_from = node.depth + 1
        elif column >= 0:
            cut, values = work.candidates[column].cut, columns.values[column]
            low, high = values[cut], values[code_above(columns, column, rows, cut)]
            add_threshold_test(tree, work.cursor[0], node, column, midpoint(low, high), low > high)
            node.n_children, node.gap_branch, task.cut = 2, BLEND, cut
        finish_node(columns, tree, work, search)
