"""Dates as people write them: 2024-03-05  5/3/24  05.03.2024 14:30  March 5, 2024."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Indices
from workbench.data.reading.findings import Finding, Topic
from workbench.data.reading.marked import Counts, cast_beside_markers, is_marker
from workbench.data.reading.parsed import Parsed, better_of
from workbench.data.texts import TEXT, Texts, as_numpy, bytes_of, matches, taken, top_byte

NO_DATE = np.datetime64("NaT", "us")

_TO_MOMENT = pc.CastOptions.safe(pa.timestamp("us"))
_MAYBE_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_FIRST_SHORT_YEAR = 1940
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
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"[ \x{202f}]?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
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
    if not _TWO_DIGITS.search(label := label.lower()):
        return False
    groups = len(_DIGITS.findall(label))
    if not (groups == 3 or (groups > 3 and ":" in label) or _ANY_MONTH.search(label)):
        return False
    return all(map(_may_be_in_date, _WORD.findall(label)))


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
    parts = _parts(pc.utf8_lower(text), _SPELLINGS + _REQUESTED_SPELLINGS * requested)
    order = order or ("dmy" if _has_dotted_days(text) else "mdy")
    parsed = Parsed(_moments(parts, order))
    if not fixed and not np.isnan(parts["either"]).all():
        other_order = "dmy" if order == "mdy" else "mdy"
        other = _moments(parts, other_order)
        other_wins, tied = better_of(parsed.values, other, counts)
        if other_wins:
            parsed.values, order = other, other_order
        if not tied:
            parsed.proven = order
        elif not np.array_equal(parsed.values, other, equal_nan=True):
            parsed.in_doubt = True
            parsed.findings.append(Finding(Topic.GUESSED_ORDER, [_ORDER_WORDS[order]]))
    if requested:
        serial = matches(text, r"^\d{5}(?:\.\d+)?$")
        seconds = as_numpy(text.filter(serial).cast(pa.float64())) * 86_400
        parsed.values[serial] = _SERIAL_ZERO + seconds.round().astype("timedelta64[s]")
    if (parts["year"] < 100).any():
        span = [str(_FIRST_SHORT_YEAR), str(_FIRST_SHORT_YEAR + 99)]
        parsed.findings.append(Finding(Topic.SHORT_YEARS, span))
    if parts["zone"].any():
        parsed.findings.append(Finding(Topic.ZONES))
    return parsed


def _has_dotted_days(text: Texts) -> bool:
    return ord(".") in bytes_of(text)[1] and bool(matches(text, r"^\d\d?\.").any())


def _parts(text: Texts, spellings: tuple[str, ...]) -> dict[str, Floats]:
    """Each cell's year, month and so on, from the first spelling that fits it."""
    defaults = dict.fromkeys(("year", "either", "other"), np.nan) | {"month": 1.0, "day": 1.0}
    defaults |= dict.fromkeys(("hour", "minute", "second", "half", "zone"), 0.0)
    parts = {part: np.full(len(text), default) for part, default in defaults.items()}
    unread = np.arange(len(text))
    # A shorter pattern compiles and runs sooner.
    weekday = _WEEKDAY * (has_words := top_byte(text) >= ord("a"))
    time = _TIME * (ord(":") in bytes_of(text)[1])
    if has_words:
        unread = unread[matches(text, r"\d\d")]
    for spelling in spellings:
        if not len(unread):
            break
        found = pc.extract_regex(taken(text, unread), f"^{weekday}{spelling}{time}$")
        fits = as_numpy(found.is_valid())
        if fits.any():
            for group, cells in zip(found.type, found.filter(fits).flatten(), strict=True):
                part = "month" if group.name == "name" else group.name
                parts[part][unread[fits]] = _part_values(group.name, cells)
            unread = unread[~fits]
    return parts


def _part_values(group: str, cells: Texts) -> NDArray[Any]:
    if group == "name":
        positions = as_numpy(pc.index_in(cells, pa.array(list(_MONTHS), TEXT)))
        months: NDArray[Any] = np.array(list(_MONTHS.values()))[positions]
        return months
    if group == "half":
        return as_numpy(pc.index_in(cells, pa.array(["", "am", "pm"], TEXT)))
    if group == "zone":
        return as_numpy(pc.binary_length(cells))
    is_optional = group in ("hour", "minute", "second")
    return as_numpy((pc.utf8_lpad(cells, 1, "0") if is_optional else cells).cast(pa.float64()))


def _moments(parts: dict[str, Floats], order: str) -> NDArray[np.datetime64]:
    is_open = ~np.isnan(parts["either"])
    day_part, month_part = ("either", "other") if order == "dmy" else ("other", "either")
    day = np.where(is_open, parts[day_part], parts["day"])
    month = np.where(is_open, parts[month_part], parts["month"])
    valid = ~np.isnan(parts["year"]) & (month >= 1) & (month <= 12)
    year = np.nan_to_num(parts["year"])
    year = np.where(year < 100, _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100, year)
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months + (day - 1).astype(np.int64).astype("timedelta64[D]")
    hour = np.where(parts["half"], parts["hour"] % 12 + 12 * (parts["half"] - 1), parts["hour"])
    valid &= days.astype("datetime64[M]") == months
    valid &= (hour <= 24) & (parts["minute"] < 60) & (parts["second"] < 61)
    seconds = (hour * 60 + parts["minute"]) * 60 + parts["second"]
    clock = np.round(seconds * 1e6).astype(np.int64).astype("timedelta64[us]")
    return np.where(valid, days + clock, NO_DATE)
