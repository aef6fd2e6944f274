"""A rough look at a grid's first rows, for finding where its table starts and ends."""

import re
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import lru_cache
from statistics import median_high

from workbench.core.arrays import Indices
from workbench.data.reading import markers
from workbench.data.reading.grid import Grid, Row
from workbench.data.reading.numbers import CURRENCY

_SURVEYED_ROWS = 200
_SURVEYED_CELLS = 20_000
_FEWEST_ROWS = 20
_JUDGED_CELLS = 4_000

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_VALUE = re.compile(
    r"-?[0-9][0-9.]*+|[0-9]++-[0-9]++-[0-9]++"  # The next lines cover these too, but slowly.
    rf"|[-+−(]?\s*(?:{CURRENCY})?\s*[-+−(]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?(?:%|{CURRENCY})?[-)]?"
    rf"|(?:\d+[-/.]\d+[-/.]\d+|\d+[- ]{_MONTH}[- ]\d+|{_MONTH} \d+,? \d+|\d+:\d\d)(?:[T :]\d.*)?"
)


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
    indices: Indices
    """Where in the grid the `rows` are. None of them is blank."""
    rows: list[Row]
    usual_fill: int
    value_columns: list[int]
    """Those that hold mostly numbers or dates."""
    _looks: dict[Row, list[Look]] = field(default_factory=dict, init=False, repr=False)

    def looks(self, row: Row) -> list[Look]:
        """What `row` holds where numbers or dates belong."""
        if row not in self._looks:
            self._looks[row] = [look_of(row[column]) for column in self.value_columns]
        return self._looks[row]

    def starts_at_left(self, row: Row) -> bool:
        column = row.index(filled(row)[0])
        return not column or not any(any(other[:column]) for other in self.rows)

    def is_sparse(self, row: Row) -> bool:
        return 2 * len(filled(row)) <= self.usual_fill


def survey_of(grid: Grid, occupied: Indices) -> Survey:
    """Look at the first of the `occupied` rows."""
    depth = min(max(_SURVEYED_CELLS // len(grid.columns), _FEWEST_ROWS), _SURVEYED_ROWS)
    indices = occupied[:depth]
    rows = grid.rows(indices)
    fills = grid.fill[indices].tolist()
    several = [fill for fill in fills if fill > 1]
    usual_fill = median_high(several[len(several) // 3 :]) if len(several) > 1 else max(fills)
    full = [row for row, fill in zip(rows, fills, strict=True) if 2 * fill > usual_fill]
    # The later rows are the likeliest to be data.
    judged = min(max(_JUDGED_CELLS // len(grid.columns), 4), _FEWEST_ROWS)
    later = full[max(len(full) // 3, 1) :][-judged:] or rows[-1:]
    value_columns = [i for i, cells in enumerate(zip(*later, strict=True)) if _are_values(cells)]
    return Survey(indices, rows, usual_fill, value_columns)


def _are_values(cells: Row) -> bool:
    """Whether values outnumber words by over two to one. Stops once the rest cannot change that."""
    lead = 0
    left = len(cells)
    for cell in cells:
        lead += _VOTES.get(look_of(cell), 0)
        left -= 1
        if not -left < lead <= 2 * left:
            break
    return lead > 0
