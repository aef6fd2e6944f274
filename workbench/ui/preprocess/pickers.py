"""Choosing the column, or the columns, that a step is about."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.parts import button, column, combo, framed, label, offer, row
from workbench.ui.widgets.tick_list import TickList


class ColumnPicker(QWidget):
    changed = Signal()

    def __init__(self, names: Sequence[str], chosen: Sequence[str], *, several: bool) -> None:
        super().__init__()
        self._names = names
        self._several = several
        ticked = set(chosen)
        self.one = combo("Column")
        self.many = TickList("Columns")
        if several:
            self.many.show_lines((name, name in ticked) for name in names)
            if chosen:
                self.many.setCurrentRow(names.index(chosen[0]))
            top = row(
                label("Columns"),
                None,
                button("All", lambda: self.many.tick_all(True), "link"),
                button("None", lambda: self.many.tick_all(False), "link"),
            )
            self.setLayout(column(top, framed(column(self.many, margins=(4, 4, 4, 4))), gap=2))
        else:
            offer(self.one, names, next(iter([*chosen, *names]), None))
            self.setLayout(row(self.one))
        self.one.activated.connect(self.changed)
        self.many.changed.connect(self.changed)

    @property
    def chosen(self) -> tuple[str, ...]:
        if self._several:
            return tuple(self._names[place] for place in self.many.ticked)
        return (self.one.currentData(),) if self.one.count() else ()
