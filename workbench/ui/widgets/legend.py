"""The legend and the class bar, as widgets."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Floats
from workbench.drawing.legend import Key, Legend
from workbench.drawing.paint import paint_bar
from workbench.drawing.text import Type
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import tip

_STYLE = Type(12)


class LegendStrip(QWidget):
    def __init__(self, most_lines: int = 1) -> None:
        super().__init__(accessibleName="Legend")
        self._most_lines = most_lines
        self.key: Key | None = None

    def show_key(self, key: Key | None) -> None:
        self.key = key
        self.setToolTip(tip(", ".join(list(key.classes.values())[:60])) if key else "")
        self._make_room()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        legend = Legend(self.key, _STYLE, self.width(), self._most_lines) if self.key else None
        self.setMinimumHeight(round(legend.size.height()) + 2 if legend else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.key:
            legend = Legend(self.key, _STYLE, self.width(), self._most_lines)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                corner = QPointF(0, (self.height() - legend.size.height()) // 2)
                legend.paint(painter, corner, current_theme())


class ShareBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(8)
        self._shares: Floats = np.zeros(1)
        self._is_regression = False

    def show_shares(self, shares: Floats, is_regression: bool) -> None:
        self._shares, self._is_regression = shares, is_regression
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_bar(
                painter, QRectF(self.rect()), self._shares, self._is_regression, current_theme()
            )
