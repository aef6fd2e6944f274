"""A figure as PNG, SVG or PDF. None of this needs a scene, so it runs on any thread."""

import re
import zlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTransform,
)
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import InputError
from workbench.core.limits import MAX_PIXELS
from workbench.core.wording import listed, quoted
from workbench.drawing.figure import Figure
from workbench.drawing.theme import FONT_FAMILY
from workbench.export.files import whole_file

_LONGEST_PNG_SIDE = 32_767  # Qt paints no further.
_LONGEST_PDF_INCHES = 200
_METRES_PER_INCH = 0.0254
_CSS_DPI = 96
_TAG, _ID_OR_LINK = re.compile(r"<[^<>]*>"), re.compile(r'\sid="|url\(#|href="#')
FALLBACK_FONTS = "'Helvetica Neue', Arial, sans-serif"


def render(figure: Figure, dpi: float) -> QImage:
    width, height = round(figure.inches.width() * dpi), round(figure.inches.height() * dpi)
    if width * height > MAX_PIXELS or max(width, height) > _LONGEST_PNG_SIDE:
        raise InputError(
            f"The image would be {width:,} × {height:,} pixels; the limit is "
            f"{MAX_PIXELS // 10**6} megapixels, and {_LONGEST_PNG_SIDE:,} on a side. "
            "Choose SVG or PDF, fewer dots per inch, or less of the tree."
        )
    image = QImage(max(width, 1), max(height, 1), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    _paint(figure, image, width)
    image.setDotsPerMeterX(round(dpi / _METRES_PER_INCH))
    image.setDotsPerMeterY(round(dpi / _METRES_PER_INCH))
    return image


def _paint(figure: Figure, device: QPaintDevice, width: float) -> None:
    with QPainter(device) as painter:
        painter.scale(width / figure.size.width(), width / figure.size.width())
        figure.paint(painter)


def _png(figure: Figure, dpi: int, buffer: QBuffer) -> None:
    _encode_png(render(figure, dpi), buffer)


def _encode_png(image: QImage, buffer: QBuffer) -> None:
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(35)
    if not writer.write(image):
        raise InputError(f"The image could not be made: {writer.errorString()}.")


def _svg(figure: Figure, dpi: int, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setTitle(figure.title)
    generator.setDescription("A decision tree drawn by Tree Workbench.")
    generator.setResolution(dpi)
    generator.setSize((figure.inches * dpi).toSize())
    generator.setViewBox(QRectF(QPointF(), figure.size))
    _paint(figure, generator, figure.size.width())
    # Qt names one family. The fallbacks are narrower than it, so text still fits its card.
    family = re.compile(rf'(<[^<>]*font-family="{FONT_FAMILY})"'.encode())
    named = family.sub(rb"\1, " + FALLBACK_FONTS.encode() + b'"', bytes(buffer.data().data()))
    buffer.seek(0)
    buffer.write(named)


def svg_element(figure: Figure, area: QRectF, scale: float) -> str:
    """Part of a figure as an `<svg>` for a web page, at `scale` CSS pixels to one of its own."""
    drawing = encoded(partial(_svg, figure, _CSS_DPI)).decode()
    body = drawing[drawing.index(">", drawing.index("<svg")) + 1 :]
    # Qt numbers each drawing's gradients from the start, but a page has one set of ids.
    prefix = f"t{zlib.crc32(body.encode()):08x}"
    body = _TAG.sub(lambda tag: _ID_OR_LINK.sub(rf"\g<0>{prefix}", tag[0]), body)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{area.width() * scale:.0f}" '
        f'height="{area.height() * scale:.0f}" style="max-width: 100%; height: auto" '
        f'viewBox="{area.x():g} {area.y():g} {area.width():g} {area.height():g}">{body}'
    )


def _pdf(figures: Sequence[Figure], buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    inches = figures[0].inches
    writer.setTitle(figures[0].title)
    writer.setCreator("Tree Workbench")
    # Readers refuse larger pages; being vectors, the picture loses nothing by shrinking.
    points = inches * (72 * min(1, _LONGEST_PDF_INCHES / max(inches.width(), inches.height())))
    writer.setPageSize(QPageSize(points.toSize(), "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for figure in figures:
            if figure is not figures[0]:
                writer.newPage()
            scale = writer.width() / figure.size.width()
            painter.setTransform(QTransform.fromScale(scale, scale))
            figure.paint(painter)


def save_figures(figures: Sequence[Figure], path: Path, dpi: int) -> None:
    """Only a PDF takes more than the first."""
    encoders = {".png": partial(_png, figures[0], dpi), ".svg": partial(_svg, figures[0], dpi)}
    _save(path, encoders.get(path.suffix.lower(), partial(_pdf, figures)))


def save_png(image: QImage, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"Cannot save {quoted(path)}: the name must end in .png.")
    _save(path, partial(_encode_png, image))


def encoded(encode: Callable[[QBuffer], None]) -> bytes:
    """Through memory, since Qt's writers report success on a full disk."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.ReadWrite)
    encode(buffer)
    return bytes(buffer.data().data())


def _save(path: Path, encode: Callable[[QBuffer], None]) -> None:
    content = encoded(encode)
    with whole_file(path) as draft:
        draft.write_bytes(content)


def warning_about_glyphs(lacking: Collection[str]) -> str:
    characters = listed([quoted(each) for each in sorted(lacking)], 4)
    return f"No installed font has {characters}, so boxes stand in. Install a font that does."


def warning_about(figures: Sequence[Figure]) -> str | None:
    if lacking := {each for figure in figures for each in figure.undrawable()}:
        return warning_about_glyphs(lacking)
    if small := [figure for figure in figures if figure.is_too_small]:
        return f"At this width the text is only {small[0].font_points:.1f} pt. Choose a wider one."
    return None
