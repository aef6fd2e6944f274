"""One learner's pane: its name and score, then its tree or the reason that it has none."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QVBoxLayout, QWidget

from workbench.core.wording import quoted, shortened
from workbench.data.schema import Target
from workbench.evaluation.comparison import Result
from workbench.state.edits import cut_into_bands
from workbench.state.tree_view import TreeView
from workbench.state.workspace import Workspace
from workbench.trees.words import swamped_class, why_single_leaf
from workbench.ui.canvas.controls import CanvasControls
from workbench.ui.canvas.tree_canvas import TreeCanvas
from workbench.ui.menus import add_action
from workbench.ui.results.uses import Uses
from workbench.ui.style import icon
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    label,
    row,
    tip,
    tool_button,
)

_BAND_COUNTS = (2, 3, 4, 5)
_BUTTONS_WIDTH, _ZOOM_BUTTONS_WIDTH = 175, 36


class Pane(QFrame):
    export_requested = Signal(str)
    copy_requested = Signal(str)
    maximise_requested = Signal(str)
    prune_requested = Signal(str)

    def __init__(self, result: Result, workspace: Workspace) -> None:
        super().__init__()
        self.setMinimumWidth(170)
        self.setProperty("role", "panel")
        self.result, self._workspace = result, workspace
        self.canvas: TreeCanvas | None = None
        self.summary = ElidedLabel(role="muted")
        self.remark = Banner(closable=False)
        self.buttons: dict[str, QToolButton] = {}
        self._name = ElidedLabel(result.name, "heading")
        self._top = row(
            self._name,
            self.summary,
            margins=(10, 5, 4, 0),
            grow=self.summary,
        )
        self._top.addStrut(26)
        self._top.addStretch(0)
        self._below = row(margins=(10, 0, 4, 0))
        self._waiting = label(role="muted", wrap=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._middle = QWidget()
        self._middle.setLayout(column(None, self._waiting, None, margins=(16, 0, 16, 24), gap=12))
        self._body = column(
            column(self._top, self._below, gap=0),
            self._middle,
            self.remark,
            margins=(2, 0, 2, 2),
            gap=0,
            grow=self._middle,
        )
        self.setLayout(self._body)
        if result.refusal and not workspace.board.dataset.others:
            self._offer_bands(workspace.board.dataset.target)

    def show_result(self, result: Result, is_running: bool, is_stale: bool) -> None:
        self.result = result
        self.summary.setText("out of date" if is_stale and result.model else result.summary)
        waiting = "Growing…" if is_running else "Stopped before it was grown."
        if result.model and not result.is_tree:
            score = f"{result.scores.headline}\n\n" if result.scores and not is_stale else ""
            waiting = (
                f"{score}{result.model.size_words} are too many to draw. See them under Ensemble."
            )
            self.summary.hide()
        self._waiting.setText(result.refusal or waiting)
        self._middle.setEnabled(not is_stale)
        if result.is_tree and not self.canvas:
            self._add_canvas(self._workspace.board.views[result.name])
        self._share_heading()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_heading()

    def _share_heading(self) -> None:
        """The wheel and the keys zoom too, so those buttons give way to the name and the score."""
        needed = self._name.sizeHint().width() + self.summary.sizeHint().width() + _BUTTONS_WIDTH
        for name in {"in", "out"} & set(self.buttons):
            self.buttons[name].setVisible(needed <= self.width())
        is_below = needed - _ZOOM_BUTTONS_WIDTH > self.width()
        if is_below and not self._below.count():
            self._top.removeWidget(self.summary)
            self._below.addWidget(self.summary)
        elif not is_below and self._below.count():
            self._below.removeWidget(self.summary)
            self._top.insertWidget(1, self.summary, 1)

    def set_maximised(self, is_maximised: bool) -> None:
        if control := self.buttons.get("maximise"):
            control.setIcon(icon("shrink" if is_maximised else "expand"))
            control.setToolTip(
                tip("Show the other trees" if is_maximised else "Show only this tree")
            )

    def discard(self) -> None:
        self.setParent(None)
        self.deleteLater()

    def _add_canvas(self, tree_view: TreeView) -> None:
        canvas = self.canvas = TreeCanvas(tree_view, self._workspace.selection)
        self._middle.hide()
        controls = CanvasControls(canvas, self._workspace.selection)
        name = self.result.name
        menu = canvas.menu
        self.breadcrumb, self.buttons = controls.breadcrumb, controls.buttons
        self._body.insertWidget(1, self.breadcrumb)
        self._body.insertWidget(2, canvas, 1)
        maximise = partial(self.maximise_requested.emit, name)
        self.buttons["maximise"] = tool_button("Show only this tree", maximise, picture="expand")
        self.buttons["more"] = self.buttons.pop("more")
        self._top.addLayout(row(*self.buttons.values(), gap=0))
        menu.addSeparator()
        add_action(menu, "Prune this tree", partial(self.prune_requested.emit, name))
        add_action(menu, "Export this tree…", partial(self.export_requested.emit, name))
        add_action(menu, "Copy as an image", partial(self.copy_requested.emit, name))
        menu.addSeparator()
        self._uses = Uses(self._workspace, self)
        self._uses.add_for(menu, name)
        if reason := why_single_leaf(tree_view.model):
            can_balance = swamped_class(tree_view.model) and not tree_view.model.settings["balance"]
            self.remark.say(reason, "note", "Balance" if can_balance else "", self._balance)

    def _balance(self) -> None:
        learner = self.result.learner.origin
        self._workspace.lineup.exchange(learner, learner.with_options(balance=True))
        self._workspace.results.grow()

    def _offer_bands(self, target: Target) -> None:
        help = f"Turn {quoted(shortened(target.name, 60))} into classes of about equal size."
        self.bands_button = button("Cut it into bands", role="menu", help=help)
        menu = QMenu(self)
        for count in _BAND_COUNTS:
            add_action(menu, f"{count} bands of equal size", partial(self._cut, target.name, count))
        self.bands_button.setMenu(menu)
        layout = self._middle.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.insertLayout(2, row(None, self.bands_button, None))

    def _cut(self, target: str, n_bands: int) -> None:
        self._workspace.data.edit(cut_into_bands(target, n_bands))
        self._workspace.results.grow()
