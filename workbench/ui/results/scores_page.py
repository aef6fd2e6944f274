"""A page that has nothing to show until some result in sight has scores."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout

from workbench.evaluation.comparison import Result
from workbench.state.workspace import Workspace
from workbench.ui.results.page import Page
from workbench.ui.widgets.parts import column, framed, label


class ScoresPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._waiting = label("No tree in sight has been tested yet.", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.board.changed.connect(self._show_or_wait)

    def fill(self, content: QLayout) -> None:
        self._content = framed(content, role="")
        self.setLayout(column(self._content, self._waiting, margins=(8, 8, 8, 4)))
        self._show_or_wait()

    @property
    def is_possible(self) -> bool:
        return self.workspace.results.report is not None

    @property
    def relearners(self) -> list[Result]:
        """A tree made by hand has no folds."""
        return [each for each in self.scored if each.learner.can_relearn]

    @property
    def named_forecasts(self) -> object:
        """The subject of a page that a new threshold or new costs leave as it is."""
        return [(each.name, each.scores and each.scores.forecasts) for each in self.scored]

    def refresh(self) -> None:
        if self.scored:
            self.show_scores()

    def show_scores(self) -> None:
        raise NotImplementedError

    def _show_or_wait(self) -> None:
        self._content.setVisible(bool(self.scored))
        self._waiting.setVisible(not self.scored)
        self.tools.setEnabled(bool(self.scored))
