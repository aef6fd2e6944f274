"""Which row names the columns, if any does."""

import re
from collections import Counter
from itertools import filterfalse, islice, pairwise

import numpy as np

from workbench.core.arrays import Indices
from workbench.data.reading.grid import Row
from workbench.data.reading.survey import Look, Survey, filled, look_of

_WIDEST_TITLE = 3
_PERIOD = re.compile(r"(?P<year>(?:19|20)\d\d)|\d+[-/.]\d+[-/.]\d+")


def find_start(survey: Survey) -> tuple[int, bool]:
    """The grid row where the table starts, and whether it is a header."""
    position, is_header = _above_values(survey) if survey.value_columns else _above_words(survey)
    return int(survey.indices[position]), is_header


def find_units(survey: Survey, header: int) -> Indices:
    """The row below the header, if it has words over the numbers and little else: kg, %, cm."""
    position = int(survey.indices.searchsorted(header + 1))
    below: Indices = survey.indices[:-2][position : position + 1]
    if below.tolist() != [header + 1] or survey.usual_fill < 2:
        return below[:0]
    row = survey.row(position)
    looks = survey.looks(row)
    cells = filled(row)
    worded = Look.VALUE not in looks and (Look.WORDS in looks or set(cells) == {"-"})
    unlabelled = len(cells) == len(looks) - looks.count(Look.BLANK)
    bracketed = all(cell[0] in "([-" for cell in cells)
    return below if worded and (unlabelled or bracketed) else below[:0]


def _above_values(survey: Survey) -> tuple[int, bool]:
    """A header has words where the data has numbers or dates; of several, take the fullest."""
    best, best_fill = None, 0
    for position in range(len(survey.indices)):
        row = survey.row(position)
        fill = len(filled(row))
        if _names_values(survey, position, is_first=best is None):
            after_gap = _follows_gap(survey, position)
            labelled = best is not None and (
                _is_remark(survey.row(best)) or _groups(survey, best, position)
            )
            if fill > best_fill or (fill == best_fill and (after_gap or labelled)):
                best, best_fill = position, fill
        elif Look.VALUE in survey.looks(row) and not _is_title(survey, position):
            break
    if best is not None:
        return best, True
    return next(p for p in range(len(survey.indices)) if not _is_only_title(survey, p)), False


def _groups(survey: Survey, upper: int, lower: int) -> bool:
    """Whether a row repeats names, as Q1 Q1 Q2 Q2 does, over one that tells them apart."""
    above, below = survey.row(upper), survey.row(lower)
    repeats = any(a is not None and a == b for a, b in pairwise(above))
    return repeats and len(set(zip(above, below, strict=True))) == len(below)


def with_groups(headings: Row, above: Row) -> Row | None:
    """Repeated headings under their groups' names, if that tells them apart: 'Q1 sales'."""
    counts = Counter(filled(headings))
    groups = [""]
    for cell in above:
        groups.append(cell or groups[-1])
    joined = tuple(
        f"{group} {name}" if group and name and counts[name] > 1 else name or own
        for group, own, name in zip(groups[1:], above, headings, strict=True)
    )
    is_clearer = len(counts) < counts.total() and len(set(filled(joined))) == len(filled(joined))
    return joined if is_clearer else None


def _names_values(survey: Survey, position: int, *, is_first: bool) -> bool:
    row = survey.row(position)
    cells = filled(row)
    lone_first = len(cells) == 1 < survey.usual_fill and survey.starts_at_left(row)
    if lone_first or (2 * len(cells) < survey.usual_fill and not _is_above_data(survey, position)):
        return False
    looks = survey.looks(row)
    words, values = looks.count(Look.WORDS), looks.count(Look.VALUE)
    if words and words >= values:
        return True
    if values:
        return _is_series(survey, position, beside_words=words > 0)
    # The numbers may go unnamed, as row numbers do, or under a name like None or Missing.
    below = {cell for other in survey.rows[position + 1 :] for cell in other}
    return is_first and below.isdisjoint(cells)


def _is_above_data(survey: Survey, position: int) -> bool:
    below = survey.rows[position + 1 : position + 2]
    return any(Look.WORDS not in survey.looks(row) and not survey.is_sparse(row) for row in below)


def _is_series(survey: Survey, position: int, *, beside_words: bool) -> bool:
    """Whether the row's values are headings: years, dates or 1, 2, 3 over data that is not."""

    def period(cell: str | None) -> str | None:
        found = _PERIOD.fullmatch(cell or "")
        return found and (found.lastgroup or "date")

    row = survey.row(position)
    columns = [c for c in survey.value_columns if look_of(row[c]) is Look.VALUE]
    cells = [row[column] or "" for column in columns]
    if position + 1 == len(survey.indices) or len(set(cells)) < len(cells):
        return False
    if all(map(period, cells)):
        below = survey.rows[position + 1 :]
        alike = sum(period(other[c]) == period(row[c]) for other in below for c in columns)
        return not alike if len(columns) == 1 else 2 * alike < len(below) * len(columns)
    if not all(cell.isdecimal() for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    if beside_words:
        return len(steps) == 1 and min(steps) > 0
    return steps == {1} and int(cells[0]) <= 1 and len(cells) > 3


def _above_words(survey: Survey) -> tuple[int, bool]:
    """Among words alone, the first full row is the header unless its cells recur below it."""
    positions = range(len(survey.indices))
    position = next((p for p in positions if not _is_title(survey, p)), 0)
    width = len(filled(survey.row(position)))
    absent = filterfalse(None, survey.may_recur(position))
    if 2 * len(list(islice(absent, (width + 1) // 2))) >= width:
        return position, True
    return position, 2 * survey.recurring(position) <= width


def _is_title(survey: Survey, position: int) -> bool:
    """Whether the row is too thin to be part of the table, or stands apart above fuller ones."""
    row = survey.row(position)
    if survey.is_sparse(row) or _is_remark(row):
        return True
    too_wide = min(survey.usual_fill, _WIDEST_TITLE + 1)
    if len(filled(row)) >= too_wide:
        return False
    gaps = np.flatnonzero(np.diff(survey.indices[position:]) > 1)
    if not len(gaps):
        return False
    last = position + int(gaps[0])
    widest = max(len(filled(other)) for other in survey.rows[position : last + 1])
    return widest < min(too_wide, len(filled(survey.row(last + 1))))


def _is_only_title(survey: Survey, position: int) -> bool:
    """Without a header to mark the start, a thin row with a value in it counts as data."""
    row = survey.row(position)
    if position + 1 == len(survey.indices) or not _is_title(survey, position):
        return False
    return _is_remark(row) or Look.VALUE not in survey.looks(row)


def _is_remark(row: Row) -> bool:
    """Such as 'Exported:' beside a date."""
    cells = filled(row)
    return len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")


def _follows_gap(survey: Survey, position: int) -> bool:
    return position > 0 and bool(survey.indices[position] - survey.indices[position - 1] > 1)
