"""The one grower. A learner's kernel loops: `next_node`, write a test, `finish_node`."""

from workbench.core.jit import (
    Array,
    Kernel,
    helper,
    is_set,
)
from workbench.data.kernels.layout import Columns, Targets
from workbench.learners.kernels.branching import push_children
from workbench.learners.kernels.layout import (
    CANCELLED,
    FINISHED,
    OUT_OF_ROOM,
    Search,
    Work,
)
from workbench.learners.kernels.loading import open_node
from workbench.learners.kernels.offers import SLACK
from workbench.learners.kernels.tasks import current_task
from workbench.trees.kernels.layout import Stop, TreeArrays


@Kernel
def begin(work: Work, nodes: Array, weights: Array, rows: Array, root: int, depth: int) -> None:
    """Make the first task. A `root` after other nodes is to repeat their splits."""
    task, cursor, n_plain = work.tasks[0], work.cursor[0], 0
    for place in range(len(rows)):
        work.ids[place] = rows[place]
    while n_plain < len(rows) and weights[rows[n_plain]] == 1.0:
        n_plain += 1
    for column in range(len(work.column_order)):
        work.column_order[column] = column
    work.rules[0].unweighted, nodes[root].depth = n_plain == len(rows), depth
    task.node, task.template, task.phase, task.on_trial = root, 0 if root else -1, 0, False
    task.start = task.gap_start = task.gap_end = cursor.n_deferred = 0
    task.end = task.top = cursor.n_rows = len(rows)
    cursor.status, cursor.n_nodes, cursor.n_tasks = FINISHED, root + 1, 1


@helper
def can_continue(tree: TreeArrays, work: Work) -> bool:
    """Whether there is a task, no wish to stop, and room for whatever one node may need."""
    cursor = work.cursor[0]
    if is_set(work.cancel_flag):
        cursor.status = CANCELLED
    elif cursor.n_tasks:
        task, tests = current_task(work), 1 + work.rules[0].surrogates
        n_gaps = task.gap_end - task.gap_start
        if (
            cursor.n_nodes + cursor.widest > len(tree.nodes)
            or cursor.n_tasks + cursor.widest > len(work.tasks)
            or cursor.n_tests + tests > len(tree.tests)
            or cursor.n_entries + tests * cursor.widest > len(tree.entries)
            or (n_gaps and task.top + task.end - task.start + n_gaps > len(work.ids))
        ):
            cursor.status = OUT_OF_ROOM
    return bool(cursor.n_tasks > 0 and cursor.status == 0)


@helper
def next_node(targets: Targets, tree: TreeArrays, work: Work, search: Search) -> bool:
    """Finish tasks as leaves until one may be split, and leave that one open."""
    rules, cursor = work.rules[0], work.cursor[0]
    while can_continue(tree, work):
        open_node(targets, tree, work, search)
        task = current_task(work)
        node = tree.nodes[task.node]
        is_new, size = task.template < 0, task.end - task.start
        # Rows that were blended lie in borrowed room, so they cannot be left for later.
        can_wait = rules.defer_from <= size <= rules.defer_to and task.top == cursor.n_rows
        if not is_new and not tree.nodes[task.template].n_children:
            node.stop = tree.nodes[task.template].stop
        elif node.impurity == 0.0:
            node.stop = Stop.PURE.value
        elif node.depth >= rules.max_depth:
            node.stop = Stop.DEEP_ENOUGH.value
        elif (node.weight if rules.weights_are_counts else node.rows) < rules.min_split - SLACK:
            node.stop = Stop.TOO_FEW_ROWS.value
        elif can_wait and cursor.n_deferred < len(work.deferred):
            node.stop = Stop.DEFERRED.value
            work.deferred[cursor.n_deferred] = task
            cursor.n_deferred += 1
        else:
            return True
        cursor.n_tasks -= 1
    return False


@helper
def finish_node(columns: Columns, tree: TreeArrays, work: Work, search: Search) -> None:
    """Replace the open node's task by its children's, if it was given any."""
    cursor, task = work.cursor[0], current_task(work)
    place, template, n_children = (
        cursor.n_tasks - 1,
        task.template,
        tree.nodes[task.node].n_children,
    )
    if n_children:
        push_children(columns, tree, work, search)
        if template >= 0:
            for branch in range(n_children):
                work.tasks[place + 1 + branch].template = tree.nodes[template].first_child + branch
        work.tasks[place] = current_task(work)
    cursor.n_tasks -= 1
