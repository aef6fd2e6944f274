"""A card as an item of the scene."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsSceneHoverEvent,
    QStyleOptionGraphicsItem,
    QWidget,
)

from workbench.drawing.dress import Dress
from workbench.drawing.layout import OVERHANG, Layout
from workbench.drawing.paint import badge_rect, badge_text, paint_badge, paint_card
from workbench.ui.style import current_theme

_FOLD = "−"


class CardItem(QGraphicsItem):
    """It is painted once for each zoom, and then only moved."""

    def __init__(self, layout: Layout, place: int, dress: Dress, is_selected: bool) -> None:
        super().__init__()
        self.layout, self.place = layout, place
        self._dress, self._is_selected, self._is_hovered = dress, is_selected, False
        self._bounds = layout.rect(place).adjusted(-5, -OVERHANG, OVERHANG, OVERHANG)
        self.setAcceptHoverEvents(True)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)  # The view tells clicks from drags.
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setZValue(place)

    @property
    def badge(self) -> QRectF | None:
        """Where a click folds or unfolds."""
        is_open = bool(self.layout.places["count"][self.place])
        if not is_open and not self.layout.n_hidden(self.place):
            return None
        text = _FOLD if is_open else badge_text(self.layout, self.place, self._dress)
        return badge_rect(self.layout.rect(self.place), text)

    def is_on_badge(self, point: QPointF) -> bool:
        badge = self.badge
        return badge is not None and badge.adjusted(-3, -3, 3, 3).contains(point)

    def wear(self, dress: Dress, is_selected: bool) -> None:
        if (dress, is_selected) != (self._dress, self._is_selected):
            self._dress, self._is_selected = dress, is_selected
            self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme = current_theme()
        paint_card(painter, self.layout, self.place, theme, self._dress, selected=self._is_selected)
        if self._is_hovered and self.layout.places["count"][self.place]:
            paint_badge(painter, self.layout.rect(self.place), _FOLD, theme)

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self._is_hovered = True
        self.update()

    def hoverLeaveEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self._is_hovered = False
        self.update()
