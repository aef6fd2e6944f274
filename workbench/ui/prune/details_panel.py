"""Below the curve: the selected node, or the rules that pruning has changed."""

from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QTableView

from workbench.evaluation.shaping_words import CHANGE_HEADINGS, Change
from workbench.state.workspace import Workspace
from workbench.ui.prune.hand_page import HandPage
from workbench.ui.widgets.parts import button, column, named, row
from workbench.ui.widgets.tables import ListModel, stretch_column, table_view


class DetailsPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._views, history = workspace.pruned_views, workspace.pruner.history
        self._changes: list[Change] = []
        self.hand = HandPage(workspace)
        self._listing = ListModel(numbers_from=3)
        self._is_listing = False
        self.changes = table_view(self._listing, "Changed rules")
        self.changes.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        stretch_column(self.changes, 0, most=130)
        self.tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "Details")
        self._pages = QStackedWidget()
        for title, page in (("By hand", self.hand), ("Changed rules", self.changes)):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        clear = button(
            "Bare root",
            workspace.pruner.clear,
            "link",
            "Start from one leaf, and build the tree by hand.",
        )
        undo, redo = button("Undo", history.undo, "link"), button("Redo", history.redo, "link")
        for control, signal in ((undo, history.canUndoChanged), (redo, history.canRedoChanged)):
            control.setEnabled(False)
            signal.connect(control.setEnabled)
        top = row(self.tabs, None, clear, undo, redo, gap=0)
        self.setLayout(column(top, self._pages, margins=(4, 1, 4, 2), gap=0, grow=self._pages))
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.changes.selectionModel().selectionChanged.connect(self._go_to_change)
        self._views.arrived.connect(self._list_changes)
        self._views.selection.changed.connect(self._follow_selection)

    def _list_changes(self) -> None:
        outcome = self._views.outcome
        if outcome and self._views.is_current and outcome.changes is not self._changes:
            self._changes = outcome.changes
            self._listing.show(CHANGE_HEADINGS, [each.cells for each in self._changes])

    def _go_to_change(self) -> None:
        self._is_listing = True
        for index in self.changes.selectionModel().selectedRows() * self._views.is_current:
            self._views.go_to(self._changes[index.row()].node)
        self._is_listing = False

    def _follow_selection(self) -> None:
        if self._views.selection.tree_view and not self._is_listing:
            self.tabs.setCurrentIndex(0)
