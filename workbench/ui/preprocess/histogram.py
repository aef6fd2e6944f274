"""A column's bars, coloured by class."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from workbench.core.wording import shortened
from workbench.data.columns import Kind
from workbench.data.distribution import Distribution
from workbench.drawing.theme import class_colour, font
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import column

_MOST_STACKED = 30


class Histogram(QWidget):
    """Categories lie on their side, where their names have room."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Histogram", minimumHeight=120)
        self.shown: Distribution | None = None
        self._plot = pg.PlotWidget(background=None, enableMenu=False)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.setAcceptDrops(False)
        self._plot.setStyleSheet("background: transparent")
        self.setLayout(column(self._plot))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.shown:
            self.show_distribution(self.shown)

    def show_distribution(self, shown: Distribution) -> None:
        self.shown, plot, theme = shown, self._plot.getPlotItem(), current_theme()
        plot.clear()
        is_sideways = shown.kind in (Kind.NOMINAL, Kind.TEXT)
        is_date = shown.kind is Kind.DATE
        bottom = pg.DateAxisItem(utcOffset=0) if is_date else pg.AxisItem("bottom")
        plot.setAxisItems({"bottom": bottom, "left": pg.AxisItem("left")})
        for axis in map(plot.getAxis, ("bottom", "left")):
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(11), maxTickLevel=1, tickLength=3, tickTextOffset=5)
        plot.invertY(is_sideways)
        if is_sideways:
            names = [(place, shortened(name, 28)) for place, name in enumerate(shown.labels)]
            plot.getAxis("left").setTicks([names])
        plot.getAxis("bottom" if is_sideways else "left").setLabel("rows", color=theme.muted)
        plot.getAxis("bottom" if is_sideways else "left").enableAutoSIPrefix(False)
        if not shown.counts.any():
            return
        self._add_bars(shown, is_sideways)
        spread, counts = (
            (shown.edges[0], shown.edges[-1]),
            (0, 1.04 * shown.counts.sum(axis=1).max()),
        )
        across, up = (counts, spread) if is_sideways else (spread, counts)
        plot.setRange(xRange=across, yRange=up, padding=0)

    def _add_bars(self, shown: Distribution, is_sideways: bool) -> None:
        counts, theme = shown.counts, current_theme()
        inset = np.diff(shown.edges) * (0.16 if is_sideways else 0.05)
        near, far = shown.edges[:-1] + inset, shown.edges[1:] - inset
        reached, n_classes = counts.cumsum(axis=1), counts.shape[1] - 1
        layers = [
            (label, label, class_colour(label)) for label in range(min(n_classes, _MOST_STACKED))
        ]
        layers.append(
            (len(layers), n_classes, QColor(theme.faint) if n_classes else theme.ramp(0.6))
        )
        for first, last, colour in layers:
            start, end = reached[:, first] - counts[:, first], reached[:, last]
            sides = (start, end, near, far) if is_sideways else (near, far, start, end)
            x0, x1, y0, y1 = (side[end > start] for side in sides)
            if len(x0):
                self._plot.addItem(
                    pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour, pen=pg.mkPen(None))
                )
