"""Thresholds that are short to print, and separate the training rows as the exact cut does."""

import math

import numpy as np

from workbench.core.jit import Array, Kernel, helper, inlined, unsigned, whole
from workbench.data.kernels.layout import DATES, Columns

_DAY = 86_400.0
_FEWEST_DIGITS, _KEPT_DIGITS, _MOST_DIGITS = 4, 7, 15
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


@helper
def code_above(columns: Columns, column: int, rows: Array, cut: int) -> int:
    """The next above `cut` among `rows`."""
    codes, distance = columns.codes[column], unsigned(columns.facts[column].size - cut - 1)
    for place in range(len(rows)):
        # Codes up to the cut wrap around to huge distances, which spares a branch.
        distance = min(distance, unsigned(whole(codes[rows[place]]) - cut - 1))
    return cut + 1 + whole(distance)


@inlined
def midpoint(low: float, high: float) -> float:
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@helper
def _rounded(value: float, places: int, upwards: bool) -> float:
    if abs(places) >= len(_EXACT_POWERS):
        return value
    # Powers of ten are exact this far, so the result is the float that its digits read as.
    scale = float(_EXACT_POWERS[abs(places)])
    scaled = value * scale if places >= 0 else value / scale
    units = float(math.ceil(scaled) if upwards else math.floor(scaled + 0.5))
    return units / scale if places >= 0 else units * scale


@helper
def readable(ideal: float, low: float, high: float, kind: int) -> float:
    """A short number or round moment near `ideal`, from `low` up to but not including `high`."""
    if kind == DATES:
        for unit in (_DAY, 60.0, 1.0):
            moment = ideal // unit * unit
            if moment >= low:
                return moment
        return low
    if ideal == 0.0:
        return 0.0
    upwards, before_point = ideal == low, 1 + math.floor(math.log10(abs(ideal)))
    short = _rounded(ideal, _KEPT_DIGITS - before_point, ideal != ideal)
    if abs(short - ideal) <= 1e-13 * abs(ideal) and low <= short < high:
        return short
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS + 1):
        short = _rounded(ideal, digits - before_point, upwards)
        if low <= short < high and (upwards or short > low):
            return short
    return ideal


@Kernel
def shorten(ideals: Array, lows: Array, highs: Array, kind: int) -> None:
    """`readable`, in place, for learners that place thresholds outside the grower."""
    for index in range(len(ideals)):
        ideals[index] = readable(ideals[index], lows[index], highs[index], kind)
