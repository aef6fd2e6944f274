"""Where each visible card of a folded tree goes."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSizeF

from workbench.core.arrays import Floats, Indices
from workbench.core.jit import Array
from workbench.core.progress import Progress
from workbench.drawing.cards import NARROW, SLIM, WIDE, Card, Content, Cut, Deck
from workbench.drawing.kernels.tidy import PLACE, list_places, spread_places
from workbench.drawing.ladder import ladder_boxes
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look
from workbench.trees.kernels.layout import THRESHOLDS

OVERHANG = 9.0  # Room around the cards for badges and outlines.
_BUNDLE = 4
_MINOR = 0.4
_MOST_MEASURED, _MOST_SAMPLED = 3_000, 800


class Direction(StrEnum):
    ACROSS = "across"
    DOWN = "down"


_LEVEL_GAPS = {Direction.ACROSS: 18.0, Direction.DOWN: 34.0}
_SIBLING_GAPS = {Direction.ACROSS: 9.0, Direction.DOWN: 12.0}
_COUSIN_GAPS = {Direction.ACROSS: 11.0, Direction.DOWN: 16.0}


@dataclass(frozen=True, eq=False)
class View:
    """How a tree is shown: what is unfolded, which way it runs, and how wide its cards may be."""

    shown: NDArray[np.int32]
    """For each node, how many of its largest children have a card; 0 if it is folded."""
    direction: Direction = Direction.ACROSS
    cut: Cut = WIDE
    root: int = 0
    skipped: int = 0
    """The root's largest branches, which an earlier page has shown."""
    level_gap: float = 0.0
    """Beyond the least, where there is room to spare."""

    def showing(self, node: int, count: int) -> View:
        shown = self.shown.copy()
        shown[node] = count
        return replace(self, shown=shown)


