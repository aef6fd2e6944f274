"""The Preprocess tab: what was decided, the columns and their charts, the rows and the steps."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.drawing.legend import Key
from workbench.state.workspace import Workspace
from workbench.ui.preprocess.charts.panel import ChartPanel
from workbench.ui.preprocess.columns import ColumnsPanel
from workbench.ui.preprocess.notices import NoticeBar
from workbench.ui.preprocess.rows import RowsPanel
from workbench.ui.preprocess.steps_panel import StepsPanel
from workbench.ui.preprocess.toolbar import Toolbar
from workbench.ui.widgets.parts import column, on_right_click, splitter


class PreprocessTab(QWidget):
    title = "Preprocess"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._data, self._is_current = workspace.data, False
        self.toolbar = Toolbar(workspace)
        self.notices = NoticeBar(workspace.data)
        self.columns = ColumnsPanel(workspace)
        self.charts = ChartPanel(workspace)
        self.rows = RowsPanel(workspace)
        self.steps = StepsPanel(workspace.data)
        upper = splitter(Qt.Orientation.Horizontal, (self.columns, 11), (self.charts, 9))
        lower = splitter(Qt.Orientation.Horizontal, (self.rows, 14), (self.steps, 6))
        body = splitter(Qt.Orientation.Vertical, (upper, 12), (lower, 8))
        self.setLayout(column(self.toolbar, self.notices, body, margins=(12, 10, 12, 0), grow=body))

        self.columns.selection_changed.connect(self._show_selection)
        self.charts.column_chosen.connect(lambda name: self.columns.select([name]))
        self.steps.edit_requested.connect(self.toolbar.edit_step)
        self.notices.change_requested.connect(self.toolbar.import_requested)
        on_right_click(self.columns.view, self.toolbar.context_menu)
        workspace.data.changed.connect(self._refresh)

    @property
    def legend_key(self) -> Key | None:
        return self._data.current.legend_key if self._data.current else None

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_current:
            self._refresh()

    def _refresh(self) -> None:
        """Only when it can be seen."""
        self._is_current = self.isVisible()
        if self._is_current and self._data.current:
            self.charts.refresh()
            self.columns.refresh()
            # Once those are painted: with a thousand columns, all at once would stall the window.
            QTimer.singleShot(40, self.rows, self.rows.refresh)

    def _show_selection(self) -> None:
        names = self.columns.selected
        if (
            self._is_current
            and self._data.current
            and set(names) <= set(self._data.current.table.columns)
        ):
            self.toolbar.show_selection(names)
            if names:
                self.charts.show_column(names[0])
