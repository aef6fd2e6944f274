"""The arrays that a growth kernel works in. An ensemble's trees use the same ones in turn."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.core.kernels.vectors import BLOCK
from workbench.data.kernels.layout import LEVELS
from workbench.learners.kernels import layout
from workbench.learners.kernels.layout import Levels, Search, Work
from workbench.learners.kernels.screen import FIRST_SUMS, LINE
from workbench.trees.kernels.layout import ENTRY, NODE, TEST, TreeArrays
from workbench.trees.tree import Tree, read_only

_FIRST_TREE_CELLS = 4_000_000
_LOGS_KEPT = 1 << 15
_CELLS_A_CACHE_LINE = 8


class Needs(NamedTuple):
    n_classes: int
    most_bins: int
    n_surrogates: int


class Buffers:
    """Roomy, since pages that are never written take no memory."""

    def __init__(
        self, needs: Needs, facts: Array, n_rows: int, room: int, template: Tree | None
    ) -> None:
        self._needs, self._facts, self._n_rows = needs, facts, n_rows
        most_levels = int(facts["size"][facts["kind"] == LEVELS].max(initial=needs.most_bins))
        self.widest = max(min(most_levels, n_rows), needs.most_bins) + 2
        self.tree = self._empty_tree(room, template)
        self._readable = tuple(map(read_only, self.tree))
        self.work = self._work(room)
        self.cursor = self.work.cursor[0]
        self.cursor["widest"] = self.widest
        self.search = self._search(max(most_levels + 1, layout.MOST_BUCKETS))
        codes, sides, order = np.empty((3, self.widest), np.int64)
        self.levels = Levels(codes, sides, order, np.empty(self.widest + BLOCK))

    def suit(self, needs: Needs, facts: Array, n_rows: int, template: Tree | None) -> bool:
        pairs = zip(template.arrays if template else (), self.tree, strict=False)
        has_room = n_rows <= self._n_rows and all(2 * len(x) < len(own) for x, own in pairs)
        return has_room and needs == self._needs and facts is self._facts

    def begin_with(self, template: Tree | None, cancel_flag: Array) -> Work:
        used = template.arrays if template else ()
        # As bytes: numpy copies structured arrays field by field, several times slower.
        for target, source in zip(self.tree, used, strict=False):
            target[: len(source)].view(np.uint8)[:] = source.view(np.uint8)
        self.cursor["n_tests"], self.cursor["n_entries"] = map(len, used[-2:]) if used else (0, 0)
        if self.work.cancel_flag is not cancel_flag:
            self.work = self.work._replace(cancel_flag=cancel_flag)
        return self.work

    def grown(self) -> TreeArrays:
        """What the kernel has written, for reading."""
        nodes, values, class_rows, tests, entries = self._readable
        _, n_nodes, n_tests, n_entries, *_ = self.cursor.item()
        of_nodes = nodes[:n_nodes], values[:n_nodes], class_rows[:n_nodes]
        return TreeArrays(*of_nodes, tests[:n_tests], entries[:n_entries])

    def _empty_tree(self, room: int, template: Tree | None) -> TreeArrays:
        width, tests = max(self._needs.n_classes, 1), 1 + self._needs.n_surrogates
        n_nodes = min(2 * self._n_rows, _FIRST_TREE_CELLS // width) + 2 * self.widest
        n_nodes = room * (n_nodes + (4 * len(template) if template else 0))
        n_entries = tests * (min(self.widest, 6) * n_nodes // 2 + self.widest)
        return TreeArrays(
            np.empty(n_nodes, NODE),
            np.empty((n_nodes, width)),
            np.empty((n_nodes, width)),
            np.empty(tests * n_nodes, TEST),
            np.empty(n_entries + (2 * len(template.arrays.entries) if template else 0), ENTRY),
        )

    def _work(self, room: int) -> Work:
        count, n_nodes, n_columns = self._n_rows, len(self.tree.nodes), len(self._facts)
        # Blending copies a node's rows at each level.
        arena = count * room * (16 if self._facts["has_gaps"].any() else 2)
        return Work(
            rules=np.zeros(1, layout.RULES),
            cursor=np.zeros(1, layout.CURSOR),
            cancel_flag=np.zeros(1, np.int32),
            tasks=np.empty(min(n_nodes, room * (16_384 + 8 * self.widest)), layout.TASK),
            deferred=np.empty(layout.MOST_DEFERRED, layout.TASK),
            ids=np.empty(arena, np.uint32),
            shares=np.empty(arena),
            spare_ids=np.empty(count, np.uint32),
            spare_shares=np.empty(count),
            branches=np.empty(count, np.int32),
            offsets=np.empty(self.widest + 1, np.int64),
            branch_weights=np.empty(self.widest + 1),
            slot_of_class=np.zeros(max(self._needs.n_classes, 1), np.uint32),
            column_order=np.empty(n_columns, np.uint32),
            candidates=np.zeros(n_columns, layout.CANDIDATE),
            estimates=np.empty(n_nodes),
        )

    def _search(self, n_buckets: int) -> Search:
        count, width = self._n_rows, max(self._needs.n_classes, 2)
        n_items = max(count, n_buckets) + BLOCK
        return Search(
            state=np.zeros(1, layout.SEARCH),
            slots=np.empty(count, np.uint32),
            loads=_aligned(count * layout.LOAD),
            keys=np.empty((2, n_items), np.uint64),
            trail=_aligned(n_items * layout.LOAD),
            screen=_aligned(FIRST_SUMS + LINE * min(width, layout.MOST_TO_SCREEN)),
            lined_up=np.empty(layout.MOST_TO_SCREEN, np.uint32),
            run_ends=np.empty(layout.MOST_TO_SCREEN, np.int64),
            hopes=np.empty(layout.MOST_BUCKETS),
            recoded=np.empty(count, np.uint32),
            places=np.empty(count, np.uint32),
            buckets=_aligned((n_buckets + 1) * (layout.LOAD + width + 1)),
            chosen=np.empty(layout.MOST_BUCKETS + 1, np.uint8),
            crossed=np.zeros(layout.MOST_CROSSED, layout.CROSSED),
            margins=np.empty(layout.LOAD * (layout.MOST_BUCKETS + layout.MOST_CROSSED)),
            sums=np.zeros((layout.ZEROS + 1, max(width, layout.LOAD))),
            counts=np.empty(1 << layout.RADIX_BITS, np.int32),
            logs=_logs(),
        )


@cache
def _logs() -> Floats:
    """n · log₂ n."""
    counts = np.arange(_LOGS_KEPT)
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))


def _aligned(count: int) -> Floats:
    """So that no quad lies across two of the processor's cache lines."""
    cells = np.empty(count + _CELLS_A_CACHE_LINE)
    return cells[-cells.ctypes.data // cells.itemsize % _CELLS_A_CACHE_LINE :]
