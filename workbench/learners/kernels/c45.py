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
    recode,
    tally_levels,
)
from workbench.learners.kernels.cuts import find_cut, scan_all
from workbench.learners.kernels.grower import (
    add_entry,
    add_test,
    add_threshold_test,
    current_rows,
    current_task,
    finish_node,
    next_node,
)
from workbench.learners.kernels.layout import WEIGHT, Levels, Search, Work
from workbench.learners.kernels.scans import SLACK, is_allowed
from workbench.learners.kernels.sorting import code_of, key_of, place_of, sort_keys
from workbench.learners.kernels.thresholds import code_above, midpoint
from workbench.trees.kernels.layout import BLEND, EACH_LEVEL, Stop, TreeArrays

NO_SPLIT = -1.0
NEAR_AVERAGE = 1e-3
_LARGEST_LEAST_SIDE = 25.0
_MOST_ROWS_TO_SCAN = 3_000  # They are sorted already, so buckets pay only with more.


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
def _merge_close_values(search: Search, values: Array, candidate: Record, last_codes: Array) -> int:
    """Recode the gathered rows by runs of values too close to cut, and count the allowed cuts."""
    state, keys = search.state[0], search.keys[0]
    run, n_cuts, low_weight, previous = 0, 0, 0.0, state.lowest
    for index in range(state.n_known):
        code, row = code_of(keys[index]), place_of(keys[index])
        is_apart = code > previous
        if unsigned(code - previous - 1) < unsigned(
            candidate.reach
        ):  # Else spares a trip to memory.
            is_apart = values[unsigned(previous)] + candidate.tolerance < values[unsigned(code)]
        n_cuts += is_apart & is_allowed(state, 0.0, low_weight)
        run += is_apart
        last_codes[unsigned(run)], previous = code, code
        keys[index] = key_of(run, row)
        low_weight += search.loads[load_of(row, WEIGHT)]
    state.lowest, state.highest = 0, run
    keys[unsigned(state.n_known)] = key_of(run + 1, 0)
    return n_cuts


@pasted
def _rate_numbers(
    search: Search, work: Work, values: Array, candidate: Record, n_classes: int
) -> None:
    state, min_leaf = search.state[0], work.rules[0].min_leaf
    state.least = max(min_leaf, min(0.1 * state.known_weight / n_classes, _LARGEST_LEAST_SIDE))
    state.by_weight, state.margin = True, SLACK * state.weight
    n_rows = len(current_rows(work))
    sort_keys(search, state.n_known, n_rows)
    n_cuts = _merge_close_values(search, values, candidate, work.branches)
    if n_cuts == 0:
        return
    price = math.log2(n_cuts)  # The MDL correction: naming one of the cuts costs bits too.
    if state.n_known > _MOST_ROWS_TO_SCAN:
        recode(search, n_rows, state.highest + 1)
        find_cut(search, search.recoded, state.highest + 1, search.places[:n_rows], price)
    else:
        scan_all(search, price)
    if state.gain - price > state.margin:
        high_weight = state.known_weight - state.low_weight
        side_logs = n_log_n(state.low_weight, search.logs) + n_log_n(high_weight, search.logs)
        _record(search, candidate, state.gain - price, side_logs)
        candidate.cut = work.branches[state.cut]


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
        is_heavy_enough = node.weight >= 2 * min_leaf - SLACK
        for column in range(len(columns.facts)):
            candidate = work.candidates[column]
            candidate.gain = NO_SPLIT
            if is_heavy_enough and not is_set(work.cancel_flag):
                codes, size = columns.codes[column], columns.facts[column].size
                if columns.facts[column].kind == LEVELS:
                    n_levels = tally_levels(search, levels, codes, size, rows)
                    _rate_levels(search, n_levels, candidate, min_leaf)
                else:
                    gather(search, codes, size, rows)
                    _rate_numbers(search, work, columns.values[column], candidate, n_classes)
        column = _choose(work.candidates)
        if not is_heavy_enough:
            node.stop = Stop.TOO_FEW_ROWS.value
        elif column >= 0 and columns.facts[column].kind == LEVELS:
            split_on_levels(columns, tree, work, search, levels, column)
        elif column >= 0:
            cut, values = work.candidates[column].cut, columns.values[column]
            low, high = values[cut], values[code_above(columns, column, rows, cut)]
            add_threshold_test(tree, work.cursor[0], node, column, midpoint(low, high), low > high)
            node.n_children, node.gap_branch, task.cut = 2, BLEND, cut
        finish_node(columns, tree, work, search)
