"""The branches between cards. They carry no text, so nothing on them can collide."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from workbench.core.arrays import Floats, Indices
from workbench.drawing.dress import Dress
from workbench.drawing.ladder import ladder_edges
from workbench.drawing.layout import Direction, Layout
from workbench.drawing.theme import Theme

_THINNEST, _THICKEST = 1.2, 13.0
_UNDER_CARD = 5.0  # So that no corner of a wide stroke shows.


def paint_edges(
    painter: QPainter,
    layout: Layout,
    places: Indices,
    theme: Theme,
    dress: Dress,
    lit: Collection[int] = (),
) -> None:
    """The edge into each of `places`, as wide as its share of the rows."""
    rows = layout.drafter.tree.nodes["rows"]
    root = layout.view.root
    paths = [_path(*points) for points in _points(layout, places).tolist()]
    shares = layout.totals(rows, places) / rows[root]
    bright = np.where(np.isin(places, list(lit)), shares, 0)
    if dress.glow is not None and dress.glow[root]:
        # Chosen rows run inside the edge, as wide as their share of the chosen ones allows.
        bright = np.minimum(layout.totals(dress.glow, places) / dress.glow[root] / 3, shares)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if dress.pruned:
        is_gone = layout.totals(np.asarray(~dress.pruned.ghosts, np.float64), places) == 0
        shares, bright = shares * ~is_gone, bright * ~is_gone
        painter.setPen(QPen(QColor(theme.faint), 1, Qt.PenStyle.DashLine))
        for index in np.flatnonzero(is_gone).tolist():
            painter.drawPath(paths[index])
    for colour, widths in (
        (QColor(theme.edge), shares),
        (theme.tint(QColor(theme.accent), 0.7), bright),
    ):
        pen = QPen(colour, 1, c=Qt.PenCapStyle.FlatCap)
        for path, share in zip(paths, widths.tolist(), strict=True):
            if share > 0:
                pen.setWidthF(_THINNEST + (_THICKEST - _THINNEST) * share)
                painter.setPen(pen)
                painter.drawPath(path)


def _points(layout: Layout, places: Indices) -> Floats:
    """(edge, point, x and y). An edge runs straight until it is clear of its parent's level."""
    along = int(layout.direction is Direction.DOWN)
    parents, children = layout.boxes[layout.places["parent"][places]], layout.boxes[places]
    if layout.drafter.tree.is_list:
        return ladder_edges(parents, children)
    start = parents[:, along] + parents[:, 2 + along]
    end = children[:, along]
    clear = layout.level_ends[layout.places["level"][places] - 1]
    middle = (clear + end) / 2
    leaving, entering = (box[:, 1 - along] + box[:, 3 - along] / 2 for box in (parents, children))
    points = np.empty((len(places), 6, 2))
    points[:, :, along] = np.column_stack(
        [start - _UNDER_CARD, clear, middle, middle, end, end + _UNDER_CARD]
    )
    points[:, :3, 1 - along], points[:, 3:, 1 - along] = leaving[:, None], entering[:, None]
    return points


def _path(*points: list[float]) -> QPainterPath:
    path = QPainterPath()
    path.moveTo(*points[0])
    path.lineTo(*points[1])
    path.cubicTo(*points[2], *points[3], *points[4])
    path.lineTo(*points[5])
    return path
