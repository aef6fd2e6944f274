"""The table of scores, with the baseline."""

from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.state.results import ResultsState
from workbench.ui.widgets.tables import TextModel, fit_columns, table_view


class ResultsModel(TextModel):
    def __init__(self, results: ResultsState) -> None:
        super().__init__()
        self._results = results
        self.rows: list[list[str]] = []
        results.changed.connect(self._refresh)

    def text(self, row: int, column: int) -> str:
        return self.rows[row][column] or ("…" if self._results.is_running and column == 1 else "")

    def is_number(self, column: int) -> bool:
        return column > 0

    def is_muted(self, row: int, column: int) -> bool:
        return row == self.n_rows - 1 or self._results.staleness is not None

    def _refresh(self) -> None:
        self.beginResetModel()
        report = self._results.report
        self.headings, self.rows = (
            (report.table.headings, report.table.rows) if report else ([], [])
        )
        self.n_rows = len(self.rows)
        self.endResetModel()


def results_view(results: ResultsState) -> QTableView:
    model = ResultsModel(results)
    view = table_view(model, "Results")
    view.setSelectionMode(QTableView.SelectionMode.NoSelection)
    header = view.horizontalHeader()
    header.setMinimumSectionSize(76)

    def share_width() -> None:
        if header.count():
            fit_columns(view)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    model.modelReset.connect(share_width)
    return view
