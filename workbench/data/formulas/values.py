"""What a formula computes with: a column of one kind, or a single value that stands for one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.core.errors import InputError
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.frames import typed_column
from workbench.data.labels import coded, nominal
from workbench.data.schema import as_floats

_LAST_SECOND = 253_402_300_799  # Of the year 9999.
_FIRST_SECOND = -62_135_596_800


class Sort(StrEnum):
    NUMBER = "a number"
    DATE = "a date"
    TEXT = "text"
    TRUTH = "a yes or no"


@dataclass(frozen=True, eq=False)
class Value:
    sort: Sort
    data: Any
    """Floats with NaN for gaps (dates as seconds, yes as 1), or Arrow strings."""

    def need(self, *sorts: Sort, user: str) -> Any:
        if self.sort not in sorts:
            raise InputError(f"“{user}” needs {sorts[0]}, not {self.sort}.")
        return self.data

    def number(self, user: str) -> Any:
        return self.need(Sort.NUMBER, Sort.TRUTH, user=user)

    def text(self, user: str) -> Any:
        """As Arrow broadcasts it."""
        data = self.need(Sort.TEXT, user=user)
        return data[0] if len(data) == 1 else data

    @property
    def gaps(self) -> Any:
        return np.asarray(self.data.is_null()) if self.sort is Sort.TEXT else np.isnan(self.data)


def texts(data: Any) -> Value:
    """From a list, or from whatever Arrow returned."""
    array = pa.array([data.as_py()] if isinstance(data, pa.Scalar) else data, pa.large_string())
    return Value(Sort.TEXT, array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)


def floats(data: Any, sort: Sort = Sort.NUMBER) -> Value:
    """Division by zero and the like give gaps."""
    if isinstance(data, pa.Scalar | pa.Array):
        data = np.asarray(
            (pa.array([data]) if isinstance(data, pa.Scalar) else data).cast(pa.float64())
        )
    is_sound = (
        (data >= _FIRST_SECOND) & (data <= _LAST_SECOND) if sort is Sort.DATE else np.isfinite(data)
    )
    return Value(sort, np.where(is_sound, data, np.nan))


def value_of(column: Series) -> Value:
    kind = kind_of(column)
    if kind in (Kind.NUMERIC, Kind.DATE):
        return Value(Sort.NUMBER if kind is Kind.NUMERIC else Sort.DATE, as_floats(column))
    if kind is Kind.TEXT:
        return texts(column)
    codes, levels = coded(column)
    return Value(Sort.TEXT, texts(levels).data.take(pa.array(codes, mask=codes < 0)))


def column_of(value: Value, n_rows: int) -> Any:
    """As the values of a table's column."""
    rows = np.arange(n_rows) if len(value.data) == n_rows else np.zeros(n_rows, np.intp)
    data = value.data.take(rows)
    if value.sort is Sort.TEXT:
        return typed_column(pd.Series(data, dtype="str")).array
    if value.sort is Sort.TRUTH:
        return nominal(np.nan_to_num(data, nan=-1).astype(np.int8), ("no", "yes"))
    return np.round(data * 1e6).astype("datetime64[us]") if value.sort is Sort.DATE else data
