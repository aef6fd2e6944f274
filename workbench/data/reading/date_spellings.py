"""The ways in which people write dates, and where each has its numbers."""

import re
from functools import cache
from typing import Any, NamedTuple

SERIAL = re.compile(r"\d{5}(?:\.\d+)?", re.ASCII)
"""A spreadsheet's count of days."""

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
    "[ \u202f]?"
    r"(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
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
ANY_SPELLING = re.sub(
    r"\?P<\w+>",
    "?:",
    f"{_WEEKDAY}(?:{'|'.join(_SPELLINGS + _REQUESTED_SPELLINGS)}){_TIME}|{SERIAL.pattern}",
)
# Every run of plain letters that a date may hold, besides a weekday; and a few more.
_WORDS = frozenset(re.findall("[a-z]+", " ".join([*_SPELLINGS, _TIME, "am pm"])))
_WORD, _DIGITS, _TWO_DIGITS = re.compile("[a-z]+"), re.compile("[0-9]+"), re.compile("[0-9]{2}")
_ANY_MONTH = re.compile("|".join(_MONTHS))


def may_be_date(label: str) -> bool:
    """True of every date that is read without being asked for, and of few other labels."""
    words = _WORD.findall(label := label.lower())
    if not (all(map(_may_be_in_date, words)) and _TWO_DIGITS.search(label)):
        return False
    groups = len(_DIGITS.findall(label))
    return (
        groups == 3
        or (3 < groups < 10 and ":" in label)
        or bool(words and _ANY_MONTH.search(label))
    )


def _may_be_in_date(word: str) -> bool:
    """Two may be joined, as in 1stMar."""
    return word in _WORDS or word[:3] in _WEEKDAYS or (word[:2] in _WORDS and word[2:] in _WORDS)


class Layout(NamedTuple):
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
    has_short_year: Any = False
    has_zone: Any = False
    has_dotted_day: Any = False
    is_open: Any = False
    """Whether day and month may be the other way round."""


def layout_of(shape: str, *, requested: bool) -> Layout:
    """By the first spelling that fits the lower-case `shape`."""
    spellings = _SPELLINGS + _REQUESTED_SPELLINGS * requested
    tries = (_pattern(spelling).fullmatch(shape) for spelling in spellings)
    if not (found := next(filter(None, tries), None)):
        return Layout()
    cells = found.groupdict("")
    ends = {part: len(shape[: found.end(part)].encode()) for part, cell in cells.items() if cell}
    return Layout(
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
        has_short_year=len(cells["year"]) == 2,
        has_zone="zone" in ends,
        has_dotted_day=day > 0 and shape.encode().startswith(b".", day),
        is_open="either" in ends,
    )


@cache
def _pattern(spelling: str) -> re.Pattern[str]:
    return re.compile(_WEEKDAY + spelling + _TIME, re.ASCII)
