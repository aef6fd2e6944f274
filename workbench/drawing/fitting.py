"""Fold, never shrink: as much of a tree as fits in a space, at a readable size."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSizeF

from workbench.drawing.cards import NARROW, SLIM, WIDE
from workbench.drawing.layout import Direction, Drafter, Layout, View

_FEWEST_BESIDE_REMAINDER = 2
_MOST_BRANCHES_AT_ONCE = 40
_MOST_MISSES = 12  # Unfoldings in a row that may fail before the space counts as full.
_LEAST_BESIDE_FOLDED = 0.15  # A node far smaller than one that stays folded would only distract.
_MOST_SPARE_GAP = 40.0


def fitted(
    drafter: Drafter,
    space: QSizeF,
    directions: Iterable[Direction] = Direction,
    root: int = 0,
    skipped: int = 0,
) -> dict[Direction, Layout]:
    """For each direction: the branches with most rows opened, in whichever style shows most."""
    view = replace(drafter.folded(), root=root, skipped=skipped)
    fits = {}
    for direction in directions:
        cuts = (WIDE, NARROW, SLIM) if direction is Direction.ACROSS else (WIDE, NARROW)
        layouts = [_fill(drafter, replace(view, direction=direction, cut=x), space) for x in cuts]
        fits[direction] = max(layouts, key=lambda layout: _merit([layout], space))
    return fits


def best_direction(fits: Sequence[Mapping[Direction, Layout]], space: QSizeF) -> Direction:
    """Trees side by side all run the same way, so that the eye can compare their levels."""
    return max(fits[0], key=lambda way: _merit([each[way] for each in fits], space))


def scale_to_fit(layout: Layout, space: QSizeF) -> float:
    return min(space.width() / layout.size.width(), space.height() / layout.size.height())


def spaced_out(layout: Layout, space: QSizeF) -> Layout:
    """With some of the room that is left put between the levels, for calmer branches."""
    spare = space - layout.size
    along = spare.width() if layout.direction is Direction.ACROSS else spare.height()
    gap = np.clip(along // max(layout.n_levels - 1, 1) + layout.view.level_gap, 0, _MOST_SPARE_GAP)
    return layout.drafter.lay_out(replace(layout.view, level_gap=float(gap)))


def first_showing(n_children: int, already: int = 0) -> int:
    """How many children to show on unfolding: all, unless that is a wall of cards."""
    wanted = already + _MOST_BRANCHES_AT_ONCE // 2
    return n_children if n_children < wanted + _MOST_BRANCHES_AT_ONCE // 2 else wanted


def _merit(layouts: Sequence[Layout], space: QSizeF) -> tuple[float, ...]:
    """How well they use a space each: first that they fit, then how much they show."""
    scale = min(scale_to_fit(layout, space) for layout in layouts)
    # Among equals, cards that need not wrap, and then trees that can be drawn larger.
    cuts = [layout.view.cut for layout in layouts]
    widths, slim_roots = sum(cut.widest for cut in cuts), sum(cut.slim_root for cut in cuts)
    return min(scale, 1), sum(map(_shown, layouts)), widths, -slim_roots, scale


def _shown(layout: Layout) -> float:
    """A card counts for more the more rows it has, but two halves tell more than their whole."""
    rows = layout.drafter.prominence[layout.places["node"][~layout.places["is_remainder"]]]
    return float(np.sqrt(np.sort(rows)).sum())


def _fill(drafter: Drafter, view: View, space: QSizeF) -> Layout:
    tree = drafter.tree
    layout = drafter.lay_out(view)
    rows = drafter.prominence
    waiting = [(0.0, view.root)]
    misses = 0
    fewest_rows = 0.0
    while waiting and misses < _MOST_MISSES and -waiting[0][0] >= fewest_rows:
        _, node = heapq.heappop(waiting)
        opened = _open(drafter, layout.view, node, space) if tree.is_split[node] else None
        misses = 0 if opened else misses + 1
        if not opened:
            fewest_rows = max(fewest_rows, _LEAST_BESIDE_FOLDED * rows[node])
        else:
            layout = opened
            for child in tree.children(node):
                first = view.skipped * (node == view.root)
                if (
                    tree.is_split[child]
                    and first <= drafter.standing[child] < layout.view.shown[node]
                ):
                    heapq.heappush(waiting, (-rows[child], child))
    return layout


def _open(drafter: Drafter, view: View, node: int, space: QSizeF) -> Layout | None:
    """With all the node's children if they fit, else with as many of the largest as do."""
    n_children = len(drafter.tree.children(node))
    done = view.skipped * (node == view.root)
    n_left = n_children - done
    most = min(n_left - 2, _MOST_BRANCHES_AT_ONCE) if n_left > 4 or node == view.root else 0
    counts = [*range(done + _FEWEST_BESIDE_REMAINDER, done + most + 1)]
    counts += [n_children] if n_left <= _MOST_BRANCHES_AT_ONCE else []
    tried: dict[int, Layout] = {}

    def overflows(count: int) -> bool:
        tried[count] = drafter.lay_out(view.showing(node, count))
        return scale_to_fit(tried[count], space) < 1

    if not overflows(counts[-1]):
        return tried[counts[-1]]
    n_fitting = bisect_left(counts[:-1], True, key=overflows)
    if n_fitting or node == view.root:  # The root opens even if it must be panned.
        return tried[counts[max(n_fitting - 1, 0)]]
    return None
