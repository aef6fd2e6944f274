"""Typing class weights and the cost of each kind of mistake."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QTableView, QWidget

from workbench.core.errors import InputError
from workbench.core.wording import quoted, shortened
from workbench.data.schema import Target, Task, write_number
from workbench.data.stakes import Stakes, amount_from
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    framed,
    label,
    on_click,
    row,
    tip,
)
from workbench.ui.widgets.tables import (
    DISPLAY,
    EDIT,
    ROOT,
    ROW_HEIGHT,
    Index,
    TextModel,
    fit_columns,
    table_view,
)

_ABOUT = (
    "Click a number to change it. With costs, trees are grown, pruned and judged by what their "
    "mistakes cost, and each leaf gives its cheapest answer. A weight only makes a class’s rows "
    "count more in learning."
)


class StakesModel(TextModel):
    """A row for each class: its name, the cost of each answer, and its weight."""

    def __init__(self, target: Target, stakes: Stakes) -> None:
        super().__init__()
        self._target, self._names = target, target.class_names
        answers = [(f"Cost of answering\n{quoted(shortened(x, 24))}", x) for x in self._names]
        self.headings = [("When the\nclass is", ""), *answers, ("Weight\nof its rows", "")]
        self.n_rows = len(self._names)
        self.show_stakes(stakes)

    def show_stakes(self, stakes: Stakes) -> None:
        self.beginResetModel()
        self._weights: dict[str, Any] = dict(stakes.class_weights)
        self._costs: dict[tuple[str, str], Any] = dict(stakes.costs)
        self.endResetModel()

    def stakes(self) -> Stakes:
        """Raises `InputError`."""
        return Stakes.of(self._target, self._weights, self._costs)

    def text(self, row: int, column: int) -> str:
        if column in (0, row + 1):
            return "0 (right)" if column else self._names[row]
        amounts, key = self._place(row, column)
        amount = amounts.get(key, 1)
        return amount if isinstance(amount, str) else write_number(amount)

    def is_number(self, column: int) -> bool:
        return column > 0

    def is_muted(self, row: int, column: int) -> bool:
        return column == row + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_fixed = index.column() in (0, index.row() + 1)
        return Qt.ItemFlag(0) if is_fixed else super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        return super().data(index, DISPLAY if role == EDIT else role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        amounts, key = self._place(index.row(), index.column())
        amounts[key] = amount_from(str(value))
        self.dataChanged.emit(index, index)
        return True

    def _place(self, row: int, column: int) -> tuple[dict[Any, Any], object]:
        if column > self.n_rows:
            return self._weights, self._names[row]
        return self._costs, (self._names[row], self._names[column - 1])


class StakesDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Costs and weights")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, prepared = workspace, workspace.data.current
        assert prepared
        target = Target(prepared.question.target, Task.CLASSIFY, tuple(prepared.class_names))
        self.model = StakesModel(target, workspace.lineup.stakes)
        self.problem = label(role="danger", wrap=True)
        self.reading = ElidedLabel(role="muted")
        self.view = table_view(self.model, "Costs and weights")
        self.view.setProperty("role", "cells")
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setEditTriggers(QTableView.EditTrigger.AllEditTriggers)
        self.view.setTabKeyNavigation(True)
        # Qt would measure a heading's two lines as one, and shorten them.
        self.view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.view.horizontalHeader().setDefaultSectionSize(156)
        fit_columns(self.view, 100, 260)
        for place in range(self.model.columnCount()):
            self.view.setColumnWidth(place, self.view.columnWidth(place) + 24)
        apply = button("Apply", self._apply, "primary")
        buttons = row(button("Reset", self._reset), None, button("Cancel", self.reject), apply)
        table = framed(column(self.view, margins=(6, 4, 6, 6)))
        self.setLayout(
            column(
                label(_ABOUT, wrap=True),
                table,
                self.reading,
                self.problem,
                buttons,
                margins=(16, 14, 16, 14),
                gap=10,
                grow=table,
            )
        )
        apply.setDefault(True)
        apply.setFocus()
        self.resize(
            min(self.view.horizontalHeader().length() + 60, 1100),
            min(220 + ROW_HEIGHT * self.model.n_rows, 600),
        )
        self.model.dataChanged.connect(self._checked)
        self._checked()

    def _reset(self) -> None:
        self.model.show_stakes(Stakes())
        self._checked()

    def _checked(self) -> Stakes | None:
        try:
            stakes = self.model.stakes()
            problem = ""
        except InputError as error:
            stakes = None
            problem = str(error)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.reading.setVisible(not problem)
        self.reading.setText(f"Now {stakes}." if stakes else "Now every mistake counts the same.")
        return stakes

    def _apply(self) -> None:
        self.view.setCurrentIndex(ROOT)  # Takes in a number that is still being typed.
        if (stakes := self._checked()) is not None:
            self._workspace.lineup.set_stakes(stakes)
            self.accept()


class StakesButton(QPushButton):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(autoDefault=False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._workspace = workspace
        on_click(self, lambda: StakesDialog(workspace, self.window()).open())
        workspace.lineup.changed.connect(self._refresh)
        workspace.data.changed.connect(self._refresh)

    def _refresh(self) -> None:
        prepared, stakes = self._workspace.data.current, self._workspace.lineup.stakes
        self.setVisible(bool(prepared and len(prepared.class_names) > 1))
        self.setText("Costs •" if stakes else "Costs…")
        self.setToolTip(tip(str(stakes) or "Say which mistakes cost more, or weigh the classes."))
