"""The best cut of each of four columns in a small node, found for all four at once.

With so few rows it is quicker to compare every pair than to sort, and nothing waits for a guess.
It is for Gini and squared error, whose gain is that of `scans.drift_terms`, summed over the
slots. It allows any cut, so where leaves have a least size, its gains are only upper limits.
"""

import math

from workbench.core.jit import Array, helper, inlined, unsigned, whole
from workbench.core.kernels.quads import QUAD, pick, put_quad, quad_at, quad_from, quad_of
from workbench.data.kernels.layout import Columns
from workbench.learners.kernels.buckets import load_of
from workbench.learners.kernels.layout import FIRST_SLOT, MOST_TO_SCREEN, WEIGHT, Search
from workbench.learners.kernels.offers import TIE
from workbench.learners.kernels.scans import gains_of_drifts

LINE = QUAD * (MOST_TO_SCREEN + QUAD)
# The lines of `Search.screen`. The sums are of weights and amounts, or of each of many slots.
_RESULTS, _AMOUNTS, _CODES, _WEIGHTS, _GAINS, FIRST_SUMS = range(0, 6 * LINE, LINE)
GAIN, CUT, LOW_WEIGHT, KNOWN_WEIGHT = range(_RESULTS, _RESULTS + 4 * QUAD, QUAD)


@helper
def line_up(search: Search, rows: Array) -> None:
    """List the rows in `search.lined_up`, in a run for each sum, with what they add to it."""
    table, ends, width, count = search.screen, search.run_ends, search.state[0].width, len(rows)
    if width <= 2:
        for place in range(count):
            search.lined_up[place] = rows[place]
            table[unsigned(_AMOUNTS + place)] = search.loads[load_of(place, WEIGHT)]
            amount = search.loads[load_of(place, FIRST_SLOT + width - 1)]
            table[unsigned(_AMOUNTS + count + place)] = amount
        return
    start = 0
    for slot in range(width):
        ends[slot] = 0
    for place in range(count):
        ends[search.slots[place]] += 1
    for slot in range(width):
        ends[slot], start = start, start + ends[slot]
    for place in range(count):
        index = unsigned(ends[search.slots[place]])
        ends[search.slots[place]] += 1
        search.lined_up[index] = rows[place]
        table[unsigned(_AMOUNTS) + index] = search.loads[load_of(place, WEIGHT)]


@inlined
def _sum_run(table: Array, count: int, start: int, end: int, amounts: int, line: int) -> None:
    """What a run of rows has on the low side of each cut, for four cuts at a time."""
    zero = quad_of(0.0)
    for cut in range(0, QUAD * (count + 1), 4 * QUAD):
        at = _CODES + cut
        limits = (
            quad_at(table, at),
            quad_at(table, at + 4),
            quad_at(table, at + 8),
            quad_at(table, at + 12),
        )
        first = second = third = fourth = zero
        for index in range(start, end):
            code = quad_at(table, _CODES + QUAD * index)
            amount = quad_of(table[unsigned(amounts + index)])
            first = first + pick(code, limits[0], zero, amount)
            second = second + pick(code, limits[1], zero, amount)
            third = third + pick(code, limits[2], zero, amount)
            fourth = fourth + pick(code, limits[3], zero, amount)
        put_quad(table, line + cut, first)
        put_quad(table, line + cut + 4, second)
        put_quad(table, line + cut + 8, third)
        put_quad(table, line + cut + 12, fourth)


@inlined
def _note_best(search: Search, count: int, n_weights: int, first_amount: int, n_sums: int) -> None:
    """The weight is the first `n_weights` sums together."""
    table, state, zero, known = search.screen, search.state[0], quad_of(0.0), QUAD * count
    total, top, gap_limit = zero, zero, quad_at(table, _CODES + known)
    for index in range(n_weights):
        total = total + quad_at(table, FIRST_SUMS + index * LINE + known)
    for index in range(first_amount, n_sums):
        at = FIRST_SUMS + index * LINE + known
        put_quad(table, at, quad_at(table, at) / total)
    scale = total * quad_of(2.0 if state.width == 2 else 1.0)
    for cut in range(0, known, QUAD):
        weight, squares = zero, zero
        for index in range(n_weights):
            weight = weight + quad_at(table, FIRST_SUMS + index * LINE + cut)
        for index in range(first_amount, n_sums):
            at = FIRST_SUMS + index * LINE
            drift = quad_at(table, at + cut) - quad_at(table, at + known) * weight
            squares = squares + drift * drift
        gain = gains_of_drifts(squares, weight, total, scale)
        gain = pick(quad_at(table, _CODES + cut), gap_limit, zero, gain)
        put_quad(table, _WEIGHTS + cut, weight)
        put_quad(table, _GAINS + cut, gain)
        top = pick(gain, top, gain, top)
    # Of the cuts that tie, the lowest.
    bar = top * quad_of(1 - TIE) - quad_of(state.margin)
    lowest = lightest = beyond = quad_of(math.inf)
    for cut in range(0, known, QUAD):
        code = pick(bar, quad_at(table, _GAINS + cut), beyond, quad_at(table, _CODES + cut))
        weight = pick(bar, quad_at(table, _GAINS + cut), beyond, quad_at(table, _WEIGHTS + cut))
        lowest, lightest = (
            pick(lowest, code, code, lowest),
            pick(lightest, weight, weight, lightest),
        )
    put_quad(table, GAIN, top)
    put_quad(table, CUT, lowest)
    put_quad(table, LOW_WEIGHT, lightest)
    put_quad(table, KNOWN_WEIGHT, total)


@helper
def screen_columns(search: Search, columns: Columns, listed: Array, count: int) -> None:
    """Of the first four `listed`, and the rows that were lined up."""
    table, width, last = search.screen, search.state[0].width, len(listed) - 1
    four = listed[0], listed[min(1, last)], listed[min(2, last)], listed[min(3, last)]
    for index in range(count):
        row = search.lined_up[index]
        codes = columns.codes[four[0], row], columns.codes[four[1], row]
        others = columns.codes[four[2], row], columns.codes[four[3], row]
        put_quad(table, _CODES + QUAD * index, quad_from(codes[0], codes[1], others[0], others[1]))
    # One more cut, which has all the known rows on its low side.
    sizes = columns.facts[four[0]].size, columns.facts[four[1]].size
    more = columns.facts[four[2]].size, columns.facts[four[3]].size
    put_quad(
        table, _CODES + QUAD * count, quad_from(sizes[0], sizes[1], more[0], more[1]) - quad_of(1.0)
    )
    start, end = whole(0), count
    for index in range(max(width, 2)):
        if width > 2:
            start, end = end * (index > 0), search.run_ends[index]
        amounts = _AMOUNTS + count * index * (width <= 2)
        _sum_run(table, count, start, end, amounts, FIRST_SUMS + index * LINE)
    if width > 2:
        _note_best(search, count, width, whole(0), width)
    else:
        _note_best(search, count, whole(1), whole(1), whole(2))
