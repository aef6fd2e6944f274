"""Cells as a file holds them, before anything is decided."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Indices, Mask

Texts: TypeAlias = Any  # An Arrow array of TEXT. pyarrow has no type information.
Row: TypeAlias = tuple[str | None, ...]

TEXT = pa.large_string()
NO_TEXT = pa.scalar(None, TEXT)

_PROBED_CELLS = 8
_TO_TEXT = pc.CastOptions.safe(TEXT)
_WITHIN = pc.TakeOptions(boundscheck=False)
# Every kind of space, and the invisible marks that pasting leaves behind.
_PADDING = pc.TrimOptions(
    " \t\r\n\v\f\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
)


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
    _seen: dict[int, Row] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def fill(self) -> NDArray[np.int32]:
        """How many cells of each row hold something."""
        fill = np.zeros(len(self.columns[0].text) if self.columns else 0, np.int32)
        gappy = [cells.text for cells in self.columns if cells.text.null_count]
        fill += len(self.columns) - len(gappy)
        for text in gappy:
            fill += is_filled(text)
        return fill

    def take(self, rows: Indices) -> list[Cells]:
        """Each column's cells in `rows`, which ascend."""
        return _taken(self.columns, rows)

    def rows(self, indices: Indices) -> list[Row]:
        """The rows at `indices`, which ascend. They are kept, as each look visits every column."""
        wanted = indices.tolist()
        if new := list(filterfalse(self._seen.__contains__, wanted)):
            columns = [text.to_pylist() for text in _texts(self.columns, new)]
            self._seen.update(zip(new, zip(*columns, strict=True), strict=True))
        return list(map(self._seen.__getitem__, wanted))


def _taken(columns: list[Cells], rows: Indices) -> list[Cells]:
    return [
        Cells(text, None if cells.stored is None else cells.stored[rows])
        for text, cells in zip(_texts(columns, rows), columns, strict=True)
    ]


def _texts(columns: list[Cells], rows: Indices | list[int]) -> list[Texts]:
    if len(rows) and (start := int(rows[0])) + len(rows) - 1 == rows[-1]:
        return [cells.text.slice(start, len(rows)) for cells in columns]
    places = pa.array(rows)
    return [cells.text.take(places) for cells in columns]


def tidy(text: Texts) -> Texts:
    """Trim each cell, and make the empty ones null. Text that is tidy is returned itself."""
    bounds, data = bytes_of(text)
    if _may_be_padded(text, data):
        text = pc.utf8_trim(text, options=_PADDING)
        bounds, _ = bytes_of(text)
    has_text = bounds[1:] != bounds[:-1]
    if text.null_count:
        has_text &= is_filled(text)  # A cell that was made null may have kept its bytes.
    is_tidy = np.count_nonzero(has_text) + text.null_count == len(text)
    return text if is_tidy else blanked(text, has_text)


def _may_be_padded(text: Texts, data: NDArray[np.uint8]) -> bool:
    def is_odd(some: NDArray[np.uint8]) -> bool:
        # Signed, so that everything beyond ASCII is negative.
        return bool(len(some)) and some.view(np.int8).min() <= ord(" ")

    return is_odd(data) and any(map(is_odd, edge_bytes(text)))


def edge_bytes(text: Texts) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The first and the last byte of each cell. An empty cell has its neighbours'."""
    bounds, data = bytes_of(text)
    places = bounds - bounds[0] if bounds[0] else bounds
    return data.take(places[:-1], mode="clip"), data.take(places[1:] - 1, mode="clip")


def blanked(text: Texts, kept: Mask) -> Texts:
    """Null but for the `kept` cells, without a copy."""
    validity = pa.py_buffer(np.packbits(kept, bitorder="little"))
    bounds = pa.py_buffer(bytes_of(text)[0])
    return pa.Array.from_buffers(TEXT, len(text), [validity, bounds, text.buffers()[2]])


def first_cells(text: Texts, count: int = _PROBED_CELLS) -> list[str]:
    """Enough of a column to rule out most readings."""
    cells = list(filter(None, text.slice(0, count).to_pylist()))
    if cells or not text.null_count:
        return cells
    return list(taken(text, is_filled(text).nonzero()[0][:count]).to_pylist())


def bytes_of(text: Texts) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Where each cell starts and ends, and the bytes of all: far quicker to search than cells."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(text) + 1, 8 * text.offset)
    return bounds, np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


def is_filled(text: Texts) -> Mask:
    """Which cells are not null, straight from Arrow's bitmap."""
    if not text.null_count:
        return np.ones(len(text), bool)
    bitmap = np.frombuffer(text.buffers()[0], np.uint8)
    bits = np.unpackbits(bitmap, count=text.offset + len(text), bitorder="little")
    return bits[text.offset :].view(bool)


def top_byte(text: Texts) -> int:
    """No word with a higher byte is in the column, which rules out most words among numbers."""
    data = bytes_of(text)[1]
    return int(data[data.argmax()]) if len(data) else 0


def one_cell(data: bytes | memoryview, kind: Any) -> Any:
    """All of `data` as one cell of a large string or binary `kind`, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(kind, 1, [None, offsets, pa.py_buffer(data)])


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


def cast_all(text: Texts, options: Any) -> NDArray[Any] | None:
    """The cells as another type, if all cast. Failing is slow: it words an error for each."""
    try:
        values = pc.call_function("cast", [text], options)
    except pa.ArrowInvalid:
        return None
    return as_numpy(values)


def taken(text: Texts, places: Indices) -> Texts:
    """As `text.take`, without its detours, for `places` that are known to lie within."""
    return pc.call_function("take", [text, as_arrow(places.astype(np.int64, copy=False))], _WITHIN)


def as_arrow(numbers: NDArray[Any]) -> Any:
    """A contiguous array of numbers, without a copy."""
    buffers = [None, pa.py_buffer(numbers)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def as_numpy(array: Any) -> NDArray[Any]:
    values: NDArray[Any] = array.to_numpy(zero_copy_only=False)
    return values


def matches(text: Texts, pattern: str) -> Mask:
    """Which cells hold the RE2 `pattern`."""
    found = pc.match_substring_regex(text, pattern)
    return as_numpy(found.fill_null(False) if found.null_count else found)


def among(text: Texts, choices: Sequence[str]) -> Mask:
    if len(text) <= _PROBED_CELLS:
        return np.array([cell in choices for cell in text.to_pylist()], bool)
    if len(choices) == 1 and not text.null_count:
        return as_numpy(pc.equal(text, pa.scalar(choices[0], TEXT)))
    return as_numpy(pc.is_in(text, pa.array(choices, TEXT)))
