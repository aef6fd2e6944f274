"""The exact best cut of a numeric column, sorting only the rows that could hold it.

Rows are counted into buckets of neighbouring values, and the edges between buckets are scored.
Weighted impurity never falls when rows are added, so no cut inside a bucket beats the impurity
of the rows before it plus that of the rows after it. Buckets whose bound loses are skipped.
"""

import math

from workbench.core.jit import Array, Record, helper, inlined, unsigned, whole
from workbench.core.kernels.impurity import ENTROPY, ERROR, GINI, from_terms, purities, term_of
from workbench.learners.kernels.buckets import (
    FEW_ROWS,
    bucket_at,
    code_of,
    fill_buckets,
    place_of,
    sort_keys,
)
from workbench.learners.kernels.layout import (
    AMOUNT,
    FIRST_SLOT,
    KNOWN,
    LOW,
    MOST_BUCKETS,
    ROWS,
    SPREAD,
    WEIGHT,
    Search,
)

SLACK = 1e-6  # Sums of fractional weights that should be equal differ by less.
_ROWS_A_BUCKET = 12


@inlined
def is_allowed(state: Record, low_rows: float, low_weight: float) -> bool:
    """Whether both sides are large enough."""
    if state.by_weight:
        return bool(min(low_weight, state.known_weight - low_weight) >= state.least - SLACK)
    return bool(min(low_rows, state.n_known - low_rows) >= state.least)


@inlined
def side_purities(search: Search, low_weight: float) -> tuple[float, float]:
    """Of the rows added to `sums[LOW]`, and of the other known rows."""
    state = search.state[0]
    low, known = search.sums[LOW], search.sums[KNOWN, : state.width]
    high_weight = state.known_weight - low_weight
    return purities(state.criterion, low, known, low_weight, high_weight, search.logs)


@inlined
def beats(gain: float, best: float, margin: float) -> bool:
    """Ties go to whatever came first."""
    return gain > best + 1e-10 * best + margin


@inlined
def empty_low_side(search: Search) -> None:
    for slot in range(search.state[0].width):
        search.sums[LOW, slot] = 0.0


@inlined
def move_low(search: Search, bucket: Array, sign: float) -> None:
    """Add a bucket's sums to the low side, or with a negative sign take them back."""
    for slot in range(search.state[0].width):
        search.sums[LOW, slot] += sign * bucket[unsigned(FIRST_SLOT + slot)]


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


@inlined
def _is_last_of_value(keys: Array, index: int, end: int) -> bool:
    return index + 1 == end or code_of(keys[unsigned(index + 1)]) != code_of(keys[unsigned(index)])


@inlined
def _gain_of_drift(state: Record, share: float) -> float:
    """With up to two slots, a cut gains at most this times drift² / (low weight × high weight).

    The drift is the last slot's sum on the low side, less its `share` of that side's weight. For
    squares that is the gain itself; entropy gains no more than χ² / ln 2.
    """
    if state.criterion == ENTROPY:
        return float(state.known_weight / (share * (1 - share) * math.log(2)))
    if state.criterion == ERROR:
        return math.inf
    return float(state.known_weight * (2 if state.criterion == GINI else 1))


@inlined
def _scan_two_slots(
    search: Search, start: int, end: int, low_rows: float, low_weight: float
) -> None:
    """With the sums in registers, and a test without divisions that rules most cuts out."""
    state, keys, sums, logs = search.state[0], search.keys[0], search.sums, search.logs
    last, weight = state.width - 1, state.known_weight
    known = sums[KNOWN, 0] * last, sums[KNOWN, last]
    second, share = sums[LOW, last], known[1] / weight
    scale = (1 - 1e-6) / _gain_of_drift(state, share)
    bar = state.gain * scale
    for index in range(start, end):
        row = place_of(keys[unsigned(index)])
        second += search.loads[row, AMOUNT] * float(search.slots[row] + 1 - last)
        low_weight += search.loads[row, WEIGHT]
        drift, high_weight = second - share * low_weight, weight - low_weight
        if drift * drift < bar * low_weight * high_weight or not _is_last_of_value(
            keys, index, end
        ):
            continue
        n_low = low_rows + (index + 1 - start)
        if n_low < state.n_known and is_allowed(state, n_low, low_weight):
            part = (low_weight - second) * last, second
            low, high = purities(state.criterion, part, known, low_weight, high_weight, logs)
            offer_cut(state, low + high - state.purity, code_of(keys[unsigned(index)]), low_weight)
            bar = state.gain * scale
    sums[LOW, 0] = low_weight - second
    sums[LOW, last] = second


@inlined
def _scan_many_slots(
    search: Search, start: int, end: int, low_rows: float, low_weight: float
) -> None:
    """A row changes one slot's terms. Their running sums drift, so they only rule cuts out."""
    state, keys, logs = search.state[0], search.keys[0], search.logs
    low, known, criterion = search.sums[LOW], search.sums[KNOWN], state.criterion
    first = second = 1e-9 * (state.known_weight + abs(term_of(criterion, state.known_weight, logs)))
    for slot in range(state.width):
        first += term_of(criterion, low[slot], logs)
        second += term_of(criterion, known[slot] - low[slot], logs)
    for index in range(start, end):
        row = place_of(keys[unsigned(index)])
        slot, amount = search.slots[row], search.loads[row, AMOUNT]
        held, rest = low[slot], known[slot] - low[slot]
        low[slot] = held + amount
        first += term_of(criterion, held + amount, logs) - term_of(criterion, held, logs)
        second += term_of(criterion, rest - amount, logs) - term_of(criterion, rest, logs)
        low_weight += search.loads[row, WEIGHT]
        sides = from_terms(
            criterion, first, second, low_weight, state.known_weight - low_weight, logs
        )
        is_hopeless = sides[0] + sides[1] < state.purity + state.gain and criterion != ERROR
        if is_hopeless or not _is_last_of_value(keys, index, end):
            continue
        n_low = low_rows + (index + 1 - start)
        if n_low < state.n_known:
            offer_low_side(search, n_low, low_weight, code_of(keys[unsigned(index)]))


