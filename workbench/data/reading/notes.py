"""Notes below a table."""

import re

import numpy as np

from workbench.core.arrays import Indices
from workbench.data.reading.grid import Grid, Row
from workbench.data.reading.survey import Look, Survey, filled, look_of

_MOST_NOTES = 40
_NOTE_OPENING = re.compile(
    r"(?i)[*†©`]|# |(?:notes?|sources?|quelle|generated|exported|printed|prepared|end of)\b"
    r"|\(?\d+ (?:rows?|records?)\b"
)
_SENTENCE_WORDS = 4


def count_notes(grid: Grid, survey: Survey, body: Indices) -> int:
    """How many of the last rows of `body` are notes. In doubt, a row is data."""
    if survey.usual_fill < 2 or len(body) < 2:
        return 0
    tail = body[1:][-_MOST_NOTES:]
    if not _may_be_note(survey, grid.rows(tail[-1:])[0]):
        return 0
    rows = grid.rows(tail)
    thin = len(rows) - 1
    while thin > 0 and _may_be_note(survey, rows[thin - 1]):
        thin -= 1
    gaps = np.diff(body) > 1
    # A gap means nothing in a file that has one after every row.
    set_apart = gaps[-len(tail) :] & (2 * gaps.sum() <= len(gaps) + 1)
    if sum(_is_scattered(survey, row) for row in rows[thin:]) > 1:
        return len(rows) - thin
    for position in range(thin, len(rows)):
        row = rows[position]
        if _reads_as_note(survey, row) or (set_apart[position] and _is_aside(survey, row)):
            return len(rows) - position
    return 0


def _is_scattered(survey: Survey, row: Row) -> bool:
    """Words where numbers belong, with nothing at the start of the row."""
    return Look.WORDS in survey.looks(row) and not survey.starts_at_left(row)


def _may_be_note(survey: Survey, row: Row) -> bool:
    cells = filled(row)
    if survey.is_sparse(row) and Look.VALUE not in survey.looks(row):
        return True
    if len(cells) <= 2 and _is_aside(survey, row):
        return True
    # A sentence that its own commas have split.
    is_split = len(cells) <= 3 and " " in cells[0] and Look.VALUE not in survey.looks(row)
    return is_split and _opens_note(survey, row)


def _is_aside(survey: Survey, row: Row) -> bool:
    first = filled(row)[0]
    return look_of(first) is Look.WORDS and (survey.is_sparse(row) or first.endswith(":"))


def _opens_note(survey: Survey, row: Row) -> bool:
    alike = sum(_NOTE_OPENING.match(cell) is not None for cell in _cells_above(survey, row))
    return not alike and _NOTE_OPENING.match(filled(row)[0]) is not None


def _reads_as_note(survey: Survey, row: Row) -> bool:
    if _opens_note(survey, row):
        return True
    first = filled(row)[0]
    if Look.VALUE in survey.looks(row):
        return first.endswith(":")
    longest = max((len(cell.split()) for cell in _cells_above(survey, row)), default=0)
    in_value_column = row.index(first) in survey.value_columns
    return len(first.split()) >= (2 if in_value_column else max(_SENTENCE_WORDS, 2 * longest))


def _cells_above(survey: Survey, row: Row) -> list[str]:
    """What full rows hold in the column where `row` starts."""
    column = row.index(filled(row)[0])
    full = [other for other in survey.rows if len(filled(other)) >= survey.usual_fill]
    return filled(tuple(other[column] for other in full[1:] if other != row))
