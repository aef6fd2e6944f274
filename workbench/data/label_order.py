"""The order of labels: 'Week 2' before 'Week 10', whatever the letter case."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Indices, Mask
from workbench.core.progress import of_this_thread
from workbench.core.waiting import cancellable
from workbench.data.texts import (
    Bytes,
    Texts,
    are_digits,
    as_numpy,
    bytes_of,
    cells_of,
    digits_after_digits,
    mapped,
    top_byte,
)

_DENSE = pc.RankOptions(tiebreaker="dense")
_NOT_A_NUMBER = 255
_SOON_SORTED = 50_000
_NO_PLACES = np.zeros(0, np.intp)


def natural_order(labels: Texts) -> Indices:
    """The places of the `labels`, first to last."""
    return order_within(labels, 0)[0]


def order_within(labels: Texts, groups: Indices | int) -> tuple[Indices, Indices]:
    """The natural order in each group, lowest group first; and the labels that have a twin.

    Twins differ in case or leading zeros alone. The first of each set is not listed.
    """
    ranks = _ranks(_keys(labels)) + groups * len(labels)
    order = ranks.argsort()
    in_order = ranks.take(order)
    if not np.count_nonzero(is_twin := in_order[1:] == in_order[:-1]):
        return order, _NO_PLACES
    order = np.lexsort((_ranks(labels), ranks))
    return order, order[1:][is_twin]


def _ranks(texts: Texts) -> Indices:
    rank = partial(pc.call_function, "rank", [texts], _DENSE)
    progress = of_this_thread.get() if len(texts) > _SOON_SORTED else None
    return as_numpy(cancellable(rank, progress) if progress else rank()).view(np.int64)


def _keys(labels: Texts) -> Texts:
    """Each byte gets one before it. That of a number's first digit is its count of digits."""
    is_ascii = top_byte(labels) < 128
    folded = pc.call_function("ascii_lower", [labels]) if is_ascii else mapped(labels, str.casefold)
    bounds, data = bytes_of(folded)
    if not np.count_nonzero(is_digit := are_digits(data)):
        return folded
    goes_on = digits_after_digits(bounds, is_digit)
    if len(zeros := _leading_zeros(data, goes_on)):
        bounds, data = bounds - zeros.searchsorted(bounds), np.delete(data, zeros)
        goes_on = digits_after_digits(bounds, is_digit := are_digits(data))
    firsts, lasts = (is_digit > goes_on[:-1]).nonzero()[0], (is_digit > goes_on[1:]).nonzero()[0]
    keys = np.full(2 * len(data), _NOT_A_NUMBER, np.uint8)
    keys[1::2] = data
    keys[::2][firsts] = np.minimum(lasts - firsts, _NOT_A_NUMBER - 1)
    return cells_of(2 * bounds, keys, pa.large_binary())


def _leading_zeros(data: Bytes, goes_on: Mask) -> Indices:
    is_inner_zero = (data == ord("0")) & goes_on[1:]
    if not np.count_nonzero(is_inner_zero > goes_on[:-1]):
        return _NO_PLACES
    zeros = is_inner_zero.nonzero()[0]
    first_in_row = np.maximum.accumulate(np.where(is_inner_zero[zeros - 1], 0, zeros))
    leading: Indices = zeros[~goes_on[first_in_row]]
    return leading
