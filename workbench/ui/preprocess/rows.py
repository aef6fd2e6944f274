"""The rows, read straight from the columns' arrays, so that a million scroll as fast as ten."""

from workbench.data.cells import CellWriter, cell_writer
from workbench.data.columns import Kind
from workbench.data.profile import KIND_WORDS
from workbench.state.data import DataState
from workbench.state.prepared import Prepared
from workbench.ui.widgets.tables import TextModel


class RowsModel(TextModel):
    def __init__(self, data: DataState) -> None:
        super().__init__()
        self._data = data
        self._shown: Prepared | None = None
        self._writers: dict[int, CellWriter] = {}
        data.changed.connect(self._refresh)

    def text(self, row: int, column: int) -> str:
        assert self._shown
        if column not in self._writers:
            source, profile = self._shown.table.frame.iloc[:, column], self._shown.profiles[column]
            self._writers[column] = cell_writer(source, profile.has_times)
        return self._writers[column](row)

    def is_number(self, column: int) -> bool:
        return self._shown is not None and self._shown.profiles[column].kind is Kind.NUMERIC

    def _refresh(self) -> None:
        prepared = self._data.current
        if prepared is None or (self._shown and self._shown.table is prepared.table):
            return
        self.beginResetModel()
        self._shown, self._writers, self.n_rows = prepared, {}, len(prepared.table.frame)
        self.headings = [
            (each.name, f"{each.name} ({KIND_WORDS[each.kind]})") for each in prepared.profiles
        ]
        self.endResetModel()
