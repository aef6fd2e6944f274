"""Branch and bound over the top levels of a tree, remembering each set of rows that it has met."""

import math
import threading
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.jit import Array
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.learners.kernels.optimal import (
    AT_ONCE,
    CUT,
    LANES,
    TOLERANCE,
    Desk,
    Ground,
    pick_cuts,
    search_shallow,
)
from workbench.learners.orders import Orders
from workbench.learners.sketch import Sketch

_KERNEL_DEPTH = 2
_CUTS_A_ROUND = 8
_MOST_BYTES_REMEMBERED = 100_000_000
_CELLS_WORTH_THREADS = 1_500


@dataclass(frozen=True)
class Answer:
    """The best subtree, or if none costs less than the limit, only that limit."""

    cost: float
    is_found: bool
    depth: int = 0
    order: int = -1
    rank: int = -1
    sides: tuple[Answer, Answer] | None = None
    """Left out by the kernel, as they are quick to find again."""


class OptimalSearch:
    """Costs are in units of the whole `weights`. Setting `stop_flag` ends it early."""

    def __init__(
        self, orders: Orders, classes: Array, weights: Array, price: float, progress: Progress
    ) -> None:
        self._orders = orders
        self._price = float(price)
        self._progress = progress
        self.stop_flag = np.zeros(1, np.int32)
        present, classes = np.unique(classes, return_inverse=True)
        self._ground = Ground(
            orders.ranks,
            np.argsort(orders.ranks, axis=1).astype(np.uint32),
            classes.astype(np.uint32),
            weights.astype(np.int32),
            np.zeros(len(present), np.int64),
            self.stop_flag,
            progress.cancel_flag,
        )
        self._n_cuts = int(np.ptp(orders.ranks, axis=1).sum()) + 1
        self._own = threading.local()
        self._known: dict[tuple[int, bytes], Answer] = {}

    def best(self, members: Mask, depth: int, limit: float) -> Answer:
        if depth <= _KERNEL_DEPTH:
            return self._shallow(members, depth, limit)[0]
        best, n_open = self._shallow(members, 0, limit)
        cuts = self._own.room[1].cuts[:n_open].copy()
        picks = np.empty((_CUTS_A_ROUND, 2), np.int64)
        # A round's cuts do not learn from each other, so threads cannot change the outcome.
        side_by_side = depth == _KERNEL_DEPTH + 1 and self._orders.ranks.size > _CELLS_WORTH_THREADS
        while n_open and not self.stop_flag[0]:
            self._progress.check()
            n_open, n_picks = pick_cuts(cuts[:n_open], best.cost, picks)
            attempt = partial(self._try_cut, members, depth, best.cost, cuts)
            tried = picks[:n_picks].tolist()
            for found, met in (
                map_in_threads(attempt, tried) if side_by_side else map(attempt, tried)
            ):
                if len(self._known) * len(members) < 8 * _MOST_BYTES_REMEMBERED:
                    self._known |= met
                if found and found.cost < best.cost - TOLERANCE:
                    best = found
        return best

    def draw(self, sketch: Sketch, answer: Answer, members: Mask) -> None:
        waiting = [(0, answer, members)]
        for node, each, rows in waiting:
            if each.order >= 0:
                is_low = self._orders.ranks[each.order] <= each.rank
                parts = rows & is_low, rows & ~is_low
                sides = each.sides or [self._shallow(x, each.depth - 1, math.inf)[0] for x in parts]
                children = sketch.split(node, self._orders.columns[each.order], is_low)
                waiting += zip(children, sides, parts, strict=True)

    def _try_cut(
        self, members: Mask, depth: int, best: float, cuts: Array, pick: list[int]
    ) -> tuple[Answer | None, dict[tuple[int, bytes], Answer]]:
        """It learns each side's cost as far as that can rule out the cuts within its reach."""
        cut = cuts[pick[0]]
        reach = pick[1]
        sides = []
        met = {}
        order, rank = int(cut["order"]), int(cut["rank"])
        is_low = self._orders.ranks[order] <= rank
        for own, other, rows in (("low", "high", is_low), ("high", "low", ~is_low)):
            part, limit = members & rows, best - cut[other] + reach
            key = depth - 1, np.packbits(part).tobytes()
            side = self._known.get(key)
            if side is None or not (side.is_found or side.cost >= limit):
                side = met[key] = self.best(part, depth - 1, limit)
            cut[own] = max(cut[own], side.cost)
            if not side.is_found:
                return None, met
            sides.append(side)
        cost = sides[0].cost + sides[1].cost
        return Answer(cost, True, depth, order, rank, (sides[0], sides[1])), met

    def _shallow(self, members: Mask, depth: int, limit: float) -> tuple[Answer, int]:
        if not hasattr(self._own, "room"):
            self._own.room = self._ground._replace(totals=self._ground.totals.copy()), self._desk()
        ground, desk = self._own.room
        cost, order, rank, n_open = search_shallow(
            ground, desk, members, depth, self._price, float(limit)
        )
        return Answer(cost, cost < limit, depth, order, rank), n_open

    def _desk(self) -> Desk:
        n_orders, n_rows = self._orders.ranks.shape
        return Desk(
            np.empty((n_orders, n_rows + 1), np.uint32),
            np.empty(self._n_cuts, CUT),
            np.empty((AT_ONCE, 2), np.int64),
            np.empty(n_rows, np.uint32),
            np.empty(2 * LANES * (1 + len(self._ground.totals)), np.int32),
            np.empty((2, LANES), np.int32),
        )
