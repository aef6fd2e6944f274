"""The Classify tab: the controls, the verdict, the trees, and the scores below them."""

from functools import cached_property

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from workbench.drawing.legend import Key
from workbench.state.exporter import Order
from workbench.state.workspace import Workspace
from workbench.ui.classify.chips import ChipBar
from workbench.ui.classify.details.panel import Details
from workbench.ui.classify.inspector import Inspector
from workbench.ui.classify.invitation import Invitation
from workbench.ui.classify.panes import Panes
from workbench.ui.classify.view_bar import ViewBar
from workbench.ui.results.evaluation import Evaluation
from workbench.ui.results.export_dialog import ExportDialog, subjects_on_board
from workbench.ui.results.plan_button import PlanButton
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.parts import GAP, button, column, framed, label, row, splitter, tip
from workbench.ui.widgets.switch import Switch
from workbench.ui.widgets.tables import ROW_HEIGHT

_MOST_ROWS_MADE_ROOM_FOR = 5
_LOWER_HEIGHT = 5 * ROW_HEIGHT + 42


class ClassifyTab(QWidget):
    title = "Classify"

    columns_requested = Signal()
    side_changed = Signal()

    def __init__(self, workspace: Workspace, details: Details) -> None:
        super().__init__()
        self._workspace, self._results = workspace, workspace.results
        self.grow_action = self._action("&Grow and compare", "Ctrl+G")
        self._export_action = self._action("&Export image…", "Ctrl+E")
        self._copy_action = self._action("&Copy trees as an image", "Ctrl+Shift+C")
        self.file_actions = [self.grow_action, self._export_action, self._copy_action]

        self.chips = ChipBar(workspace)
        self.plan_button = PlanButton(workspace)
        self.grow_button = button("Grow and compare", self.grow_action.trigger, "primary")
        self.export_button = button("Export image…", self._export_action.trigger)
        self.verdict = label(wrap=True)
        self.stale = Banner(closable=False)
        self.verdict.setContentsMargins(2, 0, 0, 0)
        self.panes = Panes(workspace)
        self.invitation = Invitation(workspace)
        self.details = details
        self.inspector = Inspector(workspace)
        self.view_bar = ViewBar(workspace)
        self.switch = Switch("Trees", "Evaluation")
        self._rows_with_room = 0
        self._usual_sizes: dict[QSplitter, list[int]] = {}
        self._lay_out()

        self.grow_action.triggered.connect(lambda: self._results.grow())
        self._export_action.triggered.connect(lambda: self._export(self.panes.maximised))
        self._copy_action.triggered.connect(lambda: self._copy(None))
        self.switch.chosen.connect(self._show_side)
        self.details.room_button.toggled.connect(self._give_room)
        self.chips.search_requested.connect(self._search)
        self.panes.export_requested.connect(self._export)
        self.panes.copy_requested.connect(self._copy)
        self.invitation.columns_requested.connect(self.columns_requested)
        self.invitation.history_requested.connect(self._show_history)
        workspace.board.changed.connect(self._refresh)
        self._refresh()

    @property
    def legend_key(self) -> Key | None:
        return self._workspace.board.legend_key if self._sides.currentIndex() == 0 else None

    @cached_property
    def evaluation(self) -> Evaluation:
        """Built when first asked for, which spares the launch."""
        self._sides.addWidget(made := Evaluation(self._workspace))
        return made

    def _show_side(self, index: int) -> None:
        self._sides.setCurrentWidget(self.evaluation if index else self.panes)
        self.view_bar.setVisible(not index)
        self.inspector.offer_hint(not index)
        if index:
            self._workspace.selection.select(None)
        self.side_changed.emit()

    def _search(self, name: str) -> None:
        if not self._results.obstacle:
            self.switch.choose(1)
            self.evaluation.turn_to(self.evaluation.search)
            self.evaluation.search.start(name)

    def _show_history(self) -> None:
        self._results.bring_up(self._results.history[0])
        self.switch.choose(1)
        self.evaluation.turn_to(self.evaluation.history)

    def _action(self, text: str, keys: str) -> QAction:
        return QAction(text, self, shortcut=QKeySequence(keys))

    def _lay_out(self) -> None:
        self._lower = splitter(Qt.Orientation.Horizontal, (self.details, 3), (self.inspector, 2))
        self._sides = QStackedWidget()
        self._sides.addWidget(self.panes)
        self._trees = splitter(Qt.Orientation.Vertical, (self._sides, 1), (self._lower, 1))
        self._trees.setCollapsible(0, False)
        self._trees.setStretchFactor(0, 1)
        self._trees.setSizes([_LOWER_HEIGHT, _LOWER_HEIGHT])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(self._trees)
        test_by = row(label("Test by", "muted"), self.plan_button, margins=(12, 0, 4, 0))
        controls = row(self.chips, test_by, self.grow_button, None, self.switch, self.export_button)
        status = row(self.verdict, self.stale, self.view_bar, grow=self.verdict)
        status.setStretchFactor(self.stale, 1)
        status.addStrut(26)
        self._status = framed(status, role="")
        parts = (controls, self._status, self._pages)
        self.setLayout(column(*parts, margins=(12, 8, 12, 0), gap=6, grow=self._pages))

    def _refresh(self) -> None:
        results = self._results
        has_trees = bool(self._workspace.board.views)
        self._pages.setCurrentWidget(self._trees if results.report else self.invitation)
        if not results.report and self._sides.currentIndex():
            self.switch.choose(0)  # New data is met by its trees.
        for control in (self.grow_action, self.grow_button):
            control.setEnabled(not results.obstacle)
        self.grow_button.setToolTip(
            tip(results.obstacle or "Grow each learner’s tree, and test it.")
        )
        for control in (self._export_action, self._copy_action, self.export_button):
            control.setEnabled(has_trees)
        self.export_button.setToolTip(
            tip("Save as PNG, SVG or PDF, or copy." if has_trees else "Grow trees first.")
        )
        self._make_room_below(len(results.report.comparison.grown) if results.report else 0)
        self.verdict.setText(results.headline)
        self.switch.setVisible(results.report is not None)
        self._status.setVisible(results.report is not None)
        self.verdict.setVisible(not results.staleness)
        if results.report and results.obstacle:
            self.stale.say(f"{results.obstacle} The trees below are from before.", "warning")
        elif results.staleness:
            text = f"Out of date: the {results.staleness} changed after these trees were grown."
            self.stale.say(
                text, "warning", "" if results.is_running else "Grow again", results.grow
            )
        else:
            self.stale.hide()

    def _make_room_below(self, n_results: int) -> None:
        """For the scores, up to a point. A panel that was dragged shut stays shut."""
        if not self._results.report:
            self._rows_with_room = 0
        if min(n_results, _MOST_ROWS_MADE_ROOM_FOR) > self._rows_with_room:
            self._rows_with_room = max(min(n_results, _MOST_ROWS_MADE_ROOM_FOR), 3)
            total = self._pages.height()
            now = self._trees.sizes()[1]
            lower = max(_LOWER_HEIGHT + ROW_HEIGHT * (self._rows_with_room - 3), total * 3 // 11)
            if now and not self.details.room_button.isChecked():
                self._trees.setSizes([total - lower - GAP, lower])

    def _give_room(self, is_wanted: bool) -> None:
        """To the tables below, whose long rules and many lines do not fit a small screen."""
        for each, shares in ((self._trees, (2, 3)), (self._lower, (3, 1))):
            if is_wanted:
                self._usual_sizes[each] = each.sizes()
            total = sum(each.sizes())
            roomy = [total * share // sum(shares) for share in shares]
            each.setSizes(roomy if is_wanted else self._usual_sizes[each])

    def _export(self, name: str | None) -> None:
        subjects = subjects_on_board(self._workspace)
        verdict = self._workspace.board.verdict
        ExportDialog(self._workspace, subjects, verdict, self, name).open()

    def _copy(self, name: str | None) -> None:
        board, exporter = self._workspace.board, self._workspace.exporter
        panels = [panel for panel in board.panels if name in (None, panel.name)]
        exporter.copy(
            Order(panels, exporter.options_for(board.look), "" if name else board.verdict)
        )
