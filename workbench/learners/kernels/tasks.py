"""The node in hand, and the tests that are written for it."""

import math

from workbench.core.jit import (
    Array,
    Record,
    helper,
    inlined,
    pasted,
    unsigned,
    whole,
)
from workbench.learners.kernels.layout import (
    Work,
)
from workbench.trees.kernels.layout import THRESHOLDS, TreeArrays


@inlined
def current_task(work: Work) -> Record:
    return work.tasks[unsigned(work.cursor[0].n_tasks - 1)]


@inlined
def current_node(tree: TreeArrays, work: Work) -> Record:
    return tree.nodes[unsigned(current_task(work).node)]


@pasted
def current_rows(work: Work) -> Array:
    return work.ids[unsigned(current_task(work).start) : unsigned(current_task(work).end)]


@helper
def list_unspent(work: Work, depth: int) -> int:
    """In `column_order`, the columns whose levels no node above has parted. Returns how many.

    Nodes come depth first, so what a node this deep or deeper has spent is no ancestor's doing.
    """
    count = 0
    for column in range(len(work.candidates)):
        candidate = work.candidates[column]
        candidate.spent_from *= candidate.spent_from <= depth
        work.column_order[unsigned(count)] = column
        count += candidate.spent_from == 0
    return count


@helper
def add_test(tree: TreeArrays, cursor: Record, node: Record, column: int, kind: int) -> None:
    if node.n_tests == 0:
        node.first_test = cursor.n_tests
    test = tree.tests[cursor.n_tests]
    test.column, test.kind, test.start, test.end = column, kind, cursor.n_entries, cursor.n_entries
    test.lists_gaps, test.df, test.statistic, test.log_p = False, 0, 0.0, 0.0
    cursor.n_tests += 1
    node.n_tests += 1


@helper
def add_entry(tree: TreeArrays, cursor: Record, key: float, branch: int) -> None:
    """To the test added last."""
    entry = tree.entries[cursor.n_entries]
    entry.key, entry.branch = key, branch
    cursor.n_entries += 1
    tree.tests[cursor.n_tests - 1].end = cursor.n_entries


@helper
def add_threshold_test(
    tree: TreeArrays, cursor: Record, node: Record, column: int, threshold: float, flipped: bool
) -> None:
    add_test(tree, cursor, node, column, whole(THRESHOLDS))
    add_entry(tree, cursor, threshold, whole(flipped))
    add_entry(tree, cursor, math.inf, whole(not flipped))
