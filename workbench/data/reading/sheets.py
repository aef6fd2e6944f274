"""One sheet of a workbook as a grid."""

import datetime as dt
from itertools import chain, compress, islice
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CellError

from workbench.core.arrays import Indices, Mask
from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.reading.bundles import parted
from workbench.data.reading.frame import READ_SHARE
from workbench.data.reading.grid import Cells, Grid, number_text
from workbench.data.reading.tidying import tidy
from workbench.data.texts import TEXT, Texts, taken

_CELLS_PER_BATCH = 50_000
_NO_TEXTS = pa.array([], TEXT)
_NUMBERS = frozenset((float, int))

Merge = tuple[tuple[int, int], tuple[int, int]]


def grid_of(
    sheet: CalamineSheet, merges: list[Merge], progress: Progress
) -> tuple[Grid, list[Notice]]:
    if sheet.start is None or sheet.end is None:
        return Grid([]), []
    height = sheet.end[0] + 1
    width = sheet.width
    check_table_size(height, width)
    # The rows start at the top of the sheet, the columns at the first one in use.
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    step = max(_CELLS_PER_BATCH // width, 1)
    texts = list[Texts]()
    places = list[Indices]()
    masks = list[Mask]()
    done = 0
    while batch := [row[-width:] for row in islice(rows, step)]:
        progress.report(READ_SHARE * (1 + len(masks) * step / height) / 2, "Reading the rows")
        numbers, words, stored = _converted(list(chain.from_iterable(batch)))
        texts += numbers, words
        places.append(_places(stored, done))
        masks.append(stored)
        done += len(stored)
    text = pa.concat_arrays(texts)
    stored = np.concatenate(masks)
    whole = taken(text, np.concatenate(places).reshape(-1, width).T.ravel())
    columns = [Cells(part, stored[i::width]) for i, part in enumerate(parted(whole, width))]
    notices = _fill_merges(columns, merges, sheet.start[1])
    return Grid(columns, whole=None if notices else whole), notices


def _places(stored: Mask, first: int) -> Indices:
    """Where each cell is, counting from `first`, once the numbers stand before the rest."""
    places = np.empty(len(stored), np.intp)
    places[(~stored).argsort(kind="stable")] = np.arange(first, first + len(stored))
    return places


def _converted(cells: list[Any]) -> tuple[Texts, Texts, Mask]:
    """The numbers as text, the other cells as text, and which cells were the numbers."""
    is_number = bytes(map(_NUMBERS.__contains__, map(type, cells)))
    numbers = np.fromiter(compress(cells, is_number), np.float64)
    stored = np.frombuffer(is_number, bool)
    others = compress(cells, (~stored).tobytes())
    words = [cell if cell is None or type(cell) is str else _text(cell) for cell in others]
    return number_text(numbers) if len(numbers) else _NO_TEXTS, tidy(pa.array(words, TEXT)), stored


def _text(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return value.isoformat(" ")
    if isinstance(value, dt.date):
        return value.isoformat()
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
