"""The parts of a step's dialog that depend on the table: its columns, and a column's levels."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from workbench.ui.widgets.parts import button, column, combo, framed, label, named, offer, row
from workbench.ui.widgets.tables import ROW_HEIGHT

MOST_EDITED_LEVELS = 1_000


class ColumnPicker(QWidget):
    changed = Signal()

    def __init__(self, names: Sequence[str], chosen: Sequence[str], *, several: bool) -> None:
        super().__init__()
        self._several, ticked = several, set(chosen)
        self.one, self.many = combo("Column"), named(QListWidget(), "Columns")
        if several:
            for name in names:
                item = QListWidgetItem(name, self.many)
                item.setCheckState(
                    Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
                )
                if chosen and name == chosen[0]:
                    self.many.setCurrentItem(item)
            top = row(
                label("Columns"),
                None,
                button("All", lambda: self._tick(True), "link"),
                button("None", lambda: self._tick(False), "link"),
            )
            self.setLayout(column(top, framed(column(self.many, margins=(4, 4, 4, 4))), gap=2))
        else:
            offer(self.one, names, next(iter([*chosen, *names]), None))
            self.setLayout(row(self.one))
        self.one.activated.connect(self.changed)
        self.many.itemChanged.connect(self.changed)

    @property
    def chosen(self) -> tuple[str, ...]:
        if not self._several:
            return (self.one.currentData(),) if self.one.count() else ()
        items = map(self.many.item, range(self.many.count()))
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)

    def _tick(self, is_on: bool) -> None:
        for item in map(self.many.item, range(self.many.count())):
            item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)


class LevelEditor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.table = named(QTableWidget(0, 2), "Categories")
        self.table.setHorizontalHeaderLabels(["Category", "New name"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        merge = button(
            "Merge", self._merge, help="Give the selected categories the first one’s name."
        )
        buttons = row(
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
            merge,
            None,
        )
        self.setLayout(column(framed(column(self.table, margins=(4, 3, 4, 3))), buttons))
        self.table.itemChanged.connect(self.changed)

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        model = self.table.model()
        return tuple(
            (model.index(row, 0).data(), model.index(row, 1).data())
            for row in range(model.rowCount())
        )

    def show_names(self, names: Sequence[tuple[str, str]]) -> None:
        self.table.blockSignals(True)
        self.table.setRowCount(min(len(names), MOST_EDITED_LEVELS))
        for place, pair in enumerate(names[:MOST_EDITED_LEVELS]):
            old, new = map(QTableWidgetItem, pair)
            old.setFlags(old.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.table.setItem(place, 0, old)
            self.table.setItem(place, 1, new)
        self.table.blockSignals(False)
        self.changed.emit()

    def _move(self, shift: int) -> None:
        names, place = list(self.names), self.table.currentRow()
        if place >= 0 and 0 <= place + shift < len(names):
            names.insert(place + shift, names.pop(place))
            self.show_names(names)
            self.table.selectRow(place + shift)

    def _merge(self) -> None:
        chosen, names = {index.row() for index in self.table.selectedIndexes()}, self.names
        self.show_names(
            [
                (old, names[min(chosen)][1] if row in chosen else new)
                for row, (old, new) in enumerate(names)
            ]
        )
