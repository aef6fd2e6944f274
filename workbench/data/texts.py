"""Arrow arrays of text, and their bytes, at a small cost for each call."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask
from workbench.core.progress import watched

type Bytes = NDArray[np.uint8]
type Texts = Any  # An Arrow array of TEXT. pyarrow has no type information.

TEXT = pa.large_string()
NO_TEXT = pa.scalar(None, TEXT)

_RUN = 20_000  # So many texts pass through Python at a time, and then the window goes on.
_FEW_CELLS = 8
_WITHIN = pc.TakeOptions(boundscheck=False)


def as_arrow_text(texts: Sequence[str]) -> Texts:
    if len(texts) <= _RUN:
        return pa.array(texts, TEXT)
    starts = range(0, len(texts), _RUN)
    return pa.concat_arrays([as_arrow_text(texts[start : start + _RUN]) for start in starts])


def as_list(text: Texts) -> list[str]:
    cells: list[str] = text.slice(0, _RUN).to_pylist()
    for start in range(_RUN, len(text), _RUN):
        cells += text.slice(start, _RUN).to_pylist()
    return cells


def mapped(text: Texts, change: Callable[[str], str]) -> Texts:
    """For what Arrow has no function of its own. No cell may be null."""
    runs = (text.slice(at, _RUN).to_pylist() for at in range(0, len(text) or 1, _RUN))
    return pa.concat_arrays([pa.array(list(map(change, watched(run))), TEXT) for run in runs])


def bytes_of(text: Texts) -> tuple[NDArray[np.int64], Bytes]:
    """Where each cell starts and ends, and the bytes of all: far quicker to search than cells."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(text) + 1, 8 * text.offset)
    return bounds, np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


def edge_bytes(text: Texts) -> tuple[Bytes, Bytes]:
    """The first and the last byte of each cell. An empty cell has its neighbours'."""
    bounds, data = bytes_of(text)
    data = data if len(data) else np.zeros(1, np.uint8)
    places = bounds - bounds[0] if bounds[0] else bounds
    return data.take(places[:-1], mode="clip"), data.take(places[1:] - 1, mode="clip")


def top_byte(text: Texts) -> int:
    """No word with a higher byte is in the column, which rules out most words among numbers."""
    data = bytes_of(text)[1]
    return int(data[data.argmax()]) if len(data) else 0


def are_digits(data: Bytes) -> Mask:
    values = data - ord("0")  # What is below zero wraps around.
    is_digit: Mask = np.less(values, 10, out=values.view(bool))
    return is_digit


def digits_after_digits(bounds: Indices, is_digit: Mask) -> Mask:
    """Within cells whose `bounds` start at 0. There is one place more than there are bytes."""
    goes_on = np.empty(len(is_digit) + 1, bool)
    np.logical_and(is_digit[1:], is_digit[:-1], out=goes_on[1:-1])
    goes_on[bounds] = False
    return goes_on


def holding(text: Texts, chosen: Mask) -> Mask:
    """Which cells hold any of the `chosen` bytes. An empty cell goes by the byte after it."""
    bounds = bytes_of(text)[0]
    starts, found = bounds[:-1] - bounds[0], np.zeros(len(text), bool)
    count = starts.searchsorted(len(chosen))
    np.logical_or.reduceat(chosen, starts[:count], out=found[:count])
    return found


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


def cells_of(bounds: Indices, data: Any, kind: Any = TEXT) -> Any:
    """The bytes of `data` cut at `bounds`, as a large string or binary `kind`, without a copy."""
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(data)]
    return pa.Array.from_buffers(kind, len(bounds) - 1, buffers)


def one_cell(data: bytes | memoryview, kind: Any) -> Any:
    return cells_of(np.array([0, len(data)], np.int64), data, kind)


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
