"""Whether labels are worth reading as numbers or dates, which is slow to try."""

import re
from itertools import pairwise

import numpy as np

from workbench.core.arrays import Indices
from workbench.data.columns import Kind
from workbench.data.reading.census import Census
from workbench.data.reading.date_spellings import may_be_date
from workbench.data.reading.numbers import is_number
from workbench.data.texts import are_digits, bytes_of, edge_bytes, holding

_FEW_LABELS, _PROBED_CELLS = 32, 16
# By the golden ratio, which keeps in step with no pattern of rows.
_SHARES = np.arange(1, _PROBED_CELLS + 1) * (5**0.5 - 1) / 2 % 1
_DIGITS = re.compile("[0-9]")


def likely_kinds(census: Census) -> dict[int, set[Kind]]:
    """For the columns that have any, by their labels with digits, or a spread of those cells."""
    is_digit = are_digits(bytes_of(census.distinct)[1])
    if not np.count_nonzero(is_digit):
        return {}
    is_error = edge_bytes(census.distinct)[0] == ord("#")  # As #DIV/0!, which may fill a column.
    places = (holding(census.distinct, is_digit) > is_error).nonzero()[0]
    if len(places) > _FEW_LABELS:
        spans = pairwise(places.searchsorted(census.edges).tolist())
        places = np.concatenate([_probe(census, places[a:b]) for a, b in spans if a < b])
    labels = census.some(places)
    likely: dict[int, set[Kind]] = {}
    kinds = {label: kinds_like(label) for label in set(labels)}
    if any(kinds.values()):
        for column, label in zip(census.owners.take(places).tolist(), labels, strict=True):
            if kinds[label]:
                likely.setdefault(column, set()).update(kinds[label])
    return likely


def _probe(census: Census, places: Indices) -> Indices:
    """Values must be most of these labels' cells for their column to be read as values."""
    if len(places) <= _FEW_LABELS:
        return places
    cells = census.counts.take(places).cumsum()
    probe: Indices = places.take(cells.searchsorted(_SHARES * cells[-1]))
    return probe


def kinds_like(label: str) -> tuple[Kind, ...]:
    """What it may be: this misses no number or date that has a digit, and names few others."""
    if not _DIGITS.search(label):
        return ()
    return (Kind.NUMERIC,) if is_number(label) else (Kind.DATE,) * may_be_date(label)
