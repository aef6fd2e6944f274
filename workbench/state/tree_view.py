"""How one tree is unfolded on screen, and which node is selected."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QSizeF, Signal

from workbench.core.progress import Progress
from workbench.drawing.fitting import first_showing, fitted, scale_to_fit, spaced_out
from workbench.drawing.layout import Direction, Drafter, Layout, View
from workbench.state.jobs import Jobs
from workbench.trees.model import Model

_MOST_CARDS_AT_ONCE = 300  # More than this are measured in a job.
_WIDE_PANE, _ZOOM_WHEN_WIDE = 700, 1.25


def largest_fit(space: QSizeF) -> float:
    """Trees side by side keep one size of text; one with the room to itself may grow."""
    return _ZOOM_WHEN_WIDE if space.width() >= _WIDE_PANE else 1.0


class TreeView(QObject):
    laid_out = Signal(object)
    """Carries the node that should stay where it was on screen, or None to show everything."""

    def __init__(self, name: str, model: Model, jobs: Jobs) -> None:
        super().__init__()
        self.name, self.model, self._jobs = name, model, jobs
        drafter = Drafter(model)
        self.layout = drafter.lay_out(drafter.folded())
        self._directions = tuple(Direction)

    def fold_to_fit(self, space: QSizeF) -> None:
        drafter, directions = self.layout.drafter, self._directions

        def fit(_: Progress) -> Layout:
            layout = fitted(drafter, space, directions)
            return spaced_out(
                layout, space / min(max(scale_to_fit(layout, space), 1), largest_fit(space))
            )

        self._jobs.run(self, "", fit, lambda layout: self._replace(layout, None))

    def toggle(self, place: int) -> None:
        """Fold or unfold a card; on one that stands for small branches, show more of them."""
        node, view = self.layout.node(place), self.layout.view
        n_children, shown = len(self.model.tree.children(node)), int(view.shown[node])
        opens = self.layout.is_remainder(place) or not shown
        if n_children:
            self._show(view.showing(node, first_showing(n_children, shown) if opens else 0), node)

    def unfold_to(self, depth: int) -> None:
        nodes = self.model.tree.nodes
        shown = np.where(nodes["depth"] < depth, nodes["n_children"], np.int32(0))
        self._show(replace(self.layout.view, shown=shown), None)

    def turn(self) -> None:
        """Between top down and left to right."""
        self._directions = tuple(set(Direction) - {self.layout.view.direction})
        self._show(replace(self.layout.view, direction=self._directions[0]), None)

    def stop(self) -> None:
        """Drop any layout that is under way."""
        self._jobs.cancel(self)

    def _show(self, view: View, anchor: int | None) -> None:
        drafter = self.layout.drafter
        if drafter.n_unmeasured(view) <= _MOST_CARDS_AT_ONCE:
            self.stop()
            self._replace(drafter.lay_out(view), anchor)
        else:
            self._jobs.run(
                self,
                f"Laying out {self.name}",
                lambda progress: drafter.lay_out(view, progress),
                lambda layout: self._replace(layout, anchor),
            )

    def _replace(self, layout: Layout, anchor: int | None) -> None:
        self.layout = layout
        self.laid_out.emit(anchor)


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
