"""Dates as people write them: 2024-03-05  5/3/24  05.03.2024 14:30  March 5, 2024."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices
from workbench.core.progress import watched
from workbench.data.reading.date_spellings import ANY_SPELLING, SERIAL, Layout, layout_of
from workbench.data.reading.days import NO_TIME, midnights
from workbench.data.reading.findings import Finding, Topic
from workbench.data.reading.marked import cast_beside_markers, is_marker
from workbench.data.reading.markers import Counts
from workbench.data.reading.parsed import Parsed, better_of
from workbench.data.reading.shapes import Shapes
from workbench.data.texts import Texts, as_numpy, top_byte

_TO_MOMENT = pc.CastOptions.safe(pa.timestamp("us"))
_MAYBE_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]|$)")
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_FIRST_SHORT_YEAR, _MOST_DECIMALS = 1940, 9
_ORDER_WORDS = {"dmy": "the day first", "mdy": "the month first"}


def iso_dates(text: Texts, first_cells: list[str]) -> tuple[NDArray[np.datetime64], Counts] | None:
    """The quick way, for a column of ISO 8601 dates without a zone. With them, its markers."""
    if not all(_MAYBE_ISO.match(cell) or is_marker(cell) for cell in first_cells):
        return None
    values, marked = cast_beside_markers(text, 1, _TO_MOMENT)
    return None if values is None or marked[0] is None else (values, marked[0])


def parse_dates(
    text: Texts, counts: Indices, order: str | None, *, fixed: bool, requested: bool = False
) -> Parsed:
    """Read each different `text`, in the given `order` unless the other one fits more cells."""
    lower = pc.call_function("utf8_lower", [text]) if top_byte(text) >= ord("A") else text
    shapes = Shapes(lower, ANY_SPELLING)
    layouts = [layout_of(shape, requested=requested) for shape in watched(shapes.all)] or [Layout()]
    parts = Layout._make(zip(*layouts, strict=True))
    year = 100 * shapes.two_digits(parts.century) + shapes.two_digits(parts.year)
    if any(parts.has_short_year):
        in_full = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
        year = np.where(shapes.spread(parts.has_short_year, bool), in_full, year)
    day, month = shapes.two_digits(parts.day), shapes.two_digits(parts.month)
    for number, unwritten in (day, parts.unwritten_day), (month, parts.unwritten_month):
        if any(unwritten):
            number += shapes.spread(unwritten, np.intp)
    clock = _clock(shapes, parts) if any(parts.hour) else None

    def moments(order: str) -> NDArray[np.datetime64]:
        swap = (month - day) * shapes.spread(parts.is_open, bool) if order == "mdy" else 0
        days = midnights(year, month - swap, day + swap)
        return days if clock is None else days + clock

    order = order or ("dmy" if any(parts.has_dotted_day) else "mdy")
    parsed = Parsed(moments(order))
    if not fixed and any(parts.is_open):
        _weigh_orders(parsed, order, moments, counts)
    if requested and (is_serial := shapes.where(SERIAL.fullmatch)).any():
        seconds = as_numpy(text.filter(is_serial).cast(pa.float64())) * 86_400
        parsed.values[is_serial] = _SERIAL_ZERO + seconds.round().astype("timedelta64[s]")
    if any(parts.has_short_year):
        span = [str(_FIRST_SHORT_YEAR), str(_FIRST_SHORT_YEAR + 99)]
        parsed.findings.append(Finding(Topic.SHORT_YEARS, span))
    if any(parts.has_zone):
        parsed.findings.append(Finding(Topic.ZONES))
    return parsed


def _weigh_orders(
    parsed: Parsed, order: str, moments: Callable[[str], NDArray[np.datetime64]], counts: Indices
) -> None:
    other_order = "dmy" if order == "mdy" else "mdy"
    other = moments(other_order)
    other_wins, tied = better_of(parsed.values, other, counts)
    if other_wins:
        parsed.values, order = other, other_order
    if not tied:
        parsed.proven = order
    elif not np.array_equal(parsed.values, other, equal_nan=True):
        parsed.in_doubt = True
        parsed.findings.append(Finding(Topic.GUESSED_ORDER, [_ORDER_WORDS[order]]))


def _clock(shapes: Shapes, parts: Layout) -> NDArray[np.timedelta64]:
    hour, minute, second = map(shapes.two_digits, (parts.hour, parts.minute, parts.second))
    if any(parts.half):
        half = shapes.spread(parts.half, np.intp)
        hour = np.where(half, hour % 12 + 12 * (half - 1), hour)
    clock = ((hour * 60 + minute) * 60 + second) * 1_000_000
    if most := min(max(parts.decimals), _MOST_DECIMALS):
        fraction = np.zeros(len(clock))
        for place in range(1, most + 1):
            spans = zip(parts.second, parts.decimals, strict=True)
            ends = [(end + 1 + place) * (place <= count) for end, count in spans]
            fraction += shapes.two_digits(ends) % 10 * 10.0 ** (6 - place)
        clock += fraction.round().astype(np.int64)
    return np.where((hour <= 24) & (minute < 60) & (second < 61), clock.view("m8[us]"), NO_TIME)
