"""Deciding how much of each tree goes on a page, and on how many pages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QSizeF

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.drawing.cards import FONT_PIXELS, NARROW, WIDE, Cut
from workbench.drawing.dress import Dress
from workbench.drawing.figure import GUTTER, MARGIN, NOTE, Figure
from workbench.drawing.fitting import fitted, scale_to_fit, spaced_out
from workbench.drawing.layout import OVERHANG, Direction, Drafter, Layout
from workbench.drawing.legend import Key
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.trees.differences import mark_differences

MOST_CARDS, MOST_PAGES = 20_000, 500

# In pixels, and the width in inches.
_PAPERS = {
    "slide": (QSizeF(1600, 900), 40 / 3),
    "a4": (QSizeF(1485, 1050), 297 / 25.4),
    "letter": (QSizeF(1430, 1105), 11.0),
}
_PIXELS_PER_INCH, _POINTS_PER_INCH = 120, 72
_NATURAL_SCALE, _LARGEST_SCALE = 15 / FONT_PIXELS, 20 / FONT_PIXELS
_MOST_NODES_WHOLE, _LARGEST_WHOLE = 100, QSizeF(1850, 1150)
_FOLDED_BESIDE_WHOLE = QSizeF(420, 620)
_LEAST_PAGE_WIDTH, _LEAST_PANEL_WIDTH = 520.0, 340.0
_MOST_SIDE_BY_SIDE = 4
_ROOMY_GAP = 22


@dataclass(frozen=True)
class _Subject:
    panel: Panel
    drafter: Drafter
    dress: Dress
    skipped: int = 0
    """Branches of its root that an earlier page has shown."""


def compose(
    panels: Sequence[Panel], options: PictureOptions, remark: str, progress: Progress
) -> list[Figure]:
    """One figure, or with `options.pages` as many as the trees need."""
    return _Composer(options, progress, panels).compose(remark)


class _Composer:
    def __init__(
        self, options: PictureOptions, progress: Progress, panels: Sequence[Panel]
    ) -> None:
        self._options, self._progress = options, progress
        self._directions = [each for each in Direction if options.direction in ("auto", each)]
        has_marks = options.differences and len(panels) > 1
        marks = mark_differences({panel.name: panel.model for panel in panels}) if has_marks else {}
        self._subjects = [
            _Subject(
                panel.at_branch(options.branch),
                Drafter(panel, options),
                Dress(marks.get(panel.name, {})),
            )
            for panel in panels
        ]
        self._key = Key.of(self._subjects[0].drafter.content, has_marks=has_marks)

    def compose(self, remark: str) -> list[Figure]:
        show = self._options.show
        if show in ("whole", "shown"):
            return [self._around([self._unfitted(each) for each in self._subjects], remark)]
        if self._options.pages:
            return self._continued(remark)
        if show == "auto" and (layouts := self._whole_if_readable()):
            return [self._around(layouts, remark)]
        figure = self._on_paper(self._subjects, remark)
        figure.add_note(figure.size.height() - MARGIN - NOTE.line_height)
        return [figure]

    def _figure(self, subjects: Sequence[_Subject], remark: str, width: float) -> Figure:
        return Figure(
            [each.panel for each in subjects],
            self._options,
            self._key,
            remark,
            width,
            self._progress,
        )

    def _whole_if_readable(self) -> list[Layout]:
        """Small trees whole, beside large ones folded, if all can be read on one screen."""
        are_small = [
            each.drafter.tree.sizes[each.panel.root] <= _MOST_NODES_WHOLE for each in self._subjects
        ]
        for cut in (WIDE, NARROW) if any(are_small) else ():
            layouts = [
                self._unfitted(each, cut) if is_small else self._fitted(each, _FOLDED_BESIDE_WHOLE)
                for each, is_small in zip(self._subjects, are_small, strict=True)
            ]
            size = QSizeF(
                sum(x.size.width() for x in layouts), max(x.size.height() for x in layouts)
            )
            if size.boundedTo(_LARGEST_WHOLE * (8 / self._options.least_font)) == size:
                return layouts
        return []

    def _fitted(self, subject: _Subject, space: QSizeF) -> Layout:
        return fitted(subject.drafter, space, self._directions, subject.panel.root, subject.skipped)

    def _unfitted(self, subject: _Subject, cut: Cut = WIDE) -> Layout:
        panel, drafter, directions = subject.panel, subject.drafter, self._directions
        view = replace(drafter.unfolded(), cut=cut)
        if self._options.show == "shown" and panel.view:
            view = panel.view
            directions = [view.direction] if len(directions) > 1 else directions
        view = replace(view, root=panel.root, level_gap=_ROOMY_GAP)
        if (count := drafter.n_cards(view)) > MOST_CARDS:
            raise InputError(
                f"That is {count:,} nodes of the {panel.name} tree; the limit for one picture is "
                f"{MOST_CARDS:,}. Export what fits a slide or a branch, or prune the tree."
            )
        layouts = [
            drafter.lay_out(replace(view, direction=each), self._progress) for each in directions
        ]
        return max(
            layouts, key=lambda each: scale_to_fit(each, QSizeF(1600 / len(self._subjects), 750))
        )

    def _around(self, layouts: list[Layout], remark: str) -> Figure:
        """On a page just large enough, with an even margin."""
        scale, n_gutters = _NATURAL_SCALE, len(layouts) - 1
        least = _LEAST_PANEL_WIDTH if n_gutters else _LEAST_PAGE_WIDTH - 2 * MARGIN
        widths = [max((layout.size.width() - 2 * OVERHANG) * scale, least) for layout in layouts]
        figure = self._figure(
            self._subjects, remark, math.ceil(sum(widths) + GUTTER * n_gutters + 2 * MARGIN)
        )
        height = max(layout.size.height() for layout in layouts) * scale
        figure.add_trees(layouts, [each.dress for each in self._subjects], widths, height, scale)
        bottom = figure.trees_top + height - OVERHANG * scale
        bottom = figure.add_note(bottom + 1.5 * NOTE.line_height * self._options.legend)
        return figure.finish(math.ceil(bottom + MARGIN), figure.size.width() / _PIXELS_PER_INCH)

    def _on_paper(self, subjects: Sequence[_Subject], remark: str) -> Figure:
        page, inches = _PAPERS.get(
            self._options.show, _PAPERS["a4" if self._options.pages else "slide"]
        )
        least_scale = (
            self._options.least_font / _POINTS_PER_INCH * page.width() / inches / FONT_PIXELS
        )
        widening = max(len(subjects) / _MOST_SIDE_BY_SIDE, 1)
        figure = self._figure(subjects, remark, round(page.width() * widening))
        width = (figure.size.width() - 2 * MARGIN + GUTTER) / len(subjects) - GUTTER
        note = 2 * NOTE.line_height * (self._options.legend or self._options.pages)
        room = QSizeF(width, page.height() - MARGIN - note - figure.trees_top)
        layouts = [self._fitted(each, room / least_scale) for each in subjects]
        scale = min(
            max(_LARGEST_SCALE, least_scale), *(scale_to_fit(layout, room) for layout in layouts)
        )
        layouts = [spaced_out(layout, room / scale) for layout in layouts]
        figure.add_trees(
            layouts,
            [each.dress for each in subjects],
            [width] * len(subjects),
            room.height(),
            scale,
        )
        return figure.finish(page.height(), inches * widening)

    def _continued(self, remark: str) -> list[Figure]:
        """Each folded card gets a page of its own, in the order in which they are met."""
        waiting, figures = [(self._subjects, remark)], list[Figure]()
        for subjects, opening in waiting:
            self._progress.report(len(figures) / len(waiting), "Laying out the pages")
            figures.append(figure := self._on_paper(subjects, opening))
            for index, (subject, placed) in enumerate(zip(subjects, figure.trees, strict=True)):
                layout, pages = placed.layout, {}
                for place in filter(layout.n_hidden, layout.in_reading_order()):
                    node = layout.node(place)
                    skipped = int(layout.view.shown[node]) if layout.is_remainder(place) else 0
                    part = replace(
                        subject, panel=replace(subject.panel, root=node), skipped=skipped
                    )
                    waiting.append(
                        ([part], f"Continued from page {len(figures)}{', where' * bool(node)}")
                    )
                    pages[place] = len(waiting)
                figure.trees[index] = replace(placed, dress=replace(placed.dress, pages=pages))
            if len(waiting) > MOST_PAGES:
                raise InputError(
                    f"That would take over {MOST_PAGES} pages. Use smaller text, or prune the tree."
                )
        for number, figure in enumerate(figures, 1):
            figure.add_note(
                figure.size.height() - MARGIN - NOTE.line_height, f"Page {number} of {len(figures)}"
            )
        return figures