@helper
def scan_rows(search: Search, start: int, end: int, low_rows: float, low_weight: float) -> None:
    """Move sorted rows to the low side one by one, offering the cut after each value."""
    if search.state[0].width <= 2:
        _scan_two_slots(search, start, end, low_rows, low_weight)
    else:
        _scan_many_slots(search, start, end, low_rows, low_weight)


@inlined
def _begin_under(search: Search, floor: float) -> None:
    """Just under, so that a cut which ties with the floor is still found."""
    state = search.state[0]
    state.gain, state.cut = max(floor - 1e-9 * floor - 4 * state.margin, 0.0), -1
    empty_low_side(search)


@inlined
def scan_all(search: Search, floor: float) -> None:
    """`find_cut`, for rows that are sorted."""
    _begin_under(search, floor)
    scan_rows(search, whole(0), search.state[0].n_known, 0.0, 0.0)


@inlined
def corner_bound(search: Search, bucket: Array, low_weight: float) -> float:
    """With two classes, purity is convex, so it peaks where one class of the bucket goes low."""
    low, best = search.sums[LOW], -1e300
    for slot in range(2):
        held, amount = low[slot], bucket[FIRST_SLOT + slot]
        low[slot] = held - amount
        first, second = side_purities(search, low_weight - amount)
        low[slot] = held
        best = max(best, first + second)
    return best


@helper
def sweep_buckets(search: Search, shift: int, n_buckets: int, floor: float) -> None:
    """Offer each edge between buckets, and replace each bucket's spread by its bound."""
    state = search.state[0]
    _begin_under(search, floor)
    low_rows, low_weight, previous = 0.0, 0.0, -1
    first, second = 0.0, state.purity
    for index in range(n_buckets):
        bucket = bucket_at(search, index)
        if bucket[ROWS] == 0.0:
            continue
        edge, code = first + second, state.lowest + index
        if previous >= 0 and is_allowed(state, low_rows, low_weight):
            offer_cut(state, edge - state.purity, previous, low_weight)
        move_low(search, bucket, 1.0)
        low_rows += bucket[ROWS]
        low_weight += bucket[WEIGHT]
        previous, before = code, first
        first, second = side_purities(search, low_weight)
        bound = before + second + (0.0 if state.criterion == ENTROPY else bucket[SPREAD])
        if shift and state.width == 2 and bound - state.purity >= state.gain:
            bound = max(edge, first + second, corner_bound(search, bucket, low_weight))
        bucket[SPREAD] = bound - state.purity


@helper
def scan_promising(search: Search, shift: int, n_buckets: int) -> None:
    """Sort and scan the rows of the buckets whose bound reaches the best edge, or the floor."""
    state, keys, chosen = search.state[0], search.keys[0], search.counts
    _begin_under(search, state.gain)
    floor, last = max(state.gain, state.margin), -1
    for index in range(n_buckets):
        bucket = bucket_at(search, index)
        chosen[index] = (bucket[ROWS] > 0.0) & (bucket[SPREAD] >= floor)
        last = index if chosen[index] else last
    if last < 0:
        return
    count, lowest = 0, state.lowest
    for index in range(state.n_known):
        keys[unsigned(count)] = keys[index]
        count += chosen[unsigned((code_of(keys[index]) - lowest) >> shift)]
    sort_keys(search.keys, search.counts, whole(count), lowest, state.highest)
    low_rows, low_weight, start, n_waiting, waiting_weight = 0.0, 0.0, whole(0), 0, 0.0
    for index in range(last + 1):
        bucket = bucket_at(search, index)
        is_passed = bucket[ROWS] > 0.0 and bucket[SPREAD] < floor
        if not is_passed:
            n_waiting, waiting_weight = (
                n_waiting + int(bucket[ROWS]),
                waiting_weight + bucket[WEIGHT],
            )
        if n_waiting and (is_passed or index == last):
            scan_rows(search, start, start + n_waiting, low_rows, low_weight)
            low_rows, low_weight = low_rows + n_waiting, low_weight + waiting_weight
            start, n_waiting, waiting_weight = start + n_waiting, 0, 0.0
        if is_passed:
            move_low(search, bucket, 1.0)
            low_rows, low_weight = low_rows + bucket[ROWS], low_weight + bucket[WEIGHT]


@helper
def find_cut(search: Search, floor: float) -> None:
    """Leave the gathered column's best cut in the state, unless it gains under `floor`."""
    state = search.state[0]
    count, span = state.n_known, state.highest - state.lowest
    if span <= 0:
        return
    shift, room = 0, min(MOST_BUCKETS, count // (_ROWS_A_BUCKET + state.width))
    if span >= min(MOST_BUCKETS, count // 2):
        if count <= FEW_ROWS or room < 3:
            sort_keys(search.keys, search.counts, count, state.lowest, state.highest)
            scan_all(search, floor)
            return
        while span >> shift >= room:
            shift += 1
    n_buckets = (span >> shift) + 1
    fill_buckets(search, state.lowest, shift, n_buckets)
    sweep_buckets(search, shift, n_buckets, floor)
    if shift:
        scan_promising(search, shift, n_buckets)
