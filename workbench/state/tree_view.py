"""How one tree is shown on screen, and which node is selected."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSizeF, Signal

from workbench.core.progress import Progress
from workbench.drawing.dress import PLAIN, Dress
from workbench.drawing.fitting import (
    best_direction,
    first_showing,
    fitted,
    scale_to_fit,
    spaced_out,
)
from workbench.drawing.layout import Direction, Drafter, Layout, View
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look
from workbench.state.jobs import Jobs
from workbench.trees.counterparts import carried, counterparts
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model

# More than this is laid out in a job.
_MOST_NEW_CARDS_AT_ONCE, _MOST_CARDS_AT_ONCE = 200, 20_000
_WIDE_PANE, _ZOOM_WHEN_WIDE = 700, 1.25
_WIDTH_TOLERANCE = 40
# Fitting holds the GIL, so several at once are no faster and only starve the window.
_ONE_FIT_AT_A_TIME = threading.Lock()


def largest_fit(space: QSizeF) -> float:
    """Trees side by side keep one size of text; one with the room to itself may grow."""
    return _ZOOM_WHEN_WIDE if space.width() >= _WIDE_PANE else 1.0


@dataclass(frozen=True)
class Anchor:
    """A node that should stay where it was on screen, or be brought into sight."""

    node: int
    is_sought: bool = False
    is_still: bool = False
    """Whether the view stays put, even if the node is out of sight."""


class TreeView(QObject):
    """Until the user takes over by folding, panning or zooming, it follows its pane's size."""

    laid_out = Signal(object)
    """Carries an `Anchor`, or None to show everything."""
    refitted = Signal()
    dressed = Signal()

    def __init__(self, panel: Panel, jobs: Jobs, least_zoom: float = 1.0) -> None:
        super().__init__()
        self.least_zoom = least_zoom
        self.name, self._panel, self._jobs = panel.name, panel, jobs
        # Until its first layout, in a job, it shows nothing and so must not count test rows.
        drafter = Drafter(replace(panel, test=None), Look())
        self.layout = drafter.lay_out(drafter.folded())
        self.dress = PLAIN
        self._wanted = self.layout.view
        """The latest asked for, which may still be under way."""
        self.is_fitting, self.is_ready = True, False
        self._space = QSizeF()
        self._directions = tuple(Direction)
        self._fits: dict[Direction, Layout] = {}
        """Those of the latest fit, while it stands."""
        self._look = Look()
        self._coming: tuple[Panel, Dress] | None = None
        """Another tree, which takes this one's place when its layout is ready."""
        self._drafted: tuple[Look, Model] | None = None

    @property
    def model(self) -> Model:
        return self._panel.model

    @property
    def evidence(self) -> Evidence:
        assert self._panel.training
        return self._panel.training

    @property
    def held_out(self) -> Evidence | None:
        return self._panel.test

    @property
    def _style(self) -> tuple[Look, Model]:
        return self._look, (self._coming[0] if self._coming else self._panel).model

    @property
    def root(self) -> int:
        return self.layout.view.root

    def panel(self, score: str) -> Panel:
        return replace(self._panel, score=score, view=self.layout.view, root=self.root)

    def wear(self, **changes: Any) -> None:
        """Change parts of the `Dress`."""
        if self._coming:
            self._coming = self._coming[0], replace(self._coming[1], **changes)
            return
        self.dress = replace(self.dress, **changes)
        self.dressed.emit()

    def replace_tree(self, panel: Panel, dress: Dress, *, refit: bool) -> None:
        """If the user has unfolded this one, the branches that the other shares stay so."""
        self._coming = (panel, dress)
        tree = panel.model.tree
        fit, shown = refit or self.is_fitting or len(tree) == 1, np.zeros(len(tree), np.int32)
        if not fit:
            kept = carried(self.layout.view.shown, counterparts(self.model.tree, tree))
            shown[:] = np.minimum(kept, tree.nodes["n_children"])
        view = replace(self.layout.view, shown=shown, root=0)
        self._lay_out(view, Anchor(0, is_still=True), fit=fit)

    def restyle(self, look: Look) -> None:
        self._look = look.with_options(differences=False)
        if self._style != self._drafted and not self._space.isEmpty():
            self._show(self._wanted, Anchor(self.root), fit=self.is_fitting)

    def resize(self, space: QSizeF) -> None:
        is_new = space != self._space
        self._space = space
        if self.is_fitting and is_new:
            self.fold_to_fit()

    def take_over(self) -> None:
        if self.is_fitting and self.is_ready and self._style == self._drafted and not self._coming:
            self.stop()
            self.is_fitting = False

    def fold_to_fit(self) -> None:
        self._show(self._wanted, None, fit=True)

    def focus(self, node: int) -> None:
        """Show only the subtree of a node."""
        self._show(replace(self.layout.view, root=node), None, fit=True)

    def toggle(self, place: int) -> None:
        """Fold or unfold a card; on one that stands for small branches, show more of them."""
        node = self.layout.node(place)
        view = self.layout.view
        n_children = len(self.model.tree.children(node))
        shown = int(view.shown[node])
        opens = self.layout.is_remainder(place) or not shown
        if n_children:
            self._show(
                view.showing(node, first_showing(n_children, shown) if opens else 0), Anchor(node)
            )

    def unfold_to(self, depth: int) -> None:
        nodes = self.model.tree.nodes
        is_open = nodes["depth"] < nodes["depth"][self.root] + depth
        self._show(
            replace(self.layout.view, shown=np.where(is_open, nodes["n_children"], np.int32(0))),
            None,
        )

    def unfold_as(self, view: View) -> None:
        self._show(view, None)

    def reveal(self, node: int) -> None:
        """Unfold the way to a node, and bring it into sight."""
        tree, view = self.model.tree, self.layout.view
        path = tree.path(node)
        shown = view.shown.copy()
        for parent, child in pairwise(path):
            usual = shown[parent] or first_showing(len(tree.children(parent)))
            shown[parent] = max(usual, self.layout.drafter.standing[child] + 1)
        self._show(
            replace(view, shown=shown, root=view.root if view.root in path else 0),
            Anchor(node, True),
        )

    def turn(self) -> None:
        """Between top down and left to right."""
        self.run_like(*set(Direction) - {self.layout.view.direction})

    def run_like(self, direction: Direction) -> None:
        if self._directions != (direction,):
            self._directions = (direction,)
            if not self._space.isEmpty():
                self._show(replace(self._wanted, direction=direction), None, fit=self.is_fitting)

    def line_up(self, views: Iterable[TreeView]) -> None:
        """Make the trees that fit panes of this size run the same way, unless they were turned."""
        alike = [
            view
            for view in views
            if view.is_fitting
            and len(view._fits) > 1
            and abs(view._space.width() - self._space.width()) < _WIDTH_TOLERANCE
        ]
        if self in alike:
            direction = best_direction([view._fits for view in alike], self._space)
            for view in alike:
                if view.layout.view.direction is not direction:
                    view._use_fit(direction)
                    if view is not self:
                        view.laid_out.emit(None)

    def stop(self) -> None:
        """Drop any layout that is under way."""
        self._jobs.cancel(self)
        self._wanted = self.layout.view

    def _use_fit(self, direction: Direction) -> None:
        layout = self._fits[direction]
        space = self._space
        zoom = min(max(scale_to_fit(layout, space), self.least_zoom), largest_fit(space))
        self.layout = spaced_out(layout, space / zoom)
        self._wanted = self.layout.view

    def _show(self, view: View, anchor: Anchor | None, *, fit: bool = False) -> None:
        if not self._coming:
            self._lay_out(view, anchor, fit=fit)
        elif fit:
            self.replace_tree(*self._coming, refit=True)

    def _lay_out(self, view: View, anchor: Anchor | None, *, fit: bool) -> None:
        self.is_fitting, self._wanted, self._fits = fit, view, {}
        style = self._style
        space = self._space / self.least_zoom
        directions = self._directions
        kept = self.layout.drafter if style == self._drafted and not self._coming else None

        panel = self._coming[0] if self._coming else self._panel

        def work(progress: Progress) -> dict[Direction, Layout]:
            drafter = kept or Drafter(panel, style[0])
            if fit:
                with _ONE_FIT_AT_A_TIME:
                    progress.check()
                    return fitted(drafter, space, directions, view.root)
            return {view.direction: drafter.lay_out(view, progress, may_estimate=True)}

        def adopt(layouts: dict[Direction, Layout]) -> None:
            self._drafted, self.is_ready = style, True
            if self._coming:
                (self._panel, self.dress), self._coming = self._coming, None
            if fit:
                self._fits = layouts
                self._use_fit(best_direction([layouts], space))
                self.refitted.emit()
            else:
                self.layout = layouts[view.direction]
                self._wanted = self.layout.view
            self.laid_out.emit(None if fit else anchor)

        if kept and not fit and style[0].detail != "histogram" and _is_quick(kept, view):
            self.stop()
            adopt(work(Progress()))
        else:
            self._jobs.run(self, "" if fit else f"Laying out {self.name}", work, adopt)


def _is_quick(drafter: Drafter, view: View) -> bool:
    return (
        int(view.shown.sum()) <= _MOST_CARDS_AT_ONCE
        and drafter.n_unmeasured(view) <= _MOST_NEW_CARDS_AT_ONCE
    )


class Selection(QObject):
    """One node of one tree, or nothing."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tree_view: TreeView | None = None
        self.node = 0

    def select(self, tree_view: TreeView | None, node: int = 0) -> None:
        if (tree_view, node) != (self.tree_view, self.node):
            self.tree_view, self.node = tree_view, node
            self.changed.emit()
