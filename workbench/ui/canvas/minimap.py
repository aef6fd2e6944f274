"""The whole of what is unfolded, in a corner, with a frame around the part in sight."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from workbench.drawing.overview import Overview
from workbench.ui.widgets.parts import named

SIZE = QSize(96, 72)
_INSET = 4


class Minimap(QWidget):
    """Its axes are scaled apart: to one scale, a large tree would be a line."""

    pointed_at = Signal(QPointF)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        named(self, "Minimap", "Click or drag to move around the tree.").setFixedSize(SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        self._overview: Overview | None = None
        self._image = QImage()
        self._seen = QRectF()
        self._inner = QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET)

    def show_part(self, overview: Overview, seen: QRectF) -> None:
        if overview is not self._overview:
            self._overview = overview
            pixels = (self._inner.size() * self.devicePixelRatio()).toSize()
            self._image = overview.image(QRectF(QPointF(), overview.layout.size), pixels)
        self._seen = seen
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        assert self._overview
        theme = self._overview.theme
        frame = self._to_map.mapRect(self._seen).adjusted(-1, -1, 1, 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.line), 1))
            painter.setBrush(QColor(theme.window))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            painter.setOpacity(0.6)
            painter.drawImage(self._inner, self._image)
            painter.setOpacity(1)
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(frame & self._inner.adjusted(-2, -2, 2, 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointed_at.emit(self._to_map.inverted()[0].map(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @property
    def _to_map(self) -> QTransform:
        size = self._overview.layout.size if self._overview else QSizeF(1, 1)
        scales = self._inner.width() / size.width(), self._inner.height() / size.height()
        return QTransform.fromTranslate(_INSET, _INSET).scale(*scales)