class Drafter:
    """Lays out one model's tree. It remembers the cards that it has measured."""

    def __init__(self, panel: Panel, look: Look) -> None:
        self.tree = panel.model.tree
        self.content = Content(panel, look)
        self.prominence = self.tree.nodes["rows"]
        if panel.minor is not None:
            self.prominence = self.prominence * np.where(panel.minor, _MINOR, 1)
        self.decks = {cut: Deck(self.content, cut) for cut in (WIDE, NARROW, SLIM)}
        self._sizes = {cut: np.zeros((len(self.tree), 2)) for cut in self.decks}
        self._remainders: dict[tuple[Cut, int, int], Card] = {}

    @cached_property
    def standing(self) -> NDArray[np.int32]:
        """Each node's rank among its siblings: the largest first, but ranges in their order."""
        nodes = self.tree.nodes
        kinds = np.append(self.tree.arrays.tests["kind"], 0)[nodes["first_test"]]
        is_range = (kinds == THRESHOLDS)[nodes["parent"]]
        order = np.lexsort((np.where(is_range, 0, -nodes["rows"]), nodes["parent"]))
        standing = np.zeros(len(nodes), np.int32)
        standing[order[1:]] = np.arange(1, len(nodes)) - nodes["first_child"][nodes["parent"][1:]]
        return standing

    def folded(self) -> View:
        return View(np.zeros(len(self.tree), np.int32))

    def unfolded(self) -> View:
        return View(self.tree.nodes["n_children"].copy())

    def hidden_children(self, view: View, node: int) -> list[int]:
        children = self.tree.children(node)
        smaller = self.standing[children.start : children.stop] >= view.shown[node]
        return list((np.flatnonzero(smaller) + children.start).tolist())

    def card(self, view: View, node: int, is_remainder: bool) -> Card:
        deck = self.decks[view.cut]
        if not is_remainder:
            return deck.card(node)
        key = view.cut, node, int(view.shown[node])
        if key not in self._remainders:
            self._remainders[key] = deck.remainder(self.hidden_children(view, node))
        return self._remainders[key]

    def n_cards(self, view: View) -> int:
        return len(self._places(view))

    def n_unmeasured(self, view: View) -> int:
        """Measuring text is the slow part of a layout."""
        widths = self._sizes[view.cut][self._places(view)["node"], 0]
        return int(np.count_nonzero(widths == 0))

    def lay_out(
        self, view: View, progress: Progress | None = None, *, may_estimate: bool = False
    ) -> Layout:
        """With `may_estimate`, thousands of new cards get roomy boxes instead of being measured."""
        places = self._places(view)
        sizes = self._measure(view, places, progress, may_estimate)
        if self.tree.is_list:
            return self._as_ladder(view, places, sizes)
        widths, heights = sizes.T
        levels = places["level"]
        direction = view.direction
        starts = np.searchsorted(levels, np.arange(levels[-1] + 2))
        # The cards of a level share a width, which reads as a column.
        level_widths = np.maximum.reduceat(widths, starts[:-1])
        widths = level_widths[levels]
        is_across = direction is Direction.ACROSS
        depths = level_widths if is_across else np.maximum.reduceat(heights, starts[:-1])
        places["breadth"] = heights if is_across else widths
        spread_places(places, _SIBLING_GAPS[direction], _COUSIN_GAPS[direction])
        pitches = depths + _LEVEL_GAPS[direction] + view.level_gap
        along = (np.cumsum(pitches) - pitches)[levels]
        side = places["centre"] - places["breadth"] / 2
        side = np.floor(side - side.min())
        corners = (along, side) if is_across else (side, along)
        boxes = np.column_stack([corners[0] + OVERHANG, corners[1] + OVERHANG, widths, heights])
        return Layout(self, view, places, boxes, starts, along[starts[:-1]] + depths + OVERHANG)

    def _as_ladder(self, view: View, places: Array, sizes: Floats) -> Layout:
        ends_in_leaf = not self.tree.is_split[places["node"][-1]]
        boxes = ladder_boxes(places, sizes, ends_in_leaf, view.level_gap)
        boxes[:, :2] += OVERHANG
        starts = np.append(np.arange(0, len(places), 2), len(places))
        return Layout(self, view, places, boxes, starts, boxes[::2, 1] + boxes[::2, 3])

    def _estimated(self, cut: Cut) -> Floats:
        """Each node's box: as tall as the tallest of a sample of cards like it."""
        tree = self.tree
        kinds = 2 * np.append(-1, tree.asked[tree.nodes["parent"][1:]]) + tree.is_split
        order = np.argsort(kinds, kind="stable")
        sizes = np.full((len(tree), 2), float(cut.widest))
        groups = np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)
        for alike in groups:
            sample = alike[:: len(alike) * len(groups) // _MOST_SAMPLED + 1].tolist()
            sizes[alike, 1] = max(self.decks[cut].card(node).height for node in sample)
        return sizes

    def _places(self, view: View) -> Array:
        tree = self.tree
        places = np.empty(len(self.tree), PLACE)
        # A lone card needs no order, which takes a while to work out for a large tree.
        is_lone = not view.shown[view.root] and not view.skipped
        order = (view.shown, tree.is_split) if is_lone else (self.standing, tree.is_mirrored)
        count = list_places(tree.nodes, view.shown, *order, view.root, view.skipped, places)
        return places[:count]

    def _measure(
        self, view: View, places: Array, progress: Progress | None, may_estimate: bool
    ) -> Floats:
        known, nodes = self._sizes[view.cut], places["node"]
        sizes = known.take(nodes, axis=0)
        if may_estimate and np.count_nonzero(is_new := sizes[:, 0] == 0) > _MOST_MEASURED:
            sizes[is_new] = self._estimated(view.cut)[nodes[is_new]]
        for index in np.flatnonzero((sizes[:, 0] == 0) | places["is_remainder"]).tolist():
            if progress:
                progress.report(index / len(places), "Measuring the cards")
            node = int(nodes[index])
            is_remainder = bool(places["is_remainder"][index])
            card = self.card(view, node, is_remainder)
            sizes[index] = card.width, card.height
            if not is_remainder:
                known[node] = sizes[index]
        return sizes


@dataclass(frozen=True, eq=False)
class Layout:
    """Cards are known by their place in it: level by level, and in order across each level."""

    drafter: Drafter
    view: View
    places: Array
    boxes: Floats
    """(place, 4): left, top, width and height."""
    level_starts: Indices
    """The first place of each level, then the number of places."""
    level_ends: Floats
    """How far along the tree each level's cards reach."""

    def __len__(self) -> int:
        return len(self.places)

    @property
    def direction(self) -> Direction:
        """A ladder stands upright, whichever way the trees beside it run."""
        return Direction.DOWN if self.drafter.tree.is_list else self.view.direction

    @cached_property
    def size(self) -> QSizeF:
        width, height = (self.boxes[:, :2] + self.boxes[:, 2:]).max(axis=0) + OVERHANG
        return QSizeF(width, height)

    @property
    def n_levels(self) -> int:
        return len(self.level_starts) - 1

    @cached_property
    def n_nodes_shown(self) -> int:
        return len(self) - int(np.count_nonzero(self.places["is_remainder"]))

    @property
    def shows_all(self) -> bool:
        return bool(self.n_nodes_shown == self.drafter.tree.sizes[self.view.root])

    def in_reading_order(self) -> list[int]:
        return [int(place) for place in np.argsort(self._sides, kind="stable")]

    def totals(self, amounts: Floats, places: Indices) -> Floats:
        """For each of these cards, the amounts of the nodes behind it."""
        totals: Floats = amounts[self.places["node"][places]]  # take() would copy a whole field.
        for index in np.flatnonzero(self.places["is_remainder"][places]).tolist():
            totals[index] = amounts[self.nodes_behind(places[index])].sum()
        return totals

    def rect(self, place: int) -> QRectF:
        return QRectF(*self.boxes[place].tolist())

    def node(self, place: int) -> int:
        return int(self.places["node"][place])

    def is_remainder(self, place: int) -> bool:
        return bool(self.places["is_remainder"][place])

    def place_of(self, node: int) -> int | None:
        found = np.flatnonzero(self.places["node"] == node)
        return int(found[0]) if len(found) else None

    def card(self, place: int) -> Card:
        card = self.drafter.card(self.view, self.node(place), self.is_remainder(place))
        return card.within(*self.boxes[place, 2:].tolist())

    def nodes_behind(self, place: int) -> list[int]:
        """The card's node, or the branches that it stands for."""
        node = self.node(place)
        return self.drafter.hidden_children(self.view, node) if self.is_remainder(place) else [node]

    def n_hidden(self, place: int) -> int:
        """The nodes folded into a card."""
        if self.places["count"][place]:
            return 0
        return int(self.drafter.tree.sizes[self.nodes_behind(place)].sum()) - (
            not self.is_remainder(place)
        )

    def spans_within(self, rect: QRectF) -> list[range]:
        """For each level that crosses `rect`, the places of the cards that may."""
        side = int(self.direction is Direction.ACROSS)
        low, high = (rect.left(), rect.top()), (rect.right(), rect.bottom())
        first = int(np.searchsorted(self.level_ends, low[1 - side] - OVERHANG))
        spans = []
        for start, end in pairwise(self.level_starts[first:]):
            if self.boxes[start, 1 - side] > high[1 - side] + OVERHANG:
                break
            near, far = self._sides[start:end].searchsorted((low[side], high[side] + OVERHANG))
            spans.append(range(start + max(near - 1, 0), start + far))
        return spans

    def edges_within(self, rect: QRectF) -> Indices:
        """The places whose edges may cross `rect`. Of a bundle that leaves it, the nearest few."""
        along = (1, 0) if self.direction is Direction.ACROSS else (0, 1)
        reach = _LEVEL_GAPS[self.direction] + self.view.level_gap + WIDE.widest
        wider = rect.adjusted(0, 0, along[0] * reach, along[1] * reach)
        edges: list[int] = []
        for span in self.spans_within(wider):
            level = self.places["level"][span.start]
            start, end = self.level_starts[level : level + 2]
            edges += range(max(span.start - _BUNDLE, start, 1), min(span.stop + _BUNDLE, end))
        return np.array(edges, np.intp)

    @cached_property
    def _sides(self) -> Floats:
        return self.boxes[:, int(self.direction is Direction.ACROSS)].copy()
