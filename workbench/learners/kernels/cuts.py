"""The exact best cut of a numeric column, sorting only the rows that could hold it.

Rows are counted into buckets of neighbouring values, and the edges between buckets are scored.
Weighted impurity never falls when rows are added, so no cut inside a bucket beats the impurity
of the rows before it plus that of the rows after it. Buckets whose bound loses are skipped.
"""

from workbench.core.jit import Array, helper, inlined, unsigned, whole
from workbench.core.kernels.impurity import ENTROPY, ERROR, SQUARED_ERROR, greater, purities
from workbench.learners.kernels.buckets import bucket_at, bucket_for, fill_buckets, gather, load_of
from workbench.learners.kernels.layout import (
    BEFORE,
    FIRST_SLOT,
    KNOWN,
    LOW,
    MOST_BUCKETS,
    ROWS,
    SPREAD,
    WEIGHT,
    Search,
)
from workbench.learners.kernels.offers import (
    begin_under,
    empty_side,
    gain_of_two,
    is_allowed,
    move_to,
    offer_cut,
    side_purities,
    under,
)
from workbench.learners.kernels.scans import drift_terms, scan
from workbench.learners.kernels.sorting import key_of, sort_keys

_ROWS_A_BUCKET = 8
_MOST_TO_SORT = 200  # Twice as many with more than two slots, whose buckets bound less closely.
_ROWS_GLANCED_AT = 12


@inlined
def _gain_unless_hopeless(
    search: Search, low: tuple[float, float], share: float, steepness: float
) -> float:
    state, weight = search.state[0], low[0] + low[1]
    drift, rest = low[1] - share * weight, state.known_weight - weight
    return gain_of_two(search, low) if drift * drift >= steepness * weight * rest else 0.0


@inlined
def _bound_classes(search: Search, n_buckets: int) -> None:
    """With two classes, purity is convex, so it peaks where each class goes low whole or not."""
    state, first, second, edge = search.state[0], 0.0, 0.0, 0.0
    share, scale = drift_terms(search)
    steepness = 0.0 if state.criterion == ERROR else under(state, state.gain) / scale
    for index in range(n_buckets):
        before, bound = (first, second), edge
        first += search.buckets[load_of(index, FIRST_SLOT)]
        second += search.buckets[load_of(index, FIRST_SLOT + 1)]
        edge = _gain_unless_hopeless(search, (first, second), share, steepness)
        bound = greater(bound, _gain_unless_hopeless(search, (first, before[1]), share, steepness))
        bound = greater(bound, _gain_unless_hopeless(search, (before[0], second), share, steepness))
        search.hopes[index] = greater(bound, edge)


@inlined
def _bound_numbers(search: Search, n_buckets: int) -> None:
    state, buckets, weight, amount, before = search.state[0], search.buckets, 0.0, 0.0, 0.0
    total, known, purity = state.known_weight, (search.sums[KNOWN, 0],), state.purity
    for index in range(n_buckets):
        weight += buckets[load_of(index, WEIGHT)]
        amount += buckets[load_of(index, FIRST_SLOT)]
        low, high = purities(SQUARED_ERROR, (amount,), known, weight, total - weight, search.logs)
        search.hopes[index] = before + high + buckets[load_of(index, SPREAD)] - purity
        before = low


@helper
def _sweep_many_slots(search: Search, n_buckets: int) -> None:
    """Offer each edge between buckets, and leave each bucket's bound as its hope.

    However a bucket is parted, the parts are no purer than its two heaviest classes alone.
    """
    state = search.state[0]
    empty_side(search, LOW)
    low_rows, low_weight, before = 0.0, 0.0, 0.0
    scale = 0.0 if state.criterion == ENTROPY else state.most_scale
    for index in range(n_buckets):
        bucket = bucket_at(search, index)
        if bucket[ROWS] == 0.0:
            continue
        first, second = 0.0, 0.0
        for slot in range(state.width):
            amount = bucket[unsigned(FIRST_SLOT + slot)]
            search.sums[LOW, slot] += amount
            first, second = greater(amount, first), greater(-greater(-amount, -first), second)
        low_rows += bucket[ROWS]
        low_weight += bucket[WEIGHT]
        low, high = side_purities(search, low_weight)
        if is_allowed(state, low_rows, low_weight):
            offer_cut(state, low + high - state.purity, state.lowest + index, low_weight)
        search.hopes[index], before = before + high + scale * (first + second) - state.purity, low


