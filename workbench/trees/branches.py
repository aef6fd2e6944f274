"""What leads into each branch of a split, as data. Words and exports are made from this."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

from workbench.data.schema import Predictor
from workbench.trees.kernels.layout import EACH_LEVEL, EMPTY, THRESHOLDS
from workbench.trees.tree import Tree


@dataclass(frozen=True)
class Condition:
    """`low < value <= high`, or one of some levels, or that the value is missing."""

    column: int
    low: float = -math.inf
    high: float = math.inf
    levels: tuple[int, ...] | None = None
    is_gap: bool = False
    or_gap: bool = False
    """Whether a missing value meets it too."""

    def narrowed(self, other: Condition) -> Condition:
        """Both this and another condition on the same column."""
        levels = other.levels
        if self.levels is not None and levels is not None:
            levels = tuple(sorted(set(self.levels) & set(levels)))
        low = max(self.low, other.low)
        high = min(self.high, other.high)
        is_gap, or_gap = self.is_gap or other.is_gap, self.or_gap and other.or_gap
        return Condition(self.column, low, high, levels, is_gap, or_gap)


# Every rule passes through the top splits, which may have thousands of branches.
_known: WeakKeyDictionary[Tree, dict[int, list[Condition]]] = WeakKeyDictionary()
_MOST_KEPT = 20_000


def conditions_of_test(tree: Tree, test: int) -> list[tuple[int, Condition]]:
    """Each branch that the test lists, with its condition. Only ranges can be `EMPTY` here."""
    column, kind, start, end, *_ = tree.arrays.tests[test].tolist()
    entries = tree.arrays.entries[start:end].tolist()
    if kind == THRESHOLDS:
        lows = [-math.inf, *(key for key, _ in entries[:-1])]
        return [
            (branch, Condition(column, low, high))
            for low, (high, branch) in zip(lows, entries, strict=True)
        ]
    groups: dict[int, list[int]] = {}
    for key, branch in entries:
        groups.setdefault(branch, []).append(int(key))
    return [(b, Condition(column, levels=tuple(groups[b]))) for b in sorted(groups)]


def child_conditions(tree: Tree, node: int) -> list[Condition]:
    """The condition of each child of a split, in order."""
    known = _known.setdefault(tree, {})
    if node not in known:
        if len(known) > _MOST_KEPT:
            known.clear()
        known[node] = _child_conditions(tree, node)
    return known.get(node) or _child_conditions(tree, node)


def _child_conditions(tree: Tree, node: int) -> list[Condition]:
    listed = conditions_of_test(tree, tree.nodes["first_test"][node])
    conditions = [condition for branch, condition in listed if branch != EMPTY]
    if len(conditions) < tree.nodes["n_children"][node]:
        conditions.append(Condition(conditions[0].column, is_gap=True))
    elif tree.arrays.tests["lists_gaps"][tree.nodes["first_test"][node]]:
        branch = tree.nodes["gap_branch"][node]
        conditions[branch] = replace(conditions[branch], or_gap=True)
    return conditions


def all_branches(
    tree: Tree, node: int, predictors: Sequence[Predictor]
) -> list[tuple[int | None, Condition]]:
    """Each branch of a split with its child, which is None for an empty branch."""
    test = tree.nodes["first_test"][node]
    column, kind, *_ = tree.arrays.tests[test].tolist()
    children = tree.children(node)
    child_of = dict(zip(child_conditions(tree, node), children, strict=True))
    if kind == EACH_LEVEL:
        n_levels = len(predictors[column].levels)
        taken = {level: each for each in child_of for level in each.levels or ()}
        listed = (taken.get(x) or Condition(column, levels=(x,)) for x in range(n_levels))
        conditions = list(dict.fromkeys(listed))
    else:
        own = list(child_of)
        conditions = [x if b == EMPTY else own[b] for b, x in conditions_of_test(tree, test)]
    conditions += [condition for condition in child_of if condition.is_gap]
    return [(child_of.get(condition), condition) for condition in conditions]


def path_conditions(tree: Tree, nodes: Iterable[int]) -> Iterator[list[Condition]]:
    """What is true of each node's rows: one condition per column, in the order first asked."""
    parents = tree.nodes["parent"]
    known: dict[int, dict[int, Condition]] = {0: {}}
    for node in nodes:
        way = [node]
        while way[-1] not in known:
            way.append(int(parents[way[-1]]))
        for parent, step in pairwise(reversed(way)):
            own = child_conditions(tree, parent)[step - tree.children(parent).start]
            above = known[parent].get(own.column)
            known[step] = known[parent] | {own.column: above.narrowed(own) if above else own}
        yield list(known[node].values())
