"""The quick way, for columns with nothing but finite numbers as programs write them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.reading.bundles import joined
from workbench.data.reading.grid import (
    Floats,
    Mask,
    Texts,
    bytes_of,
    cast_all,
    first_cells,
    matches,
)
from workbench.data.reading.numbers import first_code, may_be_codes

_MAYBE_NUMBER = re.compile(r"[-+]*[0-9.]+(?:[eE].*)?")
_MAYBE_THOUSANDS = re.compile(r"^[-+]?(?:[0-9]{1,3}|[1-9][0-9]{0,2}\.[0-9]{3})$")
_TO_FLOAT = pc.CastOptions.safe(pa.float64())


class Plain(NamedTuple):
    values: Floats
    has_point: bool
    may_be_thousands: bool
    """Whether every point could be a thousands mark, as in 1.250."""
    has_code: bool
    """Whether, among whole numbers, some cell would not survive as a number."""


def plain_numbers(texts: Sequence[Texts]) -> list[Plain | None]:
    """Read columns of one height together. Those that hold anything else give `None`."""
    probes = [first_cells(text) for text in texts]
    likely = [i for i, probe in enumerate(probes) if all(map(_MAYBE_NUMBER.fullmatch, probe[:2]))]
    found: list[Plain | None] = [None] * len(texts)
    if likely:
        read = _read([texts[i] for i in likely], [probes[i] for i in likely])
        for index, plain in zip(likely, read, strict=True):
            found[index] = plain
    return found


def _read(texts: list[Texts], probes: list[list[str]]) -> list[Plain | None]:
    whole = joined(texts)
    flat = cast_all(whole, _TO_FLOAT)
    if flat is None and len(texts) == 1:
        return [None]
    if flat is None:
        return [_read([text], [probe])[0] for text, probe in zip(texts, probes, strict=True)]
    values = flat.reshape(len(texts), -1)
    finite = _throughout(texts, np.isfinite(flat))
    points = _have_points(whole, len(texts))
    suspects = np.zeros(values.shape, bool)
    if not all(points):
        suspects = may_be_codes(whole, flat).reshape(values.shape)
    doubts = _may_be_thousands(texts, probes, points)
    found: list[Plain | None] = []
    for place, (text, row, point) in enumerate(zip(texts, values, points, strict=True)):
        has_code = not point and bool(suspects[place].any() and first_code(text, row))
        found.append(Plain(row, point, doubts[place], has_code) if finite[place] else None)
    return found


def _throughout(texts: list[Texts], holds: Mask) -> list[bool]:
    """For each column, whether the joined mask, false for blanks, is true for all other cells."""
    rows = holds.reshape(len(texts), -1)
    return [
        bool(np.count_nonzero(row) == len(row) - text.null_count)
        for text, row in zip(texts, rows, strict=True)
    ]


def _have_points(whole: Texts, width: int) -> list[bool]:
    bounds, data = bytes_of(whole)
    edges = bounds[np.arange(width + 1) * (len(whole) // width)] - bounds[0]
    has_bytes = edges[1:] > edges[:-1]
    points = np.zeros(width, bool)
    points[has_bytes] = np.logical_or.reduceat(data == ord("."), edges[:-1][has_bytes])
    return list(points.tolist())


def _may_be_thousands(
    texts: list[Texts], probes: list[list[str]], points: list[bool]
) -> list[bool]:
    doubts = [
        point and all(map(_MAYBE_THOUSANDS.match, probe))
        for point, probe in zip(points, probes, strict=True)
    ]
    if not any(doubts):
        return doubts
    doubted = [text for text, doubt in zip(texts, doubts, strict=True) if doubt]
    verdicts = iter(_throughout(doubted, matches(joined(doubted), _MAYBE_THOUSANDS.pattern)))
    return [doubt and next(verdicts) for doubt in doubts]
