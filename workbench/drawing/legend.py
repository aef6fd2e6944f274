"""Which colour is which class, or what the ramp spans."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from workbench.core.wording import shortened
from workbench.drawing.text import Type
from workbench.drawing.theme import Theme, class_colour
from workbench.trees.model import Model

_LONGEST_LABEL = 40
_RAMP_LENGTH = 6  # In swatches.


@dataclass(frozen=True)
class Key:
    """What a legend explains: the classes that occur, by index, or else a numeric target."""

    target: str
    classes: Mapping[int, str]

    @classmethod
    def of(cls, model: Model) -> "Key":
        names, weights = model.target.class_names, model.tree.arrays.values[0]
        return cls(model.target.name, {i: name for i, name in enumerate(names) if weights[i]})


@dataclass(frozen=True)
class _Entry:
    at: QPointF
    label: str
    swatch: int | None
    """A class, or None for text alone."""


class Legend:
    """Flows into at most `most_lines` lines of a given width; classes beyond are counted."""

    def __init__(self, key: Key, style: Type, width: float, most_lines: int) -> None:
        self._style, self._swatch = style, float(round(style.pixels * 0.85))
        self._entries: list[_Entry] = []
        self._ramp: QRectF | None = None
        if key.classes:
            self._flow(key.classes, width, most_lines)
        else:
            low = f"Mean {shortened(key.target, _LONGEST_LABEL)} ± standard deviation:  low"
            left = style.width(low) + self._swatch / 2
            self._ramp = QRectF(left, 0, _RAMP_LENGTH * self._swatch, self._swatch)
            high = QPointF(self._ramp.right() + self._swatch / 2, 0)
            self._entries = [_Entry(QPointF(), low, None), _Entry(high, "high", None)]

    @property
    def size(self) -> QSizeF:
        width = max(
            entry.at.x() + self._width(entry.label, entry.swatch) for entry in self._entries
        )
        return QSizeF(width, self._entries[-1].at.y() + self._style.line_height)

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        drop = QPointF(0, (self._style.line_height - self._swatch) / 2)
        for entry in self._entries:
            at = corner + entry.at
            if entry.swatch is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(class_colour(entry.swatch))
                painter.drawRoundedRect(QRectF(at + drop, QSizeF(self._swatch, self._swatch)), 2, 2)
            self._style.draw(
                painter, at.x() + self._width("", entry.swatch), at.y(), entry.label, theme.text
            )
        if self._ramp:
            ramp = self._ramp.translated(corner + drop)
            gradient = QLinearGradient(ramp.topLeft(), ramp.topRight())
            gradient.setColorAt(0, theme.ramp(0))
            gradient.setColorAt(1, theme.ramp(1))
            painter.fillRect(ramp, gradient)

    def _width(self, label: str, swatch: int | None) -> float:
        return self._style.width(label) + (0 if swatch is None else 1.5 * self._swatch)

    def _flow(self, present: Mapping[int, str], width: float, most_lines: int) -> None:
        x, line, pitch = 0.0, 0, self._style.line_height + 3
        for done, (label, name) in enumerate(present.items()):
            text, rest = shortened(name, _LONGEST_LABEL), f"and {len(present) - done:,} more"
            needed = self._width(text, label)
            if x and x + needed > width and line + 1 < most_lines:
                x, line = 0.0, line + 1
            if line + 1 == most_lines and done + 1 < len(present):
                needed += 1.6 * self._swatch + self._style.width(rest)
            if x and x + needed > width:
                self._entries.append(_Entry(QPointF(x, line * pitch), rest, None))
                return
            self._entries.append(_Entry(QPointF(x, line * pitch), text, label))
            x += self._width(text, label) + 1.6 * self._swatch
