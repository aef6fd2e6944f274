"""CART's choice: the two-way split that lowers impurity most among the rows that it can place."""

from workbench.core.jit import Kernel, inlined, is_set, pasted, whole
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.buckets import gather, tally_levels
from workbench.learners.kernels.cuts import beats, find_cut
from workbench.learners.kernels.grower import (
    add_entry,
    add_test,
    current_task,
    finish_node,
    next_node,
)
from workbench.learners.kernels.layout import Levels, Search, Work
from workbench.learners.kernels.random_splits import draw_column, try_random_cut, try_random_groups
from workbench.learners.kernels.subsets import find_subset
from workbench.learners.kernels.surrogates import add_binary_test, add_surrogates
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
    task, rules, facts = current_task(work), work.rules[0], columns.facts[column]
    gather(search, columns.codes[column], facts.size, work.ids[task.start : task.end])
    if facts.kind != LEVELS:
        if rules.random_cuts:
            try_random_cut(search, rules, columns.values[column])
        else:
            find_cut(search, floor)
        return 0
    n_levels = tally_levels(search, levels)
    if rules.random_cuts:
        try_random_groups(search, rules, levels, n_levels)
    else:
        find_subset(search, levels, n_levels, many_classes)
    return n_levels


@pasted
def _choose(columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels) -> None:
    task, state = current_task(work), search.state[0]
    node = tree.nodes[task.node]
    best, best_gain, n_levels, many_classes = whole(-1), 0.0, whole(0), tree.values.shape[1] > 2
    rules, best_lots = work.rules[0], work.rules[0].lots
    for n_tried in range(len(columns.facts)):
        if is_set(work.cancel_flag):
            return
        # A node that its drawn columns cannot split goes on drawing.
        if best >= 0 and 0 < rules.columns_tried <= n_tried:
            break
        if best >= 0 and not beats(node.weight * node.impurity, best_gain, state.margin):
            break  # Both sides are pure.
        column = draw_column(rules, work.column_order, n_tried) if rules.columns_tried else n_tried
        lots = rules.lots
        _try_column(columns, work, search, levels, column, best_gain, many_classes)
        if state.cut >= 0 and beats(state.gain, best_gain, state.margin):
            best, best_gain, best_lots = column, state.gain, lots
            work.candidates[column].gain = state.gain / state.weight
            work.candidates[column].cut, work.candidates[column].flipped = state.cut, False
            node.gap_branch = beats(state.known_weight, 2 * state.low_weight, 0.0)
    if best < 0:
        return
    if columns.facts[best].kind == LEVELS:
        # The groups have been written over since, so they are found again by the same lots.
        lots, rules.lots = rules.lots, best_lots
        n_levels = _try_column(columns, work, search, levels, best, 0.0, many_classes)
        rules.lots = lots
    add_binary_test(columns, tree, work, levels, best, n_levels)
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
    rules = work.rules[0]
    while next_node(targets, tree, work, search):
        task = current_task(work)
        node = tree.nodes[task.node]
        if task.template >= 0:
            _repeat_split(tree, work)
        else:
            _choose(columns, tree, work, search, levels)
        if node.n_children and rules.surrogates:
            has_gaps = columns.facts[tree.tests[node.first_test].column].has_gaps
            if has_gaps or rules.all_surrogates:
                add_surrogates(columns, targets, tree, work, search, levels)
        finish_node(columns, tree, work, search)
