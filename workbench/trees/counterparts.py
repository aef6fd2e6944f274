"""Which node of one tree stands for which of another that was made from it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.trees.branches import child_conditions
from workbench.trees.tree import Tree


def counterparts(old: Tree, new: Tree) -> NDArray[np.intp]:
    """For each node of `new`, the node of `old` that the same branches lead to, or -1."""
    found = np.full(len(new), -1)
    olds = news = np.zeros(1, np.intp)
    while len(news):
        found[news] = olds
        counts = new.nodes["n_children"][news]
        is_alike = (counts == old.nodes["n_children"][olds]) & (new.asked[news] == old.asked[olds])
        counts = counts * is_alike
        offsets = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        olds, news = (
            np.repeat(tree.nodes["first_child"][nodes], counts) + offsets
            for tree, nodes in ((old, olds), (new, news))
        )
    return found


def carried(values: NDArray[Any], origins: NDArray[np.intp]) -> NDArray[Any]:
    """The old nodes' values for the new ones; zero for a node with no counterpart."""
    return np.append(values, np.zeros(1, values.dtype))[origins]


def raised_from(old: Tree, new: Tree) -> NDArray[np.intp]:
    """As `counterparts`, where pruning may have put a split from further down in a node's place."""
    found = np.full(len(new), -1)
    found[0] = 0
    for node in np.flatnonzero(new.is_split).tolist():
        if found[node] < 0:
            continue
        conditions = child_conditions(new, node)
        origin = _origin(old, int(found[node]), new, node)
        if origin >= 0:
            known = dict(zip(child_conditions(old, origin), old.children(origin), strict=True))
            found[node] = origin
            found[new.children(node).start : new.children(node).stop] = [
                known.get(x, -1) for x in conditions
            ]
    return found


def _origin(old: Tree, top: int, new: Tree, node: int) -> int:
    """The nearest split from `top` down that asks the same, the heavier branches first."""
    waiting = [top]
    wanted = set(child_conditions(new, node))
    for each in waiting:
        if old.asked[each] == new.asked[node] and (
            len(old.children(each)) > 2 or wanted & set(child_conditions(old, each))
        ):
            return each
        splits = [child for child in old.children(each) if old.is_split[child]]
        waiting += sorted(splits, key=lambda child: -old.nodes["weight"][child])
    return -1
