"""The table of columns, where each is switched on or off as a predictor."""

from typing import Any

from PySide6.QtCore import Qt

from workbench.data.profile import KIND_WORDS, ColumnProfile
from workbench.state.data import DataState
from workbench.ui.widgets.tables import CHECKED, DISPLAY, Index, TextModel

NAME, KIND, ROLE, MISSING, DISTINCT = range(5)


class ColumnsModel(TextModel):
    def __init__(self, data: DataState) -> None:
        super().__init__()
        self._data = data
        self.headings = (
            ("Column", "Ticked columns are used to predict the target."),
            ("Kind", "How the column’s values were read."),
            ("Role", "What the column is used for."),
            ("Missing", "Rows with no value."),
            ("Distinct", "How many different values there are."),
        )
        self.profiles: tuple[ColumnProfile, ...] = ()
        data.changed.connect(self._refresh)

    def text(self, row: int, column: int) -> str:
        profile = self.profiles[row]
        missing, distinct = (
            f"{profile.missing:,}" if profile.missing else "",
            f"{profile.distinct:,}",
        )
        return (profile.name, KIND_WORDS[profile.kind], self._role(row), missing, distinct)[column]

    def is_number(self, column: int) -> bool:
        return column >= MISSING

    def is_muted(self, row: int, column: int) -> bool:
        return self._role(row) not in ("predictor", "target")

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_switch = index.column() == NAME and self._role(index.row()) != "target"
        return super().flags(index) | (
            Qt.ItemFlag.ItemIsUserCheckable if can_switch else Qt.ItemFlag(0)
        )

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == CHECKED and index.column() == NAME:
            return (
                Qt.CheckState.Unchecked
                if self.is_muted(index.row(), NAME)
                else Qt.CheckState.Checked
            )
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = DISPLAY) -> bool:
        if role == CHECKED:
            is_used = Qt.CheckState(value) == Qt.CheckState.Checked
            self._data.use_columns([self.profiles[index.row()].name], is_used)
        return role == CHECKED

    def _role(self, row: int) -> str:
        assert self._data.current
        return self._data.current.question.role_of(self.profiles[row].name)

    def _refresh(self) -> None:
        assert self._data.current
        profiles = self._data.current.profiles
        if profiles is self.profiles:
            self.dataChanged.emit(self.index(0, NAME), self.index(self.n_rows - 1, ROLE))
            return
        self.beginResetModel()
        self.profiles, self.n_rows = profiles, len(profiles)
        self.endResetModel()
