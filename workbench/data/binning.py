"""Cutting numbers into bands of about equal size."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.limits import MAX_CLASSES
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.schema import as_floats, write_number


def equal_frequency_cuts(counts: NDArray[np.intp], n_bins: int) -> NDArray[np.intp]:
    """Given the rows of each distinct value, the index of the last value of all bins but the last.

    Each bin takes its share of the rows that are left, so one very common value costs one bin.
    """
    if len(counts) <= n_bins:
        return np.arange(len(counts) - 1)
    reached, cuts, taken = np.cumsum(counts), [-1], 0
    for bins_left in range(n_bins, 1, -1):
        wanted = taken + (reached[-1] - taken) / bins_left
        cut = int(np.searchsorted(reached, np.ceil(wanted).astype(reached.dtype)))
        if cut and wanted - reached[cut - 1] < reached[cut] - wanted:
            cut -= 1
        cuts.append(min(max(cut, cuts[-1] + 1), len(counts) - bins_left))
        taken = reached[cuts[-1]]
    return np.array(cuts[1:], np.intp)


@dataclass(frozen=True)
class CutIntoBands:
    """A step that turns a numeric column into ordered categories, at fixed limits."""

    column: str
    limits: tuple[float, ...]

    @classmethod
    def of_equal_size(cls, column: Series, n_bands: int) -> CutIntoBands:
        if kind_of(column) is not Kind.NUMERIC:
            raise InputError(f"{quoted(column.name)} holds no numbers to cut into bands.")
        if not 2 <= n_bands <= MAX_CLASSES:
            raise InputError(f"There must be from 2 to {MAX_CLASSES:,} bands, not {n_bands:,}.")
        values = as_floats(column)
        seen, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if len(seen) < 2:
            raise InputError(f"{quoted(column.name)} needs two different numbers to be cut.")
        cuts = equal_frequency_cuts(counts, n_bands)
        return cls(str(column.name), tuple(_shortest(seen[cut], seen[cut + 1]) for cut in cuts))

    @property
    def labels(self) -> list[str]:
        limits = [write_number(limit) for limit in self.limits]
        between = [f"{low} to {high}" for low, high in pairwise(limits)]
        return [f"up to {limits[0]}", *between, f"over {limits[-1]}"]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.column not in frame or kind_of(frame[self.column]) is not Kind.NUMERIC:
            return frame
        values = as_floats(frame[self.column])
        codes = np.where(np.isnan(values), -1, np.searchsorted(self.limits, values))
        banded = frame.copy(deep=False)
        banded[self.column] = pd.Categorical.from_codes(codes, pd.Index(self.labels), ordered=True)
        return banded

    def __str__(self) -> str:
        return f"Cut {quoted(self.column)} into {len(self.limits) + 1} bands of about equal size."


def _shortest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`."""
    rounded = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    candidates = [float(low), *(value for value in rounded if low <= value < high)]
    return min(candidates, key=lambda value: len(write_number(value).replace(".", "").strip("-0")))
