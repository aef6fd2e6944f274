"""A tree as one of hundreds: small to keep, and quick to ask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.trees.kernels.layout import ENTRY, GROUPS, NODE, TEST, THRESHOLDS, TreeArrays
from workbench.trees.kernels.steps import LANES, STEP, descend, gather_values, write_steps
from workbench.trees.routing import answers_for
from workbench.trees.tree import Tree

_FEWEST_NODES_TO_PACK = 512
_DERIVED = ("parent", "first_child", "first_test", "start", "end")
_CODEC = pa.Codec("zstd", -3)
Packed = tuple[bytes, np.dtype[Any], int]


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows that many trees are asked about."""

    columns: Columns
    rows: Rows

    @cached_property
    def values(self) -> Floats:
        values = np.empty((len(self.rows), len(self.columns.facts)))
        gather_values(self.columns, self.rows, values)
        return values


class Member:
    """A large tree is kept compressed, but for what answering needs."""

    def __init__(self, tree: Tree) -> None:
        self.is_regression, self.policy = tree.is_regression, tree.policy
        self.n_nodes = len(tree)
        self.n_leaves = tree.n_leaves
        self._has_levels = bool((tree.arrays.tests["kind"] == GROUPS).any())
        self._steps = np.empty(len(tree), STEP)
        self._depth = tree.depth
        self._has_steps = write_steps(tree.arrays, self._steps)
        self._whole: Tree | None = Tree(tree.arrays, tree.is_regression, tree.policy)
        self._packed, self._values = {}, tree.arrays.values
        if self._has_steps and len(tree) >= _FEWEST_NODES_TO_PACK:
            self._gains = _gains_by_column(tree)
            self._whole = None
            self._packed = _packed(tree.arrays)
            self._values = _narrowed(tree.arrays.values)

    @cached_property
    def _gains(self) -> tuple[NDArray[np.intp], Floats]:
        return _gains_by_column(self.tree)

    @property
    def asked(self) -> NDArray[np.intp]:
        return self._gains[0]

    @property
    def gains(self) -> Floats:
        """Of each column that is `asked`."""
        return self._gains[1]

    @property
    def n_bytes(self) -> int:
        whole = sum(each.nbytes for each in self._whole.arrays) if self._whole else 0
        packed = sum(len(data) for data, *_ in self._packed.values())
        return 2_000 + whole + packed + self._values.nbytes + self._steps.nbytes

    @property
    def tree(self) -> Tree:
        if self._whole:
            return self._whole
        arrays = _unpacked(self._packed, self._steps, self._values.astype(np.float64))
        return Tree(arrays, self.is_regression, self.policy)

    def answers(self, batch: Batch) -> Floats:
        """(row, class) probabilities, or one column of numbers."""
        if not self._has_steps:
            return answers_for(self.tree, batch.columns, batch.rows)
        return self._answers_at(self._leaves(batch))

    def choices(self, batch: Batch) -> NDArray[np.intp]:
        """Each row's class."""
        table, leaves = self.table(batch)
        return self.policy.choose(table).take(leaves)

    def table(self, batch: Batch) -> tuple[Floats, Rows]:
        """Answers, and each row's place among them: the nodes', unless the rows are fewer."""
        if not self._has_steps or len(batch.rows) < self.n_nodes:
            return self.answers(batch), np.arange(len(batch.rows), dtype=np.uint32)
        return self._answers_at(slice(None)), self._leaves(batch)

    def _leaves(self, batch: Batch) -> Rows:
        leaves, lanes = np.empty(len(batch.rows), np.uint32), np.empty((3, LANES), np.uint32)
        descend(self._steps, batch.values, self._has_levels, self._depth, lanes, leaves)
        return leaves

    def _answers_at(self, nodes: Rows | slice) -> Floats:
        values = self._values[nodes] if isinstance(nodes, slice) else self._values.take(nodes, 0)
        values = values.astype(np.float64)
        if self.is_regression:
            return values
        return self.policy.probabilities(values / np.einsum("nc->n", values)[:, None])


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


def _gains_by_column(tree: Tree) -> tuple[NDArray[np.intp], Floats]:
    slots = tree.asked + np.intp(1)
    asked = np.flatnonzero(np.bincount(slots)[1:])
    return asked, np.asarray(np.bincount(slots, tree.gains)[1:][asked], np.float64)


def _packed(arrays: TreeArrays) -> dict[str, Packed]:
    """Field by field, without those that follow from the others."""
    fields = {
        "class_rows": arrays.class_rows,
        "length": arrays.tests["end"] - arrays.tests["start"],
    }
    for records in (arrays.nodes, arrays.tests, arrays.entries):
        fields |= {
            name: records[name] for name in records.dtype.names or () if name not in _DERIVED
        }
    fields["key"] = np.where(_is_threshold(arrays), 0, fields["key"])  # The steps hold those.
    if not arrays.tests["df"].any():
        del fields["df"], fields["statistic"], fields["log_p"]
    narrowed = {name: _narrowed(values) for name, values in fields.items()}
    return {
        n: (_CODEC.compress(x.tobytes(), asbytes=True), x.dtype, x.size)
        for n, x in narrowed.items()
    }


def _decompressed(packed: Packed) -> Array:
    data, dtype, size = packed
    return np.frombuffer(_CODEC.decompress(data, dtype.itemsize * size), dtype).copy()


def _unpacked(packed: dict[str, Packed], steps: Array, values: Floats) -> TreeArrays:
    fields = {name: _decompressed(each) for name, each in packed.items()}
    nodes, tests, entries = (
        np.zeros(len(fields[name]), dtype)
        for name, dtype in (("depth", NODE), ("kind", TEST), ("key", ENTRY))
    )
    for records in (nodes, tests, entries):
        for name in set(records.dtype.names or ()) & set(fields):
            records[name] = fields[name]
    Tree.link(nodes, tests, fields["length"])
    class_rows = fields["class_rows"].astype(np.float64).reshape(values.shape)
    arrays = TreeArrays(nodes, values, class_rows, tests, entries)
    cuts = steps["key"][nodes["n_children"] > 0][tests["kind"] == THRESHOLDS].view(np.float64)
    entries["key"][_is_threshold(arrays)] = np.column_stack(
        [cuts, np.full_like(cuts, np.inf)]
    ).ravel()
    return arrays


def _is_threshold(arrays: TreeArrays) -> NDArray[np.bool_]:
    """For each entry."""
    return np.repeat(
        arrays.tests["kind"] == THRESHOLDS, arrays.tests["end"] - arrays.tests["start"]
    )


def _narrowed(values: Array) -> Array:
    """A copy, in a smaller type if that loses nothing."""
    values = np.ascontiguousarray(values)
    if values.dtype.kind in "bi":
        return values.astype(np.min_scalar_type(-int(np.abs(values).max()) - 1))
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    return narrow if np.array_equal(narrow, values) else np.array(values)
