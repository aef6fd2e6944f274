"""The Prune tab: the full tree with its ghosts, what is left of it, and the curve between."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.drawing.legend import Key
from workbench.evaluation.shaping_words import conclusion
from workbench.state.workspace import Workspace
from workbench.ui.prune.controls import Controls
from workbench.ui.prune.curve_panel import CurvePanel
from workbench.ui.prune.details_panel import DetailsPanel
from workbench.ui.prune.lone_leaf import LoneLeafNote
from workbench.ui.prune.side import Side
from workbench.ui.prune.silhouette_strip import SilhouetteStrip
from workbench.ui.results.export_dialog import ExportDialog
from workbench.ui.widgets.banner import Banner, RefusalBanner
from workbench.ui.widgets.parts import button, column, framed, label, row, splitter, tip

_KEEP_HELP = "Add this tree to Classify’s results, tested on the rows held out here."


class PruneTab(QWidget):
    title = "Prune"

    kept = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._pruner = workspace.pruner
        self._views = workspace.pruned_views
        self.controls = Controls(workspace)
        self.headline = label(wrap=True)
        self.stale = Banner(closable=False)
        self.before, self.after = Side("Before"), Side("After")
        self.curve_panel = CurvePanel(workspace)
        self.details = DetailsPanel(workspace)
        self.keep_button = button("Keep", self._keep, "primary")
        self.export_button = button("Export image…", self.export)
        self.waiting = label(role="muted", wrap=True)
        self.begin_button = button("Grow the full tree", self._pruner.begin)
        self.notice = Banner()
        self.refusal = RefusalBanner(workspace.jobs)
        self.lone_leaf = LoneLeafNote(self._pruner)
        self._lay_out()
        self._pruner.noticed.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        self._pruner.history.indexChanged.connect(self.notice.hide)
        self._pruner.failed.connect(self.refusal.tell)
        for signal in (self._pruner.history.indexChanged, workspace.data.changed):
            signal.connect(self.refusal.hide)
        self._pruner.changed.connect(self._refresh)
        self._views.arrived.connect(self._refresh)
        for signal in (workspace.data.changed, workspace.lineup.changed):
            signal.connect(self._begin_if_needed)
        self._refresh()

    @property
    def legend_key(self) -> Key | None:
        return Key.of(self._views.before.layout.drafter.content) if self._views.before else None

    def showEvent(self, event: QShowEvent) -> None:
        self._begin_if_needed()

    def export(self) -> None:
        outcome, bench = self._views.outcome, self._pruner.bench
        if outcome and bench:
            before, after = outcome.panels(bench.source)
            subjects = {"Before and after": [before, after], "After": [after], "Before": [before]}
            ExportDialog(
                self._workspace,
                subjects,
                conclusion(outcome.shaping, outcome.original, outcome.after),
                self,
            ).open()

    def _lay_out(self) -> None:
        tools = splitter(Qt.Orientation.Vertical, (self.curve_panel, 7), (self.details, 5))
        self._work = splitter(
            Qt.Orientation.Horizontal, (self.before, 16), (self.after, 14), (tools, 13)
        )
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = framed(
            column(None, self.waiting, row(None, self.begin_button, None), None, gap=12)
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self._work)
        self.headline.setContentsMargins(2, 0, 0, 0)
        status = row(self.headline, self.stale, grow=self.headline)
        status.setStretchFactor(self.stale, 1)
        status.addStrut(26)
        top = row(self.controls, None, self.export_button, self.keep_button)
        self.setLayout(
            column(
                top,
                status,
                self.notice,
                self.refusal,
                self._pages,
                margins=(12, 8, 12, 0),
                gap=6,
                grow=self._pages,
            )
        )

    def _tell(self, text: str) -> None:
        self.notice.say(text, "note", "Undo", self._pruner.history.undo)

    def _begin_if_needed(self) -> None:
        """Work done by hand is never replaced unasked."""
        pruner, bench = self._pruner, self._pruner.bench
        is_needed = bench is None or (pruner.is_stale and not bench.shaping.is_by_hand)
        if self.isVisible() and is_needed and not pruner.is_busy:
            pruner.begin()

    def _attach_canvases(self) -> None:
        views = self._views
        if views.before and not self.before.canvas:
            self.details.hand.extend(self.before.attach(views.before, views.selection).menu)
            self.strip = SilhouetteStrip(views.before)
            self.strip.node_clicked.connect(views.go_to)
            self.before.body.addLayout(row(self.strip, margins=(8, 2, 8, 6)))
        if views.after and not self.after.canvas:
            self.details.hand.extend(self.after.attach(views.after, views.selection).menu)
            self.after.body.addLayout(row(self.lone_leaf, margins=(4, 0, 4, 4)))

    def _refresh(self) -> None:
        pruner, bench, outcome = self._pruner, self._pruner.bench, self._views.outcome
        self._pages.setCurrentWidget(self._work if bench else self._empty)
        self.waiting.setText(pruner.obstacle or "Growing the full tree…" * pruner.is_busy)
        self.begin_button.setVisible(not pruner.obstacle and not pruner.is_busy)
        self.export_button.setEnabled(self._views.is_current)
        why_not = self._why_not_keep()
        self.keep_button.setEnabled(not why_not)
        self.keep_button.setToolTip(tip(why_not or _KEEP_HELP))
        self.headline.setVisible(not pruner.is_stale)
        self.stale.hide()
        if pruner.is_busy:
            self.refusal.hide()
        if not bench:
            return
        self._attach_canvases()
        self.curve_panel.show_shaping(bench.shaping)
        if self.after.canvas:
            self.lone_leaf.show_shaping(bench.shaping)
        if pruner.is_stale:
            text = pruner.obstacle or "Out of date: the data or costs changed after this was grown."
            offer = "" if pruner.is_busy or pruner.obstacle else "Start again"
            self.stale.say(text, "warning", offer, pruner.begin)
        before = outcome.before if outcome and outcome.shaping.full is bench.shaping.full else None
        self.before.say(bench.shaping.tree.n_leaves, before)
        self.after.say(bench.shaping.n_leaves, None)
        if outcome and self._views.is_current:
            self.after.say(outcome.shaping.model.n_leaves, outcome.after)
            self.curve_panel.curve.point_at(outcome.shaping.model.n_leaves)
            self.headline.setText(conclusion(outcome.shaping, outcome.original, outcome.after))
        self.headline.setEnabled(self._views.is_current)

    def _why_not_keep(self) -> str:
        if not (bench := self._pruner.bench) or self._pruner.is_busy:
            return "There is no tree yet."
        if self._pruner.is_stale:
            return "The data or costs have changed since it was grown."
        return (
            "" if bench.shaping.plan.has_test_set else "With no rows held out, it cannot be scored."
        )

    def _keep(self) -> None:
        self._pruner.keep()
        self.kept.emit()
