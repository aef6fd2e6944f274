"""Measuring and wrapping plain text."""

import re
import threading
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from workbench.core.wording import shortened
from workbench.drawing.theme import font

_MAY_BREAK = "\N{ZERO WIDTH SPACE}"
_INSIDE_NAMES = re.compile(r"(?<=_)(?=[^\W_])|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[a-z]\.)(?=[A-Za-z])")

_thread = threading.local()


class Type:
    """Text of one size and weight. It holds no Qt object, so threads may share it."""

    def __init__(self, pixels: int, *, bold: bool = False) -> None:
        self.pixels, self.bold = pixels, bold
        self.line_height = round(pixels * 1.3)

    @property
    def font(self) -> QFont:
        return _font(self.pixels, self.bold)

    def width(self, text: str) -> float:
        return _width(self.pixels, self.bold, text)

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`, broken between words, inside names, or wherever it must."""
        if self.width(text) <= width:
            return [text]
        marked = _INSIDE_NAMES.sub(_MAY_BREAK, text)
        layout = QTextLayout(marked, self.font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        units, lines = marked.encode("utf-16-le"), []  # Qt counts in UTF-16.
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width - 1)
            part = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
            lines.append(part.decode("utf-16-le").replace(_MAY_BREAK, "").rstrip())
        layout.endLayout()
        return lines

    def elided(self, text: str, width: float) -> str:
        line = shortened(text, 200)
        return QFontMetricsF(self.font).elidedText(line, Qt.TextElideMode.ElideMiddle, width - 1)

    def draw(self, painter: QPainter, x: float, top: float, text: str, colour: str) -> None:
        """One line, whose box starts at `top`."""
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(x, top + self.line_height / 2 + 0.364 * self.pixels), text)

    def lacks(self, text: str) -> set[str]:
        """The characters that no installed font can draw."""
        metrics = QFontMetricsF(self.font)
        visible = {each for each in text if each.isprintable() and not each.isascii()}
        return {each for each in visible if not metrics.inFontUcs4(ord(each))}


def _font(pixels: int, bold: bool) -> QFont:
    """Made once for each thread, since Qt's fonts cannot be shared between them."""
    made: dict[tuple[int, bool], QFont] = vars(_thread).setdefault("fonts", {})
    if (pixels, bold) not in made:
        made[pixels, bold] = font(pixels, bold=bold)
    return made[pixels, bold]


@lru_cache(maxsize=50_000)
def _width(pixels: int, bold: bool, text: str) -> float:
    return QFontMetricsF(_font(pixels, bold)).horizontalAdvance(text)
