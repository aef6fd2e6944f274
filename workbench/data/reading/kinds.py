"""The kind of one column, decided by all of its cells."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Indices, Mask
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.reading import markers, numbers
from workbench.data.reading.dates import iso_dates, parse_dates
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.grid import Cells, first_cells
from workbench.data.reading.labels import read_words, report_markers, report_missing
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Parsed
from workbench.data.reading.plain import Plain, plain_numbers
from workbench.data.reading.plain_labels import plain_labels
from workbench.data.reading.screening import likely_kinds
from workbench.data.reading.tally import Tally
from workbench.data.texts import NO_TEXT, Texts, among, matches

_MAYBE_NUMERIC = (None, Kind.NUMERIC)
_FEW_VALUES = 10
_PROBED_VALUES = 500

Read = TypeVar("Read")
Parser = Callable[[Texts, Indices], Parsed]


@dataclass
class Column:
    values: Any
    """A numpy array of numbers or dates, or a pandas array of categories or text."""
    findings: list[Finding] = field(default_factory=list)
    proven: str | None = None
    in_doubt: bool = False


def read_column(cells: Cells, kind: str | None, overrides: Overrides, habits: Habits) -> Column:
    """Read the cells as `kind`, or as whichever kind suits them."""
    return next(read_columns([(cells, kind)], overrides, habits))


def read_columns(
    columns: Sequence[tuple[Cells, str | None]], overrides: Overrides, habits: Habits
) -> Iterator[Column]:
    """`read_column` for several of one height, which is quicker than one by one."""
    texts = [cells.text for cells, _ in columns]
    probes = list(map(first_cells, texts))
    asked = [kind in _MAYBE_NUMERIC for _, kind in columns]
    plains = _for_those(asked, plain_numbers, texts, probes)
    asked = [not (kind or plain) for (_, kind), plain in zip(columns, plains, strict=True)]
    read_labels = partial(plain_labels, find_markers=overrides.missing is None)
    categories = _for_those(asked, read_labels, texts, probes)
    for (cells, kind), probe, plain, labels in zip(
        columns, probes, plains, categories, strict=True
    ):
        quick = plain and _read_plain(cells, plain, kind, overrides, habits)
        if labels:
            quick = Column(labels.values, report_markers(labels.markers))
        elif kind is None and cells.text.null_count == len(cells.text):
            quick = Column(np.full(len(cells.text), np.nan), [Finding(Topic.EMPTY)])
        elif not plain and kind in (None, Kind.DATE):
            quick = _read_iso(cells.text, probe, overrides)
        yield quick or _read_tallied(cells, kind, overrides, habits)


def _for_those(
    asked: list[bool],
    read: Callable[[list[Texts], list[list[str]]], list[Read | None]],
    texts: list[Texts],
    probes: list[list[str]],
) -> list[Read | None]:
    found = iter(read(list(compress(texts, asked)), list(compress(probes, asked))))
    return [next(found) if is_asked else None for is_asked in asked]


def _read_tallied(cells: Cells, kind: str | None, overrides: Overrides, habits: Habits) -> Column:
    tally = Tally.of(cells.text)
    findings: list[Finding] = []
    if likely := {Kind(kind)} & {Kind.NUMERIC, Kind.DATE} if kind else likely_kinds(tally):
        parsers = {
            each: _parser(each, bool(kind), overrides, habits) for each in Kind if each in likely
        }
        outcome = _read_values(cells, tally, kind, parsers, overrides)
        if isinstance(outcome, Column):
            return outcome
        findings = outcome
    values, more = read_words(cells.text, tally, kind, find_markers=overrides.missing is None)
    return Column(values, findings + more)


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
    findings = report_markers(marked)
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
        None if marked and overrides.missing is not None else Column(values, report_markers(marked))
    )


def _read_values(
    cells: Cells, tally: Tally, kind: str | None, parsers: dict[Kind, Parser], overrides: Overrides
) -> Column | list[Finding]:
    """The column as numbers or dates, or else what there is to say about why not."""
    missing = np.zeros(len(tally.distinct), bool)
    if overrides.missing is None:
        missing = among(pc.utf8_lower(tally.distinct), list(markers.AMONG_VALUES))
    for candidate, parse in parsers.items():
        if kind is None and not _worth_parsing(tally, parse):
            continue
        if candidate == Kind.NUMERIC:
            parsed = _parse_beside_stored(cells, tally, parse)
            topic = Topic.NOT_NUMBERS
        else:
            parsed = parse(tally.distinct, tally.counts)
            topic = Topic.NOT_DATES
        read = ~np.isnan(parsed.values)
        strays = ~read & ~missing
        if kind is None:
            if tally.counts[read].sum() <= tally.counts[strays].sum():
                continue
            code = candidate == Kind.NUMERIC and numbers.first_code(tally.distinct, parsed.values)
            if code:
                return [Finding(Topic.CODES, [excerpt(code)])]
            if not _are_slips(tally, read, strays):
                return tally.report(Topic.MIXED, strays)
        findings = parsed.findings + tally.report(topic, strays) + report_missing(tally, missing)
        values = tally.spread(parsed.values, None)
        return Column(values, findings, parsed.proven, parsed.in_doubt)
    return []


def _parser(kind: Kind, is_requested: bool, overrides: Overrides, habits: Habits) -> Parser:
    if kind is Kind.NUMERIC:
        decimal = overrides.decimal or habits.decimal or "."
        return partial(numbers.parse_numbers, decimal=decimal, fixed=bool(overrides.decimal))
    order, fixed = overrides.date_order or habits.date_order, bool(overrides.date_order)
    return partial(parse_dates, order=order, fixed=fixed, requested=is_requested)


def _worth_parsing(tally: Tally, parse: Parser) -> bool:
    """Spares a long column of identifiers: not one of a spread of its cells can be read."""
    step = len(tally.distinct) // _PROBED_VALUES
    if step < 4:
        return True
    probe = np.arange(0, len(tally.distinct), step)
    return not np.isnan(parse(tally.distinct.take(probe), tally.counts[probe]).values).all()


def _parse_beside_stored(cells: Cells, tally: Tally, parse: Parser) -> Parsed:
    """A workbook's own numbers need no parsing, and say nothing of how its text is written."""
    if cells.stored is None:
        return parse(tally.distinct, tally.counts)
    stored = np.zeros(len(tally.distinct) + 1, bool)
    stored[tally.codes[cells.stored]] = True
    stored = stored[:-1]
    parsed = parse(tally.distinct.filter(~stored), tally.counts[~stored])
    values = np.empty(len(stored))
    values[~stored] = parsed.values
    values[stored] = tally.distinct.filter(stored).cast(pa.float64())
    parsed.values = np.where(np.isfinite(values), values, np.nan)
    return parsed


def _are_slips(tally: Tally, read: Mask, strays: Mask) -> bool:
    """Whether the cells that are not values are accidents, rather than labels like 65+."""
    n_read, n_strays = tally.counts[read].sum(), tally.counts[strays].sum()
    if not n_strays:
        return True
    with_digits = matches(tally.distinct.filter(strays), r"\d").sum()
    if read.sum() <= _FEW_VALUES:
        return bool(not with_digits and (n_strays == 1 < n_read - 1 or 100 * n_strays <= n_read))
    if with_digits:
        return bool(n_strays * (100 if with_digits > _FEW_VALUES else 10) <= n_read)
    return bool(strays.sum() <= 3 or 10 * n_strays <= n_read)
