"""What the mouse and the keys do to a tree."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QToolTip

from workbench.core.wording import shortened
from workbench.drawing.layout import Direction
from workbench.state.tree_view import Selection, TreeView
from workbench.trees.words import rule
from workbench.ui.canvas.tree_scene import TreeScene
from workbench.ui.canvas.zoom_view import ZOOM_STEP
from workbench.ui.widgets.parts import tip

Key = Qt.Key
# Back, forward, before and after.
_ARROWS = {
    Direction.ACROSS: (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down),
    Direction.DOWN: (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right),
}


class TreeCanvas(TreeScene):
    def __init__(self, tree_view: TreeView, selection: Selection) -> None:
        super().__init__(tree_view)
        self._selection, self._was_toggled = selection, False
        self.menu = QMenu(self)
        self.clicked.connect(self._on_click)
        tree_view.laid_out.connect(self._show_selection)
        selection.changed.connect(self._show_selection)

    def select(self, place: int) -> None:
        self._selection.select(self.tree_view, self.tree_layout.node(place))
        self.mark(place)

    def focus_on_selection(self) -> None:
        if self._selection.tree_view is self.tree_view:
            self.tree_view.focus(self._selection.node)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().viewportEvent(event)
        card = self.card_at(self.mapToScene(event.pos()))
        QToolTip.showText(event.globalPos(), tip(self.explain(card.place)) if card else "", self)
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if card := self.card_at(self.mapToScene(event.pos())):
            self.select(card.place)
        self.menu.popup(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click on a badge has already done it.
        if (card := self.card_at(self.scene_point(event.position()))) and not self._was_toggled:
            self.tree_view.toggle(card.place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        view = self.tree_view
        steps = ((-1, 0), (1, 0), (0, -1), (0, 1))
        arrows = zip(_ARROWS[self.tree_layout.direction], steps, strict=True)
        actions: dict[int, Callable[[], None]] = {
            **dict.fromkeys((Key.Key_Plus, Key.Key_Equal), partial(self.zoom_by, ZOOM_STEP)),
            Key.Key_Minus: partial(self.zoom_by, 1 / ZOOM_STEP),
            Key.Key_0: self.show_all,
            **{Key.Key_0 + depth: partial(view.unfold_to, depth) for depth in range(1, 10)},
            Key.Key_Home: view.fold_to_fit,
            Key.Key_Space: partial(view.toggle, self.marked or 0),
            Key.Key_Return: self.focus_on_selection,
            Key.Key_Backspace: partial(
                view.focus, max(int(view.model.tree.nodes["parent"][view.root]), 0)
            ),
            Key.Key_Escape: partial(self._selection.select, None),
            **{key: partial(self._step, *step) for key, step in arrows},
        }
        actions.get(event.key(), event.ignore)()

    def explain(self, place: int) -> str:
        layout = self.tree_layout
        if layout.is_remainder(place):
            return "\n".join(map(layout.drafter.content.title, layout.nodes_behind(place)[:20]))
        mark = self.tree_view.dress.marks.get(layout.node(place))
        return "\n".join(
            [
                shortened(rule(self.tree_view.model, layout.node(place)), 700),
                *(mark.notes if mark else ()),
            ]
        )

    def _on_click(self, point: QPointF) -> None:
        card = self.card_at(point)
        self._was_toggled = card is not None and (
            card.is_on_badge(point) or self.tree_layout.is_remainder(card.place)
        )
        if card is None:
            self._selection.select(None)
        elif self._was_toggled:
            self.tree_view.toggle(card.place)
        else:
            self.select(card.place)

    def _step(self, levels: int, sideways: int) -> None:
        place, places = self.marked, self.tree_layout.places
        if place is None:
            place = 0
        elif (
            levels
            and self.tree_layout.drafter.tree.is_list
            and 0 <= place + 2 * levels < len(places)
        ):
            place += 2 * levels  # From rung to rung.
        elif levels < 0:
            place = max(int(places["parent"][place]), 0)
        elif levels > 0 and not places["count"][place]:
            self.tree_view.toggle(place)
            return
        elif levels > 0:
            place = int(places["first"][place])
        elif (
            0 <= place + sideways < len(places)
            and places["level"][place + sideways] == places["level"][place]
        ):
            place += sideways
        self.select(place)
        self.reveal(self.tree_layout.rect(place))

    def _show_selection(self) -> None:
        is_ours = self._selection.tree_view is self.tree_view
        self.mark(self.tree_layout.place_of(self._selection.node) if is_ours else None)
