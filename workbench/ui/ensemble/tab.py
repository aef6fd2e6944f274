"""The Ensemble tab: its settings, its growth, what it has learnt, and the results beside it."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from workbench.core.wording import shortened
from workbench.drawing.legend import Key
from workbench.state.workspace import Workspace
from workbench.ui.ensemble.dependence_page import DependencePage
from workbench.ui.ensemble.explain_page import ExplainPage
from workbench.ui.ensemble.growth_page import GrowthPage
from workbench.ui.ensemble.importance_page import ImportancePage
from workbench.ui.ensemble.members_page import MembersPage
from workbench.ui.ensemble.settings_panel import SettingsPanel
from workbench.ui.results.evaluation import Evaluation
from workbench.ui.results.page import PageTabs
from workbench.ui.results.plan_button import PlanButton
from workbench.ui.results.table import results_view
from workbench.ui.widgets.banner import Banner, RefusalBanner
from workbench.ui.widgets.parts import (
    button,
    column,
    combo,
    framed,
    label,
    offer,
    row,
    tip,
)
from workbench.ui.widgets.switch import Switch
from workbench.ui.widgets.tables import ROW_HEIGHT

_MOST_ROWS_IN_SIGHT = 5
_INVITATION = (
    "Many trees are often more accurate than one, and cannot be read.\n"
    "Press “Train” to see how much accuracy one readable tree gives up."
)


class EnsembleTab(QWidget):
    title = "Ensemble"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._ensembler = workspace.ensembler
        self._results = workspace.results
        self.settings = SettingsPanel(workspace)
        self.plan_button = PlanButton(workspace)
        self.train_button = button("Train", self._train, "primary")
        self.stop_button = button("Stop", self._ensembler.stop, help="Keep the trees grown so far.")
        self.more_button = button("Add more", self._add_more)
        self.which = combo("Ensemble in view")
        self.switch = Switch("Ensemble", "Evaluation")
        self.verdict = label(wrap=True)
        self.stale = Banner(closable=False)
        self.refusal = RefusalBanner(workspace.jobs)
        pages = (
            GrowthPage(workspace),
            ImportancePage(workspace),
            DependencePage(workspace),
            MembersPage(workspace),
            ExplainPage(workspace),
        )
        self.growth, self.importance, self.dependence, self.members, self.explain = pages
        self.pages = PageTabs("Ensemble", *pages)
        self.table = results_view(workspace)
        self.waiting, self.notes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.notes.setContentsMargins(8, 0, 8, 3)
        self._lay_out()
        self.which.activated.connect(lambda: self._ensembler.choose(self.which.currentData()))
        self.switch.chosen.connect(self._refresh)
        for signal in (self.switch.chosen, self.pages.tabs.currentChanged):
            signal.connect(workspace.board.look_changed)
        self._ensembler.failed.connect(self.refusal.tell)
        workspace.data.changed.connect(self.refusal.hide)
        self._ensembler.changed.connect(self._refresh)
        self._refresh()

    @property
    def legend_key(self) -> Key | None:
        return next((x.box.legend_key for x in (self.members, self.explain) if x.isVisible()), None)

    @cached_property
    def evaluation(self) -> Evaluation:
        self._sides.addWidget(made := Evaluation(self._workspace))
        return made

    def _lay_out(self) -> None:
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.which.setMaximumWidth(300)
        self._empty = framed(column(self.waiting, margins=(24, 0, 24, 0)))
        self._sides = QStackedWidget()
        self._sides.addWidget(self._empty)
        self._sides.addWidget(self.pages)
        self._lower = framed(
            column(self.table, self.notes, margins=(4, 3, 4, 3), gap=2, grow=self.table)
        )
        right = column(self._sides, self._lower, grow=self._sides)
        controls = (
            label("Test by", "muted"),
            self.plan_button,
            self.train_button,
            self.stop_button,
            self.more_button,
        )
        status = row(self.verdict, self.stale, margins=(2, 0, 0, 0), grow=self.verdict)
        status.setStretchFactor(self.stale, 1)
        status.addStrut(26)
        body = row(self.settings, right, grow=right)
        top = row(*controls, None, self.which, self.switch, margins=(2, 0, 0, 0))
        self.setLayout(
            column(top, status, self.refusal, body, margins=(12, 8, 12, 0), gap=6, grow=body)
        )

    def _fit_table(self, n_rows: int) -> None:
        heading = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(heading + ROW_HEIGHT * min(n_rows, _MOST_ROWS_IN_SIGHT) + 2)

    def _train(self) -> None:
        self._watch()
        self._ensembler.train()

    def _add_more(self) -> None:
        self._watch()
        self._ensembler.add_more()

    def _watch(self) -> None:
        self.refusal.hide()
        self.switch.choose(0)
        self.pages.turn_to(self.growth)

    def _refresh(self) -> None:
        ensembler, report, result = self._ensembler, self._results.report, self._ensembler.result
        is_running = ensembler.is_running
        obstacle = ensembler.obstacle
        why_no_more = ensembler.why_no_more
        self.train_button.setEnabled(not obstacle and not is_running)
        self.train_button.setToolTip(tip(obstacle or "Grow it, and test it as it grows."))
        self.stop_button.setEnabled(is_running)
        self.more_button.setEnabled(not why_no_more)
        self.more_button.setToolTip(tip(why_no_more or "Go on from the trees so far."))
        offer(
            self.which, [each.name for each in ensembler.finished], result.name if result else None
        )
        self.which.setVisible(self.which.count() > 1)
        self.switch.setVisible(report is not None)
        self._lower.setVisible(report is not None)
        self.waiting.setText(obstacle or ("Starting…" if is_running else _INVITATION))
        own = self.pages if result or ensembler.live else self._empty
        is_evaluating = report is not None and self.switch.buttons[1].isChecked()
        self._sides.setCurrentWidget(self.evaluation if is_evaluating else own)
        self.settings.setVisible(not is_evaluating)
        self.pages.tabs.setEnabled(result is not None and not is_running)
        is_stale = report is not None and self._results.is_outdated(report) and not is_running
        self.verdict.setVisible(not is_stale)
        goal = ensembler.goal
        self.verdict.setText(f"Training {goal.name}…" if goal else self._results.headline)
        self.notes.setText(
            " ".join(shortened(x, 300) for x in report.remarks[:-1]) if report else ""
        )
        self.notes.setVisible(bool(self.notes.text()))
        self._fit_table(len(report.table.rows) if report else 0)
        self.stale.hide()
        if is_stale:
            text = "Out of date: the data changed after these results were made."
            self.stale.say(text, "warning", "" if obstacle else "Train again", self._train)
