"""Passes over a whole tree. None recurses: parents stand before their children."""

from workbench.core.jit import Array, Kernel, inlined, unsigned
from workbench.trees.kernels.layout import EMPTY, TreeArrays


@Kernel
def order_by_level(nodes: Array, order: Array) -> int:
    """List the nodes that `order[0]` reaches, level by level, and return how many."""
    done, count = 0, 1
    while done < count:
        node = nodes[order[done]]
        for offset in range(node.n_children):
            order[count + offset] = node.first_child + offset
        count += node.n_children
        done += 1
    return count


@Kernel
def count_tests(loose: TreeArrays, order: Array) -> tuple[int, int]:
    """Those of the splits in `order`, and their entries."""
    n_tests, n_entries = 0, 0
    for index in order:
        node = loose.nodes[index]
        for test in range(node.first_test, node.first_test + node.n_tests * (node.n_children > 0)):
            n_tests, n_entries = (
                n_tests + 1,
                n_entries + loose.tests[test].end - loose.tests[test].start,
            )
    return n_tests, n_entries


@Kernel
def copy_in_order(loose: TreeArrays, order: Array, tree: TreeArrays) -> None:
    """The nodes, level by level, with their tests and entries end to end."""
    n_nodes, n_tests, n_entries = 1, 0, 0
    for place in range(len(order)):
        tree.nodes[place] = loose.nodes[order[place]]
        for slot in range(tree.values.shape[1]):
            tree.values[place, slot] = loose.values[order[place], slot]
            tree.class_rows[place, slot] = loose.class_rows[order[place], slot]
        node = tree.nodes[place]
        if node.n_children == 0:
            node.n_tests, node.gap_rows, node.gap_branch = 0, 0.0, EMPTY
        first, node.first_test, node.first_child = node.first_test, n_tests, n_nodes
        n_nodes += node.n_children
        for index in range(first, first + node.n_tests):
            tree.tests[n_tests] = loose.tests[index]
            tree.tests[n_tests].start = n_entries
            for entry in range(loose.tests[index].start, loose.tests[index].end):
                tree.entries[n_entries] = loose.entries[entry]
                n_entries += 1
            tree.tests[n_tests].end = n_entries
            n_tests += 1
    tree.nodes[0].parent = -1
    for place in range(len(order)):
        node = tree.nodes[place]
        for child in range(node.first_child, node.first_child + node.n_children):
            tree.nodes[child].parent, tree.nodes[child].depth = place, node.depth + 1


@inlined
def gain_at(nodes: Array, index: int) -> float:
    node, below = nodes[index], 0.0
    for child in range(node.first_child, node.first_child + node.n_children):
        below += nodes[unsigned(child)].weight * nodes[unsigned(child)].impurity
    return float(max(node.weight * node.impurity - below, 0.0)) if node.n_children else 0.0


@Kernel
def note_gains(nodes: Array, gains: Array) -> None:
    for index in range(len(nodes)):
        gains[index] = gain_at(nodes, index)


@Kernel
def add_up(parents: Array, amounts: Array) -> None:
    """Turn each node's own amounts into the totals of its subtree."""
    for index in range(len(parents) - 1, 0, -1):
        for slot in range(amounts.shape[1]):
            amounts[parents[index], slot] += amounts[index, slot]


@Kernel
def number_depth_first(nodes: Array, sizes: Array, numbers: Array) -> None:
    numbers[0] = 0
    for index in range(len(nodes)):
        number = numbers[index] + 1
        for child in range(
            nodes[index].first_child, nodes[index].first_child + nodes[index].n_children
        ):
            numbers[child] = number
            number += sizes[child]


@Kernel
def pass_down_least(parents: Array, values: Array) -> None:
    for index in range(1, len(parents)):
        values[index] = min(values[index], values[parents[index]])
