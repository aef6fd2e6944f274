"""A dialog with settings at the left, and at the right the table that they would give."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QLayout, QTableView, QWidget

from workbench.core.arrays import Indices
from workbench.core.wording import shortened
from workbench.data.columns import Series
from workbench.data.table import Table
from workbench.state.explorer import Explorer
from workbench.state.jobs import Failure
from workbench.ui.widgets.frame_model import FrameModel
from workbench.ui.widgets.parts import button, column, framed, label, row, set_role
from workbench.ui.widgets.tables import fit_columns, table_view

_PREVIEW_ROWS = 200
_TYPING_MILLISECONDS = 120


class PreviewDialog(QDialog):
    """It can be accepted only once the preview of its present settings has succeeded."""

    def __init__(self, explorer: Explorer, title: str, verb: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.explorer = explorer
        self.model = FrameModel()
        self.preview = table_view(self.model, "Preview")
        self.preview.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.preview.verticalHeader().show()
        self.outcome = label(wrap=True)
        self.ok_button = button(verb, self._accept_when_ready, "primary")
        self.ok_button.setDefault(True)
        self._is_ready = self._is_wanted = self._is_touched = False
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self.attempt)
        self.finished.connect(self._typing.stop)
        self.finished.connect(explorer.stop_trying)

    def attempt(self) -> None:
        """Ask for a table, to be given to `show_table` or refused to `show_failure`."""
        raise NotImplementedError

    def lay_out(self, settings: QLayout, width: int) -> None:
        side = framed(settings, role="")
        side.setFixedWidth(width)
        table = framed(column(self.preview, margins=(4, 3, 4, 3)))
        body = row(side, column(table, self.outcome, grow=table), gap=16)
        buttons = row(None, button("Cancel", self.reject), self.ok_button)
        self.setLayout(column(body, buttons, margins=(16, 16, 16, 14), gap=12, grow=body))
        self._is_ready = False
        self.attempt()

    def settings_changed(self) -> None:
        self._is_touched = True
        self._is_ready = self._is_wanted = False
        self.explorer.stop_trying()
        self.ok_button.setEnabled(True)
        self._typing.start()

    def show_table(
        self,
        table: Table,
        columns: Mapping[str, Series],
        outcome: str,
        positions: Indices | None = None,
    ) -> None:
        """The first of the rows at `positions`, or of all."""
        rows = np.arange(min(len(table.frame), _PREVIEW_ROWS)) if positions is None else positions
        self.model.show_rows(columns, rows[:_PREVIEW_ROWS], table.row_numbers)
        self.preview.verticalHeader().viewport().update()
        fit_columns(self.preview)
        self._say(outcome, is_ready=True)

    def show_failure(self, failure: Failure) -> None:
        self._say(failure.message, is_ready=False)

    def _say(self, text: str, *, is_ready: bool) -> None:
        self.outcome.setText("\n".join(shortened(line, 300) for line in text.splitlines()))
        set_role(self.outcome, "danger" if self._is_touched and not is_ready else "")
        self.preview.setEnabled(is_ready)
        self.ok_button.setEnabled(is_ready)
        self._is_ready = is_ready
        if is_ready and self._is_wanted:
            self.accept()

    def _accept_when_ready(self) -> None:
        self._is_wanted = True
        if self._is_ready:
            self.accept()
