"""Every measure of the results in sight, and their scores class by class."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableView

from workbench.core.progress import Progress
from workbench.evaluation.measures import (
    TextTable,
    class_table,
    measures_table,
    narrow_measures_for,
)
from workbench.state.workspace import Workspace
from workbench.ui.results.scores_page import ScoresPage
from workbench.ui.widgets.parts import button, label, row
from workbench.ui.widgets.tables import ListModel, fit_columns, table_view

_WIDEST_COLUMN, _MEANINGS_WIDTH = 170, 320


class _MeasuresModel(ListModel):
    def __init__(self) -> None:
        super().__init__(numbers_from=1)
        self.help: list[str] = []

    def explanation(self, row: int, column: int) -> str:
        return self.help[row]


class MeasuresPage(ScoresPage):
    title = "Scores"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._models = _MeasuresModel(), ListModel(numbers_from=2, muted_columns=(2,))
        self.overall = table_view(self._models[0], "Measures")
        self.by_class = table_view(self._models[1], "Measures of each class")
        for view in (self.overall, self.by_class):
            view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.meanings = label(role="muted", wrap=True)
        self.meanings.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._row = row(self.overall, self.by_class, self.meanings, gap=28)
        self.fill(self._row)
        self._tables: list[TextTable] = []
        self.tool_row.addWidget(button("Copy", self._copy, "link", "Copy as cells for a sheet."))

    def show_scores(self) -> None:
        comparison = self.board.comparison
        named = {result.name: result.scores for result in self.scored if result.scores}

        def work(_: Progress) -> list[TextTable]:
            overall = measures_table(
                named | {comparison.baseline_name: comparison.baseline}, narrow_measures_for
            )
            return [overall, class_table(named)] if comparison.dataset.target.classes else [overall]

        def show(tables: list[TextTable]) -> None:
            self._tables = tables
            targets = comparison.baseline.per_target.values()
            every = [each for scores in targets for each in narrow_measures_for(scores.lead)]
            self._models[0].help = [each.help for each in every]
            measures = dict.fromkeys(every)
            self.meanings.setText("\n\n".join(f"{each.label}: {each.help}" for each in measures))
            self.meanings.setVisible(len(tables) == 1)
            self.by_class.setVisible(len(tables) > 1)
            for table, model, view in zip(
                tables, self._models, (self.overall, self.by_class), strict=False
            ):
                model.show(table.headings, table.rows)
                fit_columns(view, 48, _WIDEST_COLUMN)
            # Room in proportion to the columns, so that the baseline's is not pushed out of sight.
            for place, view in enumerate((self.overall, self.by_class)):
                self._row.setStretch(place, view.horizontalHeader().length())
            self._row.setStretch(2, _MEANINGS_WIDTH)

        self.board.ask(self, work, show, "Measuring")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(table.as_cells() for table in self._tables))
