"""Every column's bars in small, all on one plot, which keeps sixty of them quick."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent

from workbench.core.wording import shortened
from workbench.data.distribution import Distribution
from workbench.drawing.theme import font
from workbench.ui.preprocess.charts.bars import stacked_bars
from workbench.ui.style import current_theme
from workbench.ui.widgets.chart import Chart

_CELL_WIDTH, _CELL_HEIGHT = 140, 78
# Of a cell, which is one unit each way.
_BARS_WIDTH, _BARS_HEIGHT, _FLOOR = 0.9, 0.62, 0.1


class Multiples(Chart):
    column_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("All columns")
        self.shown: dict[str, Distribution] = {}
        self._class_names: list[str] = []
        self._across = 1

    def show_distributions(
        self, title: str, shown: dict[str, Distribution], class_names: list[str]
    ) -> None:
        self.title, self.shown, self._class_names = title, shown, class_names
        self.draw()

    def draw(self) -> None:
        self.plot.clear()
        self._across = max(self.width() // _CELL_WIDTH, 1)
        down = math.ceil(len(self.shown) / self._across)
        self.setFixedHeight(max(down * _CELL_HEIGHT + 6, 110))
        style = font(11, bold=True)
        parts = []
        for cell, (name, shown) in enumerate(self.shown.items()):
            line, left = divmod(cell, self._across)
            text = QFontMetrics(style).elidedText(
                shortened(name, 80), Qt.TextElideMode.ElideMiddle, _CELL_WIDTH - 20
            )
            heading = pg.TextItem(text, color=current_theme().text, anchor=(0, 0))
            heading.textItem.document().setDocumentMargin(0)
            heading.setFont(style)
            heading.setPos(left, -line)
            self.plot.addItem(heading, ignoreBounds=True)
            if shown.counts.any():
                edges = left + np.linspace(0, _BARS_WIDTH, len(shown.edges))
                lengths = shown.counts * (_BARS_HEIGHT / shown.counts.sum(axis=1).max())
                far = edges[1:] - np.diff(edges) * 0.14
                parts.append((edges[:-1], far, np.full(len(far), _FLOOR - line - 1), lengths))
        for item in stacked_bars(*map(np.concatenate, zip(*parts, strict=True))) if parts else ():
            self.plot.addItem(item)
        self.plot.setRange(
            xRange=(0, self._across), yRange=(-(self.height() - 6) / _CELL_HEIGHT, 0), padding=0
        )

    def describe(self, at: QPointF) -> str:
        if (name := self._column_at(at)) is None:
            return ""
        shown = self.shown[name]
        bar = math.floor(at.x() % 1 / _BARS_WIDTH * len(shown.counts))
        return f"{name}\n{shown.describe(bar, self._class_names)}".strip()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.shown and self._across != max(self.width() // _CELL_WIDTH, 1):
            self.draw()

    def _column_at(self, at: QPointF) -> str | None:
        cell = math.floor(-at.y()) * self._across + math.floor(at.x())
        return (
            list(self.shown)[cell]
            if 0 <= at.x() < self._across and 0 <= cell < len(self.shown)
            else None
        )

    def on_click(self, click: Any) -> None:
        if name := self._column_at(self.plot.mapSceneToView(click.scenePos())):
            self.column_chosen.emit(name)
