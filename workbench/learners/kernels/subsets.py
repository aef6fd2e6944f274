"""The best way to put a nominal column's levels into two groups."""

from workbench.core.jit import Array, helper, inlined
from workbench.learners.kernels.buckets import bucket_at
from workbench.learners.kernels.cuts import (
    empty_low_side,
    move_low,
    offer_low_side,
)
from workbench.learners.kernels.layout import FIRST_SLOT, KNOWN, ROWS, WEIGHT, Levels, Search

MOST_LEVELS_TO_TRY_ALL = 12
MOST_ORDERINGS = 8


@helper
def find_subset(search: Search, levels: Levels, n_levels: int, many_classes: bool) -> None:
    """Leave the best grouping's gain in the state, and its groups in `levels.sides`.

    With two classes or a number, the best grouping is a cut in the levels' order by share or
    mean. With more classes all are tried, or, for many levels, each of the commonest classes
    against the rest gives an order to cut.
    """
    state = search.state[0]
    if n_levels < 2:
        return
    if many_classes and n_levels <= MOST_LEVELS_TO_TRY_ALL:
        _try_all(search, levels, n_levels)
    elif state.width <= 2:
        _try_order(search, levels, n_levels, state.width - 1)
    else:
        known = search.sums[KNOWN]
        for slot in range(state.width):
            heavier = 0
            for other in range(state.width):
                heavier += known[other] > known[slot] or (
                    known[other] == known[slot] and other < slot
                )
            if heavier < MOST_ORDERINGS:
                _try_order(search, levels, n_levels, slot)
    if state.cut >= 0:
        _put_lower_mean_first(search, levels, n_levels)


@helper
def _try_all(search: Search, levels: Levels, n_levels: int) -> None:
    """In Gray-code order, in which each grouping moves one level. The last level stays high."""
    empty_low_side(search)
    low_rows, low_weight = 0.0, 0.0
    for step in range(1, 1 << (n_levels - 1)):
        members, level = step ^ (step >> 1), 0
        while not (step >> level) & 1:
            level += 1
        bucket, sign = bucket_at(search, level), 1.0 if (members >> level) & 1 else -1.0
        move_low(search, bucket, sign)
        low_rows += sign * bucket[ROWS]
        low_weight += sign * bucket[WEIGHT]
        offer_low_side(search, low_rows, low_weight, members)
    for level in range(n_levels):
        levels.sides[level] = 1 - ((search.state[0].cut >> level) & 1)


@helper
def _try_order(search: Search, levels: Levels, n_levels: int, slot: int) -> None:
    state, order = search.state[0], levels.order
    for level in range(n_levels):
        bucket = bucket_at(search, level)
        levels.scores[level] = bucket[FIRST_SLOT + slot] / bucket[WEIGHT]
        order[level] = level
    sort_by_score(order, levels.scores, n_levels)
    empty_low_side(search)
    low_rows, low_weight, gain_before = 0.0, 0.0, state.gain
    for place in range(n_levels - 1):
        bucket = bucket_at(search, order[place])
        move_low(search, bucket, 1.0)
        low_rows += bucket[ROWS]
        low_weight += bucket[WEIGHT]
        offer_low_side(search, low_rows, low_weight, place)
    if state.gain > gain_before:
        for place in range(n_levels):
            levels.sides[order[place]] = place > state.cut


@inlined
def sort_by_score(order: Array, scores: Array, n_levels: int) -> None:
    """Shell sort, as numba's own sorts allocate. Equal scores keep the levels' order."""
    gap = n_levels
    while gap > 1:
        gap = 1 if gap < 5 else (5 * gap - 1) // 11
        for index in range(gap, n_levels):
            level, place = order[index], index
            while place >= gap:
                other = order[place - gap]
                if (scores[other], other) < (scores[level], level):
                    break
                order[place] = other
                place -= gap
            order[place] = level


@inlined
def _put_lower_mean_first(search: Search, levels: Levels, n_levels: int) -> None:
    """So that the first classes, or the low values, are always drawn on the same side."""
    state, lead = search.state[0], 0.0
    for level in range(n_levels):
        bucket, total = bucket_at(search, level), 0.0
        for slot in range(state.width):
            total += (slot + 1) * bucket[FIRST_SLOT + slot]
        high_weight = state.known_weight - state.low_weight
        lead += total / high_weight if levels.sides[level] else -total / state.low_weight
    if lead < -1e-12:
        state.low_weight = state.known_weight - state.low_weight
        for level in range(n_levels):
            levels.sides[level] = 1 - levels.sides[level]
