"""Lines and dots on two axes, given as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor

from workbench.core.arrays import Floats
from workbench.core.wording import percent, rounded
from workbench.data.columns import Kind
from workbench.data.schema import Predictor
from workbench.drawing.legend import Key
from workbench.drawing.theme import series_colour
from workbench.ui.style import current_theme
from workbench.ui.widgets.chart import Chart

_HOVER_PIXELS = 14


class Mark(Enum):
    LINE = auto()
    DASHES = auto()
    JOINED_DOTS = auto()
    DOTS = auto()
    CLOUD = auto()
    RING = auto()


@dataclass(frozen=True)
class Scale:
    name: str
    span: tuple[float, float] | None = None
    is_share: bool = False
    is_log: bool = False
    is_whole: bool = False
    kind: Kind = Kind.NUMERIC
    labels: Sequence[str] = ()
    """Of the levels that stand at 0, 1, 2 and so on."""

    def placed(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, np.float64)
        return np.log10(values) if self.is_log else values

    def write(self, value: float) -> str:
        if self.labels:
            return self.labels[int(value)]
        if self.kind is Kind.DATE:
            return Predictor("", Kind.DATE).write(value)
        if self.is_share:
            return percent(value, 1)
        return f"{value:,.0f}" if float(value).is_integer() else rounded(value, 4)


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    across: Any
    up: Any
    colour: int | None = None
    """Its place among the series' colours; None is the grey of a reference."""
    mark: Mark = Mark.LINE
    sizes: Any = 7
    band: tuple[Any, Any] | None = None
    """Its lower and upper edge."""
    about: Callable[[int], str] | None = None
    """More words about one of its points."""


class Plot(Chart):
    point_clicked = Signal(object, int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.series: Sequence[Series] = ()
        self.across = self.up = Scale("")

    @property
    def key(self) -> Key | None:
        """The first series of each colour names it."""
        names = {x.colour: x.name for x in reversed(self.series) if x.colour is not None}
        return Key(dict(sorted(names.items())), palette=series_colour) if names else None

    def show_series(self, title: str, across: Scale, up: Scale, series: Sequence[Series]) -> None:
        self.title, self.across, self.up, self.series = title, across, up, series
        self.draw_when_seen()

    def draw(self) -> None:
        self.plot.clear()
        self.plot.invertY(bool(self.up.labels))
        for series in self.series:
            for item in self._items(series):
                self.plot.addItem(item)
        for side, axis, scale in (("bottom", "x", self.across), ("left", "y", self.up)):
            shown = self.set_axis(side, scale.kind, scale.labels, scale.name)
            shown.is_share = scale.is_share
            shown.is_log = scale.is_log
            shown.is_whole = scale.is_whole
            if scale.span:
                self.plot.setRange(**{f"{axis}Range": scale.placed(scale.span)}, padding=0.02)
            else:
                self.plot.enableAutoRange(axis)

    def nearest(self, at: QPointF) -> tuple[Series, int] | None:
        wide, high = self.plot.viewPixelSize()
        best = None
        least = float(_HOVER_PIXELS)
        for series in (each for each in self.series if each.colour is not None):
            x, y = self.across.placed(series.across), self.up.placed(series.up)
            distances = np.nan_to_num(
                np.hypot((x - at.x()) / wide, (y - at.y()) / high), nan=np.inf
            )
            if len(distances) and distances.min() < least:
                least = distances.min()
                best = (series, int(distances.argmin()))
        return best

    def describe(self, at: QPointF) -> str:
        if not (found := self.nearest(at)):
            return ""
        series, index = found
        values = ((self.across, series.across), (self.up, series.up))
        lines = [
            f"{scale.name}: {scale.write(each[index])}".removeprefix(": ") for scale, each in values
        ]
        return "\n".join([series.about(index) if series.about else series.name, *lines])

    def _items(self, series: Series) -> list[Any]:
        is_reference = series.colour is None
        mark = series.mark
        colour = (
            QColor(current_theme().faint) if series.colour is None else series_colour(series.colour)
        )
        x = self.across.placed(series.across)
        y = self.up.placed(series.up)
        items = []
        if series.band is not None:
            edges = (pg.PlotCurveItem(x, edge) for edge in series.band)
            items.append(pg.FillBetweenItem(*edges, brush=_faded(colour, 0.16)))
        if mark in (Mark.LINE, Mark.DASHES, Mark.JOINED_DOTS):
            style = Qt.PenStyle.DashLine if mark is Mark.DASHES else Qt.PenStyle.SolidLine
            width = 1.2 if is_reference or mark is Mark.DASHES else 2
            pen = pg.mkPen(colour, width=width * self.pen_scale, style=style)
            items.append(curve := pg.PlotCurveItem(x, y, pen=pen, antialias=True, connect="finite"))
            if (
                mark is Mark.JOINED_DOTS
            ):  # A zigzag is slow to draw as one path; dots hide the joints.
                curve.setSegmentedLineMode("on")
        if mark is Mark.RING:
            items.append(
                pg.ScatterPlotItem(
                    x, y, size=17, pen=pg.mkPen(colour, width=2 * self.pen_scale), brush=None
                )
            )
        elif mark in (Mark.JOINED_DOTS, Mark.DOTS, Mark.CLOUD):
            size, brush = (
                (5, _faded(colour, 0.65)) if mark is Mark.CLOUD else (series.sizes, colour)
            )
            known = np.isfinite(y)
            size = size if np.isscalar(size) else np.asarray(size)[known]
            items.append(pg.ScatterPlotItem(x[known], y[known], size=size, pen=None, brush=brush))
        return items

    def on_click(self, click: Any) -> None:
        if found := self.nearest(self.plot.mapSceneToView(click.scenePos())):
            self.point_clicked.emit(*found)


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded
