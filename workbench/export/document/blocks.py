"""What a report is made of, whatever its format. All text is plain; sizes are in CSS pixels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtCore import QRectF

from workbench.core.wording import shortened
from workbench.drawing.figure import Figure
from workbench.drawing.theme import load_theme

THEME = load_theme("light")
TEXT_WIDTH = 674.0
"""An A4 page between its margins."""

_LONGEST_NAME, _LONGEST_TEXT = 80, 600
_MOST_ITEMS = 30


class Role(StrEnum):
    TITLE = "title"
    SUBTITLE = "subtitle"
    SECTION = "section"
    HEADING = "heading"
    VERDICT = "verdict"
    BODY = "body"
    CAPTION = "caption"
    """Explains the block that follows it."""


@dataclass(frozen=True)
class Text:
    role: Role
    text: str


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    is_numbered: bool = False


@dataclass(frozen=True)
class Cell:
    text: str
    is_bold: bool = False
    is_muted: bool = False
    fill: str = ""
    swatch: str = ""
    """The colour of the class that the text names."""
    bar: float = 0.0
    """A bar in place of text, as a share of the cell's width."""


@dataclass(frozen=True)
class Column:
    label: str = ""
    is_number: bool = False
    is_wide: bool = False
    """Whether it takes the width that the others leave."""


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]

    @property
    def has_header(self) -> bool:
        return any(column.label for column in self.columns)


@dataclass(frozen=True)
class Picture:
    figure: Figure
    area: QRectF
    """The part of the figure to show."""
    scale: float


Block = Text | Items | Grid | Picture
Blocks = Iterator[Block]


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]


def plain(text: object) -> str:
    """Without control characters, and short enough that a row of a table fits on a page."""
    return shortened(str(text), _LONGEST_TEXT)


def short_name(text: str) -> str:
    return shortened(text, _LONGEST_NAME)


def bullets(sentences: Iterable[object]) -> Blocks:
    """Each once, and nothing at all if there are none."""
    items = list(dict.fromkeys(map(str, sentences)))
    if len(items) > _MOST_ITEMS + 1:
        items[_MOST_ITEMS:] = [f"{len(items) - _MOST_ITEMS:,} more notes are left out."]
    if items:
        yield Items(items)


def facts(pairs: Iterable[tuple[str, str]]) -> Grid:
    """Labels and values; those without a value are left out."""
    rows = [[Cell(label, is_muted=True), Cell(value)] for label, value in pairs if value]
    return Grid([Column(), Column(is_wide=True)], rows)
