"""Sorting rows by code, and levels by score, without guessing at any comparison."""

import math

from workbench.core.jit import Array, helper, inlined, unsigned, whole
from workbench.core.kernels.vectors import (
    BLOCK,
    SCORES_COMPARED,
    begin_block,
    count_below,
    end_block,
    exchange_blocks,
    exchange_mirrored,
    merge_block,
)
from workbench.learners.kernels.layout import RADIX_BITS, Search

_MOST_FOR_A_NETWORK = (1 << RADIX_BITS) - BLOCK
_MOST_SCORES_TO_COUNT = 64
_FEWEST_PLACE_BITS = 9  # The 23 bits of the most rows fit beside them.


@inlined
def key_of(code: int, place: int) -> int:
    return unsigned(code) << unsigned(32) | unsigned(place)


@inlined
def code_of(key: int) -> int:
    return whole(key >> unsigned(32))


@inlined
def place_of(key: int) -> int:
    return key & unsigned(0xFFFFFFFF)


@inlined
def _sort_by_network(keys: Array, short: Array, count: int, place_bits: int) -> None:
    """Batcher's bitonic sort of 32-bit keys. Blocks past the end would hold the greatest."""
    for start in range(0, count, BLOCK):
        begin_block(short, keys, start, count, place_bits)
    half = BLOCK
    while half < count:
        start = half
        while start < count:
            exchange_mirrored(short, start ^ (2 * half - BLOCK), start)
            start = (start + BLOCK) | half
        distance = half >> 1
        while distance >= BLOCK:
            start = distance
            while start < count:
                exchange_blocks(short, start - distance, start)
                start = (start + BLOCK) | distance
            distance >>= 1
        for start in range(0, count, BLOCK):
            merge_block(short, start)
        half *= 2
    for start in range(0, count, BLOCK):
        end_block(keys, short, start, place_bits)


@helper
def _sort_by_radix(all_keys: Array, counts: Array, count: int, lowest: int, highest: int) -> None:
    keys, spare = all_keys[0], all_keys[1]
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
def sort_keys(search: Search, count: int, n_places: int) -> None:
    """The first `count`, of the column in hand. The key after them gets a code that none has."""
    state, bits = search.state[0], _FEWEST_PLACE_BITS
    while n_places > 1 << bits:
        bits += 1
    if count <= _MOST_FOR_A_NETWORK and not state.highest >> (32 - bits):
        _sort_by_network(search.keys[0], search.counts, count, bits)
    else:
        _sort_by_radix(search.keys, search.counts, count, state.lowest, state.highest)
    search.keys[0, unsigned(count)] = key_of(state.highest + 1, 0)


@helper
def sort_by_score(order: Array, scores: Array, n_levels: int) -> None:
    """Shell sort, as numba's own sorts allocate. Equal scores keep the levels' order."""
    gap = n_levels
    while gap > 1:
        gap = 1 if gap < 5 else (5 * gap - 1) // 11
        for index in range(gap, n_levels):
            level, place = order[index], index
            while place >= gap:
                other = order[place - gap]
                if (scores[other], other) < (scores[level], level):
                    break
                order[place] = other
                place -= gap
            order[place] = level


@inlined
def rank_scores(order: Array, scores: Array, taken: Array, count: int) -> None:
    """List the first `count` places by their scores, which need room after them."""
    if count > _MOST_SCORES_TO_COUNT:
        for place in range(count):
            order[place] = place
        sort_by_score(order, scores, count)
        return
    for lane in range(SCORES_COMPARED):
        scores[unsigned(count + lane)] = math.inf
    for place in range(count):
        taken[place] = 0
    for place in range(count):
        rank = 0
        for start in range(0, count, SCORES_COMPARED):
            rank += count_below(scores, start, scores[place])
        order[unsigned(rank + taken[unsigned(rank)])] = place
        taken[unsigned(rank)] += 1
