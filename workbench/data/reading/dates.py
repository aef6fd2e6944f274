"""Dates as people write them: 2024-03-05  5/3/24  05.03.2024 14:30  March 5, 2024."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices
from workbench.core.progress import watched
from workbench.data.reading.days import FIRST_SHORT_YEAR, NO_TIME, midnights
from workbench.data.reading.findings import Finding, Topic
from workbench.data.reading.marked import cast_beside_markers, is_marker
from workbench.data.reading.markers import Counts
from workbench.data.reading.parsed import Parsed, better_of
from workbench.data.reading.shapes import Shapes
from workbench.data.texts import Texts, as_numpy, top_byte

_TO_MOMENT = pc.CastOptions.safe(pa.timestamp("us"))
_MAYBE_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]|$)")
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_SERIAL, _DOTTED_DAY = re.compile(r"1{5}(?:\.1+)?"), re.compile(r"11?\.")
_MOST_DECIMALS = 9
_MONTH_NAMES = (
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär mrz märz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = rf"(?:(?:{'|'.join(_WEEKDAYS)})[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.(?P<fraction>\d+))?)?"
    r"[ \u202f]?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
# Where the order is open, `either` and `other` are the day and the month.
_SPELLINGS = (
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
    r"(?P<either>\d\d?)\. ?(?P<other>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<either>\d\d)\.(?P<other>\d\d)\.(?P<year>\d\d)",  # Stricter, as 1.2.10 is a version.
    rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
    rf"{_MONTH}[- ](?P<year>\d{{4}})",
)
# These are as often numbers or financial years, so they are dates only on request.
_REQUESTED_SPELLINGS = (
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
    r"(?P<year>\d{4})",
)
# Every run of plain letters that a date may hold, besides a weekday; and a few more.
_WORDS = frozenset(re.findall("[a-z]+", " ".join([*_SPELLINGS, _TIME, "am pm"])))
_WORD, _DIGITS, _TWO_DIGITS = re.compile("[a-z]+"), re.compile("[0-9]+"), re.compile("[0-9]{2}")
_ANY_MONTH = re.compile("|".join(_MONTHS))
_ORDER_WORDS = {"dmy": "the day first", "mdy": "the month first"}


def may_be_date(label: str) -> bool:
    """True of every date that is read without being asked for, and of few other labels."""
    words = _WORD.findall(label := label.lower())
    if not (all(map(_may_be_in_date, words)) and _TWO_DIGITS.search(label)):
        return False
    groups = len(_DIGITS.findall(label))
    return groups == 3 or (groups > 3 and ":" in label) or bool(words and _ANY_MONTH.search(label))


def _may_be_in_date(word: str) -> bool:
    """Two may be joined, as in 1stMar."""
    return word in _WORDS or word[:3] in _WEEKDAYS or (word[:2] in _WORDS and word[2:] in _WORDS)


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
    shapes = Shapes(pc.call_function("utf8_lower", [text]) if top_byte(text) >= ord("A") else text)
    spellings = _SPELLINGS + _REQUESTED_SPELLINGS * requested
    layouts = [_layout(shape, spellings) for shape in watched(shapes.all)] or [_Layout()]
    parts = _Layout._make(zip(*layouts, strict=True))
    year = 100 * shapes.two_digits(parts.century) + shapes.two_digits(parts.year)
    day, month = shapes.two_digits(parts.day), shapes.two_digits(parts.month)
    for number, unwritten in (day, parts.unwritten_day), (month, parts.unwritten_month):
        if any(unwritten):
            number += shapes.spread(unwritten, np.intp)
    clock = _clock(shapes, parts) if any(parts.hour) else None

    def moments(order: str) -> NDArray[np.datetime64]:
        swap = (month - day) * shapes.spread(parts.is_open, bool) if order == "mdy" else None
        days = (
            midnights(year, month, day)
            if swap is None
            else midnights(year, month - swap, day + swap)
        )
        return days if clock is None else days + clock

    order = order or ("dmy" if any(map(_DOTTED_DAY.match, shapes.all)) else "mdy")
    parsed = Parsed(moments(order))
    if not fixed and any(parts.is_open):
        _weigh_orders(parsed, order, moments, counts)
    if requested and (is_serial := shapes.where(_SERIAL.fullmatch)).any():
        seconds = as_numpy(text.filter(is_serial).cast(pa.float64())) * 86_400
        parsed.values[is_serial] = _SERIAL_ZERO + seconds.round().astype("timedelta64[s]")
    if np.count_nonzero((year < 100) & shapes.spread(parts.year, bool)):
        span = [str(FIRST_SHORT_YEAR), str(FIRST_SHORT_YEAR + 99)]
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


class _Layout(NamedTuple):
    """The bytes at which the numbers of a date end, or 0; for several dates, a tuple of each."""

    century: Any = 0
    year: Any = 0
    month: Any = 0
    day: Any = 0
    hour: Any = 0
    minute: Any = 0
    second: Any = 0
    decimals: Any = 0
    """How many the seconds have."""
    unwritten_month: Any = 0
    unwritten_day: Any = 0
    half: Any = 0
    has_zone: Any = False
    is_open: Any = False
    """Whether day and month may be the other way round."""


def _layout(shape: str, spellings: tuple[str, ...]) -> _Layout:
    """By the first spelling that fits."""
    tries = (_pattern(spelling).fullmatch(shape) for spelling in spellings)
    if "11" not in shape or not (found := next(filter(None, tries), None)):
        return _Layout()
    cells = found.groupdict("")
    ends = {part: len(shape[: found.end(part)].encode()) for part, cell in cells.items() if cell}
    return _Layout(
        century=ends["year"] - 2 if len(cells["year"]) > 2 else 0,
        year=ends["year"],
        month=(month := ends.get("month") or ends.get("other", 0)),
        day=(day := ends.get("day") or ends.get("either", 0)),
        hour=ends.get("hour", 0),
        minute=ends.get("minute", 0),
        second=ends.get("second", 0),
        decimals=len(cells["fraction"]),
        unwritten_month=0 if month else _MONTHS.get(cells.get("name", ""), 1),
        unwritten_day=0 if day else 1,
        half=("", "am", "pm").index(cells["half"]),
        has_zone="zone" in ends,
        is_open="either" in ends,
    )


@cache
def _pattern(spelling: str) -> re.Pattern[str]:
    return re.compile(_WEEKDAY + spelling + _TIME, re.ASCII)


def _clock(shapes: Shapes, parts: _Layout) -> NDArray[np.timedelta64]:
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
