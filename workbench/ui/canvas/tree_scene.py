"""One tree in a scene. Only the cards in sight are items, so any size of tree moves smoothly."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSizeF, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QShowEvent

from workbench.drawing.edges import paint_edges
from workbench.drawing.layout import OVERHANG, Layout
from workbench.drawing.overview import Overview
from workbench.state.tree_view import Anchor, TreeView, largest_fit
from workbench.ui.canvas.card_item import CardItem
from workbench.ui.canvas.minimap import Minimap
from workbench.ui.canvas.zoom_view import ZoomView
from workbench.ui.style import current_theme

_SMALLEST_ZOOM_WITH_TEXT = 0.45
_REFIT_MILLISECONDS = 40
_MINIMAP_MARGIN = 6


class TreeScene(ZoomView):
    def __init__(self, tree_view: TreeView) -> None:
        super().__init__()
        self.tree_view, self.tree_layout = tree_view, tree_view.layout
        self.setAccessibleName(f"{tree_view.name} tree")
        self.cards: dict[int, CardItem] = {}
        self.marked: int | None = None
        self.minimap = Minimap(self)
        self._lit: set[int] = set()
        self._overview: Overview | None = None
        self._refit = QTimer(self, singleShot=True)
        self._refit.timeout.connect(self._follow_size)
        self.moved.connect(self._sync_cards)
        self.steered.connect(tree_view.take_over)
        self.minimap.pointed_at.connect(
            lambda point: self.pan_by((self.scene_point(self.middle) - point) * self.zoom)
        )
        tree_view.laid_out.connect(self._on_laid_out)
        tree_view.dressed.connect(self._dress)

    @property
    def pivot(self) -> QPointF:
        """The marked card or else the one nearest the middle, so that zooming loses neither."""
        places = (
            [self.marked] if self.marked is not None and self.marked in self.cards else self.cards
        )
        centres = [
            self.viewportTransform().map(self.tree_layout.rect(place).center()) for place in places
        ]
        return min(
            centres, key=lambda at: (at - self.middle).manhattanLength(), default=self.middle
        )

    def show_all(self) -> None:
        """Zoom to everything that is unfolded."""
        zoom = min(self.zoom_to_show_all, largest_fit(QSizeF(self.viewport().size())))
        self.look_at(QRectF(QPointF(), self.content).center(), self.middle, zoom)

    def card_at(self, point: QPointF) -> CardItem | None:
        return next(
            (item for item in self.scene().items(point) if isinstance(item, CardItem)), None
        )

    def mark(self, place: int | None) -> None:
        """Outline a card, and light the way to it."""
        self.marked = place
        self._lit = set()
        while place:
            self._lit.add(place)
            place = int(self.tree_layout.places["parent"][place])
        self._dress()

    def reveal(self, wanted: QRectF) -> None:
        """Pan as little as will show a part of the scene; its start, if it is too large."""
        wanted = wanted.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
        seen = self.visible_rect
        across = max(seen.left() - wanted.left(), min(seen.right() - wanted.right(), 0))
        down = max(seen.top() - wanted.top(), min(seen.bottom() - wanted.bottom(), 0))
        if max(abs(across), abs(down)) >= 1:
            self.look_at(seen.topLeft() - QPointF(across, down), QPointF(), self.zoom)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        theme = current_theme()
        layout = self.tree_layout
        painter.fillRect(rect, QColor(theme.surface))
        if self.zoom < _SMALLEST_ZOOM_WITH_TEXT:
            self._far_view().paint(painter, self.visible_rect)
        elif self.tree_view.is_ready:
            paint_edges(
                painter,
                layout,
                layout.edges_within(QRectF(rect)),
                theme,
                self.tree_view.dress,
                self._lit,
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_minimap()
        self._refit.start(_REFIT_MILLISECONDS if self.tree_view.is_ready else 0)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refit.start(0)  # One may have fallen due while it was hidden.

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "cards"):
            self._forget_cards()
            self._sync_cards()

    def _far_view(self) -> Overview:
        dress = self.tree_view.dress
        if self._overview is None or self._overview.pruned is not dress.pruned:
            self._overview = Overview(self.tree_layout, current_theme(), dress)
        return self._overview

    def _follow_size(self) -> None:
        if self.isVisible():
            self.tree_view.resize(QSizeF(self.viewport().size()))
            self.look_at(self.visible_rect.topLeft(), QPointF(), self.zoom)

    def _forget_cards(self) -> None:
        self.cards.clear()
        self.scene().clear()
        self._overview = None

    def _on_laid_out(self, anchor: Anchor | None) -> None:
        old, new = self.tree_layout, self.tree_view.layout
        was_at, now_at = (
            None if anchor is None else layout.place_of(anchor.node) for layout in (old, new)
        )
        on_screen = (
            self.middle
            if was_at is None
            else self.viewportTransform().map(old.rect(was_at).center())
        )
        self.tree_layout, self.content, self.marked = new, new.size, None
        self._forget_cards()
        if anchor is None or now_at is None or (anchor.is_sought and self.zoom_to_show_all >= 1):
            self.show_all()
            if self.tree_view.is_fitting and self.zoom < self.tree_view.least_zoom:
                self.look_at(new.rect(0).center(), self.middle, self.tree_view.least_zoom)
                self.reveal(_family(new, 0))
            return
        parent = max(int(new.places["parent"][now_at]), 0)
        self.look_at(
            new.rect(now_at).center(),
            on_screen,
            max(self.zoom, 1) if anchor.is_sought else self.zoom,
        )
        if anchor.is_still:
            return
        self.reveal(_family(new, parent if anchor.is_sought else now_at))
        self.reveal(new.rect(now_at))
        if anchor.is_sought:
            self._fill_view()
        self._place_minimap(now_at)

    def _fill_view(self) -> None:
        """Pan so that no room is left empty while some of the tree is out of sight."""
        seen = self.visible_rect
        spare = self.content - self.visible_rect.size()
        left, top = (
            min(max(start, 0), room) if room > 0 else room / 2
            for start, room in ((seen.left(), spare.width()), (seen.top(), spare.height()))
        )
        self.look_at(QPointF(left, top), QPointF(), self.zoom)

    def _place_minimap(self, sought: int | None = None) -> None:
        """In the corner where it hides fewest cards, and never the one that is sought."""
        room = self.viewport().size() - self.minimap.size()
        corners = [
            QRect(QPoint(left, top), self.minimap.size())
            for top in (room.height() - _MINIMAP_MARGIN, _MINIMAP_MARGIN)
            for left in (room.width() - _MINIMAP_MARGIN, _MINIMAP_MARGIN)
        ]
        card = None if sought is None else self.cards.get(sought)
        covered = [(card in (items := self.items(corner)), len(items)) for corner in corners]
        self.minimap.setGeometry(corners[covered.index(min(covered))])

    def _sync_cards(self) -> None:
        layout, seen = self.tree_layout, self.visible_rect
        is_near = self.tree_view.is_ready and self.zoom >= _SMALLEST_ZOOM_WITH_TEXT
        wanted = (
            {place for span in layout.spans_within(seen) for place in span} if is_near else set()
        )
        for place in self.cards.keys() - wanted:
            self.scene().removeItem(self.cards.pop(place))
        for place in wanted - self.cards.keys():
            self.cards[place] = CardItem(layout, place, self.tree_view.dress, place == self.marked)
            self.scene().addItem(self.cards[place])
        whole = QRectF(QPointF(), self.content).adjusted(OVERHANG, OVERHANG, -OVERHANG, -OVERHANG)
        if self.tree_view.is_ready and not seen.contains(whole):
            self.minimap.show_part(self._far_view(), seen)
        else:
            self.minimap.hide()
        self.viewport().update()

    def _dress(self) -> None:
        for place, card in self.cards.items():
            card.wear(self.tree_view.dress, place == self.marked)
        if self.minimap.isVisible():
            self.minimap.show_part(self._far_view(), self.visible_rect)
        self.viewport().update()


def _family(layout: Layout, place: int) -> QRectF:
    """Around a card and its children."""
    first, count = (int(layout.places[field][place]) for field in ("first", "count"))
    children = layout.rect(first) | layout.rect(first + count - 1) if count else QRectF()
    return layout.rect(place) | children
