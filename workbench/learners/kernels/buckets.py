"""One column of one node: gathered, counted into buckets, or sorted."""

from workbench.core.jit import Array, helper, inlined, pasted, unsigned, whole
from workbench.core.kernels.impurity import SQUARED_ERROR, purities
from workbench.core.kernels.vectors import KEYS_COMPARED, add_four, count_below
from workbench.learners.kernels.layout import (
    ALL,
    AMOUNT,
    FIRST_SLOT,
    KNOWN,
    RADIX_BITS,
    ROWS,
    SPREAD,
    WEIGHT,
    Levels,
    Search,
)

FEW_ROWS = 96
_PLACE_BITS = 8  # With the 23 bits of the most rows, a short key fits an int32.
_BEYOND = 2**31 - 1


@inlined
def code_of(key: int) -> int:
    return whole(key >> unsigned(32))


@inlined
def place_of(key: int) -> int:
    return key & unsigned(0xFFFFFFFF)


@helper
def gather(search: Search, codes: Array, gap_code: int, rows: Array) -> None:
    """Collect the rows that have a value, with their range, sums and purity."""
    state, keys = search.state[0], search.keys[0]
    count, lowest, highest = len(rows), gap_code, 0
    # Gaps are taken out afterwards, so that no store here waits for a code to arrive from memory.
    for place in range(len(rows)):
        code = whole(codes[rows[place]])
        keys[place] = (code << 32) | place
        lowest, highest = min(lowest, code), max(highest, code)
    if highest == gap_code:
        count, highest = 0, 0
        for place in range(len(rows)):
            keys[unsigned(count)] = key = keys[place]
            is_known = code_of(key) != gap_code
            count += is_known
            highest = max(highest, code_of(key) * is_known)
    state.n_known, state.lowest, state.highest = count, lowest, highest
    state.gain, state.cut = 0.0, -1

    known, is_complete = search.sums[KNOWN, : state.width], count == len(rows)
    if is_complete and state.is_whole:
        return
    state.is_whole = is_complete
    weight = state.weight if is_complete else 0.0
    for slot in range(len(known)):
        known[slot] = search.sums[ALL, slot] if is_complete else 0.0
    if not is_complete:
        for index in range(count):
            row = place_of(keys[index])
            known[search.slots[row]] += search.loads[row, AMOUNT]
            weight += search.loads[row, WEIGHT]
    state.known_weight = weight
    state.purity = purities(state.criterion, known, known, weight, 0.0, search.logs)[0]


@helper
def fill_buckets(search: Search, lowest: int, shift: int, n_buckets: int) -> None:
    """Count the gathered rows into buckets of `2 ** shift` codes each."""
    state, keys, slots, loads = search.state[0], search.keys[0], search.slots, search.loads
    buckets, stride = search.buckets, FIRST_SLOT + state.width
    for cell in range(n_buckets * stride):
        buckets[cell] = 0.0
    if state.plain:
        for index in range(state.n_known):
            start = ((code_of(keys[index]) - lowest) >> shift) * stride
            buckets[unsigned(start + FIRST_SLOT + slots[place_of(keys[index])])] += 1.0
    elif state.width == 1 and state.criterion == SQUARED_ERROR:
        for index in range(state.n_known):
            start = ((code_of(keys[index]) - lowest) >> shift) * 4
            add_four(buckets, start, loads, place_of(keys[index]) << unsigned(2))
        return
    elif state.criterion != SQUARED_ERROR:
        for index in range(state.n_known):
            row = place_of(keys[index])
            start = ((code_of(keys[index]) - lowest) >> shift) * stride
            buckets[unsigned(start + ROWS)] += 1.0
            buckets[unsigned(start + FIRST_SLOT + slots[row])] += loads[row, WEIGHT]
    else:
        for index in range(state.n_known):
            row = place_of(keys[index])
            start = ((code_of(keys[index]) - lowest) >> shift) * stride
            buckets[unsigned(start + ROWS)] += 1.0
            buckets[unsigned(start + WEIGHT)] += loads[row, WEIGHT]
            buckets[unsigned(start + SPREAD)] += loads[row, SPREAD]
            buckets[unsigned(start + FIRST_SLOT + slots[row])] += loads[row, AMOUNT]
        return
    for bucket in range(n_buckets):
        cells, weight = buckets[bucket * stride :], 0.0
        for slot in range(state.width):
            weight += cells[FIRST_SLOT + slot]
        cells[WEIGHT] = cells[SPREAD] = weight
        cells[ROWS] = weight if state.plain else cells[ROWS]


