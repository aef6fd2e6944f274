"""The best cut in an order of rows, buckets or levels.

A first pass notes each cut's hope, the most that it can gain, with no branch on the data. Only
the cuts with the highest hopes are then looked at.
"""

import math

import numpy as np

from workbench.core.jit import Array, helper, inlined, unsigned, whole
from workbench.core.kernels.impurity import (
    ENTROPY,
    ERROR,
    GINI,
    from_terms,
    greater,
    with_more,
    with_term,
)
from workbench.core.kernels.quads import (
    QUAD,
    Quad,
    greatest_of,
    pick,
    put_quad,
    quad_at,
    quad_from,
    quad_of,
    sum_of,
    where_apart,
)
from workbench.learners.kernels.buckets import load_of
from workbench.learners.kernels.layout import BEFORE, FIRST_SLOT, KNOWN, LOW, ROWS, WEIGHT, Search
from workbench.learners.kernels.offers import (
    gain_of_two,
    is_allowed,
    offer_cut,
    under,
)
from workbench.learners.kernels.sorting import code_of, place_of

_WEIGHT, _AMOUNT, _HOPE, _OWN = range(4)  # The lines of `Search.trail`.
_ONE = np.eye(1, 4 * QUAD - 1, 2 * QUAD - 1)[0]  # Eight in a row have a one in any place.


@inlined
def drift_terms(search: Search) -> tuple[float, float]:
    """With up to two slots, a cut gains at most scale × drift² / (low weight × high weight).

    The drift is the last slot's sum on the low side, less its share of that side's weight. For
    squares that is the gain itself; entropy gains no more than χ² / ln 2. Returns share and scale.
    """
    state = search.state[0]
    weight = state.known_weight
    share = search.sums[KNOWN, unsigned(state.width - 1)] / weight
    if state.criterion == ENTROPY:
        return share, weight / (share * (1 - share) * math.log(2))
    return share, weight * (2 if state.criterion == GINI else 1)


@inlined
def gains_of_drifts(squares: Quad, weight: Quad, total: Quad, scale: Quad) -> Quad:
    """An empty side's weight can be a rounding error rather than zero."""
    sides, least = weight * (total - weight), quad_of(1e-13) * total * total
    return scale * squares / pick(sides, least, sides, least)


@inlined
def _is_apart(keys: Array, index: int) -> int:
    """There is no cut between equal values."""
    return min(code_of(keys[unsigned(index + 1)]) - code_of(keys[unsigned(index)]), 1)


@inlined
def _hopes_of_two(search: Search, items: Array, keys: Array, count: int, weight: float) -> float:
    """Four cuts at a time."""
    state, sums, trail, zero = search.state[0], search.sums, search.trail, quad_of(0.0)
    slot, last, is_error = unsigned(state.width - 1), count - 1, state.criterion == ERROR
    share, scale = drift_terms(search)
    amount, total, top = sums[BEFORE, slot], quad_of(state.known_weight), zero
    for index in range(0, count, QUAD):
        at = index, min(index + 1, last), min(index + 2, last), min(index + 3, last)
        places = (
            place_of(keys[unsigned(at[0])]),
            place_of(keys[unsigned(at[1])]),
            place_of(keys[unsigned(at[2])]),
            place_of(keys[unsigned(at[3])]),
        )
        weights, weight = _running(items, places, unsigned(WEIGHT), weight)
        amounts, amount = _running(items, places, unsigned(FIRST_SLOT) + slot, amount)
        if is_error:
            low, high = weights - amounts, quad_of(sums[KNOWN, 1]) - amounts
            rest = total - weights - high
            hopes = (
                pick(low, amounts, low, amounts)
                + pick(rest, high, rest, high)
                - quad_of(state.purity)
            )
        else:
            drifts = amounts - quad_of(share) * weights
            hopes = gains_of_drifts(drifts * drifts, weights, total, quad_of(scale))
        hopes = where_apart(keys, index, count, hopes)
        put_quad(trail[_WEIGHT], index, weights)
        put_quad(trail[_AMOUNT], index, amounts)
        put_quad(trail[_HOPE], index, hopes)
        top = pick(hopes, top, hopes, top)
    return float(greatest_of(top))


@inlined
def _gains_of_eight(search: Search, keys: Array, count: int, weight: float) -> float:
    """By squares, the drifts of up to eight slots fit two registers."""
    state, sums, loads, trail = search.state[0], search.sums, search.loads, search.trail
    total, top = quad_of(state.known_weight), quad_of(0.0)
    for slot in range(state.width, 2 * QUAD):
        sums[KNOWN, slot] = sums[BEFORE, slot] = 0.0
    shares = quad_at(sums[KNOWN], 0) / total, quad_at(sums[KNOWN], QUAD) / total
    first = quad_at(sums[BEFORE], 0) - shares[0] * quad_of(weight)
    second = quad_at(sums[BEFORE], QUAD) - shares[1] * quad_of(weight)
    for index in range(count):
        place = place_of(keys[index])
        own, amount = loads[load_of(place, WEIGHT)], quad_of(loads[load_of(place, FIRST_SLOT)])
        one = 2 * QUAD - 1 - whole(search.slots[place])
        first = first + (quad_at(_ONE, one) * amount - shares[0] * quad_of(own))
        second = second + (quad_at(_ONE, one + QUAD) * amount - shares[1] * quad_of(own))
        trail[_WEIGHT, index] = weight = weight + own
        trail[_HOPE, index] = sum_of(first * first + second * second)
    for index in range(0, count, QUAD):
        squares, weights = quad_at(trail[_HOPE], index), quad_at(trail[_WEIGHT], index)
        gains = where_apart(keys, index, count, gains_of_drifts(squares, weights, total, total))
        put_quad(trail[_HOPE], index, gains)
        top = pick(gains, top, gains, top)
    return float(greatest_of(top))


