"""The best way to put a nominal column's levels into two groups."""

from workbench.core.jit import helper, inlined, unsigned, whole
from workbench.core.kernels.impurity import ERROR
from workbench.learners.kernels.buckets import bucket_at, cell_of
from workbench.learners.kernels.layout import FIRST_SLOT, KNOWN, LOW, ROWS, WEIGHT, Levels, Search
from workbench.learners.kernels.offers import begin_under, empty_side, move_to, offer_low_side
from workbench.learners.kernels.scans import drift_terms, scan
from workbench.learners.kernels.sorting import key_of, rank_scores

MOST_LEVELS_TO_TRY_ALL = 12
MOST_ORDERINGS = 8


@helper
def find_subset(
    search: Search, levels: Levels, n_levels: int, many_classes: bool, floor: float
) -> None:
    """Leave the best grouping's gain in the state, and its groups in `levels.sides`.

    One that gains under `floor` is left out.
    With two classes or a number, the best grouping is a cut in the levels' order by share or
    mean. With more classes all are tried, or, for many levels, each of the commonest classes
    against the rest gives an order to cut.
    """
    state = search.state[0]
    if n_levels < 2:
        return
    begin_under(search, floor)
    if many_classes and n_levels <= MOST_LEVELS_TO_TRY_ALL:
        _try_all(search, levels, n_levels)
    elif state.width <= 2:
        _try_order(search, levels, n_levels, state.width - 1)
        return  # The lower mean is first already.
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
    empty_side(search, LOW)
    low_rows, low_weight = 0.0, 0.0
    for step in range(1, 1 << (n_levels - 1)):
        members, level = step ^ (step >> 1), 0
        while not (step >> level) & 1:
            level += 1
        bucket, sign = bucket_at(search, level), 1.0 if (members >> level) & 1 else -1.0
        move_to(search, LOW, bucket, sign)
        low_rows += sign * bucket[ROWS]
        low_weight += sign * bucket[WEIGHT]
        offer_low_side(search, low_rows, low_weight, members)
    for level in range(n_levels):
        levels.sides[level] = 1 - ((search.state[0].cut >> level) & 1)


@helper
def _try_order(search: Search, levels: Levels, n_levels: int, slot: int) -> None:
    state, order, buckets, squares = search.state[0], levels.order, search.buckets, 0.0
    share, scale = drift_terms(search)
    for level in range(n_levels):
        weight = buckets[cell_of(search, level, WEIGHT)]
        levels.scores[level] = score = buckets[cell_of(search, level, FIRST_SLOT + slot)] / weight
        squares += weight * (score - share) * (score - share)
    # No two groups gain more than a group for each level would.
    is_hopeless = squares * scale < state.gain * state.known_weight
    if is_hopeless and state.width <= 2 and state.criterion != ERROR:
        return
    rank_scores(order, levels.scores, search.counts, n_levels)
    gain_before = state.gain
    if state.width <= 2:
        for place in range(n_levels):
            search.keys[0, place] = key_of(place, order[place])
        scan(search, buckets, whole(0), n_levels - 1, 0.0, 0.0)
    else:
        empty_side(search, LOW)
        low_rows, low_weight = 0.0, 0.0
        for place in range(n_levels - 1):
            bucket = bucket_at(search, order[place])
            move_to(search, LOW, bucket, 1.0)
            low_rows += bucket[ROWS]
            low_weight += bucket[WEIGHT]
            offer_low_side(search, low_rows, low_weight, place)
    if state.gain > gain_before:
        for place in range(n_levels):
            levels.sides[unsigned(order[place])] = place > state.cut


@inlined
def _put_lower_mean_first(search: Search, levels: Levels, n_levels: int) -> None:
    """So that the first classes, or the low values, are always drawn on the same side."""
    state, low, high = search.state[0], 0.0, 0.0
    for level in range(n_levels):
        bucket, total = bucket_at(search, level), 0.0
        for slot in range(state.width):
            total += (slot + 1) * bucket[FIRST_SLOT + slot]
        low, high = low + total * (1 - levels.sides[level]), high + total * levels.sides[level]
    if high / (state.known_weight - state.low_weight) - low / state.low_weight < -1e-12:
        state.low_weight = state.known_weight - state.low_weight
        for level in range(n_levels):
            levels.sides[level] = 1 - levels.sides[level]
