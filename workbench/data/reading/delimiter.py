"""Which character separates the fields of a text file."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from operator import add

_CANDIDATES = "\t;|,"
SAMPLE_BYTES = 1 << 16


def find_delimiter(sample: str) -> str:
    """The one that splits the most lines alike. clevercsv, which is slow, settles ties."""
    marks = [mark for mark in _CANDIDATES if mark in sample]
    if len(marks) == 1 and next(_widths(sample, marks[0]), 0) > 1:
        return marks[0]
    agreement = {mark: _agreement(sample, mark) for mark in marks}
    best = max(agreement.values(), default=0)
    if best == 0:
        # One column. A comma in it is a decimal mark or punctuation.
        return next((mark for mark in _CANDIDATES if mark not in sample), _CANDIDATES[0])
    tied = [mark for mark, lines in agreement.items() if lines == best]
    if len(tied) == 1:
        return tied[0]
    import clevercsv

    dialect = clevercsv.Detector().detect(sample[: SAMPLE_BYTES // 8], delimiters=tied)
    return str(dialect.delimiter) if dialect and dialect.delimiter in tied else tied[0]


def usual_width(sample: str, mark: str) -> int:
    """A guess, by which the quick way of reading is tried."""
    lines = sample.split("\n")
    spans_lines = '"' in sample and any(line.count('"') % 2 for line in lines)
    widths = Counter(_widths(sample if spans_lines else "\n".join(lines[::8]), mark))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _agreement(sample: str, mark: str) -> int:
    widths = list(_widths(sample, mark))
    several = [width for width in widths if width > 1]
    if not several or (widths[0] == 1 and _is_one_column(list(_split(sample, mark)), mark)):
        return 0
    return max(Counter(several).values())


def _is_one_column(rows: list[list[str]], mark: str) -> bool:
    """Under a one-word heading: the mark is rare, or only ever stands between digits."""
    split = [row for row in rows if len(row) > 1]
    between_digits = all(len(r) == 2 and r[0][-1:].isdigit() and r[1][:1].isdigit() for r in split)
    return (mark == "," and between_digits) or (len(split) < 2 and len(rows) > 3)


def _widths(sample: str, mark: str) -> Iterator[int]:
    if '"' in sample or mark == " ":
        return map(len, _split(sample, mark))
    marks = map(str.count, filter(None, sample.split("\n")), repeat(mark))
    return map(add, marks, repeat(1))


def _split(sample: str, mark: str) -> Iterator[list[str]]:
    records = csv.reader(io.StringIO(sample), delimiter=mark, skipinitialspace=True)
    return filter(None, records)
