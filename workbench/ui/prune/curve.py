"""Error against size. Dragging along it chooses a subtree."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from workbench.drawing.theme import font
from workbench.evaluation.pruning_path import PruningPath
from workbench.evaluation.shaping_words import held_out_name, loss_name
from workbench.ui.style import current_theme
from workbench.ui.widgets.plot import Mark, Plot, Scale, Series

_MOST_POINTS, _MOST_DOTS = 200, 40
_TRAINING, _HELD_OUT = 3, 0


class PruningCurve(Plot):
    dragged_to = Signal(int)
    released = Signal()

    def __init__(self) -> None:
        super().__init__("Error against size")
        self.path: PruningPath | None = None
        self._n_leaves = 1
        self._line = pg.InfiniteLine()
        self.view.viewport().installEventFilter(self)
        self.view.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def show_path(self, path: PruningPath) -> None:
        self.path = path
        name = loss_name(path)
        # Evenly along the axis, since a pen is slow to draw thousands of corners.
        places = np.log(path.n_leaves)
        steps = np.round(places / max(places.max(), 1) * _MOST_POINTS)
        shown = np.union1d(
            np.flatnonzero(np.diff(steps, prepend=-1)), [*path.marks.values(), len(path) - 1]
        )
        sizes = path.n_leaves[shown]
        mark = Mark.JOINED_DOTS if len(shown) <= _MOST_DOTS else Mark.LINE
        series = [Series("Training rows", sizes, path.training[shown], _TRAINING, mark, 5)]
        if curve := path.held_out:
            band = curve.low[shown], curve.high[shown]
            series.append(
                Series(held_out_name(path), sizes, curve.means[shown], _HELD_OUT, mark, 5, band)
            )
        fewest, most = float(path.n_leaves.min()), float(path.n_leaves.max())
        across = Scale("Leaves", (max(min(fewest, most / 2), 1), max(most, 2)), is_log=True)
        self.show_series(
            f"{name} against size",
            across,
            Scale(name, is_share=name.lower().endswith("error")),
            series,
        )

    def point_at(self, n_leaves: int) -> None:
        self._n_leaves = n_leaves
        self._line.setValue(float(np.log10(n_leaves)))

    def draw(self) -> None:
        super().draw()
        theme = current_theme()
        path = self.path
        self._line = pg.InfiniteLine(
            np.log10(self._n_leaves), pen=pg.mkPen(theme.accent, width=2 * self.pen_scale)
        )
        self.plot.addItem(self._line, ignoreBounds=True)
        if not path or not path.held_out:
            return
        for stop in {at for name, at in path.marks.items() if name in ("minimum", "1 SE")}:
            at = float(np.log10(path.n_leaves[stop])), float(path.held_out.means[stop])
            ring = pg.ScatterPlotItem(
                [at[0]],
                [at[1]],
                size=11,
                pen=pg.mkPen(theme.text, width=1.5 * self.pen_scale),
                brush=None,
            )
            names = " and ".join(name for name, each in path.marks.items() if each == stop)
            is_at_right = at[0] > np.mean(self.plot.viewRange()[0])
            is_low = at[1] < np.mean(self.plot.viewRange()[1])
            lift = (3.0 if is_low else -1.2) if "minimum" in names else -0.2
            anchor = 1.05 if is_at_right else -0.05, lift
            text = pg.TextItem(names, theme.text, anchor=anchor)
            text.setFont(font(11))
            text.setPos(*at)
            self.plot.addItem(ring, ignoreBounds=True)
            self.plot.addItem(text, ignoreBounds=True)

    def stop_at(self, in_view: QPointF) -> int:
        assert self.path
        place = self.plot.mapSceneToView(self.view.mapToScene(in_view.toPoint())).x()
        distances = np.abs(np.log10(self.path.n_leaves) - place)
        return int(distances.argmin())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not self.path or not self.isEnabled():
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.released.emit()
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged_to.emit(self.stop_at(event.position()))
        return event.type() != QEvent.Type.MouseMove or bool(event.buttons())
