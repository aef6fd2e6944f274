"""Blocks set in type and cut into strips, between which a page may break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QRectF

from workbench.drawing.text import Type
from workbench.export.document.blocks import TEXT_WIDTH, THEME, Items, Picture, Role, Text, plain

_LEADING = 1.45
_VERDICT_PADDING = 14.0
_INDENT = 22.0


class Line(NamedTuple):
    style: Type
    left: float
    top: float
    text: str
    colour: str


class Box(NamedTuple):
    area: QRectF
    colour: str
    radius: float = 0.0


@dataclass
class Strip:
    """Places are measured from its top left corner."""

    height: float
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    picture: Picture | None = None
    space_before: float = 0.0
    """Dropped at the top of a page."""
    keeps_with_next: bool = False
    header: Strip | None = None
    """Repeated above it, if it starts a page."""


class _Style(NamedTuple):
    type: Type
    colour: str
    space_before: float
    keeps_with_next: bool = False


_STYLES = {
    Role.TITLE: _Style(Type(27, bold=True), THEME.text, 0),
    Role.SUBTITLE: _Style(Type(13), THEME.muted, 4, True),
    Role.SECTION: _Style(Type(18, bold=True), THEME.text, 28, True),
    Role.HEADING: _Style(Type(13, bold=True), THEME.text, 18, True),
    Role.VERDICT: _Style(Type(15), THEME.text, 18),
    Role.BODY: _Style(Type(12), THEME.text, 10),
    Role.CAPTION: _Style(Type(11), THEME.muted, 2, True),
}


def pitch_of(style: Type) -> float:
    return round(style.pixels * _LEADING)


def stacked(style: Type, texts: Sequence[str], left: float, top: float, colour: str) -> list[Line]:
    pitch = pitch_of(style)
    top += (pitch - style.line_height) / 2
    return [Line(style, left, top + n * pitch, text, colour) for n, text in enumerate(texts)]


def text_strip(block: Text) -> Strip:
    style, colour, space_before, keeps_with_next = _STYLES[block.role]
    padding = _VERDICT_PADDING * (block.role is Role.VERDICT)
    texts = style.wrap(plain(block.text), TEXT_WIDTH - 2 * padding)
    strip = Strip(
        len(texts) * pitch_of(style) + 2 * padding,
        stacked(style, texts, padding, padding, colour),
        space_before=space_before,
        keeps_with_next=keeps_with_next,
    )
    if block.role is Role.VERDICT:
        strip.boxes.append(Box(QRectF(0, 0, TEXT_WIDTH, strip.height), THEME.accent_soft, 5))
    if block.role is Role.SECTION:
        strip.boxes.append(Box(QRectF(0, strip.height + 3, TEXT_WIDTH, 1.5), THEME.text))
        strip.height += 8
    return strip


def item_strips(block: Items) -> Iterator[Strip]:
    style = _STYLES[Role.BODY].type
    for number, item in enumerate(block.items, 1):
        marker = f"{number}." if block.is_numbered else "•"
        texts = style.wrap(plain(item), TEXT_WIDTH - _INDENT)
        lines = stacked(style, [marker], _INDENT - 7 - style.width(marker), 0, THEME.muted)
        lines += stacked(style, texts, _INDENT, 0, THEME.text)
        yield Strip(len(texts) * pitch_of(style), lines, space_before=7 if number == 1 else 3)


def picture_strip(block: Picture) -> Strip:
    return Strip(block.area.height() * block.scale, picture=block, space_before=4)
