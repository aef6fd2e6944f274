"""Which colour is which class, and what shades and marks stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from workbench.core.wording import shortened
from workbench.drawing.cards import Content
from workbench.drawing.paint import paint_mark
from workbench.drawing.text import Type
from workbench.drawing.theme import Theme, class_colour, shade_ends
from workbench.trees.differences import Likeness

_LONGEST_LABEL = 40
_RAMP_LENGTH = 5  # In swatches.
_MARK_WORDS = ("same question", "same column, cut elsewhere", "something else")


@dataclass(frozen=True)
class Ramp:
    low: str
    high: str
    is_mean: bool = False
    rated: int | None = None
    """The class whose rate it shows. If neither that nor a mean, it shows error."""


@dataclass(frozen=True)
class Key:
    classes: Mapping[int, str]
    """Those that occur, by index. If not all fit, the first are shown."""
    ramps: tuple[Ramp, ...] = ()
    has_marks: bool = False
    title: str = ""
    palette: Callable[[int], QColor] = class_colour

    @classmethod
    def of(cls, content: Content, *, has_marks: bool = False) -> Key:
        target = content.model.target
        weights = content.tree.arrays.values[0]
        names = [shortened(name, _LONGEST_LABEL) for name in target.class_names]
        ramps = []
        if not names:
            ramps.append(
                Ramp(
                    f"Mean {shortened(target.name, _LONGEST_LABEL)} ± standard deviation:  low",
                    "high",
                    True,
                )
            )
        if content.rated is not None:
            ramps.append(Ramp(f"Rate of {names[content.rated]}:  0%", "100%", rated=content.rated))
        if content.look.colour == "error":
            ramps.append(
                Ramp("Error on test rows:  none", "half or more" if names else "twice the usual")
            )
        commonest = sorted(range(len(names)), key=lambda label: -weights[label])
        return cls({i: names[i] for i in commonest if weights[i]}, tuple(ramps), has_marks)


@dataclass(frozen=True)
class _Item:
    """Some text, a symbol, and more text."""

    before: str
    symbol: Callable[[QPainter, QRectF, Theme], None] | None
    swatches: float
    after: str


class Legend:
    """Flows into at most `most_lines` lines of a given width; classes beyond are counted."""

    def __init__(self, key: Key, style: Type, width: float, most_lines: int) -> None:
        self._style = style
        self._swatch = float(round(style.pixels * 0.85))
        self._text_width = cache(style.width)
        others = [
            _Item(ramp.low, partial(_paint_ramp, ramp), _RAMP_LENGTH, ramp.high)
            for ramp in key.ramps
        ]
        if key.has_marks:
            others += [
                _Item("", partial(_paint_mark, each), 1.3, _MARK_WORDS[each]) for each in Likeness
            ]
        classes = {
            i: _Item("", partial(_paint_swatch, key.palette(i)), 1, shortened(n, _LONGEST_LABEL))
            for i, n in key.classes.items()
        }
        opening = [_Item("", None, 0, shortened(key.title, _LONGEST_LABEL) + ":")] * bool(key.title)
        for n_shown in range(min(len(classes), 100), -1, -1):
            rest = [_Item("", None, 0, f"and {len(classes) - n_shown:,} more")] * (
                n_shown < len(classes)
            )
            shown = [classes[label] for label in sorted(list(classes)[:n_shown])]
            self._placed = self._flow([*opening, *shown, *rest, *others], width)
            if self.size.height() <= most_lines * (style.line_height + 3):
                break

    @property
    def size(self) -> QSizeF:
        width = max(at.x() + self._width(item) for at, item in self._placed)
        return QSizeF(width, self._placed[-1][0].y() + self._style.line_height)

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        for at, item in self._placed:
            left, top = corner.x() + at.x(), corner.y() + at.y()
            if item.before:
                self._style.draw(painter, left, top, item.before, theme.text)
                left += self._text_width(item.before) + self._swatch / 2
            if item.symbol:
                drop = (self._style.line_height - self._swatch) / 2
                item.symbol(
                    painter,
                    QRectF(left, top + drop, item.swatches * self._swatch, self._swatch),
                    theme,
                )
                left += (item.swatches + 0.5) * self._swatch
            self._style.draw(painter, left, top, item.after, theme.text)

    def _width(self, item: _Item) -> float:
        swatches = item.swatches + (bool(item.before) + bool(item.symbol)) / 2
        return (
            self._text_width(item.before) + swatches * self._swatch + self._text_width(item.after)
        )

    def _flow(self, items: list[_Item], width: float) -> list[tuple[QPointF, _Item]]:
        placed, left, top = [], 0.0, 0.0
        for item in items:
            if left and left + self._width(item) > width:
                left = 0.0
                top = top + self._style.line_height + 3
            placed.append((QPointF(left, top), item))
            left += self._width(item) + 1.6 * self._swatch
        return placed


def _paint_swatch(colour: QColor, painter: QPainter, area: QRectF, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, 2, 2)


def _paint_mark(likeness: Likeness, painter: QPainter, area: QRectF, theme: Theme) -> None:
    paint_mark(painter, area.center(), likeness, theme)


def _paint_ramp(ramp: Ramp, painter: QPainter, area: QRectF, theme: Theme) -> None:
    gradient = QLinearGradient(area.topLeft(), area.topRight())
    for stop, colour in enumerate(
        (theme.ramp(0), theme.ramp(1)) if ramp.is_mean else shade_ends(theme, ramp.rated)
    ):
        gradient.setColorAt(stop, colour)
    painter.fillRect(area, gradient)
