"""The Preprocess tab: what was decided, the columns, one of them in detail, and the rows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workbench.drawing.legend import Key
from workbench.state.workspace import Workspace
from workbench.ui.preprocess.columns import NAME, ColumnsModel
from workbench.ui.preprocess.notices import NoticeBar
from workbench.ui.preprocess.rows import RowsModel
from workbench.ui.preprocess.summary import Summary
from workbench.ui.widgets.parts import column, framed, splitter
from workbench.ui.widgets.tables import fit_columns, table_view


class PreprocessTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._data = workspace.data
        self.notices, self.summary = NoticeBar(workspace.data), Summary(workspace)
        self.columns_model, self.rows_model = (
            ColumnsModel(workspace.data),
            RowsModel(workspace.data),
        )
        self.columns, self.rows = (
            table_view(self.columns_model, "Columns"),
            table_view(self.rows_model, "Rows"),
        )
        self.columns.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.columns.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.rows.verticalHeader().show()
        self.rows.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._is_current, self._chosen = False, ""

        panels = [framed(column(view, margins=(4, 3, 4, 3))) for view in (self.columns, self.rows)]
        upper = splitter(Qt.Orientation.Horizontal, (panels[0], 9), (self.summary, 11))
        body = splitter(Qt.Orientation.Vertical, (upper, 13), (panels[1], 7))
        self.setLayout(column(self.notices, body, margins=(12, 10, 12, 0), grow=body))

        self.columns.selectionModel().currentRowChanged.connect(self._show_column)
        workspace.data.opened.connect(self._forget_choice)
        workspace.data.changed.connect(self._refresh)

    @property
    def legend_key(self) -> Key | None:
        prepared = self._data.current
        if prepared is None or not prepared.class_names:
            return None
        return Key(prepared.question.target, dict(enumerate(prepared.class_names)))

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_current:
            self._refresh()

    def _forget_choice(self) -> None:
        self._chosen = ""

    def _refresh(self) -> None:
        """Only when it can be seen."""
        self._is_current = self.isVisible()
        if self._is_current and self._data.current:
            fit_columns(self.columns)
            fit_columns(self.rows)
            names = [profile.name for profile in self.columns_model.profiles]
            question = self._data.current.question
            first = (*question.predictors, question.target)[0]
            self.columns.selectRow(names.index(self._chosen if self._chosen in names else first))
            self._show_column()

    def _show_column(self) -> None:
        if (index := self.columns.currentIndex()).isValid():
            profile = self.columns_model.profiles[index.row()]
            self._chosen = profile.name
            self.summary.show_column(profile)
