"""One column of one node: its rows gathered for sorting, or counted into buckets."""

from workbench.core.jit import Array, helper, inlined, pasted, unsigned, whole
from workbench.core.kernels.impurity import purities
from workbench.core.kernels.vectors import add_four, add_two, copy_four
from workbench.learners.kernels.layout import (
    ALL,
    FIRST_SLOT,
    KNOWN,
    LOAD,
    ROWS,
    WEIGHT,
    Levels,
    Search,
)
from workbench.learners.kernels.sorting import code_of, key_of, place_of, sort_keys


@inlined
def load_of(place: int, cell: int) -> int:
    """Where in `Search.loads` a row has that cell."""
    return unsigned(LOAD) * unsigned(place) + unsigned(cell)


@inlined
def cell_of(search: Search, bucket: int, cell: int) -> int:
    """Where in `Search.buckets` a bucket has that cell."""
    return unsigned(search.state[0].stride) * unsigned(bucket) + unsigned(cell)


@pasted
def bucket_at(search: Search, index: int) -> Array:
    return search.buckets[cell_of(search, index, 0) :]


@inlined
def set_width(search: Search, width: int) -> None:
    state = search.state[0]
    state.width, state.stride, state.is_whole = width, (FIRST_SLOT + width + 3) & -4, False
    state.n_crossed = state.crossed_to = 0


@helper
def _note_known(search: Search, is_whole: bool) -> None:
    """Unless they are all the rows, the known ones' sums and weight are in place already."""
    state = search.state[0]
    known, state.is_whole = search.sums[KNOWN, : state.width], is_whole
    if is_whole:
        state.known_weight = state.weight
        for slot in range(len(known)):
            known[slot] = search.sums[ALL, slot]
    state.purity = purities(state.criterion, known, known, state.known_weight, 0.0, search.logs)[0]


@helper
def _drop_gaps(search: Search, gap_code: int) -> None:
    state, keys, loads, known = search.state[0], search.keys[0], search.loads, search.sums[KNOWN]
    count, highest, weight, first, second = 0, 0, 0.0, 0.0, 0.0
    for place in range(state.n_known):
        keys[unsigned(count)] = key = keys[place]
        count += code_of(key) != gap_code
    for index in range(count):
        place, highest = place_of(keys[index]), max(highest, code_of(keys[index]))
        weight += loads[load_of(place, WEIGHT)]
        first += loads[load_of(place, FIRST_SLOT)]
        second += loads[load_of(place, FIRST_SLOT + 1)]
    state.n_known, state.highest, state.known_weight = count, highest, weight
    known[0], known[1] = first, second
    if state.width > 2:
        for slot in range(state.width):
            known[slot] = 0.0
        for index in range(count):
            place = place_of(keys[index])
            known[search.slots[place]] += loads[load_of(place, FIRST_SLOT)]
    _note_known(search, count < 0)


@inlined
def gather(search: Search, codes: Array, gap_code: int, rows: Array) -> None:
    """Make keys of the rows that have a value, and note their range, sums and purity."""
    state, keys, lowest, highest = search.state[0], search.keys[0], gap_code, 0
    # Gaps are taken out afterwards, so that no store here waits for a code to arrive from memory.
    for place in range(len(rows)):
        code = whole(codes[rows[place]])
        keys[place] = key_of(code, place)
        lowest, highest = min(lowest, code), max(highest, code)
    state.n_known, state.lowest, state.highest = len(rows), lowest, highest
    state.gain, state.cut = 0.0, -1
    if highest == gap_code:
        _drop_gaps(search, gap_code)
    elif not state.is_whole:
        _note_known(search, len(rows) >= 0)


@inlined
def bucket_for(code: int, lowest: int, shift: int, n_buckets: int) -> int:
    """Gaps go into one more, so `lowest` must be such that their code begins a bucket."""
    return min((whole(code) - lowest) >> shift, n_buckets)


@helper
def _sum_buckets(search: Search, n_buckets: int) -> None:
    """Added up rather than taken from all the rows', so that an absent class has exactly none."""
    state, buckets = search.state[0], search.buckets
    totals = cell_of(search, n_buckets, 0)
    for cell in range(state.stride):
        buckets[totals + unsigned(cell)] = 0.0
    for cell in range(0, state.stride, 4):
        for index in range(n_buckets):
            add_four(buckets, totals + unsigned(cell), buckets, cell_of(search, index, cell))
    state.known_weight = buckets[totals + unsigned(WEIGHT)]
    for slot in range(state.width):
        search.sums[KNOWN, slot] = buckets[totals + unsigned(FIRST_SLOT + slot)]
    _note_known(search, n_buckets < 0)


