"""C4.5's pessimistic pruning with subtree raising.

The rows are poured down the grown tree again, which builds a copy of it. On the way back up,
each split is compared with a leaf, and with a trial copy of its heaviest child fed all its rows.
Where there are no gaps to share out anew, that child's own rows would land where they already
are, so the trial pours only the others and adds them to its counts. More rows never lower a leaf's
estimate, so a trial is given up as soon as its leaves so far have lost it.
"""

import math

from workbench.core.jit import Kernel, Record, helper, inlined, whole
from workbench.data.kernels.layout import Columns, Targets
from workbench.learners.kernels.branching import push_children
from workbench.learners.kernels.c45 import split_on_levels
from workbench.learners.kernels.grower import can_continue
from workbench.learners.kernels.layout import Levels, Search, Work
from workbench.learners.kernels.loading import open_node
from workbench.learners.kernels.offers import SLACK
from workbench.learners.kernels.pruning import PESSIMISTIC_SLACK, estimated_errors
from workbench.learners.kernels.tasks import current_task
from workbench.trees.kernels.layout import BLEND, EACH_LEVEL, Stop, TreeArrays
from workbench.trees.kernels.routing import branch_by_test

_DESCEND, _CHILDREN_DONE, _TRIAL_DONE = range(3)
_MARGIN = PESSIMISTIC_SLACK + SLACK


@helper
def _as_leaf(tree: TreeArrays, work: Work, index: int) -> float:
    right, rules = 0.0, work.rules[0]
    for weight in tree.values[index]:
        right = max(right, weight)
    weight = tree.nodes[index].weight
    return estimated_errors(weight, weight - right, rules.confidence, rules.deviations)


@inlined
def _repeat_split(
    columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    """A raised subtree can meet levels that it never had; they become leaves."""
    task, first_task = current_task(work), work.cursor[0].n_tasks
    node, model = tree.nodes[task.node], tree.nodes[task.template]
    test = tree.tests[model.first_test]
    if test.kind == EACH_LEVEL:
        split_on_levels(columns, tree, work, search, levels, whole(test.column))
    else:
        node.first_test, node.n_tests = model.first_test, 1
        node.n_children, node.gap_branch = 2, BLEND
    push_children(columns, tree, work, search)
    for branch in range(node.n_children):
        former = whole(branch)
        if test.kind == EACH_LEVEL:
            former = branch_by_test(test, tree.entries, float(levels.codes[branch]))
        if former >= 0:
            work.tasks[first_task + branch].template = model.first_child + former


@inlined
def _start_trial(tree: TreeArrays, work: Work, only_others: bool) -> None:
    cursor, task = work.cursor[0], current_task(work)
    task.trial, task.n_tests, task.n_entries = cursor.n_nodes, cursor.n_tests, cursor.n_entries
    work.tasks[cursor.n_tasks] = task
    cursor.n_tasks += 1
    cursor.n_nodes += 1
    trial = current_task(work)
    trial.node, trial.template, trial.phase, trial.on_trial = (
        task.trial,
        task.heaviest,
        _DESCEND,
        True,
    )
    if only_others:
        trial.end = task.start
        for child in range(tree.nodes[task.node].first_child, task.heaviest):
            trial.end += int(tree.nodes[child].rows)
        trial.gap_start = trial.end + int(tree.nodes[task.heaviest].rows)
        trial.gap_end, trial.gap_share = task.end, 1.0


@inlined
def _finish_leaf(tree: TreeArrays, work: Work, task: Record, adds_to_template: bool) -> None:
    node, has_template = tree.nodes[task.node], task.template >= 0
    node.stop = Stop.PRUNED.value
    if has_template and node.weight <= tree.nodes[task.template].weight + SLACK:
        node.stop = tree.nodes[task.template].stop
    before = 0.0
    if has_template and adds_to_template:
        before = work.estimates[task.template]
        node.weight += tree.nodes[task.template].weight
        for label in range(tree.values.shape[1]):
            tree.values[task.node, label] += tree.values[task.template, label]
    work.estimates[task.node] = _as_leaf(tree, work, task.node) - before


@Kernel
def prune_with_raising(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    cursor, estimates, only_others = work.cursor[0], work.estimates, True
    leeway, n_before_trial = 0.0, 0
    for column in columns.facts:
        only_others &= not column.has_gaps
    while can_continue(tree, work):
        task = current_task(work)
        node = tree.nodes[task.node]
        if task.phase == _DESCEND and task.start == task.end and task.gap_start == task.gap_end:
            estimates[task.node] = 0.0
        elif task.phase == _DESCEND:
            open_node(targets, tree, work, search)
            if task.template >= 0 and tree.nodes[task.template].n_children:
                task.phase = _CHILDREN_DONE
                _repeat_split(columns, tree, work, search, levels)
                continue
            _finish_leaf(tree, work, task, only_others and task.on_trial)
            leeway -= estimates[task.node]
            if task.on_trial and leeway < -SLACK:
                cursor.n_tasks = n_before_trial
                estimates[current_task(work).trial] = math.inf
                continue
        elif task.phase == _CHILDREN_DONE:
            estimates[task.node], task.heaviest = 0.0, node.first_child
            for child in range(node.first_child, node.first_child + node.n_children):
                estimates[task.node] += estimates[child]
                if tree.nodes[child].weight >= tree.nodes[task.heaviest].weight - SLACK:
                    task.heaviest = child
            if not task.on_trial:
                task.phase, n_before_trial = _TRIAL_DONE, cursor.n_tasks
                leeway = estimates[task.node] + _MARGIN - only_others * estimates[task.heaviest]
                _start_trial(tree, work, only_others)
                continue
        else:
            cursor.n_nodes, cursor.n_tests = task.trial, task.n_tests
            cursor.n_entries = task.n_entries
            as_leaf = _as_leaf(tree, work, task.node)
            raised = estimates[task.trial] + only_others * estimates[task.heaviest]
            if as_leaf <= min(estimates[task.node], raised) + _MARGIN:
                node.n_children, node.stop, estimates[task.node] = 0, Stop.PRUNED.value, as_leaf
            elif raised <= estimates[task.node] + _MARGIN:
                task.template, task.phase = task.heaviest, _DESCEND
                continue
        cursor.n_tasks -= 1
