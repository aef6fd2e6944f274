"""A document on A4 pages, painted straight to PDF so that text and trees stay sharp."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QMarginsF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QTransform

from workbench.core.progress import Progress
from workbench.drawing.text import Type
from workbench.export.document.blocks import (
    TEXT_WIDTH,
    THEME,
    Block,
    Document,
    Grid,
    Items,
    Picture,
    Text,
)
from workbench.export.document.grid_strips import grid_strips
from workbench.export.document.strips import Strip, item_strips, picture_strip, text_strip

_PAGE_WIDTH = 794.0  # And 1,123 high.
_LEFT = (_PAGE_WIDTH - TEXT_WIDTH) / 2
_TOP = 60.0
_BOTTOM = 1051.0
_FOOTER_TOP = 1072.0
_FOOTER = Type(10)

Page = list[tuple[float, Strip]]
"""Each strip, after the place of its top."""


def paginate(document: Document) -> list[Page]:
    pages: list[Page] = [[]]
    top = _TOP
    for run in _runs(strip for block in document.blocks for strip in _strips_of(block)):
        if pages[-1] and top + _height(run) > _BOTTOM:
            pages.append([])
            top = _TOP
            run = [*filter(None, [run[0].header]), *run]
        for strip in run:
            top += strip.space_before * bool(pages[-1])
            pages[-1].append((top, strip))
            top += strip.height
    return pages


def _strips_of(block: Block) -> Iterable[Strip]:
    match block:
        case Text():
            return [text_strip(block)]
        case Items():
            return item_strips(block)
        case Grid():
            return grid_strips(block)
        case Picture():
            return [picture_strip(block)]


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.space_before + strip.height for strip in strips)


def _runs(strips: Iterable[Strip]) -> Iterator[list[Strip]]:
    """Those that belong on one page, unless together they are taller than one."""
    run: list[Strip] = []
    for strip in strips:
        if run and (not run[-1].keeps_with_next or _is_too_tall([*run, strip])):
            yield run
            run = []
        run.append(strip)
    yield run


def _is_too_tall(run: Sequence[Strip]) -> bool:
    return _height([*filter(None, [run[0].header]), *run]) > _BOTTOM - _TOP


def undrawable(pages: Sequence[Page]) -> set[str]:
    """The characters for which no font is installed."""
    strips = [strip for page in pages for _, strip in page]
    lacking = _FOOTER.lacks("".join(line.text for strip in strips for line in strip.lines))
    return lacking.union(*(x.picture.figure.undrawable() for x in strips if x.picture))


def write_pdf(pages: Sequence[Page], title: str, progress: Progress, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Tree Workbench")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    scale = writer.width() / _PAGE_WIDTH
    origin = QTransform.fromScale(scale, scale).translate(_LEFT, 0)
    with QPainter(writer) as painter:
        for done, page in enumerate(pages):
            progress.report(done / len(pages), "Writing the report")
            if done:
                writer.newPage()
            for top, strip in page:
                painter.setTransform(QTransform(origin).translate(0, top))
                _paint_strip(painter, strip)
            painter.setTransform(origin)
            _paint_footer(painter, title, f"Page {done + 1} of {len(pages)}")


def _paint_strip(painter: QPainter, strip: Strip) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for area, colour, radius in strip.boxes:
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(area, radius, radius)
    for line in strip.lines:
        line.style.draw(painter, line.left, line.top, line.text, line.colour)
    if picture := strip.picture:
        painter.scale(picture.scale, picture.scale)
        painter.translate(-picture.area.topLeft())
        picture.figure.paint(painter)


def _paint_footer(painter: QPainter, title: str, number: str) -> None:
    left = TEXT_WIDTH - _FOOTER.width(number)
    credit = _FOOTER.elided(f"{title} · Made with Tree Workbench", left - 40)
    _FOOTER.draw(painter, 0, _FOOTER_TOP, credit, THEME.muted)
    _FOOTER.draw(painter, left, _FOOTER_TOP, number, THEME.muted)
