"""Cells as a file holds them, before anything is decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Indices, Mask
from workbench.data.texts import (
    TEXT,
    Texts,
    as_arrow,
    is_filled,
    taken,
)

type Row = tuple[str | None, ...]


_PROBED_CELLS = 8
_TO_TEXT = pc.CastOptions.safe(TEXT)


@dataclass(frozen=True)
class Cells:
    """One column: trimmed text, null where blank."""

    text: Texts
    stored: Mask | None = None
    """Cells that the file holds as numbers, so that no decimal mark needs guessing."""

    def take(self, rows: Indices) -> Cells:
        """The cells of `rows`, which ascend."""
        return _taken([self], rows)[0]


@dataclass(frozen=True)
class Grid:
    """Row 0 is the first row of the file or sheet, even if blank."""

    columns: list[Cells]
    field_counts: Indices | None = None
    """For delimited text that is not regular, how many fields each row had."""
    whole: Texts | None = None
    """The columns end to end, if they lie so: a look at all then costs one call."""
    _seen: dict[int, Row] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def fill(self) -> NDArray[np.int32]:
        """How many cells of each row hold something."""
        fill = np.empty(len(self.columns[0].text) if self.columns else 0, np.int32)
        texts = [cells.text for cells in self.columns] if self.whole is None else [self.whole]
        fill[:] = len(self.columns)
        for text in texts:
            if text.null_count:
                fill -= np.add.reduce(~is_filled(text).reshape(-1, len(fill)), dtype=np.int32)
        return fill

    def take(self, rows: Indices) -> list[Cells]:
        """Each column's cells in `rows`, which ascend."""
        return _taken(self.columns, rows)

    def rows(self, indices: Indices) -> list[Row]:
        """They are kept, as each look visits every column."""
        wanted = indices.tolist()
        if new := list(filterfalse(self._seen.__contains__, wanted)):
            self._seen.update(zip(new, self._fetched(np.array(new)), strict=True))
        return list(map(self._seen.__getitem__, wanted))

    def _fetched(self, indices: Indices) -> Iterator[Row]:
        if self.whole is None:
            places = as_arrow(indices)
            columns = (pc.call_function("take", [each.text, places]) for each in self.columns)
            return zip(*(text.to_pylist() for text in columns), strict=True)
        tops = np.arange(0, len(self.whole), len(self.fill))
        cells = iter(taken(self.whole, (indices[:, None] + tops).ravel()).to_pylist())
        return zip(*[cells] * len(tops), strict=True)


def _taken(columns: list[Cells], rows: Indices) -> list[Cells]:
    return [
        Cells(text, None if cells.stored is None else cells.stored[rows])
        for text, cells in zip(_texts(columns, rows), columns, strict=True)
    ]


def _texts(columns: list[Cells], rows: Indices) -> list[Texts]:
    if len(rows) and (start := int(rows[0])) + len(rows) - 1 == rows[-1]:
        return [cells.text.slice(start, len(rows)) for cells in columns]
    places = pa.array(rows)
    return [cells.text.take(places) for cells in columns]


def first_cells(text: Texts, count: int = _PROBED_CELLS) -> list[str]:
    """Enough of a column to rule out most readings."""
    cells = list(filter(None, text.slice(0, count).to_pylist()))
    if cells or not text.null_count:
        return cells
    return list(taken(text, is_filled(text).nonzero()[0][:count]).to_pylist())


def columns_of(rows: Sequence[Sequence[str | None]], width: int) -> list[Texts]:
    """Turn rows into `width` columns, padding the short rows."""
    flat: list[str | None] = []
    for row in rows:
        flat += row
        flat += [None] * (width - len(row))
    return [pa.array(flat[index::width], TEXT) for index in range(width)]


def text_of(values: Any) -> Cells:
    """Typed values as cells that read back the same."""
    array = pa.array(values)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    text = array.cast(TEXT)
    if pa.types.is_timestamp(array.type):
        text = pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "")
    return Cells(text, is_filled(text) if pa.types.is_floating(array.type) else None)


def number_text(values: Floats) -> Texts:
    """Long whole numbers, such as account numbers, keep their digits rather than an exponent."""
    text = pc.call_function("cast", [as_arrow(values)], _TO_TEXT)
    sizes = np.abs(values)
    if not np.count_nonzero(long := sizes >= 1e10):
        return text
    long &= (sizes < 1e16) & (values == np.floor(values))
    digits = pa.array(np.where(long, values, 0).astype(np.int64)).cast(TEXT)
    return pc.if_else(long, digits, text)
