"""A rough look at a grid's first rows, for finding where its table starts and ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property, lru_cache

import numpy as np

from workbench.core.arrays import Indices
from workbench.data.reading import markers
from workbench.data.reading.grid import Grid, Row
from workbench.data.reading.numbers import CURRENCY
from workbench.data.texts import bytes_of

_SURVEYED_ROWS = 200
_SURVEYED_CELLS = 20_000
_FEWEST_ROWS = 20
_JUDGED_CELLS = 4_000
_FIRST_ROWS = 3
MOST_SUMMARIES = 6
"""Of the last rows, so many may be totals and the like."""

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_VALUE = re.compile(
    r"-?[0-9][0-9.]*+|[0-9]++-[0-9]++-[0-9]++"  # The next lines cover these too, but slowly.
    rf"|[-+−(]?\s*(?:{CURRENCY})?\s*[-+−(]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?(?:%|{CURRENCY})?[-)]?"
    rf"|(?:\d+[-/.]\d+[-/.]\d+|\d+[- ]{_MONTH}[- ]\d+|{_MONTH} \d+,? \d+|\d+:\d\d)(?:[T :]\d.*)?"
)
_PLAIN_NUMBERS = re.compile(r"(?:-?[0-9][0-9.]{0,40}+(?:\0|\Z))++")


class Look(IntEnum):
    BLANK = auto()
    MARKER = auto()
    VALUE = auto()
    WORDS = auto()


_VOTES = {Look.VALUE: 1, Look.WORDS: -2}


@lru_cache(1024)
def look_of(cell: str | None) -> Look:
    if cell is None:
        return Look.BLANK
    if len(cell) < 50 and not cell.isalpha() and _VALUE.fullmatch(cell):
        return Look.VALUE
    return Look.MARKER if cell.lower() in markers.AMONG_VALUES else Look.WORDS


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


@dataclass(frozen=True)
class Survey:
    grid: Grid
    indices: Indices
    """Where in the grid the `rows` are. None of them is blank."""
    first_rows: list[Row]
    """Mostly these settle it, and the others need not be fetched."""
    usual_fill: int
    value_columns: list[int]
    """Those that hold mostly numbers or dates."""
    _looks: dict[Row, list[Look]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def rows(self) -> list[Row]:
        return self.grid.rows(self.indices)

    def row(self, position: int) -> Row:
        return (self.first_rows if position < len(self.first_rows) else self.rows)[position]

    def looks(self, row: Row) -> list[Look]:
        """What `row` holds where numbers or dates belong."""
        if row not in self._looks:
            self._looks[row] = [look_of(row[column]) for column in self.value_columns]
        return self._looks[row]

    def recurring(self, position: int) -> int:
        """How many of a row's cells are found again below it, in rows that differ from it."""
        row = self.row(position)
        below = zip(*filter(row.__ne__, self.rows[position + 1 :]), strict=True)
        return sum(cell is not None and cell in own for cell, own in zip(row, below, strict=False))

    def may_recur(self, position: int) -> Iterator[bool]:
        """For each of a row's cells. Its column's bytes tell that, with no rows fetched."""
        start, count = (
            int(self.indices[position]) + 1,
            int(self.indices[-1] - self.indices[position]),
        )
        for cell, cells in zip(self.row(position), self.grid.columns, strict=True):
            if cell is not None:
                yield cell.encode() in bytes_of(cells.text.slice(start, count))[1].tobytes()

    def starts_at_left(self, row: Row) -> bool:
        column = row.index(filled(row)[0])
        return not column or not any(any(other[:column]) for other in self.rows)

    def is_sparse(self, row: Row) -> bool:
        return 2 * len(filled(row)) <= self.usual_fill


def survey_of(grid: Grid, occupied: Indices) -> Survey:
    """Look at the first of the `occupied` rows."""
    depth = min(max(_SURVEYED_CELLS // len(grid.columns), _FEWEST_ROWS), _SURVEYED_ROWS)
    indices = occupied[:depth]
    fills = grid.fill.take(indices)
    several = fills[fills > 1]
    several = several[len(several) // 3 :]
    several.sort()
    usual_fill = int(several[len(several) // 2] if len(several) > 1 else fills.max())
    full = indices[fills > usual_fill // 2]
    # The later rows are the likeliest to be data.
    judged = min(max(_JUDGED_CELLS // len(grid.columns), 4), _FEWEST_ROWS)
    later = full[max(len(full) // 3, 1) :][-judged:] if len(full) > 1 else indices[-1:]
    first = indices[:_FIRST_ROWS]
    rows = grid.rows(np.concatenate([later, first, occupied[-MOST_SUMMARIES:]]))
    columns = zip(*rows[: len(later)], strict=True)
    value_columns = [place for place, cells in enumerate(columns) if _are_values(cells)]
    return Survey(grid, indices, rows[len(later) :][: len(first)], usual_fill, value_columns)


def _are_values(cells: Row) -> bool:
    """Whether values outnumber words by over two to one. Stops once the rest cannot change that."""
    if _PLAIN_NUMBERS.fullmatch("\0".join(filter(None, cells))):
        return True
    lead = 0
    left = len(cells)
    for cell in cells:
        lead += _VOTES.get(look_of(cell), 0)
        left -= 1
        if not -left < lead <= 2 * left:
            break
    return lead > 0
