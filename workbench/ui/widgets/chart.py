"""What every chart shares: a quiet plot in the theme's colours, hover values, and a picture."""

import math
from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QCursor, QImage, QPainter, QShowEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.core.wording import shortened
from workbench.data.columns import Kind
from workbench.drawing.captioned import SCALE, captioned
from workbench.drawing.legend import Key
from workbench.drawing.theme import font
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import column, tip

_LONGEST_TICK = 24


class Axis(pg.AxisItem):  # type: ignore[misc]
    is_share = is_whole = False
    is_log = False
    """Whether its places are the logarithms of counts."""

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if not self.is_log:
            levels = super().tickValues(low, high, size)
            return [(gap, [x for x in at if not (self.is_whole and x % 1)]) for gap, at in levels]
        steps = (1,) if high - low > 4 else (1, 2, 5) if high - low > 1 else (1, 1.5, 2, 3, 4, 5, 7)
        counts = sorted({round(step * 10**power) for power in range(8) for step in steps})
        return [(1, [place for place in map(math.log10, counts) if low <= place <= high])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """In full: the usual ones turn 120000 into 1.2e+05."""
        if self.is_share:
            return [f"{round(value * 100, 6) + 0.0:g}%" for value in values]
        return [f"{10**value if self.is_log else round(value, 14) + 0.0:,.10g}" for value in values]


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.title = ""
        self._axes: dict[str, Any] = {}
        self._is_behind = self._is_pictured = False
        self.setMinimumHeight(110)
        self.setLayout(layout := column())
        self._layout = layout

    @cached_property
    def view(self) -> Any:
        """Built when first needed. Not a PlotWidget, whose hidden menus take longer still."""
        view = pg.GraphicsLayoutWidget(self)
        view.setBackground(None)
        view.setAcceptDrops(False)
        view.setStyleSheet("GraphicsLayoutWidget { background: transparent }")
        view.ci.setContentsMargins(0, 6, 16, 0)
        view.ci.setSpacing(0)
        view.scene().sigMouseMoved.connect(self._hover)
        view.scene().sigMouseClicked.connect(self.on_click)
        self._layout.addWidget(view)
        return view

    @cached_property
    def plot(self) -> Any:
        return self.view.ci.addViewBox(0, 1, enableMenu=False, enableMouse=False)

    @property
    def pen_scale(self) -> float:
        """Pens are so many pixels wide at any scale, so they are thickened for a fine one."""
        return SCALE if self._is_pictured else self.devicePixelRatioF()

    def on_click(self, click: Any) -> None:
        pass

    def draw_when_seen(self) -> None:
        self._is_behind = not self.isVisible()
        if self.isVisible():
            self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self.draw_when_seen()

    def draw(self) -> None:
        """Again, from what it was last given."""
        raise NotImplementedError

    def describe(self, at: QPointF) -> str:
        """What lies at a point of the plot, if anything."""
        raise NotImplementedError

    def set_axis(self, side: str, kind: Kind, labels: Sequence[str] = (), name: str = "") -> Any:
        """`labels` are the levels that stand at 0, 1, 2 and so on."""
        theme = current_theme()
        wanted = pg.DateAxisItem if kind is Kind.DATE else Axis
        if not isinstance(self._axes.get(side), wanted):
            if old := self._axes.get(side):
                old.unlinkFromView()
                self.view.ci.removeItem(old)
            self._axes[side] = wanted(side, **({"utcOffset": 0} if kind is Kind.DATE else {}))
            self.view.ci.addItem(self._axes[side], *((0, 0) if side == "left" else (1, 1)))
            self._axes[side].linkToView(self.plot)
            self._axes[side].linkedViewChanged(self.plot)
        axis = self._axes[side]
        axis.enableAutoSIPrefix(False)
        axis.setPen(theme.line)
        axis.setTextPen(theme.muted)
        axis.setStyle(
            tickFont=font(11),
            maxTickLevel=1,
            tickLength=3,
            tickTextOffset=5,
            hideOverlappingLabels=False,
        )
        longest = (
            _LONGEST_TICK if side == "left" else max(self.width() // (7 * len(labels) + 14), 4)
        )
        axis.setTicks(
            [[(place, shortened(text, longest)) for place, text in enumerate(labels)]]
            if labels
            else None
        )
        axis.setLabel(escape(shortened(name, 50)), color=theme.muted)
        axis.showLabel(bool(name))
        axis.resizeEvent()  # Nothing else centres a new name.
        return axis

    def picture(self, key: Key | None, note: str = "") -> QImage:
        self._redraw(is_pictured=True)
        size = QSizeF(self.view.size())
        image = captioned(size, self._render, current_theme(), self.title, key, note)
        self._redraw(is_pictured=False)
        return image

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.title:
            self.draw_when_seen()

    def _redraw(self, *, is_pictured: bool) -> None:
        self._is_pictured = is_pictured
        if self.title:
            self.draw()

    def _render(self, painter: QPainter, area: QRectF) -> None:
        # pyqtgraph's items draw from screen-sized caches unless told that this is an export.
        items: list[Any] = [
            item for item in self.view.scene().items() if hasattr(item, "setExportMode")
        ]
        for item in items:
            item.setExportMode(True, {"antialias": True, "resolutionScale": SCALE})
        self.view.scene().render(
            painter, area, QRectF(self.view.rect()), Qt.AspectRatioMode.IgnoreAspectRatio
        )
        for item in items:
            item.setExportMode(False)

    def _hover(self, in_scene: QPointF) -> None:
        text = self.describe(self.plot.mapSceneToView(in_scene)) if self.title else ""
        QToolTip.showText(QCursor.pos(), tip(text), self)
