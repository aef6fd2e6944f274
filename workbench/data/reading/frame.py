"""Named columns of any format become one typed frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]

from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.columns import kind_of
from workbench.data.habits import Habits
from workbench.data.labels import text_index
from workbench.data.notices import Notice
from workbench.data.reading.bundles import bundles
from workbench.data.reading.findings import gather
from workbench.data.reading.grid import Cells, text_of
from workbench.data.reading.kinds import read_column, read_columns, without_markers
from workbench.data.reading.overrides import DATE_ORDERS, DECIMAL_MARKS, Overrides
from workbench.data.reading.parsed import Column
from workbench.data.texts import bytes_of

READ_SHARE = 0.6
"""How much of the progress bar goes to the format's reader."""
_ROWS_WORTH_THREADS, _BYTES_WORTH_THREADS = 1_500, 500_000


@dataclass
class Contents:
    """What a format's reader found."""

    columns: dict[str, Cells | Column]
    """`Cells` are still to be typed; the file itself declared the kind of a `Column`."""
    notices: list[Notice] = field(default_factory=list)
    habits: Habits = field(default_factory=Habits)
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    declared_numeric: frozenset[str] = frozenset()

    @property
    def n_rows(self) -> int:
        first = next(iter(self.columns.values()))
        return len(first.text if isinstance(first, Cells) else first.values)

    @property
    def n_bytes(self) -> int:
        """Of the text that is still to be typed."""
        untyped = (each for each in self.columns.values() if isinstance(each, Cells))
        return sum(len(bytes_of(cells.text)[1]) for cells in untyped)


def build_frame(
    contents: Contents, overrides: Overrides, progress: Progress
) -> tuple[pd.DataFrame, list[Notice], Habits]:
    overrides.check_columns(contents.columns)
    done: list[str] = []

    def read(names: Sequence[str], habits: Habits) -> dict[str, Column]:
        progress.check()
        typed = _typed({name: contents.columns[name] for name in names}, overrides, habits)
        done.extend(names)
        share = min(len(done) / len(contents.columns), 1)
        progress.report(READ_SHARE + (1 - READ_SHARE) * share, "Reading the columns")
        return typed

    def read_all(names: Sequence[str], habits: Habits) -> dict[str, Column]:
        height = contents.n_rows
        work = partial(read, habits=habits)
        runs = bundles(names, height)
        is_long = len(runs) > 1 and height >= _ROWS_WORTH_THREADS
        large = is_long and contents.n_bytes >= _BYTES_WORTH_THREADS
        parts = map_in_threads(work, runs, worthwhile=large)
        return {name: column for part in parts for name, column in part.items()}

    columns = read_all(list(contents.columns), Habits())
    habits = _settle(_shown_habits(columns.values()), contents.habits)
    if habits != Habits():
        columns |= read_all([name for name, c in columns.items() if c.in_doubt], habits)
    found = ((name, finding) for name, column in columns.items() for finding in column.findings)
    used = Habits(overrides.decimal or habits.decimal, overrides.date_order or habits.date_order)
    return _frame_of(columns, contents.n_rows), gather(found), used


def _frame_of(columns: dict[str, Column], height: int) -> pd.DataFrame:
    """A block for each column. The usual constructor would infer their types all over again."""
    arrays = (column.values for column in columns.values())
    blocks = [
        (values[np.newaxis] if isinstance(values, np.ndarray) else values, place)
        for place, values in zip(np.arange(len(columns))[:, None], arrays, strict=True)
    ]
    names = text_index(list(columns))
    rows = pd.RangeIndex.from_range(range(height))
    frame: pd.DataFrame = create_dataframe_from_blocks(blocks, rows, names)
    return frame


def _typed(
    sources: dict[str, Cells | Column], overrides: Overrides, habits: Habits
) -> dict[str, Column]:
    typed, untyped = {}, {}
    for name, source in sources.items():
        kind = overrides.kinds.get(name)
        if isinstance(source, Cells):
            cells = without_markers(source, overrides.missing) if overrides.missing else source
            untyped[name] = cells, kind
        else:
            typed[name] = (
                _redeclared(source, kind, overrides) if overrides.missing or kind else source
            )
    typed.update(zip(untyped, read_columns(list(untyped.values()), overrides, habits), strict=True))
    return {name: typed[name] for name in sources}


def _redeclared(source: Column, kind: str | None, overrides: Overrides) -> Column:
    """Apply the overrides to a column whose kind the file declared."""
    series = pd.Series(source.values, copy=False)
    declared = kind_of(series)
    cells = without_markers(text_of(series), overrides.missing or ())
    if kind not in (None, declared):
        return read_column(cells, kind, overrides, Habits())
    series = series.mask(cells.text.is_null().to_numpy(zero_copy_only=False))
    if isinstance(series.dtype, pd.CategoricalDtype):
        markers: Any = series.cat.categories.intersection(list(overrides.missing or ()))
        series = series.cat.remove_categories(markers)
    is_numpy = isinstance(series.dtype, np.dtype)
    return replace(source, values=np.asarray(series.array) if is_numpy else series.array)


def _shown_habits(columns: Iterable[Column]) -> Habits:
    """What the columns that leave no doubt agree on."""
    proven = {column.proven for column in columns}

    def agreed(choices: tuple[str, ...]) -> str | None:
        seen = [choice for choice in choices if choice in proven]
        return seen[0] if len(seen) == 1 else None

    return Habits(agreed(DECIMAL_MARKS), agreed(DATE_ORDERS))


def _settle(shown: Habits, hinted: Habits) -> Habits:
    decimal = shown.decimal or hinted.decimal
    order = shown.date_order or ("dmy" if decimal == "," else hinted.date_order)
    # The point is what the first reading assumed.
    return Habits(decimal if decimal == "," else None, order)
