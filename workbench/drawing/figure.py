"""A page: title, legend, one tree or several side by side, and a note on how to read it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, shortened
from workbench.drawing.cards import NARROW, WIDE, Cut
from workbench.drawing.fitting import fitted, scale_to_fit, spaced_out
from workbench.drawing.layout import OVERHANG, Direction, Drafter, Layout, View
from workbench.drawing.legend import Key, Legend
from workbench.drawing.paint import paint_tree
from workbench.drawing.picture import PictureOptions
from workbench.drawing.text import Type
from workbench.drawing.theme import load_theme
from workbench.trees.model import Model
from workbench.trees.words import why_single_leaf

HEADING, SUBHEADING = Type(30, bold=True), Type(17)
PANEL_NAME, NOTE = Type(20, bold=True), Type(15)
MARGIN, GUTTER = 48.0, 36.0
MOST_CARDS = 20_000

# In pixels, and each page's width in inches.
_PAGES = {
    "slide": (QSizeF(1600, 900), 40 / 3),
    "a4": (QSizeF(1485, 1050), 297 / 25.4),
    "letter": (QSizeF(1430, 1105), 11.0),
}
_PIXELS_PER_INCH = 120
_SMALLEST_SCALE, _NATURAL_SCALE, _LARGEST_SCALE = 13 / 11, 15 / 11, 20 / 11
_MOST_NODES_WHOLE, _LARGEST_WHOLE = 100, QSizeF(1850, 1150)
_FOLDED_BESIDE_WHOLE = QSizeF(420, 620)
_LEAST_PAGE_WIDTH, _LEAST_PANEL_WIDTH = 520.0, 340.0
_PANEL_HEADER = 64.0
_MOST_SIDE_BY_SIDE = 4


@dataclass(frozen=True)
class Panel:
    model: Model
    name: str
    score: str = ""
    view: View | None = None
    """How the tree is unfolded on screen, if it is there."""


@dataclass(frozen=True)
class _Line:
    style: Type
    at: QPointF
    text: str
    is_muted: bool


@dataclass(frozen=True)
class _Placed:
    layout: Layout
    corner: QPointF
    scale: float


class Figure:
    """Composed once, then painted to any device, in pixels of its own `size`."""

    def __init__(
        self,
        panels: Sequence[Panel],
        options: PictureOptions,
        remark: str = "",
        progress: Progress | None = None,
    ) -> None:
        self._panels, self._options, self._progress = panels, options, progress or Progress()
        self._theme = load_theme("dark" if options.background == "dark" else "light")
        self._lines: list[_Line] = []
        self._rules: list[tuple[QPointF, QPointF]] = []
        self._legend: tuple[Legend, QPointF] | None = None
        self.trees: list[_Placed] = []
        show, layouts = options.show, []
        if show == "auto":
            layouts = self._whole_if_readable()
            show = "whole" if layouts else "slide"
        if show in _PAGES:
            page, inches = _PAGES[show]
            widening = max(len(panels) / _MOST_SIDE_BY_SIDE, 1)
            self.size = QSizeF(round(page.width() * widening), page.height())
            self._compose_page(remark)
            inches *= widening
        else:
            self._compose_around(layouts or [self._unfitted(p, show) for p in panels], remark)
            inches = self.size.width() / _PIXELS_PER_INCH
        self.inches = self.size * ((options.width or inches) / self.size.width())

    @property
    def title(self) -> str:
        if self._options.title is not None:
            return shortened(self._options.title, 200)
        return f"What predicts {shortened(self._panels[0].model.target.name, 80).rstrip('?')}?"

    def undrawable(self) -> set[str]:
        """The characters for which no font is installed."""
        texts = [line.text for line in self._lines]
        for placed in self.trees:
            cards = map(placed.layout.card, range(len(placed.layout)))
            texts += ["".join(card.title + card.answer) for card in cards]
        return NOTE.lacks("".join(texts))

    def paint(self, painter: QPainter) -> None:
        theme = self._theme
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        if self._options.background != "transparent":
            paper = theme.window if self._options.background == "dark" else theme.surface
            painter.fillRect(QRectF(QPointF(), self.size).adjusted(0, 0, 2, 2), QColor(paper))
        for line in self._lines:
            colour = theme.muted if line.is_muted else theme.text
            line.style.draw(painter, line.at.x(), line.at.y(), line.text, colour)
        painter.setPen(QPen(QColor(theme.line), 1))
        for start, end in self._rules:
            painter.drawLine(start, end)
        if self._legend:
            self._legend[0].paint(painter, self._legend[1], theme)
        page = painter.transform()
        for placed in self.trees:
            painter.translate(placed.corner)
            painter.scale(placed.scale, placed.scale)
            paint_tree(painter, placed.layout, theme, self._progress)
            painter.setTransform(page)

    @property
    def _directions(self) -> list[Direction]:
        return [each for each in Direction if self._options.direction in ("auto", each)]

    def _whole_if_readable(self) -> list[Layout]:
        """Small trees whole, beside large ones folded, if all can be read on one screen."""
        are_small = [len(panel.model.tree) <= _MOST_NODES_WHOLE for panel in self._panels]
        for cut in (WIDE, NARROW) if any(are_small) else ():
            layouts = [
                self._unfitted(panel, "whole", cut)
                if is_small
                else fitted(Drafter(panel.model), _FOLDED_BESIDE_WHOLE, self._directions)
                for panel, is_small in zip(self._panels, are_small, strict=True)
            ]
            size = QSizeF(
                sum(x.size.width() for x in layouts), max(x.size.height() for x in layouts)
            )
            if size.boundedTo(_LARGEST_WHOLE) == size:
                return layouts
        return []

    def _unfitted(self, panel: Panel, show: str, cut: Cut = WIDE) -> Layout:
        drafter = Drafter(panel.model)
        if show == "shown" and panel.view:
            is_free = self._options.direction == "auto"
            direction = panel.view.direction if is_free else self._directions[0]
            return drafter.lay_out(
                replace(panel.view, direction=direction, level_gap=22), self._progress
            )
        if len(drafter.tree) > MOST_CARDS:
            raise InputError(
                f"The whole {panel.name} tree has {len(drafter.tree):,} nodes; the limit for one "
                f"picture is {MOST_CARDS:,}. Export what fits a slide, or prune the tree."
            )
        views = [
            replace(drafter.unfolded(), direction=d, cut=cut, level_gap=22)
            for d in self._directions
        ]
        share_of_slide = QSizeF(1600 / len(self._panels), 750)
        layouts = [drafter.lay_out(view, self._progress) for view in views]
        return max(layouts, key=lambda each: scale_to_fit(each, share_of_slide))

    def _compose_page(self, remark: str) -> None:
        top = self._add_header(self.size.width(), remark)
        bottom = self.size.height() - MARGIN
        n_panels = len(self._panels)
        width = (self.size.width() - 2 * MARGIN - GUTTER * (n_panels - 1)) / n_panels
        room = QSizeF(
            width, bottom - top - self._panel_header - 2 * NOTE.line_height * self._options.legend
        )
        layouts = [
            fitted(Drafter(panel.model), room / _SMALLEST_SCALE, self._directions)
            for panel in self._panels
        ]
        scale = min(_LARGEST_SCALE, *(scale_to_fit(layout, room) for layout in layouts))
        layouts = [spaced_out(layout, room / scale) for layout in layouts]
        self._add_panels(layouts, [width] * n_panels, top, room.height(), scale)
        self._add_note(layouts, self.size.width(), bottom - NOTE.line_height)

    def _compose_around(self, layouts: list[Layout], remark: str) -> None:
        """On a page just large enough, with an even margin."""
        scale, n_gutters = _NATURAL_SCALE, len(layouts) - 1
        least = _LEAST_PANEL_WIDTH if n_gutters else _LEAST_PAGE_WIDTH - 2 * MARGIN
        widths = [max((layout.size.width() - 2 * OVERHANG) * scale, least) for layout in layouts]
        width = math.ceil(sum(widths) + GUTTER * n_gutters + 2 * MARGIN)
        top = self._add_header(width, remark)
        height = max(layout.size.height() for layout in layouts) * scale
        self._add_panels(layouts, widths, top, height, scale)
        bottom = top + self._panel_header + height - OVERHANG * scale
        if self._options.legend:
            bottom = self._add_note(layouts, width, bottom + 1.5 * NOTE.line_height)
        self.size = QSizeF(width, math.ceil(bottom + MARGIN))

    @property
    def _panel_header(self) -> float:
        has_changes = any(panel.model.changes for panel in self._panels)
        return _PANEL_HEADER + NOTE.line_height * has_changes if len(self._panels) > 1 else 0.0

    def _write(self, style: Type, text: str, at: QPointF, width: float, *, muted: bool) -> float:
        """Returns where the next line would start."""
        top = at.y()
        for line in style.wrap(text, width) if text else ():
            self._lines.append(_Line(style, QPointF(at.x(), top), line, muted))
            top += style.line_height
        return top

    def _add_header(self, page_width: float, remark: str) -> float:
        width, models = page_width - 2 * MARGIN, [panel.model for panel in self._panels]
        top = MARGIN - 8
        legend = (
            Legend(Key.of(models[0]), NOTE, width, most_lines=4) if self._options.legend else None
        )
        if (
            legend
            and self.title
            and HEADING.width(self.title) + GUTTER + legend.size.width() <= width
        ):
            self._legend = legend, QPointF(page_width - MARGIN - legend.size.width(), top + 11)
        top = self._write(HEADING, self.title, QPointF(MARGIN, top), width, muted=False) + 4
        top = self._write(SUBHEADING, self._subtitle(), QPointF(MARGIN, top), width, muted=True)
        remark = remark or (why_single_leaf(models[0]) or "" if len(models) == 1 else "")
        if remark:
            top = self._write(
                SUBHEADING, shortened(remark, 400), QPointF(MARGIN, top + 4), width, muted=False
            )
        if legend and not self._legend:
            self._legend = legend, QPointF(MARGIN, top + 12)
            top += 12 + legend.size.height()
        return top + 22

    def _subtitle(self) -> str:
        first = self._panels[0]
        rows = counted(first.model.tree.nodes["rows"][0], "row")
        source = (
            f"{rows} of {shortened(first.model.source_name, 60)}"
            if first.model.source_name
            else rows
        )
        if len(self._panels) > 1:
            return f"{len(self._panels)} trees on {source}"
        return "  ·  ".join([f"{first.name} on {source}", *_facts(first), *first.model.changes])

    def _add_panels(
        self, layouts: list[Layout], widths: list[float], top: float, height: float, scale: float
    ) -> None:
        left, tree_top = MARGIN, top + self._panel_header
        for panel, layout, width in zip(self._panels, layouts, widths, strict=True):
            if self._panel_header:
                self._rules.append((QPointF(left, top), QPointF(left + width, top)))
                below = self._write(
                    PANEL_NAME, panel.name, QPointF(left, top + 10), width, muted=False
                )
                for facts in ("  ·  ".join(_facts(panel)), ", ".join(panel.model.changes)):
                    first, *rest = NOTE.wrap(facts, width - NOTE.width("…"))
                    below = self._write(
                        NOTE, first + "…" * bool(rest), QPointF(left, below), width, muted=True
                    )
            spare = QSizeF(width, height) - layout.size * scale
            drop = 0 if self._panel_header and layout.view.direction is Direction.DOWN else 0.5
            corner = QPointF(left + spare.width() / 2, tree_top + drop * spare.height())
            self.trees.append(_Placed(layout, corner, scale))
            left += width + GUTTER

    def _add_note(self, layouts: list[Layout], page_width: float, top: float) -> float:
        if not self._options.legend:
            return top
        note = "Branch width shows rows. Tinted cards are leaves."
        if any(layout.n_nodes_shown < len(layout.drafter.tree) for layout in layouts):
            note += " +N marks N folded nodes."
        if any(layout.drafter.tree.is_weighted for layout in layouts):
            note += " Shares and means are weighted; rows are not."
        if any(panel.score for panel in self._panels):
            note += " Scores are from held-out rows."
        return self._write(NOTE, note, QPointF(MARGIN, top), page_width - 2 * MARGIN, muted=True)


def _facts(panel: Panel) -> list[str]:
    leaves = counted(panel.model.n_leaves, "leaf", "leaves")
    return [*filter(None, [panel.score]), leaves]
