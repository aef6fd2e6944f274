"""The quick way, for columns with nothing but numbers as programs write them, and markers."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Mask
from workbench.data.reading.bundles import joined
from workbench.data.reading.grid import first_cells
from workbench.data.reading.marked import cast_beside_markers, is_marker
from workbench.data.reading.markers import Counts
from workbench.data.reading.numbers import first_code, may_be_codes
from workbench.data.texts import Texts, bytes_of, matches

_MAYBE_NUMBER = re.compile(r"[-+]*[0-9.]+(?:[eE].*)?")
_MAYBE_THOUSANDS = re.compile(r"^[-+]?(?:[0-9]{1,3}|[1-9][0-9]{0,2}\.[0-9]{3})$")
_LATER_PROBES = 32, 200
_TO_FLOAT = pc.CastOptions.safe(pa.float64())


class Plain(NamedTuple):
    values: Floats
    has_point: bool
    may_be_thousands: bool
    """Whether every point could be a thousands mark, as in 1.250."""
    has_code: bool
    """Whether, among whole numbers or beside markers, some cell would not survive as a number."""
    markers: Counts


def plain_numbers(
    texts: Sequence[Texts], probes: Sequence[list[str]], asked: Iterable[int]
) -> dict[int, Plain | None]:
    """Try the `asked` among columns of one height together, given their first cells."""
    likely = [place for place in asked if _may_be_numbers(probes[place])]
    read = _read([texts[i] for i in likely], [probes[i] for i in likely]) if likely else []
    return dict(zip(likely, read, strict=True))


def _may_be_numbers(probe: list[str]) -> bool:
    if all(map(_MAYBE_NUMBER.fullmatch, probe[:2])):
        return True
    return all(is_marker(cell) or _MAYBE_NUMBER.fullmatch(cell) for cell in probe)


def _read(texts: list[Texts], probes: list[list[str]]) -> list[Plain | None]:
    whole = joined(texts)
    flat, marked = cast_beside_markers(whole, len(texts), _TO_FLOAT)
    if flat is None and len(texts) == 1:
        return [None]
    if flat is None:
        return [_read([text], [probe])[0] for text, probe in zip(texts, probes, strict=True)]
    values = flat.reshape(len(texts), -1)
    is_finite = np.isfinite(values)
    counts = {
        place: each
        for place, each in enumerate(marked)
        if each is not None and _is_all_read(texts[place], is_finite[place], each)
    }
    n_points = _count_points(whole, len(texts))
    points = {place: n_points[place] > _points_in(each) for place, each in counts.items()}
    codes = _with_codes(texts, values, [i for i, point in points.items() if counts[i] or not point])
    found: list[Plain | None] = [None] * len(texts)
    for place, point in points.items():
        in_doubt = point and _may_be_thousands(texts[place], probes[place], is_finite[place])
        found[place] = Plain(values[place], point, in_doubt, place in codes, counts[place])
    return found


def _is_all_read(text: Texts, is_finite: Mask, marked: Counts) -> bool:
    return bool(np.count_nonzero(is_finite) + text.null_count + sum(marked.values()) == len(text))


def _with_codes(texts: list[Texts], values: Floats, places: list[int]) -> set[int]:
    """Those of the columns at `places` in which some cell would not survive as a number."""
    if not places:
        return set()
    numbers = values if len(places) == len(texts) else values.take(places, axis=0)
    suspects = may_be_codes(joined([texts[place] for place in places]), numbers.ravel())
    suspects &= np.floor(numbers.ravel()) == numbers.ravel()
    return {
        place
        for place, row in zip(places, suspects.reshape(numbers.shape), strict=True)
        if np.count_nonzero(row) and first_code(texts[place], values[place])
    }


def _count_points(whole: Texts, width: int) -> list[int]:
    bounds, data = bytes_of(whole)
    edges = bounds[:: len(whole) // width].tolist()
    is_point = data == ord(".")
    first = edges[0]
    return [
        int(np.count_nonzero(is_point[start - first : end - first]))
        for start, end in pairwise(edges)
    ]


def _points_in(marked: Counts) -> int:
    """As in n.a."""
    return sum(word.count(".") * count for word, count in marked.items()) if marked else 0


def _may_be_thousands(text: Texts, probe: list[str], is_number: Mask) -> bool:
    """Most columns are ruled out by their first cells, or failing that by a few more."""

    def fit(cells: list[str]) -> bool:
        return all(_MAYBE_THOUSANDS.match(cell) or is_marker(cell) for cell in cells)

    if not (fit(probe) and all(fit(first_cells(text, count)) for count in _LATER_PROBES)):
        return False
    return len(text) <= _LATER_PROBES[-1] or bool(
        matches(text, _MAYBE_THOUSANDS.pattern)[is_number].all()
    )
