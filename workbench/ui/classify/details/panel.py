"""The tabs below the trees."""

from workbench.state.workspace import Workspace
from workbench.ui.classify.details.disagreements import DisagreementsPage
from workbench.ui.classify.details.importance import ImportancePage
from workbench.ui.classify.details.leaves import LeavesPage
from workbench.ui.classify.details.rules import RulesPage
from workbench.ui.classify.details.what_if import WhatIfPage
from workbench.ui.results.page import PageTabs
from workbench.ui.results.table import ResultsPage
from workbench.ui.style import icon
from workbench.ui.widgets.parts import tip, tool_button


class Details(PageTabs):
    def __init__(self, workspace: Workspace) -> None:
        pages = (
            ResultsPage(workspace),
            LeavesPage(workspace),
            RulesPage(workspace),
            DisagreementsPage(workspace),
            ImportancePage(workspace),
            WhatIfPage(workspace),
        )
        super().__init__("Details", *pages)
        self.results, self.leaves, self.rules = pages[:3]
        self.room_button = tool_button("More room", picture="expand")
        self.room_button.setCheckable(True)
        self.room_button.toggled.connect(self._show_room)
        self.top.addWidget(self.room_button)
        self._board = workspace.board
        self._board.changed.connect(self._enable)

    def _show_room(self, is_roomy: bool) -> None:
        self.room_button.setIcon(icon("shrink" if is_roomy else "expand"))
        self.room_button.setToolTip(tip("Less room" if is_roomy else "More room"))

    def _enable(self) -> None:
        """Without a tree, the other pages would show the last run's."""
        if not self._board.views:
            self.tabs.setCurrentIndex(0)
        self.tabs.setEnabled(bool(self._board.views))
