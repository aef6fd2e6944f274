"""Sums of gradients by bin, and the best split that they show. Only boosting works this way."""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array, Kernel, Record, helper, inlined, unsigned
from workbench.core.kernels.vectors import add_two

MOST_BINS = 255  # And one for gaps.
RIDGE = 1.0  # Added to each leaf's curvature, as if by one more row.
_NO_CURVATURE = 1e-9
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
    keys: Array
    """(column, bin): a bin's upper limit, or its level."""
    sizes: Array
    """For each column, its bins; also the bin of a gap."""
    has_levels: Array


@inlined
def fill_histogram(codes: Array, pairs: Array, rows: Array, columns: Array, sums: Array) -> None:
    """`sums` is (column, bin, 2), and `pairs` (row, 2)."""
    stride = unsigned(sums.shape[1])
    for column in columns:
        for cell in range(sums.shape[1]):
            sums[column, cell, 0] = sums[column, cell, 1] = 0.0
    for row in rows:
        bins = codes[row]
        for column in columns:
            add_two(sums, (column * stride + bins[column]) << unsigned(1), pairs, 2 * row)


@Kernel
def fill_part(codes: Array, pairs: Array, rows: Array, columns: Array, sums: Array) -> None:
    fill_histogram(codes, pairs, rows, columns, sums)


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


@helper
def find_split(
    bins: Bins, columns: Array, histogram: Array, order: Array, bud: Record, min_leaf: float
) -> None:
    """A side's rows are estimated from its share of the curvature. Gaps try both sides."""
    total, curvature = bud.gradient, bud.curvature
    least = max(curvature * (min_leaf - 0.5) / (bud.end - bud.start), 1e-3)
    best = whole_score = total * total / (curvature + RIDGE) * (1 + 1e-9)
    for column in columns:
        sums = histogram[column]
        count, gaps = order_bins(bins, column, sums, order), sums[bins.sizes[column]]
        has_gaps = gaps[1] > _NO_CURVATURE
        for gap_branch in range(1 - has_gaps, 2):
            low, low_curvature = (gaps[0], gaps[1]) if gap_branch == 0 else (0.0, 0.0)
            for cut in range(count - 1):
                low += sums[order[cut], 0]
                low_curvature += sums[order[cut], 1]
                if low_curvature < least:
                    continue
                if curvature - low_curvature < least:
                    break
                # Over one denominator, to spare two divisions for every bin.
                first, second = low_curvature + RIDGE, curvature - low_curvature + RIDGE
                score = low * low * second + (total - low) * (total - low) * first
                if score > best * first * second:
                    best = score / (first * second) * (1 + 1e-12)
                    bud.gain, bud.column, bud.cut = best - whole_score, column, cut
                    bud.gap_branch = gap_branch if has_gaps else second > first
                    bud.low_gradient, bud.low_curvature = low, low_curvature
