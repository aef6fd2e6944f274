"""Arrow arrays of text, and their bytes, at a small cost for each call."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask

Texts: TypeAlias = Any  # An Arrow array of TEXT. pyarrow has no type information.

TEXT = pa.large_string()
NO_TEXT = pa.scalar(None, TEXT)
RUN = 20_000
"""So many texts pass through Python at a time, and then the window goes on."""

_FEW_CELLS = 8
_WITHIN = pc.TakeOptions(boundscheck=False)


def as_arrow_text(texts: Sequence[str]) -> Texts:
    """Many are turned in runs, between which the window goes on."""
    if len(texts) <= RUN:
        return pa.array(texts, TEXT)
    starts = range(0, len(texts), RUN)
    return pa.concat_arrays([as_arrow_text(texts[start : start + RUN]) for start in starts])


def bytes_of(text: Texts) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Where each cell starts and ends, and the bytes of all: far quicker to search than cells."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(text) + 1, 8 * text.offset)
    return bounds, np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


def edge_bytes(text: Texts) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The first and the last byte of each cell. An empty cell has its neighbours'."""
    bounds, data = bytes_of(text)
    places = bounds - bounds[0] if bounds[0] else bounds
    return data.take(places[:-1], mode="clip"), data.take(places[1:] - 1, mode="clip")


def top_byte(text: Texts) -> int:
    """No word with a higher byte is in the column, which rules out most words among numbers."""
    data = bytes_of(text)[1]
    return int(data[data.argmax()]) if len(data) else 0


def is_filled(text: Texts) -> Mask:
    """Which cells are not null, straight from Arrow's bitmap."""
    if not text.null_count:
        return np.ones(len(text), bool)
    bitmap = np.frombuffer(text.buffers()[0], np.uint8)
    bits = np.unpackbits(bitmap, count=text.offset + len(text), bitorder="little")
    return bits[text.offset :].view(bool)


def blanked(text: Texts, kept: Mask) -> Texts:
    """Null but for the `kept` cells, without a copy."""
    validity = pa.py_buffer(np.packbits(kept, bitorder="little"))
    bounds = pa.py_buffer(bytes_of(text)[0])
    return pa.Array.from_buffers(TEXT, len(text), [validity, bounds, text.buffers()[2]])


def one_cell(data: bytes | memoryview, kind: Any) -> Any:
    """All of `data` as one cell of a large string or binary `kind`, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(kind, 1, [None, offsets, pa.py_buffer(data)])


def as_arrow(numbers: NDArray[Any]) -> Any:
    """A contiguous array of numbers, without a copy."""
    buffers = [None, pa.py_buffer(numbers)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def as_numpy(array: Any) -> NDArray[Any]:
    values: NDArray[Any] = array.to_numpy(zero_copy_only=False)
    return values


def taken(text: Texts, places: Indices) -> Texts:
    """As `text.take`, without its detours, for `places` that are known to lie within."""
    return pc.call_function("take", [text, as_arrow(places.astype(np.int64, copy=False))], _WITHIN)


def cast_all(text: Texts, options: Any) -> NDArray[Any] | None:
    """The cells as another type, if all cast. Failing is slow: it words an error for each."""
    try:
        values = pc.call_function("cast", [text], options)
    except pa.ArrowInvalid:
        return None
    return as_numpy(values)


def matches(text: Texts, pattern: str) -> Mask:
    """Which cells hold the RE2 `pattern`."""
    found = pc.match_substring_regex(text, pattern)
    return as_numpy(found.fill_null(False) if found.null_count else found)


def among(text: Texts, choices: Sequence[str]) -> Mask:
    if len(text) <= _FEW_CELLS:
        return np.array([cell in choices for cell in text.to_pylist()], bool)
    if len(choices) == 1 and not text.null_count:
        return as_numpy(pc.equal(text, pa.scalar(choices[0], TEXT)))
    return as_numpy(pc.is_in(text, pa.array(choices, TEXT)))
