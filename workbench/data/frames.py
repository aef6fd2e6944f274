"""Any DataFrame as a `Table`, so that Python users get what spreadsheet users get."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.wording import quoted
from workbench.data.columns import Series, is_free_text
from workbench.data.labels import in_natural_order
from workbench.data.table import Table

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?")
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
_DATES = {"datetime64", "datetime", "date"}


def as_table(data: Table | pd.DataFrame) -> Table:
    if isinstance(data, Table):
        return data
    frame = with_text_names(data)
    check_table_size(*frame.shape)
    table = Table(frame)
    for place, (name, column) in enumerate(table.columns.items()):
        if (typed := typed_column(column)) is not column:
            frame.isetitem(place, typed)  # type: ignore[arg-type]
            table.columns[name], typed.name = typed, name
    return table


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a Table or a DataFrame, not {type(frame).__name__}.")
    names = list(map(str, given := frame.columns.tolist()))
    if len(set(names)) < len(names):
        name, count = next(each for each in Counter(names).items() if each[1] > 1)
        raise InputError(f"{count} columns are named {quoted(name)}; names must differ.")
    renumbered = frame.reset_index(drop=True)
    return renumbered if names == given else renumbered.set_axis(names, axis="columns")


def typed_column(column: Series) -> Series:
    """The column as float64, category, datetime64 or string. Levels keep their own type."""
    if type(column.dtype) is pd.CategoricalDtype or column.dtype == np.float64:
        return column
    content = infer_dtype(column, skipna=True)
    if content in _NUMBERS:
        return _as_numbers(column)
    if content in _DATES:
        return pd.to_datetime(column).dt.tz_localize(None)
    if content in ("timedelta64", "timedelta"):
        return pd.to_timedelta(column).dt.total_seconds()
    return _as_labels(column if content in ("string", "boolean") else column.astype("str"))


def _as_numbers(column: Series) -> Series:
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind != "O"
    numbers = (
        np.asarray(column.values, np.float64)
        if is_plain
        else column.to_numpy(np.float64, na_value=np.nan)
    )
    return pd.Series(numbers, column.index, copy=False)


def _as_labels(column: Series) -> Series:
    column = column.mask(column.isin([""]))
    codes, found = pd.factorize(column)
    labels = found.tolist()
    if labels and all(_ISO_DATE.fullmatch(str(label)) for label in labels):
        dates = pd.to_datetime(column, errors="coerce", format="ISO8601")
        if dates.count() == column.count():
            return dates
    mean_length = sum(len(str(label)) for label in labels) / max(len(labels), 1)
    if is_free_text(int((codes >= 0).sum()), len(labels), mean_length):
        return column.astype("str")
    return in_natural_order(column, codes, found if found.dtype == "str" else pd.Index(labels))
