"""The immutable tree. Node 0 is the root, and nodes are numbered level by level."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.jit import Array
from workbench.trees.kernels.layout import ENTRY, GROUPS, NODE, TEST, Stop, TreeArrays
from workbench.trees.kernels.walks import (
    add_up,
    copy_in_order,
    count_tests,
    note_gains,
    number_depth_first,
    order_by_level,
    pass_down_least,
)
from workbench.trees.policy import PLAIN_POLICY, Policy


@dataclass(frozen=True, eq=False)
class Tree:
    """Empty branches have no node, so that a column of many levels costs only the rows it has."""

    arrays: TreeArrays
    is_regression: bool
    policy: Policy = PLAIN_POLICY

    def __post_init__(self) -> None:
        for array in self.arrays:
            array.setflags(write=False)

    @staticmethod
    def order_below(nodes: Array, root: int = 0) -> NDArray[np.int32]:
        """The nodes that `root` reaches, level by level."""
        order = np.empty(len(nodes), np.int32)
        order[0] = root
        return order[: order_by_level(read_only(nodes), order)]

    @staticmethod
    def link(nodes: Array, tests: Array, n_entries: Array) -> None:
        """Fill in what follows from the counts of children, tests and entries, level by level."""
        nodes["first_child"] = 1 + _starts(nodes["n_children"])
        nodes["first_test"] = _starts(nodes["n_tests"])
        nodes["parent"][0] = -1
        nodes["parent"][1:] = np.repeat(np.arange(len(nodes)), nodes["n_children"])
        tests["start"] = _starts(n_entries)
        tests["end"] = tests["start"] + n_entries

    @classmethod
    def gather(
        cls, loose: TreeArrays, is_regression: bool, policy: Policy, order: Array | None = None
    ) -> Tree:
        """The tree of the nodes in `order`, copied out of arrays that may hold much else."""
        order = cls.order_below(loose.nodes) if order is None else order
        source = TreeArrays(*map(read_only, loose))
        n_tests, n_entries = count_tests(source, order)
        values = np.empty((len(order), loose.values.shape[1]))
        class_rows = np.empty(values.shape)
        nodes = np.empty(len(order), NODE)
        tests = np.empty(n_tests, TEST)
        entries = np.empty(n_entries, ENTRY)
        arrays = TreeArrays(nodes, values, class_rows, tests, entries)
        copy_in_order(source, order, arrays)
        return cls(arrays, is_regression, policy)

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def nodes(self) -> Array:
        return self.arrays.nodes

    @cached_property
    def parents(self) -> NDArray[np.int32]:
        """Side by side, so that a walk of a large tree need not read every node's record."""
        return np.array(self.nodes["parent"])

    @cached_property
    def is_split(self) -> NDArray[np.bool_]:
        return np.asarray(self.nodes["n_children"] > 0)

    @cached_property
    def is_split_by_hand(self) -> NDArray[np.bool_]:
        return np.asarray(self.is_split & (self.nodes["stop"] == Stop.BY_HAND))

    @cached_property
    def is_list(self) -> bool:
        """Whether each split sets one rule apart, and passes the other rows on."""
        n_rules = np.count_nonzero(self.nodes["stop"] == Stop.RULE)
        return bool(0 < n_rules == len(self) - self.n_leaves == self.depth)

    @property
    def search_ending(self) -> Stop | None:
        """How the search for an optimal tree ended, if the tree is still as that left it."""
        stops = self.nodes["stop"][~self.is_split]
        return Stop(stops[0]) if Stop.OPTIMAL <= stops.min() == stops.max() else None

    @cached_property
    def n_leaves(self) -> int:
        """Leaves that hold rows; empty branches are not counted."""
        return len(self) - int(np.count_nonzero(self.is_split))

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"][-1] - self.nodes["depth"][0])

    @cached_property
    def is_weighted(self) -> bool:
        return not np.allclose(self.nodes["rows"], self.nodes["weight"])

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """(node, class) shares of the weight; in regression one column, the mean."""
        values = self.arrays.values
        return values if self.is_regression else values / np.einsum("nc->n", values)[:, None]

    @cached_property
    def answers(self) -> NDArray[np.float64]:
        """(node, class) probabilities; in regression one column, the mean."""
        return self.policy.probabilities(self.shares)

    @cached_property
    def choices(self) -> NDArray[np.intp]:
        """The class that each node answers."""
        return self.policy.choose(self.answers)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The nodes in each subtree, its root included."""
        return self.subtree_sums(np.ones((len(self), 1)))[:, 0].astype(np.int64)

    @cached_property
    def preorder(self) -> NDArray[np.int64]:
        """Each node's place in a depth-first walk, in which a subtree's nodes are adjacent."""
        numbers = np.empty(len(self), np.int64)
        number_depth_first(self.nodes, self.sizes, numbers)
        return numbers

    @cached_property
    def line_places(self) -> NDArray[np.float64]:
        """Where each node starts, with the levels laid end to end on one line.

        Level n starts at 2n, and a node is as long as its share of the rows.
        """
        rows, in_order = self.nodes["rows"], np.zeros(len(self))
        in_order[self.preorder] = rows * ~self.is_split
        before = (np.cumsum(in_order) - in_order)[self.preorder]
        return np.asarray(before / rows[0] + 2 * self.nodes["depth"])

    @cached_property
    def asked(self) -> NDArray[np.int32]:
        """The column of each node's split; -1 for a leaf."""
        columns = np.append(self.arrays.tests["column"], np.int32(-1))
        return np.asarray(columns[np.where(self.is_split, self.nodes["first_test"], -1)])

    @cached_property
    def is_mirrored(self) -> NDArray[np.bool_]:
        """Two-way splits with the first level in the second branch. Pictures put it first.

        In a list, they put the rule first.
        """
        splits = np.flatnonzero(self.nodes["n_children"] == 2)
        mirrored = np.zeros(len(self), bool)
        tests = self.arrays.tests[self.nodes["first_test"][splits]]
        is_last = self.arrays.entries["branch"][tests["start"]] == 1
        is_rule = self.nodes["stop"][self.nodes["first_child"][splits] + 1] == Stop.RULE
        mirrored[splits] = is_rule if self.is_list else (tests["kind"] == GROUPS) & is_last
        return mirrored

    @cached_property
    def gains(self) -> NDArray[np.float64]:
        """By how much each split lowers weight times impurity; 0 for a leaf."""
        gains = np.empty(len(self))
        note_gains(self.nodes, gains)
        return gains

    def children(self, node: int) -> range:
        first = int(self.nodes["first_child"][node])
        return range(first, first + int(self.nodes["n_children"][node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [node]
        parents = self.nodes["parent"]
        while path[-1]:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def subtree_sums(self, amounts: ArrayLike) -> NDArray[np.float64]:
        """For each node, the sum of (node, slot) `amounts` over its subtree."""
        sums = np.array(amounts, np.float64, order="C")
        add_up(self.parents, sums)
        return sums

    def least_from_root(self, values: ArrayLike) -> NDArray[np.float64]:
        """For each node, the least of the `values` on the way to it."""
        least = np.array(values, np.float64)
        pass_down_least(self.parents, least)
        return least

    def standing(self, cuts: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
        """The splits that are left after some `cuts`."""
        return self.is_split if cuts is None else self.least_from_root(self.is_split & ~cuts) > 0

    def below(self, node: int) -> Tree:
        """The subtree of a node. Depths stay as they were."""
        order = Tree.order_below(self.nodes, node)
        return Tree.gather(self.arrays, self.is_regression, self.policy, order)

    def cut(self, where: NDArray[np.bool_], why: ArrayLike = Stop.PRUNED) -> Tree:
        """A new tree in which the splits `where` have become leaves."""
        where = where & self.is_split
        if not where.any():
            return self
        nodes = _joined([self.nodes])
        nodes["n_children"][where] = 0
        nodes["stop"] = np.where(where, why, nodes["stop"])
        return Tree.gather(self.arrays._replace(nodes=nodes), self.is_regression, self.policy)

    def graft(self, subtrees: Mapping[int, Tree]) -> Tree:
        """A new tree in which each given node is replaced by its subtree."""
        parts = [self.arrays, *(subtree.arrays for subtree in subtrees.values())]
        joined = TreeArrays(*(_joined(list(arrays)) for arrays in zip(*parts, strict=True)))
        n_nodes, n_tests, n_entries = len(self), len(self.arrays.tests), len(self.arrays.entries)
        for node, part in zip(subtrees, parts[1:], strict=True):
            nodes = joined.nodes[n_nodes : n_nodes + len(part.nodes)]
            nodes["first_child"] += n_nodes
            nodes["first_test"] += n_tests
            tests = joined.tests[n_tests : n_tests + len(part.tests)]
            tests["start"] += n_entries
            tests["end"] += n_entries
            joined.nodes[node] = nodes[0]
            n_nodes, n_tests = n_nodes + len(nodes), n_tests + len(tests)
            n_entries += len(part.entries)
        return Tree.gather(joined, self.is_regression, self.policy)


class Loose(NamedTuple):
    """A tree in a grower's arrays. Node 0 is the root, and children stand after their parent."""

    arrays: TreeArrays
    is_regression: bool
    policy: Policy


def _starts(lengths: Array) -> Array:
    return np.asarray(np.cumsum(lengths) - lengths)


def read_only(array: Array) -> Array:
    """So that a kernel is compiled for one type."""
    if (flags := array.flags).c_contiguous and not flags.writeable:
        return array
    view = np.ascontiguousarray(array).view()
    view.setflags(write=False)
    return view


def _joined(arrays: list[Array]) -> Array:
    # As bytes: numpy copies structured arrays field by field, several times slower.
    flat = np.concatenate([array.reshape(-1).view(np.uint8) for array in arrays])
    return flat.view(arrays[0].dtype).reshape(-1, *arrays[0].shape[1:])
