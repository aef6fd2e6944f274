"""Colours and fonts."""

import json
import sys
from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication

from workbench.core.resources import RESOURCES

FONT_FAMILY = "Inter"

# Okabe and Ito's colours, then Paul Tol's: both sets were made for colour-blind readers.
_CLASS_COLOURS = [
    "#3d7dbf",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#7a5cc4",
    "#d9c93a",
    "#882255",
    "#44aa99",
    "#999933",
    "#ee8866",
    "#117733",
    "#aa4499",
    "#8c6d4f",
    "#99ddff",
    "#cc6677",
    "#bbcc33",
    "#4b4fa6",
    "#9aa3af",
]
_GOLDEN_TURN = 0.381966
_SERIES_COLOURS = (6, 2, 4, 5, 3)  # Unlike the first classes, and as far apart as can be.


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    surface: str
    text: str
    muted: str
    faint: str
    line: str
    edge: str
    badge: str
    accent: str
    accent_soft: str
    accent_line: str
    on_accent: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    ramp_low: str
    ramp_high: str
    found: str
    same: str
    other_cut: str
    different: str

    def ramp(self, position: float) -> QColor:
        """The colour of a number, from 0 for the lowest to 1 for the highest."""
        return mixed(QColor(self.ramp_low), QColor(self.ramp_high), position)

    def tint(self, colour: QColor, strength: float = 0.17) -> QColor:
        """Faint enough to carry text."""
        return mixed(QColor(self.surface), colour, strength)


@cache
def load_theme(name: str) -> Theme:
    return Theme(name, **json.loads((RESOURCES / "themes" / f"{name}.json").read_bytes()))


def class_colour(index: int) -> QColor:
    """The same for a class everywhere."""
    if index < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[index])
    return QColor.fromHslF(index * _GOLDEN_TURN % 1, 0.55, 0.42 + 0.1 * (index % 3))


def series_colour(index: int) -> QColor:
    """For the results that a chart overlays."""
    return class_colour(_SERIES_COLOURS[index % len(_SERIES_COLOURS)])


def shade_ends(theme: Theme, rated: int | None) -> tuple[QColor, QColor]:
    """A card's fill at the lowest and highest rate of a class or, with None, of error."""
    colour = QColor(theme.danger) if rated is None else class_colour(rated)
    return theme.tint(colour, 0.02), theme.tint(colour, 0.45 if rated is None else 0.55)


def mixed(start: QColor, end: QColor, share: float) -> QColor:
    channels = zip(*((c.redF(), c.greenF(), c.blueF()) for c in (start, end)), strict=True)
    return QColor.fromRgbF(*(a + (b - a) * share for a, b in channels))


@cache
def load_fonts() -> None:
    """Qt needs an application before it can measure text; a script gets one with no display."""
    if QGuiApplication.instance() is None:
        from PySide6.QtWidgets import QApplication

        has_native_fonts = sys.platform in ("win32", "darwin")
        QApplication(["tree-workbench"] + ([] if has_native_fonts else ["-platform", "offscreen"]))
    for file in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))


def font(pixels: int, *, bold: bool = False) -> QFont:
    """Unhinted and sized in pixels, so that it measures the same at any zoom and in any format."""
    load_fonts()
    chosen = QFont(FONT_FAMILY)
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter would otherwise turn a user's "->" or "3x4" into other signs.
    chosen.setFeature(QFont.Tag("calt"), 0)
    return chosen