@inlined
def _running(
    items: Array, places: tuple[int, int, int, int], cell: int, total: float
) -> tuple[Quad, float]:
    first = total + items[load_of(places[0], cell)]
    second = first + items[load_of(places[1], cell)]
    third = second + items[load_of(places[2], cell)]
    fourth = third + items[load_of(places[3], cell)]
    return quad_from(first, second, third, fourth), fourth


@inlined
def _gains_of_many(search: Search, criterion: int, keys: Array, count: int, weight: float) -> float:
    """A row changes one slot's term. Each side is summed as it grows, so that nothing cancels."""
    state, logs, trail = search.state[0], search.logs, search.trail
    low, known, total, terms = search.sums[LOW], search.sums[KNOWN], state.known_weight, 0.0
    for slot in range(state.width):
        low[slot] = search.sums[BEFORE, slot]
        terms = with_term(criterion, terms, low[slot], logs)
    # Fetched first, in a loop with no branch, so that the rows' trips to memory overlap.
    for index in range(count):
        place = place_of(keys[index])
        trail[_WEIGHT, index] = weight = weight + search.loads[load_of(place, WEIGHT)]
        trail[_OWN, index] = search.loads[load_of(place, FIRST_SLOT)]
        search.keys[1, index] = search.slots[place]
    for index in range(count):
        slot, amount, weight = search.keys[1, index], trail[_OWN, index], trail[_WEIGHT, index]
        held = low[slot]
        low[slot], terms = held + amount, with_more(criterion, terms, held, amount, logs)
        trail[_AMOUNT, unsigned(index)] = known[slot] - (held + amount)
        trail[_HOPE, unsigned(index)] = from_terms(criterion, terms, weight, total, logs)
    terms, top, purity = 0.0, 0.0, state.purity
    for slot in range(state.width):
        terms = with_term(criterion, terms, known[slot] - low[slot], logs)
    for index in range(count - 1, -1, -1):
        high = from_terms(criterion, terms, total - trail[_WEIGHT, unsigned(index)], total, logs)
        gain = (trail[_HOPE, unsigned(index)] + high - purity) * _is_apart(keys, index)
        trail[_HOPE, unsigned(index)], top = gain, greater(gain, top)
        amount = trail[_OWN, unsigned(index)]
        terms = with_more(criterion, terms, trail[_AMOUNT, unsigned(index)], amount, logs)
    return top


@helper
def _offer_hopeful(
    search: Search, items: Array, keys: Array, count: int, rows: float, bar: float
) -> float:
    """Returns the highest hope among the cuts passed over."""
    state, trail, missed, n_counted = search.state[0], search.trail, 0.0, 0
    are_rows = items.ctypes.data == search.loads.ctypes.data
    for index in range(count):
        gain = trail[_HOPE, unsigned(index)]
        if not gain > bar:
            missed = greater(gain, missed)
            continue
        for passed in range(n_counted, 0 if are_rows else index + 1):
            rows += items[load_of(place_of(keys[unsigned(passed)]), ROWS)]
        n_counted = index + 1
        weight, amount = trail[_WEIGHT, unsigned(index)], trail[_AMOUNT, unsigned(index)]
        if is_allowed(state, rows + n_counted * are_rows, weight):
            if state.criterion == ENTROPY and state.width == 2:
                gain = gain_of_two(search, (weight - amount, amount))
            offer_cut(state, gain, code_of(keys[index]), weight)
            bar = greater(bar, state.gain)
    return missed


@helper
def scan(search: Search, items: Array, start: int, end: int, rows: float, weight: float) -> None:
    """Offer the cut after each code of `keys[start:end]`, whose places are among the `items`.

    The `rows`, `weight` and `sums[BEFORE]` are of what lies lower. Items are loads, or with up to
    two slots they may be buckets.
    """
    state, keys, count = search.state[0], search.keys[0][unsigned(start) :], end - start
    if state.width <= 2:
        top = _hopes_of_two(search, items, keys, count, weight)
    elif state.criterion == ENTROPY or state.criterion == ERROR:
        top = _gains_of_many(search, state.criterion, keys, count, weight)
    elif state.width <= 2 * QUAD:
        top = _gains_of_eight(search, keys, count, weight)
    else:  # Compiled into loops of its own, which do not ask for the criterion again.
        top = _gains_of_many(search, whole(GINI), keys, count, weight)
    before, bar = (state.gain, state.cut, state.low_weight), greater(state.gain, state.margin)
    if top <= bar:
        return
    missed = _offer_hopeful(search, items, keys, count, rows, greater(bar, under(state, top)))
    bar = greater(bar, under(state, state.gain))
    if missed > bar:
        # The highest hope was in vain. Ties go to the first cut, so all are offered in order.
        state.gain, state.cut, state.low_weight = before
        _offer_hopeful(search, items, keys, count, rows, bar)
