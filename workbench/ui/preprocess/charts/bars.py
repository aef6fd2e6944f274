"""Bars divided by class."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QColor

from workbench.core.arrays import Floats
from workbench.drawing.theme import class_colour
from workbench.ui.style import current_theme

MOST_COLOURS = 20


def colours(n_classes: int) -> Sequence[QColor]:
    """The last is for any further classes and rows with no target, or all rows in regression."""
    theme = current_theme()
    rest = QColor(theme.faint) if n_classes else theme.ramp(0.6)
    return [*map(class_colour, range(min(n_classes, MOST_COLOURS))), rest]


def stacked_bars(
    near: Floats, far: Floats, base: Floats, lengths: Floats, *, sideways: bool = False
) -> list[Any]:
    """An item for each class, from (bar, class) `lengths`."""
    items = []
    shades = colours(lengths.shape[1] - 1)
    ends = base[:, None] + lengths.cumsum(axis=1)
    for layer, colour in enumerate(shades):
        start = ends[:, layer] - lengths[:, layer]
        end = ends[:, layer if layer + 1 < len(shades) else -1]
        sides = (start, end, near, far) if sideways else (near, far, start, end)
        x0, x1, y0, y1 = (side[end > start + 1e-9] for side in sides)
        if len(x0):
            items.append(
                pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour, pen=pg.mkPen(None))
            )
    return items
