"""CART's choice: the two-way split that lowers impurity most among the rows that it can place."""

import math

from workbench.core.jit import Kernel, inlined, is_set, pasted, unsigned, whole
from workbench.core.kernels.impurity import GINI, SQUARED_ERROR
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import tally_levels
from workbench.learners.kernels.crossed import count_ahead
from workbench.learners.kernels.cuts import find_cut
from workbench.learners.kernels.grower import (
    add_entry,
    add_test,
    current_node,
    current_rows,
    current_task,
    finish_node,
    next_node,
)
from workbench.learners.kernels.layout import MOST_TO_SCREEN, Levels, Search, Work
from workbench.learners.kernels.random_splits import draw_column, try_random_cut, try_random_groups
from workbench.learners.kernels.scans import beats, under
from workbench.learners.kernels.screen import screen_columns
from workbench.learners.kernels.subsets import find_subset
from workbench.learners.kernels.surrogates import add_binary_test, add_surrogates, settle_thresholds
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
def _screen(columns: Columns, work: Work, search: Search, n_drawn: int) -> tuple[int, float]:
    """How many columns have had their hopes noted, and a gain that one of them should reach."""
    state, rows = search.state[0], current_rows(work)
    is_squared = state.criterion == GINI or state.criterion == SQUARED_ERROR
    if not (is_squared and 2 < len(rows) <= MOST_TO_SCREEN) or work.rules[0].random_cuts:
        return 0, 0.0
    top = screen_columns(search, columns, work.column_order[:n_drawn], rows, work.column_hopes)
    return n_drawn, under(state, top) * (state.least <= 1)


@pasted
def _choose(columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels) -> None:
    state, node, rules, cursor = (
        search.state[0],
        current_node(tree, work),
        work.rules[0],
        work.cursor[0],
    )
    best, best_gain, many_classes = whole(-1), 0.0, tree.values.shape[1] > 2
    used, n_columns, n_tried = (cursor.n_tests, cursor.n_entries), len(columns.facts), whole(0)
    for place in range(rules.columns_tried):
        draw_column(rules, work.column_order, place)
    n_drawn = rules.columns_tried or n_columns
    n_screened, expected = _screen(columns, work, search, n_drawn)
    # A node that its drawn columns cannot split goes on drawing.
    while n_tried < (n_columns if best < 0 else n_drawn):
        if is_set(work.cancel_flag):
            return
        if best >= 0 and not beats(node.weight * node.impurity, best_gain, state.margin):
            break  # Both sides are pure.
        if n_tried >= n_drawn:
            draw_column(rules, work.column_order, n_tried)
        count_ahead(search, columns, work.column_order[:n_drawn], n_tried, current_rows(work))
        hope = work.column_hopes[unsigned(n_tried)] if n_tried < n_screened else math.inf
        column, n_tried = whole(work.column_order[unsigned(n_tried)]), n_tried + 1
        if (hope >= expected) & beats(hope, best_gain, state.margin):
            n_levels = _try_column(columns, work, search, levels, column, best_gain, many_classes)
            if state.cut >= 0 and beats(state.gain, best_gain, state.margin):
                best, best_gain, candidate = column, state.gain, work.candidates[unsigned(column)]
                candidate.gain, candidate.cut = state.gain / state.weight, state.cut
                candidate.flipped = False
                node.gap_branch = beats(state.known_weight, 2 * state.low_weight, 0.0)
                node.n_tests, (cursor.n_tests, cursor.n_entries) = 0, used
                if n_levels:  # The next column would write over the groups.
                    add_binary_test(columns, tree, work, levels, best, n_levels)
        if n_tried == n_screened and best_gain < expected:
            best, best_gain, n_tried, expected = -1, 0.0, 0, 0.0  # That cut was not allowed.
    if best < 0:
        node.n_tests, (cursor.n_tests, cursor.n_entries) = 0, used
        return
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
