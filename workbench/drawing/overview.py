"""A tree from too far away to read, drawn pixel by pixel so that its size hardly matters."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from workbench.core.arrays import Floats, Indices
from workbench.drawing.cards import Content
from workbench.drawing.dress import PLAIN, Dress
from workbench.drawing.layout import Direction, Layout
from workbench.drawing.theme import Theme, class_colour, mixed, shade_ends

_MOST_EDGES = 500
_SHADES = 16


class Overview:
    """Each axis has its own scale, so it serves a minimap too."""

    def __init__(self, layout: Layout, theme: Theme, dress: Dress = PLAIN) -> None:
        self.layout, self.theme, self.pruned = layout, theme, dress.pruned
        self._along = int(layout.direction is Direction.DOWN)
        side = 1 - self._along
        boxes = layout.boxes
        # Levels laid end to end on one line, so that one search finds the card under any pixel.
        self._pitch = max(layout.size.width(), layout.size.height()) * 4
        self._starts = boxes[:, side] + layout.places["level"] * self._pitch
        self._ends = self._starts + boxes[:, 2 + side]
        self._level_starts = boxes[layout.level_starts[:-1], self._along]
        colours = node_colours(layout.drafter.content, theme, dress, layout.places["node"])
        self._colours = np.append(colours, np.uint32(0))  # The last, for no card, is transparent.

    def image(self, area: QRectF, size: QSize) -> QImage:
        extent = (
            (area.left(), area.right(), size.width()),
            (area.top(), area.bottom(), size.height()),
        )
        along, side = (
            np.linspace(*extent[axis][:2], extent[axis][2] + 1)
            for axis in (self._along, 1 - self._along)
        )
        levels = _covering(self._level_starts, self.layout.level_ends, along)
        used, which = np.unique(levels, return_inverse=True)
        places = _covering(
            self._starts, self._ends, side.clip(-1, self._pitch / 2) + used[:, None] * self._pitch
        )
        pixels = self._colours[places].take(which, axis=0)
        pixels = np.ascontiguousarray(pixels if self._along else pixels.T)
        form = QImage.Format.Format_ARGB32_Premultiplied
        return QImage(pixels.data, size.width(), size.height(), form).copy()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """`area` is what can be seen of the layout, in the painter's own units."""
        size = painter.transform().mapRect(area).size().toSize()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(self.theme.edge), 0))
        painter.drawLines(self._edges(area, size))
        painter.drawImage(area, self.image(area, size))
        painter.restore()

    def _edges(self, area: QRectF, size: QSize) -> list[QLineF]:
        """None once the levels are too close for an edge to show; else an even selection."""
        layout = self.layout
        zoom = size.width() / area.width()
        if zoom < 0.08 or not (spans := layout.spans_within(area)):
            return []
        most = max(_MOST_EDGES // len(spans), 1)
        places = np.concatenate(
            [np.arange(max(s.start, 1), s.stop, len(s) // most + 1) for s in spans]
        )
        boxes, parents = layout.boxes[places], layout.boxes[layout.places["parent"][places]]
        leaving, entering = ((0.5, 1), (0.5, 0)) if self._along else ((1, 0.5), (0, 0.5))
        ends = parents[:, :2] + parents[:, 2:] * leaving, boxes[:, :2] + boxes[:, 2:] * entering
        return [QLineF(*line) for line in np.hstack(ends).tolist()]


def node_colours(
    content: Content, theme: Theme, dress: Dress, nodes: Indices
) -> NDArray[np.uint32]:
    answers = content.tree.answers[nodes]
    steps = np.linspace(0, 1, _SHADES)
    if content.tree.is_regression:
        palette = list(map(theme.ramp, steps))
        shades = content.place_on_scale(answers[:, 0]) * (_SHADES - 1)
    elif content.rated is not None:
        ends = shade_ends(theme, content.rated)
        palette = [mixed(*ends, 0.2 + 0.8 * step) for step in steps]
        shades = answers[:, content.rated] * (_SHADES - 1)
    else:
        palette = list(map(class_colour, range(answers.shape[1])))
        shades = content.tree.choices[nodes].astype(np.float64)
    places = shades.round().astype(np.intp)
    if dress.pruned:
        places += dress.pruned.ghosts[nodes] * len(palette)
        palette += [theme.tint(each, 0.2) for each in palette]
    return np.array([each.rgba() for each in palette], np.uint32)[places]


def _covering(starts: Floats, ends: Floats, edges: Floats) -> Indices:
    """For each pixel between `edges`, the last span that touches it, or -1."""
    last = np.searchsorted(starts, edges[..., 1:]) - 1
    return np.where((last >= 0) & (ends[last] > edges[..., :-1]), last, -1)
