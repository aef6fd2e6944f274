"""One sheet of a workbook as a grid."""

import datetime as dt
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CellError

from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.reading.bundles import bundles, parted
from workbench.data.reading.frame import READ_SHARE
from workbench.data.reading.grid import TEXT, Cells, Floats, Grid, Mask, Texts, tidy

_CELLS_PER_BATCH = 50_000
_NUMBER, _WORDS, _OTHER = range(3)
_PLAIN_TYPES = {float: _NUMBER, int: _NUMBER, str: _WORDS, type(None): _WORDS}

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
    step = max(_CELLS_PER_BATCH // sheet.width, 1)
    texts, masks = list[Texts](), list[Mask]()
    while batch := [row[-sheet.width :] for row in islice(rows, step)]:
        progress.report(READ_SHARE * (1 + len(texts) * step / height) / 2, "Reading the rows")
        text, stored = _converted(list(chain.from_iterable(batch)))
        texts.append(text)
        masks.append(stored)
    text, stored = pa.concat_arrays(texts), np.concatenate(masks)
    columns = _columns(text, stored, sheet.width)
    notices = _fill_merges(columns, merges, sheet.start[1])
    return Grid(columns), notices


def _columns(text: Texts, stored: Mask, width: int) -> list[Cells]:
    """Cells that come row by row, as columns."""
    starts = np.arange(0, len(text), width)
    columns = []
    for bundle in bundles(range(width), len(starts)):
        whole = text.take(np.add.outer(bundle, starts).ravel())
        parts = parted(whole, len(bundle))
        columns += [Cells(part, stored[i::width]) for i, part in zip(bundle, parts, strict=True)]
    return columns


def _converted(cells: list[Any]) -> tuple[Texts, Mask]:
    """The cells as text, and which of them were numbers."""
    values = np.fromiter(cells, object, len(cells))
    types = np.fromiter(map(_PLAIN_TYPES.get, map(type, cells), repeat(_OTHER)), np.int8)
    stored, other = types == _NUMBER, types == _OTHER
    numbers = _number_text(values[stored].astype(np.float64))
    values[other] = [_text(value) for value in values[other]]
    values[stored] = None
    return pc.replace_with_mask(tidy(pa.array(values, TEXT)), stored, numbers), stored


def _number_text(values: Floats) -> Texts:
    """Long whole numbers, such as account numbers, keep their digits rather than an exponent."""
    numbers = pa.array(values)
    long = (np.abs(values) >= 1e10) & (np.abs(values) < 1e16) & (values == np.floor(values))
    if not long.any():
        return numbers.cast(TEXT)
    digits = pa.array(np.where(long, values, 0).astype(np.int64)).cast(TEXT)
    return pc.if_else(long, digits, numbers.cast(TEXT))


def _text(value: Any) -> str:
    if isinstance(value, dt.date):
        return str(value)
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
