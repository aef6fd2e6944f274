"""ID3's choice: the column whose branches gain most. Numbers arrive already binned."""

from workbench.core.jit import Kernel, helper, inlined, is_set, whole
from workbench.core.kernels.impurity import n_log_n
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import bucket_at, multiway_gain, tally_levels
from workbench.learners.kernels.crossed import count_ahead
from workbench.learners.kernels.grower import finish_node, next_node
from workbench.learners.kernels.layout import ROWS, WEIGHT, Levels, Search, Work
from workbench.learners.kernels.offers import SLACK
from workbench.learners.kernels.tasks import add_entry, add_test, current_rows, current_task
from workbench.trees.kernels.layout import EACH_LEVEL, EMPTY, THRESHOLDS, TreeArrays


@helper
def tally_with_gaps(
    columns: Columns, work: Work, search: Search, levels: Levels, column: int
) -> int:
    """No code counts as a gap here, so gaps are one more level."""
    codes, size = columns.codes[column], columns.facts[column].size
    count_ahead(search, columns, work.column_order, column, current_rows(work))
    return tally_levels(search, levels, codes, size + 1, current_rows(work))


@inlined
def _write_split(
    columns: Columns, tree: TreeArrays, work: Work, levels: Levels, column: int, n_levels: int
) -> None:
    cursor, node = work.cursor[0], tree.nodes[current_task(work).node]
    size, has_levels = columns.facts[column].size, columns.facts[column].kind == LEVELS
    n_known = n_levels - (levels.codes[n_levels - 1] == size)
    node.n_children, node.gap_branch = n_levels, n_known if n_known < n_levels else EMPTY
    add_test(tree, cursor, node, column, EACH_LEVEL if has_levels else THRESHOLDS)
    branch = 0
    for index in range(n_known if has_levels else size):
        code = levels.codes[index] if has_levels else index
        is_present = branch < n_known and levels.codes[branch] == code
        add_entry(tree, cursor, columns.values[column, code], branch if is_present else EMPTY)
        branch += is_present


@Kernel
def grow_id3(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    state = search.state[0]
    while next_node(targets, tree, work, search):
        best_column, best_merit = whole(-1), 0.0
        for column in range(len(columns.facts)):
            if is_set(work.cancel_flag):
                break
            n_levels = tally_with_gaps(columns, work, search, levels, column)
            is_allowed, breadth = n_levels > 1, n_log_n(state.weight, search.logs)
            for level in range(n_levels):
                is_allowed &= bucket_at(search, level)[ROWS] >= state.least
                breadth -= n_log_n(bucket_at(search, level)[WEIGHT], search.logs)
            gain = multiway_gain(search, n_levels) if is_allowed else 0.0
            merit = gain + work.rules[0].breadth_bonus * breadth
            if gain > SLACK * state.weight and (
                best_column < 0 or merit > best_merit + 1e-10 * abs(best_merit) + state.margin
            ):
                best_column, best_merit = column, merit
                work.candidates[column].merit = merit / state.weight
                work.candidates[column].gain = gain / state.weight
        if best_column >= 0:
            n_levels = tally_with_gaps(columns, work, search, levels, best_column)
            _write_split(columns, tree, work, levels, best_column, n_levels)
        finish_node(columns, tree, work, search)
