"""Predictors as the arrays that the kernels read: numbers as ranks, and levels as codes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.columns import Kind, Series, codes_of, kind_of
from workbench.data.kernels.layout import COLUMN, DATES, LEVELS, NUMBERS, Columns
from workbench.data.schema import Predictor, as_floats, has_times, label_text

KIND_CODES = {Kind.NUMERIC: NUMBERS, Kind.DATE: DATES, Kind.NOMINAL: LEVELS}
_CELLS_WORTH_THREADS = 200_000


class Encoded(NamedTuple):
    predictors: tuple[Predictor, ...]
    columns: Columns


def encode_predictors(
    sources: Mapping[int, Series], progress: Progress, earlier: Encoded | None = None
) -> Encoded:
    """The columns at these places; those at the remaining places are copied from `earlier`."""
    n_rows = len(next(iter(sources.values())))
    n_columns = len(earlier.predictors if earlier else sources)
    sizes = [
        len(c.cat.categories) if kind_of(c) is Kind.NOMINAL else n_rows for c in sources.values()
    ]
    widest = max(*sizes, int(earlier.columns.facts["size"].max()) if earlier else 0)
    # Only the part of `values` that is written takes memory.
    columns = Columns(
        np.empty((n_columns, n_rows), np.uint32),
        np.empty((n_columns, widest + 1)),
        np.zeros(n_columns, COLUMN),
    )

    def encode_one(index: int) -> Predictor:
        progress.check()
        if earlier and index not in sources:
            end = earlier.columns.facts["size"][index] + 1
            columns.codes[index] = earlier.columns.codes[index]
            columns.facts[index] = earlier.columns.facts[index]
            columns.values[index, :end] = earlier.columns.values[index, :end]
            return earlier.predictors[index]
        source, codes = sources[index], columns.codes[index]
        kind = kind_of(source)
        if kind is Kind.NOMINAL:
            levels = tuple(label_text(label) for label in source.cat.categories.tolist())
            places = codes_of(source)
            codes[:] = places
            codes[places < 0] = len(levels)
            distinct = np.arange(len(levels), dtype=np.float64)
            columns.facts["is_ordered"][index] = source.cat.ordered
        else:
            levels = ()
            distinct = _rank(as_floats(source), codes)
        _finish_column(columns, index, distinct, KIND_CODES[kind])
        return Predictor(str(source.name), kind, levels, kind is Kind.DATE and has_times(distinct))

    many_cells = columns.codes.size > _CELLS_WORTH_THREADS
    predictors = map_in_threads(encode_one, range(n_columns), worthwhile=many_cells)
    return Encoded(tuple(predictors), columns)


def encode_like(values: NDArray[np.float64], facts: Array) -> Columns:
    """From (column, row) numbers, or places among the levels, with NaN for gaps."""
    facts = facts.copy()
    widest = int(facts["size"][facts["kind"] == LEVELS].max(initial=values.shape[1]))
    columns = Columns(np.empty(values.shape, np.uint32), np.empty((len(facts), widest + 1)), facts)
    for index, (size, kind) in enumerate(facts[["size", "kind"]].tolist()):
        if kind == LEVELS:
            columns.codes[index] = np.nan_to_num(values[index], nan=size)
            _finish_column(columns, index, np.arange(size, dtype=np.float64), kind)
        else:
            _finish_column(columns, index, _rank(values[index], columns.codes[index]), kind)
    return columns


def values_at(columns: Columns, column: int, rows: NDArray[np.uint32] | slice) -> Floats:
    """Numbers, or places among the levels, with NaN for gaps."""
    codes = columns.codes[column]
    chosen = codes[rows] if isinstance(rows, slice) else codes.take(rows)
    return np.asarray(columns.values[column].take(chosen))


def _finish_column(columns: Columns, index: int, distinct: NDArray[np.float64], kind: int) -> None:
    size = len(distinct)
    columns.values[index, :size] = distinct
    columns.values[index, size] = np.nan
    facts = columns.facts[index]
    facts["size"] = size
    facts["kind"] = kind
    facts["has_gaps"] = columns.codes[index].max() == size


def _rank(values: NDArray[np.float64], ranks: NDArray[np.uint32]) -> NDArray[np.float64]:
    """Write each value's rank among the distinct values, and return those."""
    # numpy's fast sort gives way to a slow one at a NaN; infinity sorts gaps last as well.
    has_gaps = np.count_nonzero(gaps := np.isnan(values))
    values = np.where(gaps, np.inf, values) if has_gaps else np.ascontiguousarray(values)
    order = values.argsort()
    ordered = values.take(order)
    is_new = np.empty(len(values), np.bool_)
    is_new[:1] = False
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    ranks[order] = is_new.cumsum(dtype=np.uint32)
    is_new[:1] = True
    distinct = ordered[is_new]
    return distinct[:-1] if has_gaps else distinct
