"""Two columns against each other, coloured by class."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from workbench.data.cells import cell_writer
from workbench.data.scatter import Scatter
from workbench.state.prepared import Prepared
from workbench.ui.preprocess.charts.bars import colours
from workbench.ui.widgets.chart import Chart

_HOVER_PIXELS = 8


class ScatterPlot(Chart):
    def __init__(self) -> None:
        super().__init__("Scatter plot")
        self.shown: Scatter | None = None
        self._prepared: Prepared | None = None

    def show_scatter(self, shown: Scatter, prepared: Prepared) -> None:
        self.title = f"{shown.up.name} by {shown.across.name}"
        self.shown = shown
        self._prepared = prepared
        self.draw()

    def draw(self) -> None:
        assert self.shown and self._prepared
        across = self.shown.across
        up = self.shown.up
        is_crowded = len(self.shown.rows) > 1500
        self.plot.clear()
        self.plot.invertY(bool(up.labels))
        for side, axis in (("bottom", across), ("left", up)):
            self.set_axis(side, axis.kind, axis.labels, axis.name)
        shades = colours(len(self._prepared.class_names))
        classes = np.minimum(self._prepared.row_classes[self.shown.rows], len(shades) - 1)
        # The commonest class first, so that it does not bury a rare one.
        for label in np.argsort(-np.bincount(classes)).tolist():
            brush = QColor(shades[label])
            brush.setAlphaF(0.55 if is_crowded else 0.8)
            places = across.places[classes == label], up.places[classes == label]
            self.plot.addItem(
                pg.ScatterPlotItem(*places, size=4 if is_crowded else 6, pen=None, brush=brush)
            )
        self.plot.enableAutoRange()

    def describe(self, at: QPointF) -> str:
        assert self.shown and self._prepared
        across = self.shown.across
        up = self.shown.up
        wide, high = self.plot.viewPixelSize()
        distances = np.hypot((across.places - at.x()) / wide, (up.places - at.y()) / high)
        if not len(distances) or distances.min() > _HOVER_PIXELS:
            return ""
        row = int(self.shown.rows[distances.argmin()])
        columns = self._prepared.table.columns
        names = dict.fromkeys((across.name, up.name, self._prepared.question.target))
        cells = [f"{name}: {cell_writer(columns[name])(row) or 'missing'}" for name in names]
        return "\n".join([f"Row {self._prepared.table.row_numbers[row] + 1:,}", *cells])
