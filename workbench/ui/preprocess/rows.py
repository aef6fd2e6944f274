"""The rows: search, sort and correct them."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QTableView

from workbench.core.arrays import Indices
from workbench.core.wording import counted
from workbench.data.table import Table
from workbench.state.edits import edit_cell
from workbench.state.workspace import Workspace
from workbench.ui.widgets.frame_model import FrameModel
from workbench.ui.widgets.parts import ElidedLabel, column, label, named, row
from workbench.ui.widgets.tables import DISPLAY, EDIT, Index, fit_columns, sortable, table_view

_TYPING_MILLISECONDS = 200


class EditableRows(FrameModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._data = workspace.data
        self.table: Table | None = None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        return (
            self.exact(index.row(), index.column()) if role == EDIT else super().data(index, role)
        )

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if self.table and value != self.exact(index.row(), index.column()):
            position = int(self.positions[index.row()])
            name = self.names[index.column()]
            self._data.edit(edit_cell(self.table, position, name, str(value)))
        return True


class RowsPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace = workspace
        self.model = EditableRows(workspace)
        self.view = table_view(self.model, "Rows")
        self.view.verticalHeader().show()
        # Selecting a million rows at once would take Qt seconds.
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        named(self.search, "Search", "Finds rows by part of a word or date, or by a whole number.")
        self.search.setFixedWidth(220)
        self.search.setProperty("role", "small")
        self.count = ElidedLabel(role="muted")
        top = row(
            label("Rows", "strong"),
            self.count,
            self.search,
            margins=(8, 2, 2, 0),
            gap=12,
            grow=self.count,
        )
        self.setLayout(column(top, self.view, margins=(4, 3, 4, 3), gap=0))
        self._sort_by: str | None = None
        self._is_descending = False

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda _: self._typing.start())
        sortable(self.view, self._sort)
        self.model.modelReset.connect(lambda: fit_columns(self.view))
        workspace.data.opened.connect(self._forget)

    def refresh(self) -> None:
        if self._workspace.data.current:
            self._workspace.explorer.rows(
                self.search.text(), self._sort_by, self._is_descending, self._show
            )

    def _forget(self) -> None:
        self.search.clear()
        self._typing.stop()
        self._sort_by, self.model.table = None, None
        self.model.show_rows({}, np.arange(0), np.arange(0))

    def _sort(self, column: int, is_descending: bool) -> None:
        self._sort_by = self.model.names[column] if column >= 0 else None
        self._is_descending = is_descending
        self.view.scrollToTop()
        self.refresh()

    def _show(self, positions: Indices) -> None:
        prepared = self._workspace.data.current
        assert prepared
        if not np.array_equal(positions, self.model.positions):
            self.view.selectionModel().clear()  # Else it would mark some other row.
        table = self.model.table = prepared.table
        timed = {each.name for each in prepared.profiles if each.has_times}
        self.model.show_rows(table.columns, positions, table.row_numbers, timed)
        self.view.verticalHeader().viewport().update()
        header = self.view.horizontalHeader()
        names = self.model.names
        header.setSortIndicator(
            names.index(self._sort_by) if self._sort_by in names else -1,
            header.sortIndicatorOrder(),
        )
        total = counted(len(table.frame), "row")
        is_all = len(positions) == len(table.frame)
        self.count.setText(
            "Click a heading to sort; double-click a cell to correct it."
            if is_all
            else f"{len(positions):,} of {total} match"
        )
