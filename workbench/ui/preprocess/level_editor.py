"""A column's categories, to be put in order, renamed, merged or made missing."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from workbench.ui.widgets.parts import button, column, framed, label, named, row
from workbench.ui.widgets.tables import ALIGNMENT, LEFT, RIGHT, ROW_HEIGHT

MOST_EDITED_LEVELS = 1_000
OLD, NEW, ROWS = range(3)
Names = Sequence[tuple[str, str]]


class _LevelTable(QTableWidget):
    dropped = Signal(int)
    """Above this row."""

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.setHorizontalHeaderLabels(["Category", "New name", "Rows"])
        headings = self.horizontalHeader()
        headings.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        headings.setSectionResizeMode(ROWS, QHeaderView.ResizeMode.Fixed)
        headings.resizeSection(ROWS, 76)
        headings.setDefaultAlignment(Qt.AlignmentFlag(LEFT))
        headings.setHighlightSections(False)
        self.model().setHeaderData(ROWS, Qt.Orientation.Horizontal, RIGHT, ALIGNMENT)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setDragDropMode(QTableWidget.DragDropMode.InternalMove)
        self.setDragDropOverwriteMode(False)

    def dropEvent(self, event: QDropEvent) -> None:
        """Qt's own move would go cell by cell, and empty the rows that were dragged."""
        place = self.rowAt(round(event.position().y()) + ROW_HEIGHT // 2)
        event.ignore()
        self.stopAutoScroll()
        self.setState(QTableWidget.State.NoState)
        self.dropped.emit(place if place >= 0 else self.rowCount())


class LevelEditor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.table = named(_LevelTable(), "Categories")
        self._counts: Mapping[str, int] = {}
        self._buttons = (
            button("Up", lambda: self._move_to(max(self._chosen[0] - 1, 0))),
            button("Down", lambda: self._move_to(self._chosen[-1] + 2)),
            button(
                "Merge",
                lambda: self._rename(self.names[self._chosen[0]][NEW]),
                help="Give the selected categories the first one’s name.",
            ),
            button(
                "Make missing",
                lambda: self._rename(""),
                help="Turn the selected categories, such as “Refused”, into gaps.",
            ),
        )
        hint = label("Drag to order; double-click to rename.", "muted")
        table = framed(column(self.table, margins=(4, 3, 4, 3)))
        self.setLayout(column(table, hint, row(*self._buttons, None), gap=6))
        self.table.itemChanged.connect(self.changed)
        self.table.dropped.connect(self._move_to)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.cellDoubleClicked.connect(
            lambda place, _: self.table.edit(self.table.model().index(place, NEW))
        )
        self.table.setEditTriggers(
            self.table.editTriggers() & ~QTableWidget.EditTrigger.DoubleClicked
        )

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        model = self.table.model()
        return tuple(
            (model.index(place, OLD).data(), model.index(place, NEW).data())
            for place in range(model.rowCount())
        )

    def show_levels(self, names: Names, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._list(names[:MOST_EDITED_LEVELS], ())

    @property
    def _chosen(self) -> list[int]:
        return sorted({index.row() for index in self.table.selectedIndexes()})

    def _list(self, names: Names, chosen: Sequence[int]) -> None:
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(names))
            for place, (old, new) in enumerate(names):
                for part, text in enumerate((old, new, f"{self._counts.get(old, 0):,}")):
                    item = QTableWidgetItem(text)
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
                    if part != NEW:
                        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                    if part == ROWS:
                        item.setData(ALIGNMENT, RIGHT)
                    self.table.setItem(place, part, item)
        self._select(chosen)
        self.changed.emit()

    def _select(self, places: Sequence[int]) -> None:
        selection = self.table.selectionModel()
        flags = QItemSelectionModel.SelectionFlag
        selection.clear()
        for place in places:
            selection.setCurrentIndex(
                self.table.model().index(place, NEW), flags.Select | flags.Rows
            )
        self._enable()

    def _enable(self) -> None:
        n_chosen = len(self._chosen)
        for each, fewest in zip(self._buttons, (1, 1, 2, 1), strict=True):
            each.setEnabled(n_chosen >= fewest)

    def _move_to(self, place: int) -> None:
        """The selected rows go together, above the one that is at `place` now."""
        names, chosen = self.names, self._chosen
        others = sorted(set(range(len(names))) - set(chosen))
        above = sum(each < place for each in others)
        order = [*others[:above], *chosen, *others[above:]]
        self._list([names[each] for each in order], range(above, above + len(chosen)))

    def _rename(self, name: str) -> None:
        names = list(self.names)
        chosen = self._chosen
        for place in chosen:
            names[place] = names[place][OLD], name
        self._list(names, chosen)