@pasted
def bucket_at(search: Search, index: int) -> Array:
    return search.buckets[unsigned(index * (FIRST_SLOT + search.state[0].width)) :]


@inlined
def _sort_few(keys: Array, spare: Array, short: Array, count: int) -> None:
    """Counting the smaller keys takes more steps than inserting, but guesses no branch wrongly."""
    for index in range(count):
        spare[index] = keys[index]
        short[index] = code_of(keys[index]) << _PLACE_BITS | index
    for index in range(KEYS_COMPARED):
        short[unsigned(count + index)] = _BEYOND
    for index in range(count):
        place, start = 0, 0
        while start < count:
            place += count_below(short, start, short[index])
            start += KEYS_COMPARED
        keys[unsigned(place)] = spare[index]


@helper
def sort_keys(all_keys: Array, counts: Array, count: int, lowest: int, highest: int) -> None:
    """Sort the first `count` keys by code: by counting if they are few, else by radix."""
    keys, spare = all_keys[0], all_keys[1]
    if count <= FEW_ROWS:
        _sort_few(keys, spare, counts, count)
        return
    span_bits, digit_bits = 1, 5
    while (highest - lowest) >> span_bits:
        span_bits += 1
    while digit_bits < RADIX_BITS and count >> digit_bits:
        digit_bits += 1
    passes = (span_bits + digit_bits - 1) // digit_bits
    digit_bits = (span_bits + passes - 1) // passes
    mask = (1 << digit_bits) - 1
    for done in range(passes):
        shift = done * digit_bits
        for digit in range(mask + 1):
            counts[digit] = 0
        for index in range(count):
            counts[unsigned(((code_of(keys[index]) - lowest) >> shift) & mask)] += 1
        start = 0
        for digit in range(mask + 1):
            counts[digit], start = start, start + counts[digit]
        for index in range(count):
            bin_ = unsigned(((code_of(keys[index]) - lowest) >> shift) & mask)
            spare[unsigned(counts[bin_])] = keys[index]
            counts[bin_] += 1
        keys, spare = spare, keys
    if passes & 1:
        for index in range(count):
            spare[index] = keys[index]


@helper
def tally_levels(search: Search, levels: Levels) -> int:
    """Give each gathered level a bucket, in order of code, and return how many there are."""
    state, keys, count = search.state[0], search.keys[0], 0
    span = state.highest - state.lowest + 1
    if state.n_known == 0:
        return 0
    if span > 4 * state.n_known:
        # A small node of a column with thousands of levels must not pay for them all.
        sort_keys(search.keys, search.counts, state.n_known, state.lowest, state.highest)
        for index in range(state.n_known):
            if count == 0 or code_of(keys[index]) != levels.codes[count - 1]:
                levels.codes[count] = code_of(keys[index])
                count += 1
            keys[index] = ((count - 1) << 32) | whole(place_of(keys[index]))
        fill_buckets(search, whole(0), whole(0), whole(count))
        return count
    fill_buckets(search, state.lowest, whole(0), span)
    for offset in range(span):
        source, target = bucket_at(search, offset), bucket_at(search, count)
        if source[ROWS]:
            for cell in range(FIRST_SLOT + state.width):
                target[cell] = source[cell]
            levels.codes[count] = state.lowest + offset
            count += 1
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