@inlined
def _take_crossed(search: Search, codes: Array) -> bool:
    for index in range(search.state[0].n_crossed):
        own = search.crossed[index]
        if own.address == codes.ctypes.data:
            for cell in range(0, LOAD * own.size, LOAD):
                copy_four(search.buckets, cell, search.margins, own.start + cell)
            return True
    return False


@helper
def fill_buckets(
    search: Search, codes: Array, gap_code: int, rows: Array, shift: int, n_buckets: int
) -> None:
    """With `2 ** shift` codes each, from `state.lowest`. Notes the known rows' sums and purity."""
    state, buckets, loads = search.state[0], search.buckets, search.loads
    stride, lowest, shift = state.stride, state.lowest, shift & 63
    for cell in range(0, (n_buckets + 1) * stride, 4):
        copy_four(buckets, cell, search.sums, search.sums.size - 4)
    if stride > LOAD:
        for place in range(len(rows)):
            start = bucket_for(codes[rows[place]], lowest, shift, n_buckets) * stride
            add_two(buckets, start, loads, LOAD * place)
            slot = unsigned(start + FIRST_SLOT + search.slots[place])
            buckets[slot] += loads[load_of(place, FIRST_SLOT)]
    elif (gap_code - lowest) >> shift > n_buckets:
        for place in range(len(rows)):
            index = bucket_for(codes[rows[place]], lowest, shift, n_buckets)
            add_four(buckets, LOAD * index, loads, LOAD * place)
    elif n_buckets != gap_code or not _take_crossed(search, codes):
        for place in range(len(rows)):  # Gaps fall into theirs unasked.
            add_four(
                buckets, LOAD * ((whole(codes[rows[place]]) - lowest) >> shift), loads, LOAD * place
            )
    state.n_known = len(rows) - int(buckets[cell_of(search, n_buckets, ROWS)])
    state.gain, state.cut = 0.0, -1
    if state.n_known < len(rows):
        _sum_buckets(search, n_buckets)
    elif not state.is_whole:
        _note_known(search, len(rows) >= 0)


@helper
def fill_by_keys(search: Search, n_rows: int, n_buckets: int) -> None:
    """For gathered keys whose codes have been replaced by numbers from 0."""
    keys = search.keys[0]
    for place in range(n_rows):
        search.recoded[place], search.places[place] = n_buckets, place
    for index in range(search.state[0].n_known):
        search.recoded[place_of(keys[index])] = code_of(keys[index])
    search.state[0].lowest = 0
    fill_buckets(search, search.recoded, n_buckets, search.places[:n_rows], whole(0), n_buckets)


@helper
def _tally_sparse(search: Search, levels: Levels, codes: Array, gap_code: int, rows: Array) -> int:
    """A small node of a column with thousands of levels must not pay for them all."""
    state, keys, count = search.state[0], search.keys[0], whole(0)
    gather(search, codes, gap_code, rows)
    sort_keys(search, state.n_known, len(rows))
    for index in range(state.n_known):
        code = levels.codes[count] = code_of(keys[index])
        keys[index] = key_of(count, place_of(keys[index]))
        count += code != code_of(keys[index + 1])
    fill_by_keys(search, len(rows), count)
    return count


@helper
def tally_levels(search: Search, levels: Levels, codes: Array, gap_code: int, rows: Array) -> int:
    """Give each level of these rows a bucket, in order of code, and return how many there are."""
    if gap_code > 4 * len(rows) + 16:
        return _tally_sparse(search, levels, codes, gap_code, rows)
    state, buckets, count = search.state[0], search.buckets, 0
    stride, state.lowest = state.stride, 0
    fill_buckets(search, codes, gap_code, rows, whole(0), gap_code)
    for code in range(gap_code):
        is_present = buckets[unsigned(code * stride + ROWS)] > 0.0
        copy_four(buckets, count * stride, buckets, code * stride)
        for cell in range(4, stride, 4):
            copy_four(buckets, count * stride + cell, buckets, code * stride + cell)
        levels.codes[unsigned(count)] = code
        count += is_present
    return count


@helper
def multiway_gain(search: Search, n_levels: int) -> float:
    """The gain of a branch for each tallied level."""
    state, purity = search.state[0], 0.0
    for level in range(n_levels):
        bucket = bucket_at(search, level)
        sums = bucket[FIRST_SLOT : FIRST_SLOT + state.width]
        purity += purities(state.criterion, sums, sums, bucket[WEIGHT], 0.0, search.logs)[0]
    return float(purity - state.purity)
