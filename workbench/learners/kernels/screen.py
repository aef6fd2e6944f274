"""What each of four columns could gain in a small node, found for all four at once.

With so few rows it is quicker to compare every pair than to sort, and nothing waits for a guess.
It is for Gini and squared error, whose gain is the drifts' of `scans.drift_terms`, summed.
"""

import math

from workbench.core.jit import Array, helper, inlined, unsigned
from workbench.core.kernels.quads import QUAD, pick, put_quad, quad_at, quad_of
from workbench.data.kernels.layout import LEVELS, Columns
from workbench.learners.kernels.buckets import load_of
from workbench.learners.kernels.layout import FIRST_SLOT, WEIGHT, Search


@inlined
def _sum_low_sides(search: Search, count: int) -> None:
    """Fill the lines after the codes: of weights and amounts, or of each of many slots."""
    table, loads, width, zero = search.screen, search.loads, search.state[0].width, quad_of(0.0)
    line, last = QUAD * (count + 1), FIRST_SLOT + width - 1
    for cell in range(line, line * (1 + max(width, 2)), QUAD):
        put_quad(table, cell, zero)
    for place in range(count):
        code, weight = quad_at(table, QUAD * place), quad_of(loads[load_of(place, WEIGHT)])
        if width > 2:
            own = line * (1 + search.slots[place])
            for cut in range(0, line, QUAD):
                low = pick(code, quad_at(table, cut), zero, weight)
                put_quad(table, own + cut, quad_at(table, own + cut) + low)
            continue
        amount = quad_of(loads[load_of(place, last)])
        for cut in range(0, line, QUAD):
            limit, first, second = quad_at(table, cut), line + cut, 2 * line + cut
            put_quad(table, first, quad_at(table, first) + pick(code, limit, zero, weight))
            put_quad(table, second, quad_at(table, second) + pick(code, limit, zero, amount))


@inlined
def _note_best(search: Search, count: int, hopes: Array, place: int) -> None:
    table, width, zero = search.screen, search.state[0].width, quad_of(0.0)
    line, known, total, top = QUAD * (count + 1), QUAD * count, zero, zero
    end = line * (1 + max(width, 2))
    weights_end, first_amount = (end, line) if width > 2 else (2 * line, 2 * line)
    for start in range(line, weights_end, line):
        total = total + quad_at(table, start + known)
    for start in range(first_amount, end, line):
        put_quad(table, start + known, quad_at(table, start + known) / total)
    least = quad_of(1e-13) * total * total
    for cut in range(0, known, QUAD):
        weight, squares = zero, zero
        for start in range(line, weights_end, line):
            weight = weight + quad_at(table, start + cut)
        for start in range(first_amount, end, line):
            drift = quad_at(table, start + cut) - quad_at(table, start + known) * weight
            squares = squares + drift * drift
        sides = weight * (total - weight)
        is_gap = quad_at(table, cut), quad_at(table, known)
        hope = pick(is_gap[0], is_gap[1], zero, squares / pick(sides, least, sides, least))
        top = pick(hope, top, hope, top)
    put_quad(hopes, place, top * total * quad_of(2.0 if width == 2 else 1.0))


@helper
def screen_columns(
    search: Search, columns: Columns, listed: Array, rows: Array, hopes: Array
) -> float:
    """Note the hope of each listed column, and return the highest. Levels can hope for anything."""
    table, count, top = search.screen, len(rows), 0.0
    for first in range(0, len(listed), QUAD):
        has_numbers = False
        for lane in range(QUAD):
            column = listed[unsigned(min(first + lane, len(listed) - 1))]
            has_numbers |= columns.facts[column].kind != LEVELS
        for lane in range(QUAD * has_numbers):
            column = listed[unsigned(min(first + lane, len(listed) - 1))]
            for place in range(count):
                table[unsigned(QUAD * place + lane)] = columns.codes[column, rows[place]]
            # One more cut, which has all the known rows on its low side.
            table[unsigned(QUAD * count + lane)] = columns.facts[column].size - 1
        if has_numbers:
            _sum_low_sides(search, count)
            _note_best(search, count, hopes, first)
    for place in range(len(listed)):
        if columns.facts[listed[place]].kind == LEVELS:
            hopes[place] = math.inf
        else:
            top = hopes[place] if hopes[place] > top else top
    return top
