"""Which rows to list, and in what order."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.columns import Kind, Series, codes_of, kind_of
from workbench.data.habits import Habits
from workbench.data.labels import coded
from workbench.data.reading.grid import text_of
from workbench.data.reading.retyping import typed_value
from workbench.data.schema import as_floats
from workbench.data.table import Table


def listed_rows(
    table: Table, search: str, sort_by: str | None, descending: bool, progress: Progress
) -> NDArray[np.intp]:
    """The rows in which some cell matches. Gaps sort last, and ties keep their order."""
    rows = np.arange(len(table.frame))
    search = search.strip()
    if search:
        found = np.zeros(len(rows), np.bool_)
        for column in table.columns.values():
            progress.check()
            found |= _matches(column, search, table.habits)
        rows = rows[found]
    if sort_by in table.columns:
        keys = pa.array(_keys(table.columns[str(sort_by)]), from_pandas=True).take(rows)
        order = pc.array_sort_indices(keys, order="descending" if descending else "ascending")
        rows = rows[np.asarray(order)]
    return rows


def _matches(column: Series, search: str, habits: Habits) -> NDArray[np.bool_]:
    """Words and dates match on any part; numbers, on their value."""
    kind = kind_of(column)
    if kind is Kind.NUMERIC:
        try:
            return np.asarray(as_floats(column) == typed_value(search, kind, habits))
        except InputError:
            return np.zeros(len(column), np.bool_)
    if kind is Kind.NOMINAL:
        codes, levels = coded(column)
        is_match = [search.casefold() in level.casefold() for level in levels]
        return np.array([*is_match, False])[codes]
    if kind is Kind.DATE and search.strip("0123456789-: "):
        try:
            return np.asarray(column.dt.normalize() == typed_value(search, kind, habits))
        except InputError:
            return np.zeros(len(column), np.bool_)
    return np.asarray(
        pc.match_substring(text_of(column).text, search, ignore_case=True).fill_null(False)
    )


def _keys(column: Series) -> Series:
    if kind_of(column) is Kind.NOMINAL:
        return pd.Series(np.where(codes_of(column) < 0, np.nan, codes_of(column)))
    return column.str.lower() if kind_of(column) is Kind.TEXT else column
