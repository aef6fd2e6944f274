"""A figure as PNG, SVG or PDF. None of this needs a scene, so it runs on any thread."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import InputError
from workbench.core.limits import MAX_PIXELS
from workbench.core.wording import listed, quoted
from workbench.drawing.figure import Figure
from workbench.drawing.theme import FONT_FAMILY
from workbench.export.files import check_destination, whole_file

_LONGEST_PNG_SIDE = 32_767  # Qt paints no further.
_LONGEST_PDF_INCHES = 200
_METRES_PER_INCH = 0.0254
_FALLBACK_FONTS = "'Helvetica Neue', Arial, sans-serif"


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
    named = family.sub(rb"\1, " + _FALLBACK_FONTS.encode() + b'"', bytes(buffer.data().data()))
    buffer.seek(0)
    buffer.write(named)


def _pdf(figure: Figure, dpi: int, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setTitle(figure.title)
    writer.setCreator("Tree Workbench")
    # Readers refuse larger pages; being vectors, the picture loses nothing by shrinking.
    shrink = min(1, _LONGEST_PDF_INCHES / max(figure.inches.width(), figure.inches.height()))
    points = figure.inches * (72 * shrink)
    page = QSize(round(points.width()), round(points.height()))
    writer.setPageSize(QPageSize(page, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    _paint(figure, writer, writer.width())


IMAGE_FORMATS: dict[str, Callable[[Figure, int, QBuffer], None]] = {
    ".png": _png,
    ".svg": _svg,
    ".pdf": _pdf,
}


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in IMAGE_FORMATS:
        endings = listed(list(IMAGE_FORMATS), last="or")
        raise InputError(f"Cannot save {quoted(path)}: the name must end in {endings}.")
    check_destination(path)


def save_image(figure: Figure, path: Path, dpi: int) -> None:
    check_image_path(path)
    _save(path, partial(IMAGE_FORMATS[path.suffix.lower()], figure, dpi))


def save_png(image: QImage, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"Cannot save {quoted(path)}: the name must end in .png.")
    _save(path, partial(_encode_png, image))


def _save(path: Path, encode: Callable[[QBuffer], None]) -> None:
    """Through memory, since Qt's writers report success on a full disk."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.ReadWrite)
    encode(buffer)
    with whole_file(path) as draft:
        draft.write_bytes(buffer.data().data())


def missing_glyphs_warning(figure: Figure) -> str | None:
    if lacking := sorted(figure.undrawable()):
        characters = listed([quoted(each) for each in lacking], 4)
        return f"No installed font has {characters}, so boxes stand in. Install a font that does."
    return None
