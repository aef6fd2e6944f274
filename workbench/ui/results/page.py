"""Tabs of pages about the results in sight."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QStackedWidget, QTabBar, QWidget

from workbench.evaluation.comparison import Result
from workbench.evaluation.verdict import favourite
from workbench.state.tree_view import TreeView
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import column, combo, named, offer, row


class Page(QWidget):
    """It is worked out only while it can be seen. Its `tools` stand beside the tabs."""

    title = ""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.board = workspace, workspace.board
        self.tools = QWidget()
        self.tools.setProperty("role", "small")
        self.tool_row: QHBoxLayout = row(margins=(0, 0, 4, 0), gap=4)
        self.tools.setLayout(self.tool_row)
        self._shown_for: object = None
        self.board.changed.connect(self.refresh_if_needed)

    @property
    def is_possible(self) -> bool:
        return bool(self.board.views)

    @property
    def subject(self) -> object:
        """What it shows; it is refreshed when this changes."""
        return list(self.board.views.values()), self.board.shown

    @property
    def scored(self) -> list[Result]:
        return [result for result in self.board.shown if result.scores]

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_if_needed()

    def refresh_if_needed(self) -> None:
        if self.isVisible() and self.is_possible and self.subject != self._shown_for:
            self._shown_for = self.subject
            self.refresh()


class OneTreePage(Page):
    """About one of the trees: the one chosen here or last clicked, and until then the verdict's."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.which: QComboBox = combo("Tree")
        self.which.setMaximumWidth(130)
        self.which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tool_row.addWidget(self.which)
        self._picked: str | None = None
        self.which.activated.connect(self._pick)
        workspace.selection.changed.connect(self._follow_selection)

    @property
    def tree_view(self) -> TreeView:
        names = list(self.board.views)
        chosen = self._picked if self._picked in names else favourite(self.board.comparison)
        offer(self.which, names, chosen if chosen in names else names[-1])
        return self.board.views[self.which.currentData()]

    def _pick(self) -> None:
        self._picked = self.which.currentData()
        self.refresh()

    def _follow_selection(self) -> None:
        if not (view := self.workspace.selection.tree_view):
            return
        self._picked = view.name
        if view.name != self.which.currentData():
            self._shown_for = None
            self.refresh_if_needed()


class PageTabs(QFrame):
    def __init__(self, name: str, *pages: Page) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.pages = pages
        self._stack = QStackedWidget()
        self.tabs = named(QTabBar(expanding=False, usesScrollButtons=False), name)
        self.top = row(self.tabs, None, *(page.tools for page in pages), gap=0)
        for page in pages:
            self.tabs.addTab(page.title)
        self.setLayout(column(self.top, self._stack, margins=(4, 1, 4, 2), gap=0, grow=self._stack))
        self.tabs.currentChanged.connect(self._show_page)
        self._show_page(0)

    def turn_to(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))

    def _show_page(self, index: int) -> None:
        for page in self.pages:
            page.tools.hide()
        if self._stack.indexOf(self.pages[index]) < 0:  # Only now, as styling a page takes time.
            self._stack.addWidget(self.pages[index])
        self._stack.setCurrentWidget(self.pages[index])
        self.pages[index].tools.show()
