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
from workbench.learners.kernels.subsets import find_subset
from workbench.learners.kernels.surrogates import add_binary_test, add_surrogates
from workbench.trees.kernels.layout import TreeArrays


@pasted
def _choose(columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels) -> None:
    task, state = current_task(work), search.state[0]
    node, rows = tree.nodes[task.node], work.ids[task.start : task.end]
    best, best_gain, n_levels, many_classes = whole(-1), 0.0, whole(0), tree.values.shape[1] > 2
    for column in range(len(columns.facts)):
        if is_set(work.cancel_flag):
            return
        gather(search, columns.codes[column], columns.facts[column].size, rows)
        if columns.facts[column].kind == LEVELS:
            find_subset(search, levels, tally_levels(search, levels), many_classes)
        else:
            find_cut(search, best_gain)
        if state.cut >= 0 and beats(state.gain, best_gain, state.margin):
            best, best_gain = column, state.gain
            work.candidates[column].gain = state.gain / state.weight
            work.candidates[column].cut, work.candidates[column].flipped = state.cut, False
            node.gap_branch = beats(state.known_weight, 2 * state.low_weight, 0.0)
    if best < 0:
        return
    if columns.facts[best].kind == LEVELS:
        gather(search, columns.codes[best], columns.facts[best].size, rows)
        n_levels = tally_levels(search, levels)
        find_subset(search, levels, n_levels, many_classes)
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
