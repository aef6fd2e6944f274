"""Everything about how good the results in sight are."""

from workbench.state.workspace import Workspace
from workbench.ui.results.colours import ResultColours
from workbench.ui.results.confusion import ConfusionPage
from workbench.ui.results.curves import CurvesPage
from workbench.ui.results.history import HistoryPage
from workbench.ui.results.learning import LearningPage
from workbench.ui.results.measures import MeasuresPage
from workbench.ui.results.page import PageTabs
from workbench.ui.results.search import SearchPage
from workbench.ui.results.stability import StabilityPage


class Evaluation(PageTabs):
    def __init__(self, workspace: Workspace) -> None:
        colours = ResultColours(workspace.board)  # Before the pages, so that it hears first.
        pages = (
            MeasuresPage(workspace),
            ConfusionPage(workspace),
            CurvesPage(workspace, colours),
            StabilityPage(workspace),
            LearningPage(workspace, colours),
            SearchPage(workspace),
            HistoryPage(workspace),
        )
        super().__init__("Evaluation", *pages)
        self.confusion, self.curves = pages[1:3]
        self.search, self.history = pages[5:]
        self._results = workspace.results
        workspace.board.changed.connect(self._follow_target)
        self._follow_target()

    def _follow_target(self) -> None:
        if report := self._results.report:
            has_classes = bool(report.comparison.dataset.target.classes)
            self.tabs.setTabVisible(self.pages.index(self.confusion), has_classes)
            self.tabs.setTabText(
                self.pages.index(self.curves), "Curves" if has_classes else "Errors"
            )
