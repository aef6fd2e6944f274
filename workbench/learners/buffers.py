"""The arrays that a growth kernel works in. One tree after another can use the same ones."""

from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.core.kernels.quads import QUAD
from workbench.core.kernels.vectors import BLOCK
from workbench.data.kernels.layout import LEVELS
from workbench.learners.kernels import layout
from workbench.learners.kernels.layout import LOAD, MOST_BUCKETS, Levels, Search, Work
from workbench.learners.kernels.screen import FIRST_SUMS, LINE
from workbench.trees.kernels.layout import ENTRY, NODE, TEST, TreeArrays
from workbench.trees.tree import Tree, read_only

_FIRST_TREE_CELLS = 4_000_000
_LOGS_KEPT = 1 << 15
_CACHE_LINE, _BLOCK_BYTES = 64, 1 << 27
_BYTE, _INT, _ID, _LONG, _KEY, _FLOAT = map(np.dtype, ("u1", "i4", "u4", "i8", "u8", "f8"))

Plan = dict[str, tuple[Any, ...]]
"""For each array, its type and then its shape."""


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
        widest = max(min(most_levels, n_rows), needs.most_bins) + 2
        of_tree = self._tree_plan(widest, room, template)
        of_work = self._work_plan(widest, room, of_tree["nodes"][1])
        of_search = self._search_plan(max(most_levels + 1, MOST_BUCKETS))
        of_levels: Plan = dict.fromkeys(("codes", "sides", "order"), (_LONG, widest))
        tree, work, search, levels = _carved(
            of_tree, of_work, of_search, of_levels | {"scores": (_FLOAT, widest + BLOCK)}
        )
        self.tree, self.levels = TreeArrays(**tree), Levels(**levels)
        self.work = Work(
            **work,
            cancel_flag=np.zeros(1, _INT),
            candidates=np.zeros(len(facts), layout.CANDIDATE),
        )
        sums = np.zeros((layout.ZEROS + 1, max(needs.n_classes, 2 * QUAD)))
        self.search = Search(**search, state=np.zeros(1, layout.SEARCH), sums=sums, logs=_logs())
        self.cursor = self.work.cursor[0]
        self.cursor["widest"] = widest
        self.last_kernel: object = None
        self._readable = tuple(map(read_only, self.tree))

    def suit(self, needs: Needs, facts: Array, n_rows: int, template: Tree | None) -> bool:
        used = template.arrays if template else ()
        if used and any(2 * len(x) >= len(own) for x, own in zip(used, self.tree, strict=True)):
            return False
        return n_rows <= self._n_rows and needs == self._needs and facts is self._facts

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

    def _tree_plan(self, widest: int, room: int, template: Tree | None) -> Plan:
        width, tests = max(self._needs.n_classes, 1), 1 + self._needs.n_surrogates
        n_nodes = min(2 * self._n_rows, _FIRST_TREE_CELLS // width) + 2 * widest
        n_nodes = room * (n_nodes + (4 * len(template) if template else 0))
        n_entries = tests * (min(widest, 6) * n_nodes // 2 + widest)
        return {
            "nodes": (NODE, n_nodes),
            "values": (_FLOAT, n_nodes, width),
            "class_rows": (_FLOAT, n_nodes, width),
            "tests": (TEST, tests * n_nodes),
            "entries": (ENTRY, n_entries + (2 * len(template.arrays.entries) if template else 0)),
        }

    def _work_plan(self, widest: int, room: int, n_nodes: int) -> Plan:
        count = self._n_rows
        # Blending copies a node's rows at each level.
        arena = count * room * (16 if np.count_nonzero(self._facts["has_gaps"]) else 2)
        return {
            "rules": (layout.RULES, 1),
            "cursor": (layout.CURSOR, 1),
            "tasks": (layout.TASK, min(n_nodes, room * (16_384 + 8 * widest))),
            "deferred": (layout.TASK, min(count, layout.MOST_DEFERRED)),
            "ids": (_ID, arena),
            "shares": (_FLOAT, arena),
            "spare_ids": (_ID, count),
            "spare_shares": (_FLOAT, count),
            "branches": (_INT, count),
            "offsets": (_LONG, widest + 1),
            "branch_weights": (_FLOAT, widest + 1),
            "slot_of_class": (_ID, self._needs.n_classes + 1),
            "column_order": (_ID, len(self._facts)),
            "estimates": (_FLOAT, n_nodes),
        }

    def _search_plan(self, n_buckets: int) -> Plan:
        count, width = self._n_rows, max(self._needs.n_classes, 2)
        n_items = (max(count, n_buckets) // BLOCK + 2) * BLOCK
        return {
            "slots": (_ID, count),
            "loads": (_FLOAT, count * LOAD),
            "keys": (_KEY, 2, n_items),
            "trail": (_FLOAT, 4, n_items),
            "screen": (_FLOAT, FIRST_SUMS + LINE * min(width, layout.MOST_TO_SCREEN)),
            "lined_up": (_ID, layout.MOST_TO_SCREEN),
            "run_ends": (_LONG, layout.MOST_TO_SCREEN),
            "hopes": (_FLOAT, MOST_BUCKETS),
            "recoded": (_ID, count),
            "places": (_ID, count),
            "buckets": (_FLOAT, (n_buckets + 1) * (LOAD + width + 1)),
            "chosen": (_BYTE, MOST_BUCKETS + 1),
            "crossed": (layout.CROSSED, layout.MOST_CROSSED),
            "margins": (_FLOAT, LOAD * (MOST_BUCKETS + layout.MOST_CROSSED)),
            "counts": (_INT, 1 << layout.RADIX_BITS),
        }


def _carved(*plans: Plan) -> list[dict[str, Array]]:
    """Out of few blocks, which the system can supply in large pages; each at a cache line."""
    wanted = [each for plan in plans for each in plan.values()]
    sizes = [(prod(each[1:]) * each[0].itemsize | _CACHE_LINE - 1) + 1 for each in wanted]
    arrays, block, start, left = list[Array](), np.empty(0, _BYTE), 0, sum(sizes)
    for each, size in zip(wanted, sizes, strict=True):
        if start + size > len(block):
            block = np.empty(max(min(left, _BLOCK_BYTES), size) + _CACHE_LINE, _BYTE)
            start = -block.ctypes.data % _CACHE_LINE
        arrays.append(np.ndarray(each[1:], each[0], block, start))
        start, left = start + size, left - size
    in_turn = iter(arrays)
    return [dict(zip(plan, in_turn, strict=False)) for plan in plans]


@cache
def _logs() -> Floats:
    """n · log₂ n."""
    counts = np.arange(_LOGS_KEPT)
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))
