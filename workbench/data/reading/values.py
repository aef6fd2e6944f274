"""Columns of numbers or dates as people write them, each different cell judged once."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Mask
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.reading import markers
from workbench.data.reading.dates import parse_dates
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.grid import Cells
from workbench.data.reading.numbers import first_code, parse_numbers
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Column, Parsed
from workbench.data.reading.tally import Tally
from workbench.data.texts import among, are_digits, bytes_of, holding, taken

_FEW_VALUES = 10


def read_values(
    cells: Cells,
    kind: str | None,
    tally: Tally,
    candidates: Iterable[Kind],
    overrides: Overrides,
    habits: Habits,
) -> Column | list[Finding]:
    """The column as one of the `candidates`, or else what there is to say about why not."""
    for candidate in candidates:
        if candidate is Kind.NUMERIC:
            parsed, topic = _numbers(cells, tally, overrides, habits), Topic.NOT_NUMBERS
        else:
            parsed, topic = _dates(tally, overrides, habits, requested=bool(kind)), Topic.NOT_DATES
        strays = np.isnan(parsed.values)
        read, has_strays = ~strays, np.count_nonzero(strays)
        marked = (
            _take_out_markers(tally, strays) if has_strays and overrides.missing is None else {}
        )
        if kind is None:
            if has_strays and tally.counts @ read <= tally.counts @ strays:
                continue
            if candidate is Kind.NUMERIC and (code := first_code(tally.distinct, parsed.values)):
                return [Finding(Topic.CODES, [excerpt(code)])]
            if has_strays and not _are_slips(tally, read, strays):
                return tally.report(Topic.MIXED, strays)
        findings = parsed.findings + tally.report(topic, strays) + markers.report(marked)
        return Column(tally.spread(parsed.values, None), findings, parsed.proven, parsed.in_doubt)
    return []


def _dates(tally: Tally, overrides: Overrides, habits: Habits, *, requested: bool) -> Parsed:
    order, fixed = overrides.date_order or habits.date_order, bool(overrides.date_order)
    return parse_dates(tally.distinct, tally.counts, order, fixed=fixed, requested=requested)


def _numbers(cells: Cells, tally: Tally, overrides: Overrides, habits: Habits) -> Parsed:
    """A workbook's own numbers need no parsing, and say nothing of how its text is written."""
    decimal, fixed = overrides.decimal or habits.decimal or ".", bool(overrides.decimal)
    if cells.stored is None:
        return parse_numbers(tally.distinct, tally.counts, decimal, fixed=fixed)
    stored = np.zeros(len(tally.distinct) + 1, bool)
    stored[tally.codes[cells.stored]] = True
    stored = stored[:-1]
    parsed = parse_numbers(
        tally.distinct.filter(~stored), tally.counts[~stored], decimal, fixed=fixed
    )
    values = np.empty(len(stored))
    values[~stored] = parsed.values
    values[stored] = tally.distinct.filter(stored).cast(pa.float64())
    parsed.values = np.where(np.isfinite(values), values, np.nan)
    return parsed


def _take_out_markers(tally: Tally, strays: Mask) -> markers.Counts:
    places = strays.nonzero()[0]
    places = places[among(pc.utf8_lower(taken(tally.distinct, places)), [*markers.AMONG_VALUES])]
    strays[places] = False
    return dict(zip(tally.some(places), tally.counts[places].tolist(), strict=True))


def _are_slips(tally: Tally, read: Mask, strays: Mask) -> bool:
    """Whether the cells that are not values are accidents, rather than labels like 65+."""
    n_read, n_strays = tally.counts[read].sum(), tally.counts[strays].sum()
    if not n_strays:
        return True
    with_digits = (holding(tally.distinct, are_digits(bytes_of(tally.distinct)[1])) & strays).sum()
    if read.sum() <= _FEW_VALUES:
        return bool(not with_digits and (n_strays == 1 < n_read - 1 or 100 * n_strays <= n_read))
    if with_digits:
        return bool(n_strays * (100 if with_digits > _FEW_VALUES else 10) <= n_read)
    return bool(strays.sum() <= 3 or 10 * n_strays <= n_read)
