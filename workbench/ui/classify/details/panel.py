"""The tabs below the trees."""

from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from workbench.state.workspace import Workspace
from workbench.ui.classify.details.disagreements import DisagreementsPage
from workbench.ui.classify.details.importance import ImportancePage
from workbench.ui.classify.details.leaves import LeavesPage
from workbench.ui.classify.details.results import ResultsPage
from workbench.ui.classify.details.rules import RulesPage
from workbench.ui.classify.details.what_if import WhatIfPage
from workbench.ui.widgets.parts import column, named, row


class Details(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._board = workspace.board
        self.results, self.leaves, self.rules = (
            ResultsPage(workspace),
            LeavesPage(workspace),
            RulesPage(workspace),
        )
        self.disagreements, self.importance = (
            DisagreementsPage(workspace),
            ImportancePage(workspace),
        )
        self.what_if = WhatIfPage(workspace)
        self.pages = (
            self.results,
            self.leaves,
            self.rules,
            self.disagreements,
            self.importance,
            self.what_if,
        )
        self.tabs, self._stack = (
            named(QTabBar(expanding=False, usesScrollButtons=False), "Details"),
            QStackedWidget(),
        )
        top = row(self.tabs, None, *(page.tools for page in self.pages), gap=0)
        for page in self.pages:
            self.tabs.addTab(page.title)
            self._stack.addWidget(page)
        self.setLayout(column(top, self._stack, margins=(4, 1, 4, 2), gap=0, grow=self._stack))
        self.tabs.currentChanged.connect(self._show_page)
        self._board.changed.connect(self._enable)
        self._show_page(0)

    def _show_page(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        for page in self.pages:
            page.tools.setVisible(page is self.pages[index])

    def _enable(self) -> None:
        """Without a tree, the other pages would show the last run's."""
        if not self._board.views:
            self.tabs.setCurrentIndex(0)
        self.tabs.setEnabled(bool(self._board.views))
