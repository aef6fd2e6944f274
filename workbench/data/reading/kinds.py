"""The kind of one column, decided by all of its cells."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Floats
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.reading import markers
from workbench.data.reading.census import MOST_COLUMNS, Census
from workbench.data.reading.dates import iso_dates
from workbench.data.reading.findings import Finding, Topic
from workbench.data.reading.grid import Cells, first_cells
from workbench.data.reading.labels import read_words
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Column
from workbench.data.reading.plain import Plain, plain_numbers
from workbench.data.reading.screening import kinds_like, likely_kinds
from workbench.data.reading.values import read_values
from workbench.data.texts import NO_TEXT, Texts, among

_MAYBE_NUMERIC = (None, Kind.NUMERIC)
_VALUES = {Kind.NUMERIC, Kind.DATE}
_SHORT = 2_000

Asked = tuple[Cells, str | None]
"""A column, and the kind that it is to have, if that is settled."""


def read_column(cells: Cells, kind: str | None, overrides: Overrides, habits: Habits) -> Column:
    """Read the cells as `kind`, or as whichever kind suits them."""
    return read_columns([(cells, kind)], overrides, habits)[0]


def read_columns(columns: Sequence[Asked], overrides: Overrides, habits: Habits) -> list[Column]:
    """`read_column` for several of one height, which is quicker than one by one."""
    texts = [cells.text for cells, _ in columns]
    probes = list(map(first_cells, texts))
    asked = [place for place, (_, kind) in enumerate(columns) if kind in _MAYBE_NUMERIC]
    plains = plain_numbers(texts, probes, asked)
    read: dict[int, Column | None] = {}
    for place, (cells, kind) in enumerate(columns):
        if kind is None and cells.text.null_count == len(cells.text):
            read[place] = Column(np.full(len(cells.text), np.nan), [Finding(Topic.EMPTY)])
        elif plain := plains.get(place):
            read[place] = _read_plain(cells, plain, kind, overrides, habits)
        elif kind in (None, Kind.DATE):
            read[place] = _read_iso(cells.text, probes[place], overrides)
    done = {place: column for place, column in read.items() if column}
    rest = {place: probe for place, probe in enumerate(probes) if place not in done}
    for group in _tallied_together(rest, len(texts[0]) if texts else 0):
        tallied = _read_tallied([columns[place] for place in group], overrides, habits)
        done.update((group[place], column) for place, column in tallied)
    return [done[place] for place in range(len(columns))]


def _tallied_together(probes: dict[int, list[str]], height: int) -> Iterator[list[int]]:
    """Likely values go alone, and so does a long column of many labels, which would slow others."""
    together = []
    for place, probe in probes.items():
        is_varied = height > _SHORT and len(set(probe)) == len(probe)
        if is_varied or any(map(kinds_like, probe[:1])):
            yield [place]
        else:
            together.append(place)
    for start in range(0, len(together), MOST_COLUMNS):
        yield together[start : start + MOST_COLUMNS]


def _read_tallied(
    columns: Sequence[Asked], overrides: Overrides, habits: Habits
) -> Iterator[tuple[int, Column]]:
    census = Census.of_columns([cells.text for cells, _ in columns])

    def as_values(place: int, candidates: Iterable[Kind]) -> Column | list[Finding]:
        return read_values(
            *columns[place], census.alone(place).narrowed(), candidates, overrides, habits
        )

    asked = {place: kind for place, (_, kind) in enumerate(columns)}
    if asked == {0: None} and len(census.distinct) < _SHORT:
        # Trying what the first cell looks like is quicker than screening.
        first = kinds_like(census.distinct[0].as_py())
        if isinstance(outcome := as_values(0, first), Column):
            yield 0, outcome
            return
    screened = {} if all(asked.values()) else likely_kinds(census.narrowed())
    doubts: dict[int, list[Finding]] = {}
    for place, kind in list(asked.items()):
        if candidates := {Kind(kind)} & _VALUES if kind else screened.get(place):
            if isinstance(outcome := as_values(place, sorted(candidates)), Column):
                yield place, outcome
                del asked[place]
            else:
                doubts[place] = outcome
    if asked:
        for place, values, more in read_words(
            census, asked, find_markers=overrides.missing is None
        ):
            yield place, Column(values, doubts.get(place, []) + more)


def finite_column(values: Floats) -> Column:
    """Numbers that a file declares, of which no tree can split the infinite ones."""
    infinite = np.isinf(values)
    if not infinite.any():
        return Column(values)
    finding = Finding(Topic.NOT_NUMBERS, ["infinity"], int(infinite.sum()))
    return Column(np.where(infinite, np.nan, values), [finding])


def without_markers(cells: Cells, missing: tuple[str, ...]) -> Cells:
    """Blank the cells that the user calls missing."""
    return Cells(pc.if_else(among(cells.text, missing), NO_TEXT, cells.text), cells.stored)


def _read_plain(
    cells: Cells, plain: Plain, kind: str | None, overrides: Overrides, habits: Habits
) -> Column | None:
    values, in_doubt, text = plain.values, plain.may_be_thousands, cells.text
    if (marked := plain.markers) and (overrides.missing is not None or in_doubt):
        return None
    findings = markers.report(marked)
    count = len(text) - text.null_count - sum(marked.values())
    if cells.stored is not None and np.count_nonzero(cells.stored) == count:
        return Column(values, findings)
    if kind is None and plain.has_code:
        return None
    if not plain.has_point:
        return Column(values, findings)
    if overrides.decimal == "," or (in_doubt and habits.decimal):
        return None
    return Column(values, findings, None if in_doubt else ".", in_doubt)


def _read_iso(text: Texts, probe: list[str], overrides: Overrides) -> Column | None:
    if not (found := iso_dates(text, probe)):
        return None
    values, marked = found
    return (
        None if marked and overrides.missing is not None else Column(values, markers.report(marked))
    )
