"""The table of columns: what each is, what it is used for, and how much it tells."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from workbench.data.columns import KIND_WORDS
from workbench.data.label_order import natural_order
from workbench.data.profile import ColumnProfile
from workbench.data.texts import as_arrow_text
from workbench.data.worth import BINS, Worth
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import column
from workbench.ui.widgets.tables import (
    CHECKED,
    DISPLAY,
    Index,
    TextModel,
    fit_columns,
    sortable,
    table_view,
)

NAME, KIND, ROLE, MISSING, DISTINCT, GAIN, RATIO, CHI_SQUARE = range(8)
_DECIMALS = {GAIN: 3, RATIO: 3, CHI_SQUARE: 1}
_NARROWEST = 60
_FIRST_ORDER = Qt.ItemDataRole.InitialSortOrderRole.value
_BINNED = f"Numbers go into {BINS} bins of equal size, and a gap counts as a value."
_HEADINGS = (
    ("Column", "Ticked columns are used to predict the target."),
    ("Kind", "How the column’s values were read."),
    ("Role", "What the column is used for."),
    ("Missing", "Rows with no value."),
    ("Distinct", "How many different values there are."),
    ("Gain", f"Bits of information about the target; it flatters many-valued columns. {_BINNED}"),
    ("Ratio", f"The gain ratio, which allows for how many values there are. {_BINNED}"),
    (
        "χ²",
        f"Chi-square: how far the column is from having nothing to do with the target. {_BINNED}",
    ),
)


class ColumnsModel(TextModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._data, self.headings = workspace.data, _HEADINGS
        self.profiles: list[ColumnProfile] = []
        self.worths: dict[str, Worth] = {}

    def cell(self, profile: ColumnProfile, column: int) -> Any:
        assert self._data.current
        if column == ROLE:
            flag = " ⚠" * (profile.name in self._data.current.suspects)
            return self._data.current.question.role_of(profile.name) + flag
        if column < GAIN:
            return (profile.name, KIND_WORDS[profile.kind], "", profile.missing, profile.distinct)[
                column
            ]
        worth = self.worths.get(profile.name)
        return (worth.gain, worth.gain_ratio, worth.chi_square)[column - GAIN] if worth else -1

    def text(self, row: int, column: int) -> str:
        value = self.cell(self.profiles[row], column)
        if column < MISSING:
            return str(value).removeprefix("left out: ")
        if value < 0 or (column == MISSING and not value):
            return ""
        return f"{value:,.{_DECIMALS.get(column, 0)}f}"

    def explanation(self, row: int, column: int) -> str:
        prepared, name = self._data.current, self.profiles[row].name
        if prepared and column == ROLE and name in prepared.question.left_out:
            return f"Left out: {prepared.question.left_out[name]}. Tick it to use it anyway."
        if prepared and column == ROLE and name in prepared.suspects:
            return "It predicts the target almost perfectly. Is it known before the answer is?"
        if column == CHI_SQUARE and name in self.worths:
            worth = self.worths[name]
            return f"{worth.chi_square:,.2f} on {worth.freedom:,} degrees of freedom"
        return self.text(row, column)

    def is_number(self, column: int) -> bool:
        return column >= MISSING

    def is_muted(self, row: int, column: int) -> bool:
        return str(self.cell(self.profiles[row], ROLE)).startswith(("left out", "ignored"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == _FIRST_ORDER and self.is_number(section):
            return Qt.SortOrder.DescendingOrder.value
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        prepared, name = self._data.current, self.profiles[index.row()].name
        can_switch = index.column() == NAME and prepared and name != prepared.question.target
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

    def setData(self, index: Index, value: Any, role: int = CHECKED) -> bool:
        is_used = Qt.CheckState(value) == Qt.CheckState.Checked
        self._data.set_role(
            [self.profiles[index.row()].name], "predictor" if is_used else "ignored"
        )
        return True


class ColumnsPanel(QFrame):
    selection_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace = workspace
        self.model = ColumnsModel(workspace)
        self.view = table_view(self.model, "Columns")
        self.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.view.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setLayout(column(self.view, margins=(4, 3, 4, 3)))
        self._sort_column = -1
        self._is_descending = False
        self._is_listing = False
        sortable(self.view, self._sort)
        self.view.selectionModel().selectionChanged.connect(self._announce)
        workspace.data.opened.connect(self.view.clearSelection)

    @property
    def selected(self) -> list[str]:
        """The current one first."""
        selection = self.view.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        rows = sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})
        rows.sort(key=lambda row: row != self.view.currentIndex().row())
        return [self.model.profiles[row].name for row in rows]

    def refresh(self) -> None:
        self.model.worths = {}
        self._list()
        self._workspace.explorer.worths(self._show_worths)
        self.selection_changed.emit()

    def select(self, names: Collection[str]) -> None:
        rows = [row for row, each in enumerate(self.model.profiles) if each.name in names]
        chosen = QItemSelection()
        flags = QItemSelectionModel.SelectionFlag
        for row in rows:
            chosen.select(self.model.index(row, NAME), self.model.index(row, CHI_SQUARE))
        self.view.selectionModel().setCurrentIndex(self.model.index(rows[0], NAME), flags.NoUpdate)
        self.view.selectionModel().select(chosen, flags.ClearAndSelect)

    def _announce(self) -> None:
        if not self._is_listing:
            self.selection_changed.emit()

    def _sort(self, column: int, is_descending: bool) -> None:
        self._sort_column, self._is_descending = column, is_descending
        self._list()
        self.view.scrollToTop()

    def _show_worths(self, worths: dict[str, Worth]) -> None:
        """The columns are listed again only if these decide their order."""
        self.model.worths = worths
        if self._sort_column >= GAIN:
            self._list()
        else:
            fit_columns(self.view, least=_NARROWEST)
            self.view.viewport().update()

    def _list(self) -> None:
        prepared, model = self._workspace.data.current, self.model
        assert prepared
        selected = self.selected
        scrolled = self.view.verticalScrollBar().value()
        profiles = list(prepared.profiles)
        by = self._sort_column
        if by >= 0:
            cells = [model.cell(each, by) for each in profiles]
            if by < MISSING:
                order = natural_order(as_arrow_text(cells))
                ranks = {cells[place]: rank for rank, place in enumerate(order)}
            key = ranks.__getitem__ if by < MISSING else float
            profiles.sort(key=lambda each: key(model.cell(each, by)), reverse=self._is_descending)
        self._is_listing = True
        model.beginResetModel()
        model.profiles = profiles
        model.n_rows = len(profiles)
        model.endResetModel()
        first = (*prepared.question.predictors, prepared.question.target)[0]
        self.select(set(selected) & set(prepared.table.columns) or {first})
        self._is_listing = False
        fit_columns(self.view, least=_NARROWEST)
        self.view.verticalScrollBar().setValue(scrolled)
