"""The shared typing step, for columns and cells that are already in a table."""

from typing import Any

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.wording import quoted
from workbench.data.columns import KIND_WORDS, Kind, Series, kind_of
from workbench.data.habits import PLAIN_HABITS, Habits
from workbench.data.labels import coded, relabelled
from workbench.data.reading.grid import Cells, text_of
from workbench.data.reading.kinds import read_column
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.tidying import tidy


def retyped(column: Series, kind: Kind, habits: Habits = PLAIN_HABITS) -> Any:
    """The values that the column would have, had it been read as `kind`."""
    if kind_of(column) is kind:
        return column.array
    if kind is Kind.NOMINAL and kind_of(column) is Kind.NUMERIC:
        codes, names = coded(column)
        return relabelled(codes, names, sorted(names, key=float))
    cells = text_of(column)
    # Words that were let stand when the file was read are not missing markers now.
    overrides = Overrides(missing=()) if kind in (Kind.NOMINAL, Kind.TEXT) else Overrides()
    return read_column(Cells(tidy(cells.text), cells.stored), kind, overrides, habits).values


def typed_value(text: str, kind: Kind, habits: Habits = PLAIN_HABITS) -> Any:
    """A number or date as someone typed it; other kinds stay text."""
    if kind in (Kind.NOMINAL, Kind.TEXT):
        return text.strip()
    cells = Cells(tidy(text_of([text]).text))
    read = read_column(cells, kind, Overrides(), habits)
    if pd.isna(read.values[0]):
        raise InputError(f"{quoted(text)} is not a {KIND_WORDS[kind]}.")
    # The window shows points where such a file has commas, so neither settles it.
    if read.in_doubt and kind is Kind.NUMERIC and habits.decimal == ",":
        raise InputError(f"{quoted(text)} could be read two ways; write it as 1250, or as 1,25.")
    if read.in_doubt and kind is Kind.DATE and not habits.date_order:
        raise InputError(
            f"Day and month could be either way round in {quoted(text)}; write year-month-day."
        )
    return read.values[0]
