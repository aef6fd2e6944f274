"""A graphics view that pans by dragging and zooms by wheel or pinch."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QTransform, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QGestureEvent,
    QGraphicsScene,
    QGraphicsView,
    QPinchGesture,
)

ZOOM_STEP = 1.25
LARGEST_ZOOM = 4.0
_WHEEL_NOTCH = 120
_KEPT_IN_VIEW = 60  # Pixels of the content that cannot be dragged out of sight.


class ZoomView(QGraphicsView):
    moved = Signal()
    steered = Signal()
    """The user, rather than the program, has panned or zoomed."""
    clicked = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setAcceptDrops(False)  # So that a dropped file reaches the window.
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)
        self.content = QSizeF(1, 1)
        self._pressed_at: QPoint | None = None
        self._dragged_to: QPoint | None = None

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def zoom_to_show_all(self) -> float:
        room = self.viewport().size()
        return min(room.width() / self.content.width(), room.height() / self.content.height())

    @property
    def middle(self) -> QPointF:
        return QRectF(self.viewport().rect()).center()

    @property
    def pivot(self) -> QPointF:
        """What stays in place when zooming by button or key."""
        return self.middle

    @property
    def visible_rect(self) -> QRectF:
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    def scene_point(self, on_screen: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(on_screen)

    def look_at(self, point: QPointF, on_screen: QPointF, zoom: float) -> None:
        """Put a point of the scene at a point of the viewport."""
        room = self.viewport().size()
        across, down = (
            max(side - _KEPT_IN_VIEW, side / 2) / zoom for side in (room.width(), room.height())
        )
        self.setSceneRect(QRectF(QPointF(), self.content).adjusted(-across, -down, across, down))
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.horizontalScrollBar().setValue(round(point.x() * zoom - on_screen.x()))
        self.verticalScrollBar().setValue(round(point.y() * zoom - on_screen.y()))
        self.moved.emit()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        around = self.pivot if around is None else around
        smallest = min(self.zoom_to_show_all / 2, 0.5, self.zoom)
        zoom = min(max(self.zoom * factor, smallest), LARGEST_ZOOM)
        self.steered.emit()
        self.look_at(self.scene_point(around), around, zoom)

    def pan_by(self, shift: QPointF) -> None:
        self.steered.emit()
        self.look_at(self.scene_point(QPointF()), shift, self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Two fingers on a trackpad scroll, in phases; a wheel has none.
        is_swipe = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_swipe and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), event.position())
        event.accept()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
            return True
        if isinstance(event, QGestureEvent):
            pinch = event.gesture(Qt.GestureType.PinchGesture)
            if isinstance(pinch, QPinchGesture):
                self.zoom_by(
                    pinch.scaleFactor(), self.viewport().mapFromGlobal(pinch.centerPoint())
                )
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at = event.position().toPoint()
            self._dragged_to = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
            return
        last = self._pressed_at if self._dragged_to is None else self._dragged_to
        if (
            self._dragged_to is not None
            or (at - last).manhattanLength() >= QApplication.startDragDistance()
        ):
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._dragged_to = at
            self.pan_by(QPointF(at - last))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._pressed_at is not None and self._dragged_to is None
        self._pressed_at = self._dragged_to = None
        self.viewport().unsetCursor()
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.scene_point(event.position()))
