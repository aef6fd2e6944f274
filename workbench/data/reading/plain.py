"""The quick way, for columns with nothing but finite numbers as programs write them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Mask
from workbench.data.reading.bundles import joined
from workbench.data.reading.grid import Texts, bytes_of, cast_all, matches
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


def plain_numbers(texts: Sequence[Texts], probes: Sequence[list[str]]) -> list[Plain | None]:
    """Read columns of one height together, given their first cells. Others give `None`."""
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
    codes = _with_codes(texts, values, [place for place, point in enumerate(points) if not point])
    doubts = _may_be_thousands(texts, probes, points)
    return [
        Plain(values[place], point, doubts[place], place in codes) if finite[place] else None
        for place, point in enumerate(points)
    ]


def _with_codes(texts: list[Texts], values: Floats, places: list[int]) -> set[int]:
    """Those of the columns at `places` in which some cell would not survive as a number."""
    if not places:
        return set()
    numbers = values if len(places) == len(texts) else values.take(places, axis=0)
    suspects = may_be_codes(joined([texts[place] for place in places]), numbers.ravel())
    return {
        place
        for place, row in zip(places, suspects.reshape(numbers.shape), strict=True)
        if np.count_nonzero(row) and first_code(texts[place], values[place])
    }


def _throughout(texts: list[Texts], holds: Mask) -> list[bool]:
    """For each column, whether the joined mask, false for blanks, is true for all other cells."""
    rows = holds.reshape(len(texts), -1)
    return [
        bool(np.count_nonzero(row) == len(row) - text.null_count)
        for text, row in zip(texts, rows, strict=True)
    ]


def _have_points(whole: Texts, width: int) -> list[bool]:
    bounds, data = bytes_of(whole)
    edges = bounds[:: len(whole) // width].tolist()
    is_point = data == ord(".")
    first = edges[0]
    return [
        bool(np.count_nonzero(is_point[start - first : end - first]))
        for start, end in pairwise(edges)
    ]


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
