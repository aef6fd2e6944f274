"""One column's bars."""

import numpy as np
from PySide6.QtCore import QPointF

from workbench.data.columns import Kind
from workbench.data.distribution import Distribution
from workbench.ui.preprocess.charts.bars import stacked_bars
from workbench.ui.widgets.chart import Chart


class Histogram(Chart):
    """Categories lie on their side, where their names have room."""

    def __init__(self) -> None:
        super().__init__("Histogram")
        self.shown: Distribution | None = None
        self._class_names: list[str] = []
        self._as_shares = False

    def show_distribution(
        self, name: str, shown: Distribution, class_names: list[str], *, as_shares: bool
    ) -> None:
        self._as_shares = as_shares
        self.title, self.shown, self._class_names = name, shown, class_names
        self.draw()

    def draw(self) -> None:
        assert self.shown
        shown, sideways = self.shown, self.shown.has_levels
        self.plot.clear()
        self.plot.invertY(sideways)
        values = self.set_axis(
            "left" if sideways else "bottom", shown.kind, shown.labels if sideways else ()
        )
        values.is_whole = bool(shown.labels)
        unit = "% of each bar’s rows" if self._as_shares else "rows"
        self.set_axis("bottom" if sideways else "left", Kind.NUMERIC, name=unit).is_whole = True
        if not shown.counts.any():
            return
        inset = np.diff(shown.edges) * (0.16 if sideways else 0.05)
        near, far = shown.edges[:-1] + inset, shown.edges[1:] - inset
        lengths = shown.counts.astype(float)
        if self._as_shares:
            lengths *= 100 / np.maximum(lengths.sum(axis=1, keepdims=True), 1)
        for item in stacked_bars(near, far, np.zeros(len(near)), lengths, sideways=sideways):
            self.plot.addItem(item)
        spread = (shown.edges[0], shown.edges[-1])
        counts = (0, 1.04 * lengths.sum(axis=1).max())
        across, up = (counts, spread) if sideways else (spread, counts)
        self.plot.setRange(xRange=across, yRange=up, padding=0)

    def describe(self, at: QPointF) -> str:
        assert self.shown
        bar = (
            int(np.searchsorted(self.shown.edges, at.y() if self.shown.has_levels else at.x())) - 1
        )
        return self.shown.describe(bar, self._class_names)
