"""One tree in a scene. Only the cards in sight are items, so any size of tree pans smoothly."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolTip

from workbench.core.wording import shortened
from workbench.drawing.layout import OVERHANG, Direction, Layout
from workbench.drawing.overview import paint_overview
from workbench.drawing.paint import paint_edges
from workbench.state.tree_view import Selection, TreeView, largest_fit
from workbench.trees.words import rule
from workbench.ui.canvas.card_item import CardItem
from workbench.ui.canvas.zoom_view import ZOOM_STEP, ZoomView
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import tip

_SMALLEST_ZOOM_WITH_TEXT = 0.35
_REFIT_MILLISECONDS = 40
Key = Qt.Key
_ARROWS = {
    Direction.ACROSS: (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down),
    Direction.DOWN: (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right),
}


class TreeCanvas(ZoomView):
    def __init__(self, tree_view: TreeView, selection: Selection) -> None:
        super().__init__()
        self.tree_view, self._selection = tree_view, selection
        self.setAccessibleName(f"{tree_view.name} tree")
        self.cards: dict[int, CardItem] = {}
        self._layout = tree_view.layout
        self._place: int | None = None
        self._lit: set[int] = set()
        self._was_toggled = False
        # Until the user folds, pans or zooms, the tree follows the size of its pane.
        self._follows_size, self._fitted_to = True, QSizeF()
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._follow_size)
        self.moved.connect(self._sync_cards)
        self.steered.connect(self._take_over)
        self.clicked.connect(self._on_click)
        tree_view.laid_out.connect(self._on_laid_out)
        selection.changed.connect(self._show_selection)

    def fold_to_fit(self) -> None:
        self._follows_size, self._fitted_to = True, QSizeF(self.viewport().size())
        self.tree_view.fold_to_fit(self._fitted_to)

    def show_all(self) -> None:
        """Zoom to everything that is unfolded."""
        centre = QRectF(QPointF(), self.content).center()
        self.look_at(
            centre,
            self.middle,
            min(self.zoom_to_show_all, largest_fit(QSizeF(self.viewport().size()))),
        )

    def unfold_to(self, depth: int) -> None:
        self._take_over()
        self.tree_view.unfold_to(depth)

    def turn(self) -> None:
        self.tree_view.turn()
        if self._follows_size:
            self.fold_to_fit()

    @property
    def pivot(self) -> QPointF:
        """The selected card or else the one nearest the middle, so that zooming loses neither."""
        centres = [
            self.viewportTransform().map(self._layout.rect(p).center())
            for p in self.cards
            if self._place not in self.cards or p == self._place
        ]
        return min(
            centres, key=lambda at: (at - self.middle).manhattanLength(), default=self.middle
        )

    def card_at(self, point: QPointF) -> CardItem | None:
        return next(
            (item for item in self.scene().items(point) if isinstance(item, CardItem)), None
        )

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        theme = current_theme()
        painter.fillRect(rect, QColor(theme.surface))
        if self.zoom < _SMALLEST_ZOOM_WITH_TEXT:
            paint_overview(painter, self._layout, self.visible_rect, theme)
        elif self.cards:
            paint_edges(
                painter, self._layout, self._layout.edges_within(QRectF(rect)), theme, self._lit
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit.start(_REFIT_MILLISECONDS if self.cards else 0)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().viewportEvent(event)
        card = self.card_at(self.mapToScene(event.pos()))
        QToolTip.showText(event.globalPos(), tip(self._explain(card.place)) if card else "", self)
        return True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.scene_point(event.position())
        # The first click on a badge has already done it.
        if (card := self.card_at(point)) and not self._was_toggled:
            self._toggle(card.place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        back, forward, before, after = _ARROWS[self._layout.view.direction]
        actions: dict[Qt.Key, Callable[[], None]] = {
            Key.Key_Plus: lambda: self.zoom_by(ZOOM_STEP),
            Key.Key_Equal: lambda: self.zoom_by(ZOOM_STEP),
            Key.Key_Minus: lambda: self.zoom_by(1 / ZOOM_STEP),
            Key.Key_0: self.show_all,
            Key.Key_Home: self.fold_to_fit,
            Key.Key_Space: lambda: self._toggle(self._place or 0),
            back: lambda: self._step(level=-1),
            forward: lambda: self._step(level=1),
            before: lambda: self._step(side=-1),
            after: lambda: self._step(side=1),
        }
        if action := actions.get(Key(event.key())):
            action()
        else:
            event.ignore()

    def _explain(self, place: int) -> str:
        if self._layout.is_remainder(place):
            deck = self._layout.drafter.decks[self._layout.view.cut]
            return "\n".join(deck.title(node) for node in self._layout.nodes_behind(place)[:20])
        return shortened(rule(self.tree_view.model, self._layout.node(place)), 700)

    def _take_over(self) -> None:
        if self._follows_size and self.cards:
            self.tree_view.stop()
        self._follows_size = not self.cards and self._follows_size

    def _follow_size(self) -> None:
        if not self._follows_size:
            self.pan_by(QPointF())
        elif self.isVisible() and self._fitted_to != QSizeF(self.viewport().size()):
            self.fold_to_fit()

    def _on_click(self, point: QPointF) -> None:
        card = self.card_at(point)
        self._was_toggled = False
        if card is None:
            self._selection.select(None)
        elif card.is_on_badge(point) or self._layout.is_remainder(card.place):
            self._was_toggled = True
            self._toggle(card.place)
        else:
            self._select(card.place)

    def _select(self, place: int) -> None:
        self._selection.select(self.tree_view, self._layout.node(place))
        self._mark(place)

    def _toggle(self, place: int) -> None:
        self._take_over()
        self.tree_view.toggle(place)

    def _step(self, *, level: int = 0, side: int = 0) -> None:
        place, places = self._place, self._layout.places
        if place is None:
            place = 0
        elif level < 0:
            place = max(int(places["parent"][place]), 0)
        elif level > 0 and not places["count"][place]:
            self._toggle(place)
            return
        elif level > 0:
            place = int(places["first"][place])
        elif (
            0 <= place + side < len(places)
            and places["level"][place + side] == places["level"][place]
        ):
            place += side
        self._select(place)
        self._reveal(self._layout.rect(place))

    def _reveal(self, wanted: QRectF) -> None:
        """Pan as little as will show a part of the scene; its start, if it is too large."""
        wanted, seen = wanted.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG), self.visible_rect
        across = max(seen.left() - wanted.left(), min(seen.right() - wanted.right(), 0))
        down = max(seen.top() - wanted.top(), min(seen.bottom() - wanted.bottom(), 0))
        if max(abs(across), abs(down)) >= 1:
            self.pan_by(QPointF(across, down) * self.zoom)

    def _on_laid_out(self, anchor: int | None) -> None:
        old, new = self._layout, self.tree_view.layout
        was_at = None if anchor is None else old.place_of(anchor)
        now_at = None if anchor is None else new.place_of(anchor)
        self._layout, self.content = new, new.size
        self.cards.clear()
        self.scene().clear()
        self._show_selection()
        if was_at is None or now_at is None:
            self.show_all()
            if self._follows_size and self.zoom < 1:
                self.look_at(new.rect(0).center(), self.middle, 1)
                self._reveal(_family(new, 0))
            return
        on_screen = self.viewportTransform().map(old.rect(was_at).center())
        self.look_at(new.rect(now_at).center(), on_screen, self.zoom)
        self._reveal(_family(new, now_at))
        self._reveal(new.rect(now_at))

    def _sync_cards(self) -> None:
        spans = (
            self._layout.spans_within(self.visible_rect)
            if self.zoom >= _SMALLEST_ZOOM_WITH_TEXT
            else []
        )
        wanted = {place for span in spans for place in span}
        for place in self.cards.keys() - wanted:
            self.scene().removeItem(self.cards.pop(place))
        for place in wanted - self.cards.keys():
            self.cards[place] = CardItem(self._layout, place, place == self._place)
            self.scene().addItem(self.cards[place])
        self.viewport().update()

    def _show_selection(self) -> None:
        is_ours = self._selection.tree_view is self.tree_view
        self._mark(self._layout.place_of(self._selection.node) if is_ours else None)

    def _mark(self, selected: int | None) -> None:
        self._place, self._lit = selected, set()
        while selected:
            self._lit.add(selected)
            selected = int(self._layout.places["parent"][selected])
        for place, card in self.cards.items():
            card.set_selected(place == self._place)
        self.viewport().update()


def _family(layout: Layout, place: int) -> QRectF:
    """Around a card and its children."""
    first, count = (int(layout.places[field][place]) for field in ("first", "count"))
    children = layout.rect(first) | layout.rect(first + count - 1) if count else QRectF()
    return layout.rect(place) | children
