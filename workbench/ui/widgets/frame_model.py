"""Rows read straight from the columns' arrays, so that a million scroll as fast as ten."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Indices
from workbench.core.wording import rounded
from workbench.data.cells import CellWriter, cell_writer
from workbench.data.columns import KIND_WORDS, Kind, Series, kind_of
from workbench.ui.widgets.tables import DISPLAY, TextModel

_MOST_DECIMALS = 6


class FrameModel(TextModel):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.kinds: list[Kind] = []
        self.positions: Indices = np.arange(0)
        self._columns: Mapping[str, Series] = {}
        self._numbers = self.positions
        self._timed: Collection[str] = ()
        self._writers: dict[int, CellWriter] = {}

    def show_rows(
        self,
        columns: Mapping[str, Series],
        positions: Indices,
        numbers: Indices,
        timed: Collection[str] = (),
    ) -> None:
        """`numbers` has every row's number as read; `timed`, the dates with times of day."""
        kinds = [kind_of(each) for each in columns.values()]
        keeps_place = (list(columns), kinds, len(positions)) == (
            self.names,
            self.kinds,
            self.n_rows,
        )
        if not keeps_place:
            self.beginResetModel()
        self._columns = columns
        self.positions = positions
        self._numbers = numbers
        self._timed = timed
        self.names = list(columns)
        self.kinds = kinds
        self.headings = [
            (n, f"{n} ({KIND_WORDS[k]})") for n, k in zip(self.names, self.kinds, strict=True)
        ]
        self.n_rows = len(positions)
        self._writers = {}
        if keeps_place:
            self.dataChanged.emit(
                self.index(0, 0), self.index(self.n_rows - 1, len(self.names) - 1)
            )
        else:
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        """Long fractions are cut short; the tooltip has them whole."""
        text = self.exact(row, column)
        is_long = (
            self.is_number(column)
            and len(text.partition(".")[2]) > _MOST_DECIMALS
            and "e" not in text
        )
        return (
            rounded(float(text), max(_MOST_DECIMALS, len(text.partition(".")[0]) + 2)).replace(
                ",", ""
            )
            if is_long
            else text
        )

    def explanation(self, row: int, column: int) -> str:
        return self.exact(row, column)

    def exact(self, row: int, column: int) -> str:
        if column not in self._writers:
            name = self.names[column]
            self._writers[column] = cell_writer(self._columns[name], name in self._timed)
        return self._writers[column](self.positions[row])

    def is_number(self, column: int) -> bool:
        return self.kinds[column] is Kind.NUMERIC

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == DISPLAY and orientation == Qt.Orientation.Vertical and section < self.n_rows:
            return f"{self._numbers[self.positions[section]] + 1:,}"
        return super().headerData(section, orientation, role)
