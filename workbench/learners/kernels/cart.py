"""CART's choice: the two-way split that lowers impurity most among the rows that it can place."""

from workbench.core.jit import Kernel, inlined, is_set, pasted, unsigned, whole
from workbench.core.kernels.impurity import GINI, SQUARED_ERROR
from workbench.core.kernels.quads import QUAD
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import tally_levels
from workbench.learners.kernels.crossed import count_ahead
from workbench.learners.kernels.cuts import find_cut
from workbench.learners.kernels.grower import finish_node, next_node
from workbench.learners.kernels.layout import MOST_TO_SCREEN, Levels, Search, Work
from workbench.learners.kernels.offers import beats
from workbench.learners.kernels.random_splits import draw_column, try_random_cut, try_random_groups
from workbench.learners.kernels.screen import (
    CUT,
    GAIN,
    KNOWN_WEIGHT,
    LOW_WEIGHT,
    line_up,
    screen_columns,
)
from workbench.learners.kernels.subsets import find_subset
from workbench.learners.kernels.surrogates import add_binary_test, add_surrogates, settle_thresholds
from workbench.learners.kernels.tasks import (
    add_entry,
    add_test,
    current_node,
    current_rows,
    current_task,
)
from workbench.trees.kernels.layout import TreeArrays


@inlined
def _try_column(
    columns: Columns,
    work: Work,
    search: Search,
    levels: Levels,
    column: int,
    floor: float,
    many_classes: bool,
) -> int:
    """Returns the number of levels here, if it has any."""
    rules, rows = work.rules[0], current_rows(work)
    codes, facts = columns.codes[unsigned(column)], columns.facts[unsigned(column)]
    if facts.kind != LEVELS:
        if rules.random_cuts:
            try_random_cut(search, rules, columns, column, rows)
        else:
            find_cut(search, codes, facts.size, rows, floor)
        return 0
    n_levels = tally_levels(search, levels, codes, facts.size, rows)
    if rules.random_cuts:
        try_random_groups(search, rules, levels, n_levels)
    else:
        find_subset(search, levels, n_levels, many_classes, floor)
    return n_levels


@inlined
def _take_screened(search: Search, lane: int, best_gain: float) -> bool:
    """Leave its cut in the state. False if that may not be allowed, and a search is worthwhile."""
    state, table = search.state[0], search.screen
    state.gain, state.cut = table[unsigned(GAIN + lane)], int(table[unsigned(CUT + lane)])
    state.low_weight = table[unsigned(LOW_WEIGHT + lane)]
    state.known_weight, state.is_whole = table[unsigned(KNOWN_WEIGHT + lane)], False
    allows_any = state.least <= 1 and not state.by_weight
    return allows_any or not beats(state.gain, best_gain, state.margin)


@pasted
def _choose(columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels) -> None:
    state, node, rows = search.state[0], current_node(tree, work), current_rows(work)
    rules, cursor, order = work.rules[0], work.cursor[0], work.column_order
    best, best_gain, many_classes = whole(-1), 0.0, tree.values.shape[1] > 2
    used, n_drawn = (cursor.n_tests, cursor.n_entries), rules.columns_tried or len(order)
    for place in range(rules.columns_tried):
        draw_column(rules, order, place)
    is_squared = state.criterion == GINI or state.criterion == SQUARED_ERROR
    is_small = is_squared and len(rows) <= MOST_TO_SCREEN and not rules.random_cuts
    screened_from = -QUAD
    for place in range(len(order)):
        if is_set(work.cancel_flag):
            return
        are_pure = not beats(node.weight * node.impurity, best_gain, state.margin)
        if best >= 0 and (place >= n_drawn or are_pure):
            break
        if place >= n_drawn:  # A node that its drawn columns cannot split goes on drawing.
            draw_column(rules, order, place)
        column, n_levels = whole(order[place]), whole(0)
        is_screened = (
            is_small and place < n_drawn and columns.facts[unsigned(column)].kind != LEVELS
        )
        if is_screened and place >= screened_from + QUAD:
            if screened_from < 0:
                line_up(search, rows)
            screen_columns(search, columns, order[unsigned(place) : unsigned(n_drawn)], len(rows))
            screened_from = place
        if not (is_screened and _take_screened(search, place - screened_from, best_gain)):
            count_ahead(search, columns, order[: unsigned(n_drawn)], place, rows)
            n_levels = _try_column(columns, work, search, levels, column, best_gain, many_classes)
        if (state.cut >= 0) & beats(state.gain, best_gain, state.margin):
            best, best_gain, candidate = column, state.gain, work.candidates[unsigned(column)]
            candidate.gain, candidate.cut = state.gain / state.weight, state.cut
            candidate.flipped = False
            node.gap_branch = beats(state.known_weight, 2 * state.low_weight, 0.0)
            node.n_tests, (cursor.n_tests, cursor.n_entries) = 0, used
            if n_levels:  # The next column would write over the groups.
                add_binary_test(columns, tree, work, levels, best, n_levels)
    if best >= 0:
        if node.n_tests == 0:
            add_binary_test(columns, tree, work, levels, best, whole(0))
        node.n_children = 2


@inlined
def _repeat_split(tree: TreeArrays, work: Work) -> None:
    task, cursor = current_task(work), work.cursor[0]
    node, model = tree.nodes[task.node], tree.nodes[task.template]
    test = tree.tests[model.first_test]
    add_test(tree, cursor, node, whole(test.column), whole(test.kind))
    for entry in tree.entries[test.start : test.end]:
        add_entry(tree, cursor, entry.key, whole(entry.branch))
    node.n_children, node.gap_branch = 2, model.gap_branch
    tree.tests[node.first_test].lists_gaps = test.lists_gaps


@Kernel
def grow_cart(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    """Given a template, repeats its splits instead, to find their surrogates."""
    rules, cursor = work.rules[0], work.cursor[0]
    n_settled = cursor.n_tests
    while next_node(targets, tree, work, search):
        node = current_node(tree, work)
        if current_task(work).template >= 0:
            _repeat_split(tree, work)
            n_settled = cursor.n_tests
        else:
            _choose(columns, tree, work, search, levels)
        if node.n_children and rules.surrogates:
            has_gaps = columns.facts[tree.tests[node.first_test].column].has_gaps
            if has_gaps or rules.all_surrogates:
                n_settled = settle_thresholds(columns, tree, n_settled, cursor.n_tests)
                add_surrogates(columns, targets, tree, work, search, levels)
                n_settled = settle_thresholds(columns, tree, n_settled, cursor.n_tests)
        finish_node(columns, tree, work, search)
    settle_thresholds(columns, tree, n_settled, cursor.n_tests)
