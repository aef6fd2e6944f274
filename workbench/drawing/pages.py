"""Deciding how much of each tree goes on a page, and on how many pages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from PySide6.QtCore import QSizeF

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.drawing.cards import FONT_PIXELS, NARROW, SLIM, WIDE, Cut
from workbench.drawing.dress import Dress
from workbench.drawing.figure import GUTTER, MARGIN, NOTE, POINTS_PER_INCH, Figure
from workbench.drawing.fitting import best_direction, fitted, scale_to_fit, spaced_out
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
_PIXELS_PER_INCH = 120
_NATURAL_SCALE, _LARGEST_SCALE = 15 / FONT_PIXELS, 20 / FONT_PIXELS
_MOST_NODES_WHOLE = 100
_LARGEST_WHOLE = QSizeF(1850, 1150)
_BESIDE_WHOLE = QSizeF(420, 620)
_LEAST_PAGE_WIDTH, _LEAST_PANEL_WIDTH = 520.0, 340.0
_LEAST_ROOM = QSizeF(40, 120)
_MOST_SIDE_BY_SIDE = 4
_ROOMY_GAP = 22


@dataclass(frozen=True, eq=False)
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


def _fitted_alike(
    subjects: Sequence[_Subject], space: QSizeF, directions: Sequence[Direction]
) -> list[Layout]:
    fits = [fitted(x.drafter, space, directions, x.panel.root, x.skipped) for x in subjects]
    direction = best_direction(fits, space)
    return [each[direction] for each in fits]


def _size(layouts: Sequence[Layout]) -> QSizeF:
    return QSizeF(sum(x.size.width() for x in layouts), max(x.size.height() for x in layouts))


def _bulk(layouts: Sequence[Layout]) -> float:
    """How many times too large for a screen they are, side by side."""
    size = _size(layouts)
    return max(size.width() / 1600, size.height() / 750)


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
            return [self._around(min(map(self._unfitted, self._directions), key=_bulk), remark)]
        if self._options.pages:
            return self._continued(remark)
        for layouts in self._whole_where_small() if show == "auto" else ():
            figure = self._around(layouts, remark)
            if not figure.is_too_small:
                return [figure]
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

    def _whole_where_small(self) -> Iterator[list[Layout]]:
        """Ways to put small trees whole beside large ones folded, all readable on one screen."""
        subjects = self._subjects
        largest = _LARGEST_WHOLE * (8 / self._options.least_font)
        large = [x for x in subjects if x.drafter.tree.sizes[x.panel.root] > _MOST_NODES_WHOLE]
        if len(large) == len(subjects):
            return
        fits = _fitted_alike(large, _BESIDE_WHOLE, self._directions) if large else []
        folded = {x.drafter: x.drafter.lay_out(replace(x.view, level_gap=_ROOMY_GAP)) for x in fits}
        ways = [fits[0].view.direction] if fits else self._directions
        alike = [(way,) * len(subjects) for way in ways]
        # To see small trees whole is worth more than that they all run the same way.
        mixed = (
            list(product(ways, repeat=len(subjects))) if len(subjects) <= _MOST_SIDE_BY_SIDE else []
        )
        laid_out = cache(self._laid_out)
        for cut, plans in ((WIDE, alike), (NARROW, alike), (SLIM, alike), (NARROW, mixed)):
            choices = [
                [
                    folded.get(x.drafter) or laid_out(x, way, cut)
                    for x, way in zip(subjects, plan, strict=True)
                ]
                for plan in plans
            ]
            yield from sorted(
                (each for each in choices if _size(each).boundedTo(largest) == _size(each)),
                key=_bulk,
            )

    def _unfitted(self, direction: Direction) -> list[Layout]:
        return [self._laid_out(each, direction, WIDE) for each in self._subjects]

    def _laid_out(self, subject: _Subject, direction: Direction, cut: Cut) -> Layout:
        panel, drafter = subject.panel, subject.drafter
        view = replace(drafter.unfolded(), cut=cut, direction=direction)
        if self._options.show == "shown" and panel.view:
            is_free = self._options.direction == "auto"
            view = panel.view if is_free else replace(panel.view, direction=direction)
        view = replace(view, root=panel.root, level_gap=_ROOMY_GAP)
        if (count := drafter.n_cards(view)) > MOST_CARDS:
            raise InputError(
                f"That is {count:,} nodes of the {panel.name} tree; the limit for one picture is "
                f"{MOST_CARDS:,}. Export what fits a slide or a branch, or prune the tree."
            )
        return drafter.lay_out(view, self._progress)

    def _around(self, layouts: list[Layout], remark: str) -> Figure:
        """On a page just large enough, with an even margin."""
        scale = _NATURAL_SCALE
        n_gutters = len(layouts) - 1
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
        options = self._options
        paper, inches = _PAPERS.get(options.show, _PAPERS["a4" if options.pages else "slide"])
        widening = max(len(subjects) / _MOST_SIDE_BY_SIDE, 1)
        # A narrower picture is a smaller sheet, so that its text keeps its size.
        share = min((options.width or math.inf) / inches, 1)
        page = paper * max(share, _LEAST_PAGE_WIDTH / paper.width())
        is_trimmed = options.show == "auto" and share < 1 and not options.pages
        pixels_per_point = page.width() / (inches * share) / POINTS_PER_INCH
        least_scale = options.least_font * pixels_per_point / FONT_PIXELS
        figure = self._figure(subjects, remark, round(page.width() * widening))
        width = (figure.size.width() - 2 * MARGIN + GUTTER) / len(subjects) - GUTTER
        below = MARGIN + 2 * NOTE.line_height * (options.legend or options.pages)
        room = QSizeF(width, (paper if is_trimmed else page).height() - below - figure.trees_top)
        room = room.expandedTo(_LEAST_ROOM)
        layouts = _fitted_alike(subjects, room / least_scale, self._directions)
        scale = min(
            max(_LARGEST_SCALE, least_scale), *(scale_to_fit(layout, room) for layout in layouts)
        )
        layouts = [spaced_out(layout, room / scale) for layout in layouts]
        height = _size(layouts).height() * scale if is_trimmed else room.height()
        figure.add_trees(
            layouts, [each.dress for each in subjects], [width] * len(subjects), height, scale
        )
        return figure.finish(round(figure.trees_top + height + below), inches * widening)

    def _continued(self, remark: str) -> list[Figure]:
        """Each folded card gets a page of its own, in the order in which they are met."""
        waiting = [(self._subjects, remark)]
        figures = list[Figure]()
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
