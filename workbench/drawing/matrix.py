"""A confusion matrix as a picture: a row for each class, and a column for each answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.core.arrays import Floats, Indices
from workbench.core.wording import amount, percent
from workbench.drawing.text import Type
from workbench.drawing.theme import Theme

MOST_SHOWN = 40
_TEXT, _COUNT = Type(11), Type(13, bold=True)
_LONGEST_LABEL = 120.0
_SMALLEST_CELL = QSizeF(26, 17)
_LARGEST_CELL = QSizeF(120, 84)
_GAP = 6.0


@dataclass(frozen=True, eq=False)
class Matrix:
    names: list[str]
    members: list[Indices]
    """The classes behind each name; beyond `MOST_SHOWN`, the smallest share the last."""
    cells: Floats

    @classmethod
    def of(cls, names: Sequence[str], cells: Floats) -> Matrix:
        """Classes that neither occur nor are answered are left out."""
        present = np.flatnonzero(cells.sum(axis=0) + cells.sum(axis=1))
        order = present[np.argsort(-cells.sum(axis=1)[present], kind="stable")]
        n_own = len(order) if len(order) <= MOST_SHOWN else MOST_SHOWN - 1
        own = np.sort(order[:n_own])
        rest = order[n_own:]
        members = [*own[:, None], *[rest] * bool(len(rest))]
        shown = [names[label] for label in own] + [f"{len(rest):,} others"] * bool(len(rest))
        merged = [[cells[np.ix_(actual, answer)].sum() for answer in members] for actual in members]
        return cls(shown, members, np.array(merged))


class MatrixLayout:
    """Columns too narrow for their names are numbered, as the rows then are."""

    def __init__(self, matrix: Matrix, room: QSizeF) -> None:
        self.matrix = matrix
        count = len(matrix.names)
        widest = min(max(map(_TEXT.width, matrix.names)), _LONGEST_LABEL)
        self._is_numbered = (room.width() - widest - 3 * _GAP) / count < min(widest, 60) + _GAP
        self._labels = [
            _TEXT.elided(name, _LONGEST_LABEL + 1) + f"  {place + 1}" * self._is_numbered
            for place, name in enumerate(matrix.names)
        ]
        left = max(map(_TEXT.width, [*self._labels, "Actual"])) + _GAP
        self._corner = QPointF(round(left), 2 * _TEXT.line_height + _GAP)
        least = QSizeF(_TEXT.width(amount(matrix.cells.max())) + _GAP, 0).expandedTo(_SMALLEST_CELL)
        spare = (room - QSizeF(self._corner.x(), self._corner.y())) / count
        cell = spare.boundedTo(_LARGEST_CELL).expandedTo(least)
        self._cell = QSizeF(int(cell.width()), int(cell.height()))
        self.size = QSizeF(self._corner.x(), self._corner.y()) + self._cell * count

    def rect(self, actual: int, answered: int) -> QRectF:
        at = QPointF(answered * self._cell.width(), actual * self._cell.height())
        return QRectF(self._corner + at, self._cell).adjusted(1, 1, -1, -1)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        inside = point - self._corner
        cell = int(inside.y() // self._cell.height()), int(inside.x() // self._cell.width())
        return cell if min(cell) >= 0 and max(cell) < len(self.matrix.names) else None

    def paint(self, painter: QPainter, theme: Theme) -> None:
        corner, line = self._corner, _TEXT.line_height
        _centred(painter, _TEXT, (corner.x() + self.size.width()) / 2, 0, "Answered", theme.muted)
        right = corner.x() - _GAP
        _TEXT.draw(painter, right - _TEXT.width("Actual"), line + 2, "Actual", theme.muted)
        for place, name in enumerate(self.matrix.names):
            middle = self.rect(place, place).center()
            text = self._labels[place]
            _TEXT.draw(painter, right - _TEXT.width(text), middle.y() - line / 2, text, theme.text)
            text = (
                str(place + 1) if self._is_numbered else _TEXT.elided(name, self._cell.width() - 4)
            )
            _centred(painter, _TEXT, middle.x(), line + 2, text, theme.text)
        cells = self.matrix.cells
        shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1e-300)
        for (actual, answered), share in np.ndenumerate(shares):
            self._paint_cell(painter, actual, answered, float(share), theme)

    def _paint_cell(
        self, painter: QPainter, actual: int, answered: int, share: float, theme: Theme
    ) -> None:
        rect = self.rect(actual, answered)
        count = self.matrix.cells[actual, answered]
        colour = QColor(theme.ramp_high if actual == answered else theme.danger)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(colour, 0.07 + 0.3 * share) if count else QColor(theme.window))
        painter.drawRoundedRect(rect, 3, 3)
        x = rect.center().x()
        y = rect.center().y()
        if rect.height() >= 36 and rect.width() >= 52:
            _centred(painter, _COUNT, x, y - _COUNT.line_height, amount(count), theme.text)
            _centred(painter, _TEXT, x, y, percent(share), theme.text if count else theme.muted)
        elif count:
            _centred(painter, _TEXT, x, y - _TEXT.line_height / 2, amount(count), theme.text)


def _centred(painter: QPainter, style: Type, x: float, top: float, text: str, ink: str) -> None:
    style.draw(painter, x - style.width(text) / 2, top, text, ink)
