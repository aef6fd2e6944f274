"""Bars beside their names, in layers, with whiskers if they have a spread."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from workbench.data.columns import Kind
from workbench.drawing.legend import Key
from workbench.ui.style import current_theme
from workbench.ui.widgets.chart import Chart
from workbench.ui.widgets.plot import Scale

_FEWEST_PLACES = 5


def _shade(layer: int) -> QColor:
    theme = current_theme()
    return theme.tint(QColor(theme.accent), 0.3 if layer else 0.7)


class BarChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.names: Sequence[str] = ()
        self.layers: Mapping[str, Any] = {}
        self._scale = Scale("")
        self._spread: Any = None

    @property
    def key(self) -> Key | None:
        return Key(dict(enumerate(self.layers)), palette=_shade) if len(self.layers) > 1 else None

    def show_bars(
        self,
        title: str,
        names: Sequence[str],
        scale: Scale,
        layers: Mapping[str, Any],
        spread: Any = None,
    ) -> None:
        """The first layer lies over the others."""
        self.title, self.names, self.layers = title, names, layers
        self._scale, self._spread = scale, spread
        self.draw()

    def draw(self) -> None:
        places = np.arange(len(self.names))
        lengths = np.array(list(self.layers.values()), float)
        spread = np.zeros(len(places)) if self._spread is None else self._spread
        self.plot.clear()
        self.plot.invertY(True)
        self.set_axis("left", Kind.NOMINAL, self.names or ["(no splits)"])
        self.set_axis("bottom", Kind.NUMERIC, name=self._scale.name).is_share = self._scale.is_share
        for layer, own in reversed(list(enumerate(lengths))) if self.names else ():
            bars = pg.BarGraphItem(
                x0=0, x1=own, y=places, height=0.66, brush=_shade(layer), pen=pg.mkPen(None)
            )
            self.plot.addItem(bars)
        if self._spread is not None and self.names:
            pen = pg.mkPen(current_theme().text, width=1.4 * self.pen_scale)
            self.plot.addItem(
                pg.ErrorBarItem(x=lengths[0], y=places, width=2 * spread, beam=0.25, pen=pen)
            )
        low, high = self._scale.span or (
            (lengths - spread).min(initial=0),
            (lengths + spread).max(initial=0) or 1,
        )
        self.plot.setRange(
            xRange=(low, high + (high - low) / 40),
            yRange=(-0.6, max(len(places), _FEWEST_PLACES) - 0.4),
            padding=0,
        )

    def describe(self, at: QPointF) -> str:
        if not 0 <= (place := round(at.y())) < len(self.names):
            return ""
        lines = [f"{name}: {self._scale.write(own[place])}" for name, own in self.layers.items()]
        spread = [] if self._spread is None else [f"± {self._scale.write(self._spread[place])}"]
        return "\n".join([self.names[place], *lines, *spread])
