"""A tree from too far away to read: plain boxes and straight edges, at most one per pixel."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.drawing.layout import Direction, Layout
from workbench.drawing.theme import Theme, class_colour
from workbench.trees.tree import likeliest

_MOST_BOXES = 1_500
_RAMP_STEPS = 8


def paint_overview(painter: QPainter, layout: Layout, visible: QRectF, theme: Theme) -> None:
    spans = layout.spans_within(visible)
    if not spans:
        return
    most = max(_MOST_BOXES // len(spans), 1)
    places = np.concatenate([np.arange(s.start, s.stop, len(s) // most + 1) for s in spans])
    boxes, parents = layout.boxes[places], layout.boxes[layout.places["parent"][places]]
    is_across = layout.view.direction is Direction.ACROSS
    leaving, entering = ((1, 0.5), (0, 0.5)) if is_across else ((0.5, 1), (0.5, 0))
    ends = parents[:, :2] + parents[:, 2:] * leaving, boxes[:, :2] + boxes[:, 2:] * entering
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(QColor(theme.edge), 0))
    painter.drawLines([QLineF(*line) for line in np.hstack(ends)[places > 0].tolist()])
    boxes[:, 2:] = np.maximum(boxes[:, 2:], 1.5 / painter.transform().m11())
    tree = layout.drafter.tree
    answers = tree.answers[layout.places["node"][places]]
    if tree.is_regression:
        low, high = layout.drafter.decks[layout.view.cut].scale
        shades = np.round((answers[:, 0] - low) / (high - low or 1) * _RAMP_STEPS).astype(np.intp)
    else:
        shades = likeliest(answers)
    painter.setPen(Qt.PenStyle.NoPen)
    for shade in np.unique(shades).tolist():
        painter.setBrush(
            theme.ramp(shade / _RAMP_STEPS) if tree.is_regression else class_colour(shade)
        )
        painter.drawRects([QRectF(*box) for box in boxes[shades == shade].tolist()])
    painter.restore()
