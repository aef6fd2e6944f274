"""A tree as one of hundreds: small to keep, and quick to ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast, overload

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.trees.kernels.layout import TreeArrays
from workbench.trees.kernels.steps import (
    LANES,
    PLAIN,
    STEP,
    WITH_GAPS,
    WITH_LEVELS,
    descend,
    gather_values,
    make_shares,
    write_steps,
)
from workbench.trees.packed import Packed
from workbench.trees.routing import answers_for
from workbench.trees.tree import Loose, Tree

_FEWEST_NODES_TO_PACK = 512


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows that many trees are asked about."""

    columns: Columns
    rows: Rows

    @cached_property
    def values(self) -> tuple[Floats, bool]:
        """Row after row, and whether any is missing."""
        values = np.empty((len(self.rows), len(self.columns.facts)))
        return values.reshape(-1), gather_values(self.columns, self.rows, values)


class Member:
    """A large tree is kept packed, but for what answering needs."""

    def __init__(self, tree: Tree | Loose) -> None:
        """Nothing of a loose tree's arrays is held on to."""
        arrays, self.is_regression, self.policy = tree.arrays, tree.is_regression, tree.policy
        self.n_nodes, self._is_loose = len(arrays.nodes), isinstance(tree, Loose)
        self._steps = np.empty(self.n_nodes, STEP)
        self._depth, self._has_levels, is_tested, n_columns = write_steps(arrays, self._steps)
        self._has_steps = self._depth >= 0
        self._kept: TreeArrays | Packed
        if self._has_steps and not is_tested and self.n_nodes >= _FEWEST_NODES_TO_PACK:
            self._kept, self._values = Packed(arrays, n_columns), _narrowed(arrays.values)
        else:
            self._kept = TreeArrays(*map(_copied, arrays)) if self._is_loose else arrays
            self._values = self._kept.values

    @property
    def n_leaves(self) -> int:
        return (self.n_nodes + 1) // 2 if self._has_steps else self.tree.n_leaves

    @cached_property
    def _gains(self) -> tuple[NDArray[np.intp], Floats]:
        if isinstance(self._kept, Packed):
            return self._kept.asked, self._kept.gains
        slots = self.tree.asked + np.intp(1)
        asked = np.flatnonzero(np.bincount(slots)[1:])
        return asked, np.asarray(np.bincount(slots, self.tree.gains)[1:][asked], np.float64)

    @property
    def asked(self) -> NDArray[np.intp]:
        return self._gains[0]

    @property
    def gains(self) -> Floats:
        """Of each column that is `asked`."""
        return self._gains[1]

    @property
    def n_bytes(self) -> int:
        kept = self._kept
        size = kept.n_bytes if isinstance(kept, Packed) else sum(each.nbytes for each in kept)
        return 2_000 + size + self._values.nbytes + self._steps.nbytes

    @property
    def tree(self) -> Tree:
        if isinstance(self._kept, Packed):
            arrays = self._kept.arrays(self._steps, self._values.astype(np.float64))
            return Tree.gather(arrays, self.is_regression, self.policy)
        return self._whole

    @cached_property
    def _whole(self) -> Tree:
        arrays = cast(TreeArrays, self._kept)
        make = Tree.gather if self._is_loose else Tree
        return make(arrays, self.is_regression, self.policy)

    def answers(self, batch: Batch) -> Floats:
        """(row, class) probabilities, or one column of numbers."""
        if not self._has_steps:
            return answers_for(self.tree, batch.columns, batch.rows)
        return self._answers_at(self._leaves(batch))

    def table(self, batch: Batch) -> tuple[Floats, Rows]:
        """Answers, and each row's place among them: the nodes', unless the rows are fewer."""
        if not self._has_steps or len(batch.rows) < self.n_nodes:
            return self.answers(batch), np.arange(len(batch.rows), dtype=np.uint32)
        return self.answers_by_node(), self._leaves(batch)

    def answers_by_node(self) -> Floats:
        return self._answers_at(slice(None))

    def _leaves(self, batch: Batch) -> Rows:
        leaves, lanes = np.empty(len(batch.rows), np.uint32), np.empty((4, LANES), np.uint32)
        values, has_gaps = batch.values
        manner = WITH_LEVELS if self._has_levels else WITH_GAPS if has_gaps else PLAIN
        descend(self._steps, values, manner, self._depth, lanes, leaves)
        return leaves

    def _answers_at(self, nodes: Rows | slice) -> Floats:
        values = self._values[nodes] if isinstance(nodes, slice) else self._values.take(nodes, 0)
        values = values.astype(np.float64)
        if self.is_regression:
            return values
        make_shares(values)
        return self.policy.probabilities(values)


@dataclass(frozen=True)
class Trees(Sequence[Tree]):
    """Members' trees, each unpacked as it is asked for."""

    members: Sequence[Member]

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Tree]:
        return (member.tree for member in self.members)

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> Trees: ...
    def __getitem__(self, index: int | slice) -> Tree | Trees:
        return Trees(self.members[index]) if isinstance(index, slice) else self.members[index].tree


def _copied(array: Array) -> Array:
    """As bytes: numpy copies structured arrays field by field, several times slower."""
    return np.ndarray(array.shape, array.dtype, array.tobytes())


def _narrowed(values: Floats) -> Array:
    """A copy, in a smaller type if that loses nothing."""
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    return narrow if np.array_equal(narrow, values) else np.array(values)
