"""Where to cut a column of numbers. Cuts are given as indexes into its distinct values."""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from workbench.data.information import information
from workbench.data.schema import write_number


def equal_frequency_cuts(counts: NDArray[np.intp], n_bins: int) -> NDArray[np.intp]:
    """Given the rows of each distinct value, the index of the last value of all bins but the last.

    Each bin takes its share of the rows that are left, so one very common value costs one bin.
    """
    if len(counts) <= n_bins:
        return np.arange(len(counts) - 1)
    reached, cuts, taken = np.cumsum(counts).data, [-1], 0  # A view that gives plain integers.
    for bins_left in range(n_bins, 1, -1):
        wanted = taken + (reached[-1] - taken) / bins_left
        cut = bisect_left(reached, math.ceil(wanted))
        if cut and wanted - reached[cut - 1] < reached[cut] - wanted:
            cut -= 1
        cuts.append(min(max(cut, cuts[-1] + 1), len(counts) - bins_left))
        taken = reached[cuts[-1]]
    return np.array(cuts[1:], np.intp)


def mdl_cuts(ranks: NDArray[np.intp], classes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Fayyad and Irani (1993): cut where entropy falls most, while that pays for naming the cut."""
    order = np.argsort(ranks)
    ranks, classes = ranks[order], classes[order]
    cuts = []
    waiting = [(0, len(ranks))]
    while waiting:
        start, end = waiting.pop()
        if size := _paying_cut(ranks[start:end], classes[start:end]):
            cuts.append(ranks[start + size - 1])
            waiting += [(start, start + size), (start + size, end)]
    return np.sort(np.array(cuts, np.intp))


def _paying_cut(ranks: NDArray[np.intp], classes: NDArray[np.intp]) -> int:
    """The rows below the best cut of sorted rows, or 0 if it does not pay."""
    sizes = np.flatnonzero(ranks[1:] != ranks[:-1]) + 1
    if not len(sizes):
        return 0
    left = (
        _running_information(classes)[sizes - 1] + _running_information(classes[::-1])[-sizes - 1]
    )
    size = int(sizes[np.argmax(left <= left.min() + 1e-9)])
    n_rows = len(ranks)
    parts = [np.bincount(part) for part in (classes, classes[:size], classes[size:])]
    whole, low, high = (np.count_nonzero(p) * information(p) / p.sum() for p in parts)
    price = math.log2(n_rows - 1) + math.log2(3 ** int(np.count_nonzero(parts[0])) - 2)
    return size if information(parts[0]) - left.min() > price - (whole - low - high) else 0


def _running_information(classes: NDArray[np.intp]) -> NDArray[np.float64]:
    """The `information` of the first row, the first two, and so on, whatever the classes."""
    counts = np.arange(len(classes) + 1)
    steps = np.diff(counts * np.log2(np.maximum(counts, 1)))
    order = np.argsort(classes.astype(np.uint16), kind="stable")
    totals = np.bincount(classes)
    earlier = np.empty(len(classes), np.intp)
    earlier[order] = counts[:-1] - np.repeat(np.cumsum(totals) - totals, totals)
    return np.asarray(np.cumsum(steps - steps[earlier]))


def shortest_between(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`."""
    rounded = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    candidates = [float(low), *(value for value in rounded if low <= value < high)]
    return min(candidates, key=lambda value: len(write_number(value).replace(".", "").strip("-0")))
