"""What the views below the trees share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from workbench.state.tree_view import TreeView
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import combo, offer, row


class Page(QWidget):
    """It is worked out only while it can be seen. Its `tools` stand beside the tabs."""

    title = ""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.board = workspace, workspace.board
        self.tools = QWidget()
        self.tools.setProperty("role", "small")
        self.tool_row: QHBoxLayout = row(gap=4)
        self.tools.setLayout(self.tool_row)
        self._shown_for: object = None
        self.board.changed.connect(self._refresh_if_needed)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_needed()

    def _refresh_if_needed(self) -> None:
        state = list(self.board.views.values()), [result.scores for result in self.board.shown]
        if self.isVisible() and self.board.views and state != self._shown_for:
            self._shown_for = state
            self.refresh()


class OneTreePage(Page):
    """About one of the trees: the one chosen here, or last clicked."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.which: QComboBox = combo("Tree")
        self.tool_row.addWidget(self.which)
        self.which.activated.connect(self.refresh)
        workspace.selection.changed.connect(self._follow_selection)

    @property
    def tree_view(self) -> TreeView:
        names, chosen = list(self.board.views), self.which.currentData()
        offer(self.which, names, chosen if chosen in names else names[-1])
        return self.board.views[self.which.currentData()]

    def _follow_selection(self) -> None:
        view = self.workspace.selection.tree_view
        if view and view.name != self.which.currentData():
            offer(self.which, list(self.board.views), view.name)
            self._shown_for = None
            self._refresh_if_needed()