@helper
def _scan_promising(search: Search, codes: Array, rows: Array, shift: int, n_buckets: int) -> None:
    """Sort and scan the rows of the buckets whose bound reaches the best edge, or the floor."""
    state, keys, chosen, last = search.state[0], search.keys[0], search.chosen, -1
    begin_under(search, state.gain)
    floor, count, lowest, shift = max(state.gain, state.margin), 0, state.lowest, shift & 63
    for index in range(n_buckets):
        chosen[index] = (bucket_at(search, index)[ROWS] > 0.0) & (search.hopes[index] >= floor)
        last = index if chosen[index] else last
    if last < 0:
        return
    chosen[n_buckets] = 0
    for place in range(len(rows)):
        code = codes[rows[place]]
        keys[unsigned(count)] = key_of(code, place)
        count += chosen[unsigned(bucket_for(code, lowest, shift, n_buckets))]
    sort_keys(search, whole(count), len(rows))
    low_rows, low_weight, start, index = 0.0, 0.0, whole(0), 0
    while index <= last:
        end, after = start, index
        while chosen[after] or (after < last and bucket_at(search, after)[ROWS] == 0.0):
            end, after = end + int(bucket_at(search, after)[ROWS]), after + 1
        if end > start:
            scan(search, search.loads, start, end, low_rows, low_weight)
        while after <= last and not chosen[after]:
            after += 1
        for passed in range(index, after):
            bucket = bucket_at(search, passed)
            move_to(search, BEFORE, bucket, 1.0)
            low_rows, low_weight = low_rows + bucket[ROWS], low_weight + bucket[WEIGHT]
        start, index = end, after


@inlined
def _range_of(codes: Array, gap_code: int, rows: Array) -> tuple[int, int]:
    lowest, below_gap = gap_code, unsigned(gap_code)
    for place in range(len(rows)):
        code = whole(codes[rows[place]])
        # A gap wraps around to a huge distance, which spares a branch.
        lowest, below_gap = min(lowest, code), min(below_gap, unsigned(gap_code - 1 - code))
    return lowest, gap_code - 1 - whole(below_gap)


@helper
def _cut_by_buckets(search: Search, codes: Array, gap_code: int, rows: Array, floor: float) -> None:
    state, count, shift = search.state[0], len(rows), whole(0)
    state.lowest, state.highest = 0, gap_code - 1
    if gap_code > count // 2:
        # Buckets over the column's whole range will do, unless the rows crowd into a part of it.
        lowest, highest = _range_of(codes, gap_code, rows[:_ROWS_GLANCED_AT])
        if 2 * (highest - lowest) < gap_code:
            state.lowest, state.highest = _range_of(codes, gap_code, rows)
    span = max(state.highest - state.lowest, 0)
    if span >= min(MOST_BUCKETS, count // 2 + 4):
        room = min(MOST_BUCKETS - 1, count // (_ROWS_A_BUCKET + state.width) + 2)
        while span >> shift >= room:
            shift += 1
    state.lowest -= (state.lowest - gap_code) & ((1 << shift) - 1)  # Gaps begin a bucket.
    n_buckets = (max(state.highest - state.lowest, 0) >> shift) + 1
    fill_buckets(search, codes, gap_code, rows, shift, n_buckets)
    begin_under(search, floor)
    if state.width > 2:
        _sweep_many_slots(search, n_buckets)
    else:
        for index in range(n_buckets + 1):
            search.keys[0, index] = key_of(max(state.lowest, 0) + index, index)
        scan(search, search.buckets, whole(0), n_buckets, 0.0, 0.0)
        if shift and state.width == 2:
            _bound_classes(search, n_buckets)
        elif shift:
            _bound_numbers(search, n_buckets)
    if shift:
        _scan_promising(search, codes, rows, shift, n_buckets)


@inlined
def scan_all(search: Search, floor: float) -> None:
    """`find_cut`, for keys that are sorted."""
    begin_under(search, floor)
    scan(search, search.loads, whole(0), search.state[0].n_known, 0.0, 0.0)


@helper
def find_cut(search: Search, codes: Array, gap_code: int, rows: Array, floor: float) -> None:
    """Leave the column's best cut in the state, unless it gains under `floor`."""
    state = search.state[0]
    if len(rows) > _MOST_TO_SORT << (state.width > 2) or gap_code < len(rows) // 2 + 4:
        _cut_by_buckets(search, codes, gap_code, rows, floor)
        return
    gather(search, codes, gap_code, rows)
    if state.highest > state.lowest:
        sort_keys(search, state.n_known, len(rows))
        scan_all(search, floor)
