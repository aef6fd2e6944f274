"""The two sides of a split, whether it is allowed, and whether it beats the best so far."""

from workbench.core.jit import Array, Record, helper, inlined, unsigned
from workbench.core.kernels.impurity import (
    greater,
    purities,
)
from workbench.learners.kernels.layout import BEFORE, FIRST_SLOT, KNOWN, LOW, Search

TIE = 1e-10  # Gains that differ by no more than this share are equal.
SLACK = 1e-6  # Sums of fractional weights that should be equal differ by less.


@inlined
def is_allowed(state: Record, low_rows: float, low_weight: float) -> bool:
    """Whether both sides are large enough."""
    if state.by_weight:
        smaller = min(low_weight, state.known_weight - low_weight)
        return bool((smaller >= state.least - SLACK) & (low_rows < state.n_known))
    return bool(min(low_rows, state.n_known - low_rows) >= state.least)


@inlined
def side_purities(search: Search, low_weight: float) -> tuple[float, float]:
    """Of the rows added to `sums[LOW]`, and of the other known rows."""
    state = search.state[0]
    low, known = search.sums[LOW], search.sums[KNOWN, : unsigned(state.width)]
    high_weight = state.known_weight - low_weight
    return purities(state.criterion, low, known, low_weight, high_weight, search.logs)


@inlined
def gain_of_two(search: Search, low: tuple[float, float]) -> float:
    """Of the cut with these weights of two classes on its low side."""
    state, weight = search.state[0], low[0] + low[1]
    known, rest = (search.sums[KNOWN, 0], search.sums[KNOWN, 1]), state.known_weight - weight
    first, second = purities(state.criterion, low, known, weight, rest, search.logs)
    return float(first + second - state.purity)


@inlined
def beats(gain: float, best: float, margin: float) -> bool:
    """Ties go to whatever came first."""
    return gain > best + TIE * best + margin


@inlined
def under(state: Record, gain: float) -> float:
    """Just under, so that a cut which ties with it is still found."""
    return greater(gain - 1e-8 * gain - 4 * state.margin, 0.0)


@inlined
def begin_under(search: Search, floor: float) -> None:
    """Before the first `scan` of a column."""
    state = search.state[0]
    state.gain, state.cut = under(state, greater(floor, state.wanted_purity - state.purity)), -1
    empty_side(search, BEFORE)


@inlined
def empty_side(search: Search, side: int) -> None:
    search.sums[side, 0] = search.sums[side, 1] = 0.0
    for slot in range(2, search.state[0].width):
        search.sums[side, unsigned(slot)] = 0.0


@inlined
def move_to(search: Search, side: int, bucket: Array, sign: float) -> None:
    """Add a bucket's sums to a side, or with a negative sign take them back."""
    for slot in range(search.state[0].width):
        search.sums[side, slot] += sign * bucket[unsigned(FIRST_SLOT + slot)]


@inlined
def offer_cut(state: Record, gain: float, cut: int, low_weight: float) -> None:
    if beats(gain, state.gain, state.margin):
        state.gain, state.cut, state.low_weight = gain, cut, low_weight


@helper
def offer_low_side(search: Search, low_rows: float, low_weight: float, label: int) -> None:
    state = search.state[0]
    if is_allowed(state, low_rows, low_weight):
        first, second = side_purities(search, low_weight)
        offer_cut(state, first + second - state.purity, label, low_weight)
