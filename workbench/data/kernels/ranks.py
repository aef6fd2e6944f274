"""Numbers as ranks.

Sorting integers is several times quicker than sorting for an order, so each row's number rides
in the last bits of its value. Values that differ only in those bits are put right afterwards.
"""

import math

import numpy as np

from workbench.core.jit import Array, Kernel, inlined, unsigned, whole
from workbench.data.kernels.layout import Columns

_MOST_MOVES_A_ROW = 8


@Kernel
def write_keys(numbers: Array, row_mask: int, keys: Array) -> None:
    """For (column, row) numbers: int64 keys in the same order, with gaps last."""
    for column in range(len(numbers)):
        for row in range(numbers.shape[1]):
            number = numbers[column, row]
            bits = np.float64(math.inf if math.isnan(number) else number + 0.0).view(np.int64)
            keys[column, row] = (
                bits ^ whole(unsigned(bits >> 63) >> unsigned(1))
            ) & ~row_mask | row


@inlined
def _mend(numbers: Array, keys: Array, row_mask: int) -> bool:
    """False if it would take too long."""
    moves_left = _MOST_MOVES_A_ROW * len(keys)
    for index in range(1, len(keys)):
        key, place = keys[unsigned(index)], index
        while place and key | row_mask == keys[unsigned(place - 1)] | row_mask:
            earlier = keys[unsigned(place - 1)]
            if not numbers[unsigned(earlier & row_mask)] > numbers[unsigned(key & row_mask)]:
                break
            keys[unsigned(place)], keys[unsigned(place - 1)] = earlier, key
            place, moves_left = place - 1, moves_left - 1
        if moves_left < 0:
            return False
    return True


@Kernel
def write_ranks(
    numbers: Array, row_mask: int, keys: Array, columns: Columns, places: Array
) -> bool:
    """From sorted keys, into the columns at those places. False if the keys were too coarse."""
    for line, column in enumerate(places):
        own, order, codes, values = (
            numbers[line],
            keys[line],
            columns.codes[column],
            columns.values[column],
        )
        if not _mend(own, order, row_mask):
            return False
        rank, previous, n_known = -1, math.nan, len(order)
        while n_known and math.isnan(own[unsigned(order[unsigned(n_known - 1)] & row_mask)]):
            n_known -= 1
        for index in range(n_known):
            row = unsigned(order[index] & row_mask)
            rank += own[row] != previous
            previous = own[row]
            codes[row], values[unsigned(rank)] = rank, previous + 0.0
        for index in range(n_known, len(order)):
            codes[unsigned(order[unsigned(index)] & row_mask)] = rank + 1
        facts, values[rank + 1] = columns.facts[column], math.nan
        facts.size, facts.has_gaps = rank + 1, n_known < len(order)
    return True
