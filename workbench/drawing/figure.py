"""One page: title, legend, trees side by side, and a note on how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, shortened
from workbench.drawing.cards import FONT_PIXELS
from workbench.drawing.dress import Dress
from workbench.drawing.layout import Direction, Layout
from workbench.drawing.legend import Key, Legend
from workbench.drawing.paint import paint_tree
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.drawing.text import Type
from workbench.drawing.theme import load_theme
from workbench.trees.words import rule, why_leaf, why_single_leaf

HEADING, SUBHEADING = Type(30, bold=True), Type(17)
PANEL_NAME, NOTE = Type(20, bold=True), Type(15)
MARGIN, GUTTER = 48.0, 36.0
POINTS_PER_INCH = 72
_PANEL_HEADER, _NARROWEST_PANEL = 64.0, 340.0


@dataclass(frozen=True)
class _Line:
    style: Type
    at: QPointF
    text: str
    is_muted: bool


@dataclass(frozen=True)
class PlacedTree:
    layout: Layout
    dress: Dress
    corner: QPointF
    scale: float


class Figure:
    """Filled from the top down, then painted to any device, in pixels of its own `size`."""

    def __init__(
        self,
        panels: Sequence[Panel],
        options: PictureOptions,
        key: Key,
        remark: str,
        width: float,
        progress: Progress,
    ) -> None:
        self._panels, self._options, self._progress = panels, options, progress
        self._theme = load_theme("dark" if options.background == "dark" else "light")
        self._lines: list[_Line] = []
        self._rules: list[QLineF] = []
        self._legend: tuple[Legend, QPointF] | None = None
        self.trees: list[PlacedTree] = []
        self.size, self.inches = QSizeF(width, 0), QSizeF()
        self._top = self._add_header(key, remark)

    @property
    def title(self) -> str:
        if self._options.title is not None:
            return shortened(self._options.title, 200)
        names = [shortened(name, 80).rstrip("?") for name in self._panels[0].model.per_target]
        return f"What predicts {listed(names, 3)}?"

    @property
    def trees_top(self) -> float:
        if len(self._panels) == 1:
            return self._top
        n_lines = max(len(self._panel_notes(panel)) for panel in self._panels)
        return self._top + _PANEL_HEADER + NOTE.line_height * n_lines

    @property
    def font_points(self) -> float:
        """The size at which the cards' text prints."""
        pixels = FONT_PIXELS * self.trees[0].scale
        return pixels * POINTS_PER_INCH * self.inches.width() / self.size.width()

    @property
    def is_too_small(self) -> bool:
        """Whether the width that was asked for takes the text below its least size."""
        options = self._options
        applies = options.width is not None and options.show not in ("whole", "shown")
        return applies and round(self.font_points, 1) < options.least_font

    def add_trees(
        self,
        layouts: Sequence[Layout],
        dresses: Sequence[Dress],
        widths: Sequence[float],
        height: float,
        scale: float,
    ) -> None:
        left = MARGIN
        are_several = len(self._panels) > 1
        for panel, layout, dress, width in zip(self._panels, layouts, dresses, widths, strict=True):
            if are_several:
                self._add_panel_heading(panel, left, width)
            spare = QSizeF(width, height) - layout.size * scale
            drop = 0 if are_several and layout.direction is Direction.DOWN else 0.5
            corner = QPointF(left + spare.width() / 2, self.trees_top + drop * spare.height())
            self.trees.append(PlacedTree(layout, dress, corner, scale))
            left += width + GUTTER

    def add_note(self, top: float, page: str = "") -> float:
        """Returns where it ends."""
        width = self.size.width() - 2 * MARGIN
        layouts = [placed.layout for placed in self.trees]
        self._write(NOTE, page, QPointF(MARGIN + width - NOTE.width(page), top), width, muted=True)
        has_branches = any(len(layout) > 1 for layout in layouts)
        sentences = {
            "Branch width shows rows.": has_branches,
            "A bar’s length shows the mean.": has_branches
            and layouts[0].drafter.tree.is_regression,
            "Tinted cards are leaves.": has_branches and self._options.colour == "prediction",
            "+N marks N folded nodes.": not page
            and not all(layout.shows_all for layout in layouts),
            "Shares are weighted; rows are not.": any(
                each.drafter.content.model.has_weighted_shares for each in layouts
            ),
            f"Scores are from {self._panels[0].scored_on}.": any(
                panel.score for panel in self._panels
            ),
        }
        note = " ".join(
            text for text, applies in sentences.items() if applies and self._options.legend
        )
        return self._write(NOTE, note, QPointF(MARGIN, top), width - NOTE.width(page), muted=True)

    def finish(self, height: float, natural_inches: float) -> Figure:
        self.size.setHeight(height)
        self.inches = self.size * ((self._options.width or natural_inches) / self.size.width())
        return self

    def undrawable(self) -> set[str]:
        """The characters for which no font is installed."""
        texts = [line.text for line in self._lines]
        for placed in self.trees:
            cards = map(placed.layout.card, range(len(placed.layout)))
            texts += ["".join(card.title + card.answer) for card in cards]
        return NOTE.lacks("".join(texts))

    def paint(self, painter: QPainter) -> None:
        theme = self._theme
        page = painter.transform()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
        )
        if self._options.background != "transparent":
            paper = theme.window if self._options.background == "dark" else theme.surface
            painter.fillRect(QRectF(QPointF(), self.size).adjusted(0, 0, 2, 2), QColor(paper))
        for line in self._lines:
            line.style.draw(
                painter,
                line.at.x(),
                line.at.y(),
                line.text,
                theme.muted if line.is_muted else theme.text,
            )
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.drawLines(self._rules)
        if self._legend:
            self._legend[0].paint(painter, self._legend[1], theme)
        for placed in self.trees:
            painter.translate(placed.corner)
            painter.scale(placed.scale, placed.scale)
            paint_tree(painter, placed.layout, theme, placed.dress, self._progress)
            painter.setTransform(page)

    def _write(self, style: Type, text: str, at: QPointF, width: float, *, muted: bool) -> float:
        """Returns where the next line would start."""
        top = at.y()
        for line in style.wrap(text, width) if text else ():
            self._lines.append(_Line(style, QPointF(at.x(), top), line, muted))
            top += style.line_height
        return top

    def _add_header(self, key: Key, remark: str) -> float:
        width = self.size.width() - 2 * MARGIN
        top = MARGIN - 8
        first = self._panels[0]
        legend = Legend(key, NOTE, width, most_lines=4) if self._options.legend else None
        if (
            legend
            and self.title
            and HEADING.width(self.title) + GUTTER + legend.size.width() <= width
        ):
            self._legend = legend, QPointF(MARGIN + width - legend.size.width(), top + 11)
        top = self._write(HEADING, self.title, QPointF(MARGIN, top), width, muted=False) + 4
        top = self._write(SUBHEADING, self._subtitle(), QPointF(MARGIN, top), width, muted=True)
        if len(self._panels) == 1 and first.root:
            remark = f"{remark or 'Where'} {rule(first.model, first.root)}"
        elif len(self._panels) == 1:
            remark = remark or why_single_leaf(first.model) or ""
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
        name = first.model.source_name
        source = f"{rows} of {shortened(name, 60)}" if name else rows
        if len(self._panels) > 1:
            return f"{len(self._panels)} trees on {source}"
        return "  ·  ".join([f"{first.name} on {source}", _facts(first), *first.remarks])

    def _add_panel_heading(self, panel: Panel, left: float, width: float) -> None:
        self._rules.append(QLineF(left, self._top, left + width, self._top))
        top = self._write(PANEL_NAME, panel.name, QPointF(left, self._top + 10), width, muted=False)
        for line in (NOTE.elided(_facts(panel), width), *self._panel_notes(panel)):
            top = self._write(NOTE, line, QPointF(left, top), width, muted=True)

    def _panel_notes(self, panel: Panel) -> list[str]:
        even = (self.size.width() - 2 * MARGIN + GUTTER) / len(self._panels) - GUTTER
        model = panel.model
        width = max(min(even, _NARROWEST_PANEL), 40)
        where = [f"where {rule(model, panel.root)}"] if panel.root else []
        changes = ", ".join([*where, *panel.remarks])
        notes = [NOTE.elided(changes, width)] if changes else []
        if len(model.tree) == 1:
            notes += NOTE.wrap(f"Why: {why_leaf(model, 0)}.", width)
        return notes


def _facts(panel: Panel) -> str:
    return "  ·  ".join(filter(None, [panel.score, panel.model.size_words]))
