"""One sheet of a workbook as a grid."""

import datetime as dt
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CellError

from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.reading.frame import READ_SHARE
from workbench.data.reading.grid import TEXT, Cells, Grid, Mask, Texts, as_numpy, tidy

_CELLS_PER_BATCH = 50_000
_FEWEST_ROWS_PER_BATCH = 100

Merge = tuple[tuple[int, int], tuple[int, int]]


def grid_of(
    sheet: CalamineSheet, merges: list[Merge], progress: Progress
) -> tuple[Grid, list[Notice]]:
    if sheet.start is None or sheet.end is None:
        return Grid([]), []
    height = sheet.end[0] + 1
    check_table_size(height, sheet.width)
    # The rows start at the top of the sheet, the columns at the first one in use.
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    step = max(_CELLS_PER_BATCH // sheet.width, _FEWEST_ROWS_PER_BATCH)
    batches: list[list[tuple[Texts, Mask]]] = []
    while batch := [row[-sheet.width :] for row in islice(rows, step)]:
        share = len(batches) * step / height
        progress.report(READ_SHARE * (1 + share) / 2, "Reading the rows")
        batches.append([_converted(values) for values in zip(*batch, strict=True)])
    columns = [
        Cells(pa.concat_arrays([text for text, _ in parts]), np.concatenate([s for _, s in parts]))
        for parts in zip(*batches, strict=True)
    ]
    notices = _fill_merges(columns, merges, sheet.start[1])
    return Grid(columns), notices


def _converted(values: tuple[Any, ...]) -> tuple[Texts, Mask]:
    """The cells as text, and which of them were numbers."""
    types = set(map(type, values)) - {type(None)}
    if types == {str}:
        return tidy(pa.array(values, TEXT)), np.zeros(len(values), bool)
    if types == {float}:
        numbers = pa.array(values, pa.float64())
        return _number_text(numbers), as_numpy(numbers.is_valid())
    stored = np.array([type(value) in (float, int) for value in values])
    pairs = list(zip(values, stored.tolist(), strict=True))
    words = tidy(pa.array([None if number else _text(value) for value, number in pairs], TEXT))
    if not stored.any():
        return words, stored
    numbers = pa.array([float(value) if number else None for value, number in pairs], pa.float64())
    return pc.coalesce(_number_text(numbers), words), stored


def _number_text(numbers: Any) -> Texts:
    """Long whole numbers, such as account numbers, keep their digits rather than an exponent."""
    values = as_numpy(numbers)
    long = (np.abs(values) >= 1e10) & (np.abs(values) < 1e16) & (values == np.floor(values))
    if not long.any():
        return numbers.cast(TEXT)
    digits = pa.array(np.where(long, values, 0).astype(np.int64)).cast(TEXT)
    return pc.if_else(long, digits, numbers.cast(TEXT))


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _fill_merges(columns: list[Cells], merges: list[Merge], first_column: int) -> list[Notice]:
    """A cell merged down several rows belongs to each. One merged across keeps its first column."""
    sources: dict[int, Any] = {}
    for (top, left), (bottom, _) in merges:
        index = left - first_column
        if bottom > top and 0 <= index < len(columns):
            if index not in sources:
                sources[index] = np.arange(len(columns[index].text))
            sources[index][top : bottom + 1] = top
    for index, rows in sources.items():
        cells = columns[index]
        columns[index] = Cells(cells.text.take(rows), np.asarray(cells.stored)[rows])
    return [Notice("Repeated each merged cell in the rows that it spans.")] if sources else []
