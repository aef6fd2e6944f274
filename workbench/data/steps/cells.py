"""Correcting single cells."""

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
from workbench.data.recipe import Step, StepError
from workbench.data.steps.columns import Rename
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
    needs_fixed_labels = True

    row: int = 0
    text: str = ""
    witnesses: tuple[tuple[str, Any], ...] = ()

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        kind = kind_of(frame[self.columns[0]])
        value = typed_value(self.text, kind, self.habits) if self.text.strip() else None
        # In its old place the cell itself may differ: the file may have been corrected too.
        others = [(name, cell) for name, cell in self.witnesses if name not in self.columns]
        in_place = frame[frame.index == self.row]
        for candidates, witnesses in (
            (in_place, self.witnesses),
            (frame, self.witnesses),
            (in_place, others),
        ):
            if len(rows := _matching(candidates, witnesses)) == 1:
                return [SetCell(columns=self.columns, row=int(rows[0]), value=value)]
        raise InputError(
            "The row that it changed is no longer there, or cannot be told from others."
        )

    def __str__(self) -> str:
        value = quoted(self.text) if self.text.strip() else "missing"
        return f"Set {self.named} of row {self.row + 1:,} to {value}"


def _matching(frame: pd.DataFrame, witnesses: Sequence[tuple[str, Any]]) -> pd.Index[Any]:
    for name, value in witnesses:
        if name in frame:
            if isinstance(value, str) and kind_of(frame[name]) is Kind.NOMINAL:
                (value,) = respelt([value], coded(frame[name])[1])
            frame = frame[frame[name].isna() if pd.isna(value) else frame[name].isin([value])]
    return frame.index


def with_cell(table: Table, position: int, column: str, text: str) -> Table:
    """Correct a cell of the table's frame; empty text makes a gap.

    The correction goes as early in the recipe as it can, so that the other steps see it.
    """
    place = len(table.stages)
    row = int(table.row_numbers[position])
    frames = [table.source, *(stage.frame for stage in table.stages)]
    while place and row in frames[place - 1].index:
        step, before = table.recipe[place - 1], frames[place - 1]
        name = step.columns[0] if isinstance(step, Rename) and column not in before else column
        if (
            isinstance(step, EditCell)
            or name not in before
            or kind_of(before[name]) is not kind_of(frames[place][column])
        ):
            break
        place = place - 1
        column = name
    # What a step has learnt may change with the file, so those columns cannot vouch for the row.
    learnt = {name for step in table.recipe[:place] if step.learns for name in step.columns}
    names = [name for name in frames[place] if name in table.source and name not in learnt]
    cells = tuple((str(name), frames[place].at[row, name]) for name in names[:_MOST_WITNESSES])
    edit = EditCell(columns=(column,), row=row, text=text, witnesses=cells)
    try:
        return table.with_recipe(*table.recipe[:place], edit, *table.recipe[place:])
    except StepError as error:
        raise (InputError(error.cause) if error.step is edit else error) from None
