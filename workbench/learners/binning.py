"""Thresholds that depend on which values the training rows have."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.progress import Progress
from workbench.data.binning import equal_frequency_cuts
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import LEVELS, NUMBERS, Columns
from workbench.learners.kernels.thresholds import shorten


def seen_values(
    columns: Columns, column: int, rows: Rows
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The distinct values among `rows`, in order, and how many rows have each."""
    size = columns.facts["size"][column]
    counts = np.bincount(columns.codes[column].take(rows), minlength=size + 1)[:size]
    seen = np.flatnonzero(counts)
    return columns.values[column].take(seen), counts.take(seen)


def bin_limits(
    columns: Columns, column: int, rows: Rows, n_bins: int, classes: Rows | None = None
) -> tuple[NDArray[np.float64], Rows]:
    """Where bins of about equal size end, and each code's bin. Gaps get one more.

    Given each row's class, too many values are instead cut only where the classes change.
    """
    size, kind, *_ = columns.facts[column].tolist()
    seen, counts = seen_values(columns, column, rows)
    cuts = equal_frequency_cuts(counts, n_bins)
    if classes is not None and len(seen) > n_bins:
        cuts = _class_boundaries(columns.codes[column].take(rows), classes.take(rows), size)
        cuts = cuts[np.linspace(0, len(cuts) - 1, min(n_bins - 1, len(cuts))).astype(np.intp)]
    lows, highs = seen[cuts], seen[cuts + 1]
    middles = lows / 2 + highs / 2
    limits = np.where(middles < highs, middles, lows)
    if kind == NUMBERS and np.array_equal(seen, np.floor(seen)):
        limits = np.floor(limits)  # '4 < calls ≤ 5' reads better than halves.
    shorten(limits, lows, highs, kind)
    ends = np.append(
        np.searchsorted(columns.values[column, :size], limits, "right"), (size, size + 1)
    )
    return limits, np.repeat(np.arange(len(ends), dtype=np.uint32), np.diff(ends, prepend=0))


def _class_boundaries(codes: Rows, classes: Rows, size: int) -> NDArray[np.intp]:
    """The places among the seen values after which a run of one class ends."""
    some = np.full(size + 1, -1)
    some[codes] = classes
    is_mixed = np.bincount(codes, some[codes] != classes, size + 1) > 0
    seen = np.flatnonzero(some[:size] >= 0)
    return np.flatnonzero((np.diff(some[seen]) != 0) | is_mixed[seen[1:]] | is_mixed[seen[:-1]])


def in_bins(
    columns: Columns, rows: Rows, n_bins: int, progress: Progress, classes: Rows | None = None
) -> Columns:
    """The columns with numbers replaced by bins, each of which has its upper limit as its value."""
    facts = columns.facts.copy()
    has_levels = facts["kind"] == LEVELS
    if has_levels.all():
        return columns
    width = int(facts["size"][has_levels].max(initial=n_bins)) + 1
    binned = Columns(np.empty_like(columns.codes), np.empty((len(facts), width)), facts)
    for column, (size, kind, *_) in enumerate(facts.tolist()):
        progress.check()
        values = columns.values[column, : size + 1]
        if kind == LEVELS:
            binned.codes[column] = columns.codes[column]
            binned.values[column, : size + 1] = values
            continue
        limits, bin_of_code = bin_limits(columns, column, rows, n_bins, classes)
        bin_of_code.take(columns.codes[column], out=binned.codes[column], mode="clip")
        binned.values[column, : len(limits) + 2] = (*limits, np.inf, np.nan)
        facts["size"][column] = len(limits) + 1
    return binned
