"""Joining sibling leaves that give the same answer."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.kernels.impurity import CRITERIA, GINI, impurities_of
from workbench.trees.kernels.layout import EMPTY, THRESHOLDS, Stop, TreeArrays
from workbench.trees.tree import Tree


def unanimous(tree: Tree, cuts: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    """The nodes whose leaves all give their own answer, once the `cuts` are made."""
    answers = _answers(tree)
    parents = tree.nodes["parent"][1:]
    dissents = np.bincount(parents, answers[1:] != answers[parents], len(tree))
    dissents[~tree.standing(cuts)] = 0
    return np.asarray(tree.subtree_sums(dissents[:, None])[:, 0] == 0)


def merged(tree: Tree, criterion: str, spared: NDArray[np.bool_] | np.bool_ = np.False_) -> Tree:
    """Levels join freely, and ranges only their neighbours. A branch for gaps stays."""
    tree = tree.cut(unanimous(tree) & ~spared, Stop.MERGED)
    if tree.is_regression:
        return tree
    arrays = TreeArrays(*(array.copy() for array in tree.arrays))
    # Deepest first, since merging moves a node's children.
    for node in np.flatnonzero(tree.nodes["n_children"] > 2)[::-1].tolist():
        _merge_children(tree, arrays, node, CRITERIA.get(criterion, GINI))
    return Tree.gather(arrays, False, tree.policy)


def _answers(tree: Tree) -> NDArray[np.generic]:
    return tree.shares[:, 0] if tree.is_regression else tree.choices


def _merge_children(tree: Tree, arrays: TreeArrays, node: int, criterion: int) -> None:
    children = tree.children(node)
    facts = arrays.nodes[node]
    test = arrays.tests[tree.nodes["first_test"][node]]
    entries = arrays.entries[test["start"] : test["end"]]
    is_range = test["kind"] == THRESHOLDS
    groups = _like_children(tree, children, entries["branch"].tolist(), is_range)
    if not 1 < len(groups) < len(children):
        return
    branch_of = np.full(len(children) + 1, EMPTY)  # The last is for an empty branch.
    for branch, group in enumerate(groups):
        branch_of[np.array(group) - children.start] = branch
        _pool(tree, arrays, group, children.start + branch, criterion)
    entries["branch"] = branch_of[entries["branch"]]
    if is_range:
        ends = entries[np.diff(entries["branch"], append=len(children)) != 0]
        entries[: len(ends)] = ends
        test["end"] = test["start"] + len(ends)
    facts["n_children"] = len(groups)
    test["df"] = 0
    if facts["gap_branch"] >= 0:
        facts["gap_branch"] = branch_of[facts["gap_branch"]]


def _like_children(
    tree: Tree, children: range, listed: list[int], is_range: bool
) -> list[list[int]]:
    groups: list[list[int]] = []
    open_to: dict[int, list[int]] = {}
    for branch in listed if is_range else dict.fromkeys(listed):
        child = children.start + branch
        answer = None if branch == EMPTY or tree.is_split[child] else int(tree.choices[child])
        if is_range and answer not in open_to:
            open_to.clear()
        if answer is not None and answer in open_to:
            open_to[answer].append(child)
        elif branch != EMPTY:
            groups.append([child])
            open_to |= {} if answer is None else {answer: groups[-1]}
    return groups + [[children[-1]]] * (len(children) - 1 not in listed)


def _pool(tree: Tree, arrays: TreeArrays, group: list[int], place: int, criterion: int) -> None:
    arrays.nodes[place] = arrays.nodes[group[0]]
    weights = arrays.values[place] = tree.arrays.values[group].sum(axis=0)
    arrays.class_rows[place] = tree.arrays.class_rows[group].sum(axis=0)
    if len(group) > 1:
        facts = arrays.nodes[place]
        total = weights.sum()
        facts["rows"] = tree.nodes["rows"][group].sum()
        facts["weight"] = total
        impurities_of(criterion, weights[None], np.zeros(0), impurity := np.empty(1))
        facts["impurity"] = impurity[0]
        facts["stop"] = Stop.MERGED
