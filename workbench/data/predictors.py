"""Predictors as the arrays that the kernels read: numbers as ranks, and levels as codes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.columns import Kind, Series, kind_of, levels_of, narrow_codes_of
from workbench.data.kernels.layout import COLUMN, DATES, LEVELS, NUMBERS, Columns
from workbench.data.kernels.ranks import write_keys, write_ranks
from workbench.data.schema import Predictor, as_floats, has_times, label_text

KIND_CODES = {Kind.NUMERIC: NUMBERS, Kind.DATE: DATES, Kind.NOMINAL: LEVELS}
_CELLS_A_CALL = 60_000


class Encoded(NamedTuple):
    predictors: tuple[Predictor, ...]
    columns: Columns


def encode_predictors(
    sources: Mapping[int, Series], progress: Progress, earlier: Encoded | None = None
) -> Encoded:
    """The columns at these places; those at the remaining places are copied from `earlier`."""
    n_rows = len(next(iter(sources.values())))
    predictors = dict(enumerate(earlier.predictors if earlier else ()))
    for index, source in sources.items():
        kind = kind_of(source)
        labels = levels_of(source) if kind is Kind.NOMINAL else ()
        predictors[index] = Predictor(str(source.name), kind, tuple(map(label_text, labels)))
    facts = earlier.columns.facts.copy() if earlier else np.zeros(len(sources), COLUMN)
    facts["kind"] = [KIND_CODES[each.kind] for each in predictors.values()]
    columns = _empty(facts, n_rows, max(len(each.levels) for each in predictors.values()))
    if earlier:
        for index in predictors.keys() - sources.keys():
            end = facts["size"][index] + 1
            columns.codes[index] = earlier.columns.codes[index]
            columns.values[index, :end] = earlier.columns.values[index, :end]
    numeric = []
    for index, source in sources.items():
        if predictors[index].kind is Kind.NOMINAL:
            progress.check()
            facts["is_ordered"][index] = cast(pd.CategoricalDtype, source.dtype).ordered
            _write_levels(columns, index, narrow_codes_of(source), len(predictors[index].levels))
        else:
            numeric.append(index)
    _rank(columns, numeric, lambda index: as_floats(sources[index]), progress)
    for index in numeric:
        if predictors[index].kind is Kind.DATE:
            seen = columns.values[index, : facts["size"][index]]
            predictors[index] = replace(predictors[index], has_times=has_times(seen))
    return Encoded(tuple(predictors.values()), columns)


def encode_like(values: NDArray[np.float64], facts: Array) -> Columns:
    """From (column, row) numbers, or places among the levels, with NaN for gaps."""
    has_levels = facts["kind"] == LEVELS
    columns = _empty(facts.copy(), values.shape[1], facts["size"][has_levels].max(initial=0))
    for index in np.flatnonzero(has_levels).tolist():
        places = np.nan_to_num(values[index], nan=-1).astype(np.int32)
        _write_levels(columns, index, places, facts["size"][index])
    _rank(columns, np.flatnonzero(~has_levels).tolist(), values.__getitem__, Progress())
    return columns


def values_at(columns: Columns, column: int, rows: NDArray[np.uint32] | slice) -> Floats:
    """Numbers, or places among the levels, with NaN for gaps."""
    codes = columns.codes[column]
    chosen = codes[rows] if isinstance(rows, slice) else codes.take(rows)
    return np.asarray(columns.values[column].take(chosen))


def _empty(facts: Array, n_rows: int, most_levels: int) -> Columns:
    """Only the part of `values` that is written takes memory."""
    widest = max(
        n_rows * (facts["kind"] != LEVELS).any(), most_levels, facts["size"].max(initial=0)
    )
    return Columns(
        np.empty((len(facts), n_rows), np.uint32), np.empty((len(facts), widest + 1)), facts
    )


def _write_levels(columns: Columns, index: int, places: Array, size: int) -> None:
    """A gap's place is -1."""
    columns.codes[index], facts = places, columns.facts[index]
    columns.values[index, :size], columns.values[index, size] = np.arange(size), np.nan
    facts["size"], facts["has_gaps"] = size, places.min() < 0
    if facts["has_gaps"]:
        np.minimum(columns.codes[index], size, out=columns.codes[index], casting="unsafe")


def _rank(
    columns: Columns, places: list[int], numbers_of: Callable[[int], Floats], progress: Progress
) -> None:
    """Short columns are sorted several in a call, so that threads seldom wait for each other."""
    n_rows = columns.codes.shape[1]
    row_mask, step = (1 << n_rows.bit_length()) - 1, max(_CELLS_A_CALL // max(n_rows, 1), 1)

    def rank_some(start: int) -> None:
        progress.check()
        some = np.array(places[start : start + step])
        numbers = np.array([numbers_of(index) for index in some.tolist()])
        write_keys(numbers, row_mask, keys := np.empty(numbers.shape, np.int64))
        keys.sort()
        if not write_ranks(numbers, row_mask, keys, columns, some):
            write_ranks(numbers, row_mask, numbers.argsort(), columns, some)

    map_in_threads(rank_some, range(0, len(places), step))
