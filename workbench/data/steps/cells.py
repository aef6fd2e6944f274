"""Correcting single cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.labels import coded, nominal, respelt
from workbench.data.reading.retyping import typed_value
from workbench.data.recipe import Step
from workbench.data.table import Table

_MOST_WITNESSES = 40


def with_value(column: Series, where: NDArray[np.bool_], value: Any) -> Any:
    """The column with a value, or None for a gap, in some rows. A new category is added."""
    if kind_of(column) is not Kind.NOMINAL:
        return column.mask(where, value)
    codes, levels = coded(column)
    if value is None:
        return nominal(np.where(where, -1, codes), levels)
    (level,) = respelt([str(value)], levels)
    levels += [level] * (level not in levels)
    return nominal(np.where(where, levels.index(level), codes), levels)


@dataclass(frozen=True, kw_only=True)
class SetCell(Step):
    replays = False

    row: int = 0
    value: Any = None

    def change(self, column: Series) -> Any:
        return with_value(column, np.asarray(column.index == self.row), self.value)


@dataclass(frozen=True, kw_only=True)
class EditCell(Step):
    """It knows its row by the row's other cells too, and so finds it again in a changed file."""

    title = "Edit a cell"
    most_columns = 1

    row: int = 0
    text: str = ""
    witnesses: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def at(cls, table: Table, position: int, column: str, text: str) -> EditCell:
        """For the row at `position` of the table's frame. Empty text makes a gap."""
        row = int(table.row_numbers[position])
        # What a step has learnt may change with the file, so those columns cannot vouch.
        learnt = {name for step in table.recipe if step.learns for name in step.columns}
        names = [name for name in table.columns if name in table.source and name not in learnt]
        cells = tuple(
            (name, table.columns[name].iloc[position]) for name in names[:_MOST_WITNESSES]
        )
        return cls(columns=(column,), row=row, text=text, witnesses=cells)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        kind = kind_of(frame[self.columns[0]])
        value = typed_value(self.text, kind) if self.text.strip() else None
        for candidates in (frame[frame.index == self.row], frame):
            if len(rows := self._matching(candidates)):
                return [SetCell(columns=self.columns, row=int(rows[0]), value=value)]
        raise InputError("The row that it changed is no longer there, or has itself changed.")

    def _matching(self, frame: pd.DataFrame) -> pd.Index[Any]:
        for name, value in self.witnesses:
            if name in frame:
                frame = frame[frame[name].isna() if pd.isna(value) else frame[name].isin([value])]
        return frame.index

    def __str__(self) -> str:
        value = quoted(self.text) if self.text.strip() else "missing"
        return f"Set {self.named} of row {self.row + 1:,} to {value}"
