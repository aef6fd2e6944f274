"""Sums of gradients by bin, and the best split that they show. Only boosting works this way."""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array, Record, helper, inlined, unsigned
from workbench.core.kernels.quads import (
    QUAD,
    greatest_of,
    last_of,
    pick,
    put_quad,
    quad_at,
    quad_from,
    quad_of,
    running_sums,
)
from workbench.core.kernels.vectors import add_two

MOST_BINS = 255  # And one for gaps.
RIDGE = 1.0  # Added to each leaf's curvature, as if by one more row.
TIE = 1e-12
_ORDERED = MOST_BINS + 1
SHEET = 2 * _ORDERED, 2
"""The shape of the room to score a column in: cuts with gaps low, and high; then bins in order."""
_NO_CURVATURE = 1e-9
_ROWS_A_RUN = 1_024
_LEVEL_PRIOR = 10.0  # Keeps a level of few rows from the ends of the order.

BUD = np.dtype(
    [
        ("start", np.int64),  # Its rows, among the sampled ones and then among the others.
        ("end", np.int64),
        ("others_start", np.int64),
        ("others_end", np.int64),
        ("slot", np.int64),  # Of its histogram.
        ("gradient", np.float64),
        ("curvature", np.float64),
        ("gain", np.float64),  # This and the rest are about its best split.
        ("column", np.int64),
        ("cut", np.int64),  # The last bin, in the column's order, of the first branch.
        ("gap_branch", np.int64),
        ("low_gradient", np.float64),
        ("low_curvature", np.float64),
    ],
    align=True,
)


@bundled
class Bins(NamedTuple):
    codes: Array
    """uint8 (row, column)."""
    by_column: Array
    """The same as (column, row)."""
    keys: Array
    """(column, bin): a bin's upper limit, or its level."""
    sizes: Array
    """For each column, its bins; also the bin of a gap."""
    has_levels: Array


@inlined
def _cell(codes: Array, row: int, column: int, sums: Array) -> int:
    return unsigned(2) * (column * unsigned(sums.shape[1]) + unsigned(codes[row, column]))


@helper
def fill_histogram(codes: Array, pairs: Array, rows: Array, columns: Array, sums: Array) -> None:
    """`sums` is (column, bin, 2), and `pairs` (row, 2). Four columns fit the nearest cache."""
    for column in columns:
        for cell in range(0, 2 * sums.shape[1], QUAD):
            put_quad(sums[column], cell, quad_of(0.0))
    n_grouped = len(columns) & -4
    for start in range(0, len(rows), _ROWS_A_RUN):
        run = rows[start : start + _ROWS_A_RUN]
        for at in range(0, n_grouped, 4):
            first, second, third, fourth = (
                columns[at],
                columns[at + 1],
                columns[at + 2],
                columns[at + 3],
            )
            for row in run:
                some = _cell(codes, row, first, sums), _cell(codes, row, second, sums)
                more = _cell(codes, row, third, sums), _cell(codes, row, fourth, sums)
                add_two(sums, (some[0], some[1], more[0], more[1]), pairs, 2 * row)
        for column in columns[n_grouped:]:
            for row in run:
                add_two(sums, _cell(codes, row, column, sums), pairs, 2 * row)


@inlined
def take_away(sums: Array, part: Array) -> None:
    """Of one column."""
    for cell in range(0, sums.size, QUAD):
        put_quad(sums, cell, quad_at(sums, cell) - quad_at(part, cell))


@helper
def order_bins(bins: Bins, column: int, sums: Array, order: Array) -> int:
    """Numbers in their order; the levels that occur, by their step. Returns how many."""
    count = 0
    for code in range(bins.sizes[column]):
        place = count
        if bins.has_levels[column]:
            if sums[code, 1] <= _NO_CURVATURE:
                continue
            step = sums[code, 0] / (sums[code, 1] + _LEVEL_PRIOR)
            while (
                place
                and sums[order[place - 1], 0] / (sums[order[place - 1], 1] + _LEVEL_PRIOR) < step
            ):
                order[place] = order[place - 1]
                place -= 1
        order[place] = code
        count += 1
    return count


@inlined
def _score_cuts(
    ordered: Array, count: int, bud: Record, least: float, low: tuple[float, float], scores: Array
) -> float:
    """Four at a time, given what is `low` before any bin. Returns the best."""
    total, curvature, ridge = quad_of(bud.gradient), quad_of(bud.curvature), quad_of(RIDGE)
    gradient_before, curvature_before = quad_of(low[0]), quad_of(low[1])
    top, zero, n_cuts = quad_of(0.0), quad_of(0.0), quad_of(count - 1.0)
    cuts = quad_from(0.0, 1.0, 2.0, 3.0)
    for cut in range(0, count - 1, QUAD):
        gradients, curvatures = running_sums(ordered, 2 * cut, 0), running_sums(ordered, 2 * cut, 1)
        pull, first = gradient_before + gradients, curvature_before + curvatures
        gradient_before = gradient_before + last_of(gradients)
        curvature_before = curvature_before + last_of(curvatures)
        rest, second = total - pull, curvature - first
        smaller = pick(n_cuts, cuts, pick(first, second, second, first), zero)
        # Over one denominator, to spare a division.
        first, second = first + ridge, second + ridge
        score = (pull * pull * second + rest * rest * first) / (first * second)
        score = pick(quad_of(least), smaller, zero, score)
        put_quad(scores, cut, score)
        top, cuts = pick(score, top, score, top), cuts + quad_of(float(QUAD))
    return float(greatest_of(top))


@helper
def score_column(
    bins: Bins, column: int, sums: Array, order: Array, sheet: Array, bud: Record, min_leaf: float
) -> float:
    """Its best cut's score. A side's rows are estimated from its share of the curvature."""
    least = max(bud.curvature * (min_leaf - 0.5) / (bud.end - bud.start), 1e-3)
    count, ordered, top = bins.sizes[column], sums, 0.0
    gaps = sums[count, 0], sums[count, 1]
    if bins.has_levels[column]:
        count, ordered = order_bins(bins, column, sums, order), sheet[_ORDERED:]
        for place in range(count):
            ordered[place, 0], ordered[place, 1] = sums[order[place], 0], sums[order[place], 1]
    for gap_branch in range(gaps[1] <= _NO_CURVATURE, 2):
        low, scores = (0.0, 0.0) if gap_branch else gaps, sheet[gap_branch * _ORDERED // 2 :]
        top = max(top, _score_cuts(ordered, count, bud, least, low, scores))
    return top


@helper
def note_cut(
    bins: Bins, column: int, sums: Array, order: Array, sheet: Array, bud: Record, min_leaf: float
) -> None:
    """The column's first cut that ties with its best."""
    bar = score_column(bins, column, sums, order, sheet, bud, min_leaf) * (1 - TIE)
    count, gaps = order_bins(bins, column, sums, order), sums[bins.sizes[column]]
    has_gaps = gaps[1] > _NO_CURVATURE
    for gap_branch in range(1 - has_gaps, 2):
        low, curvature = (0.0, 0.0) if gap_branch else (gaps[0], gaps[1])
        for cut in range(count - 1):
            low, curvature = low + sums[order[cut], 0], curvature + sums[order[cut], 1]
            if sheet[gap_branch * _ORDERED // 2 + (cut >> 1), cut & 1] >= bar:
                bud.column, bud.cut, bud.low_gradient, bud.low_curvature = (
                    column,
                    cut,
                    low,
                    curvature,
                )
                bud.gap_branch = gap_branch if has_gaps else bud.curvature > 2 * curvature
                return
