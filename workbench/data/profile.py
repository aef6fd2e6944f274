"""The facts about each column that a first look needs."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.progress import Progress
from workbench.core.wording import counted, percent, rounded, shortened
from workbench.data.columns import Kind, Series, codes_of, kind_of, rows_by_level
from workbench.data.schema import Predictor, as_floats, has_times, label_text
from workbench.data.table import Table


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: Kind
    missing: int
    distinct: int
    statistics: tuple[tuple[str, str], ...]
    """Labels and values, ready to show."""
    has_times: bool = False


_known: WeakKeyDictionary[Table, tuple[ColumnProfile, ...]] = WeakKeyDictionary()


def profile_columns(table: Table, progress: Progress) -> tuple[ColumnProfile, ...]:
    if table not in _known:
        profiles = []
        for index, (_, column) in enumerate(table.columns.items()):
            progress.report(index / table.frame.shape[1], "Looking over the columns")
            profiles.append(_profile(column))
        _known[table] = tuple(profiles)
    return _known[table]


def _rows_by_label(column: Series) -> tuple[Any, NDArray[np.intp]]:
    """`value_counts` would hold the GIL for long over a million different labels."""
    if kind_of(column) is Kind.NOMINAL:
        return column.cat.categories, rows_by_level(codes_of(column), len(column.cat.categories))
    codes, labels = pd.factorize(column)
    return labels, rows_by_level(codes, len(labels))


def _profile(column: Series) -> ColumnProfile:
    name = str(column.name)
    kind = kind_of(column)
    if kind in (Kind.NOMINAL, Kind.TEXT):
        labels, rows = _rows_by_label(column)
        order = np.argsort(-rows, kind="stable")[: np.count_nonzero(rows)]
        statistics, filled = [], int(rows.sum())
        for title, place in (("Commonest", 0), ("Rarest", -1))[: len(order)]:
            level, count = shortened(label_text(labels[order[place]]), 40), rows[order[place]]
            statistics.append(
                (title, f"{level} ({counted(count, 'row')}, {percent(count / filled)})")
            )
        return ColumnProfile(name, kind, len(column) - filled, len(order), tuple(statistics))
    values = as_floats(column)
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return ColumnProfile(name, kind, len(values), 0, ())
    distinct = 1 + int(np.count_nonzero(known[1:] != known[:-1]))
    timed = kind is Kind.DATE and has_times(known)
    if kind is Kind.DATE:
        moments = {"Earliest": known[0], "Middle": known[len(known) // 2], "Latest": known[-1]}
        write = Predictor(name, kind, has_times=timed).write
        written = tuple((label, write(moment)) for label, moment in moments.items())
    else:
        median = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
        with np.errstate(over="ignore", invalid="ignore"):
            numbers = {"Lowest": known[0], "Median": median, "Highest": known[-1]}
            numbers |= {"Mean": known.mean(), "Std. deviation": known.std(ddof=int(len(known) > 1))}
        written = tuple((label, _brief(number)) for label, number in numbers.items())
    return ColumnProfile(name, kind, len(values) - len(known), distinct, written, timed)


def _brief(number: float) -> str:
    text = rounded(number, 5)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
