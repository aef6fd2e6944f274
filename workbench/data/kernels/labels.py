"""Telling apart the cells of a column of short labels, without a branch on their lengths."""

from typing import Any

from llvmlite import ir

from workbench.core.jit import Array, Kernel, unsigned
from workbench.core.kernels.vectors import Lanes

LONGEST, MOST_LABELS, SLOTS = 64, 10_240, 32_768
_FILLER = 0xFF  # No byte of UTF-8.
_MIXERS = [pow(0x9E3779B1, power + 1, 2**32) for power in range(LONGEST // 4)]
_BYTES = ir.VectorType(ir.IntType(8), LONGEST)
_NUMBERS = ir.VectorType(ir.IntType(32), len(_MIXERS))


def _bytes_at(lanes: Lanes, array: Any, place: Any) -> Any:
    return lanes.build.load(lanes.address(array, place, LONGEST), align=1)


@Lanes.instruction
def _write_key(lanes: Lanes, data: Any, start: Any, size: Any, keys: Any, place: Any) -> Any:
    """Copy a cell, filled up to the longest size, and return a hash of it in 32 bits."""
    build = lanes.build
    sizes = lanes.repeated(build.trunc(size, _BYTES.element), LONGEST)
    is_own = build.icmp_unsigned("<", _BYTES(list(range(LONGEST))), sizes)
    key = build.select(is_own, _bytes_at(lanes, data, start), _BYTES([_FILLER] * LONGEST))
    build.store(key, lanes.address(keys, place, LONGEST), align=1)
    mixed = build.mul(build.bitcast(key, _NUMBERS), _NUMBERS(_MIXERS))
    for bits in (8, 4, 2, 1):
        mixed = build.add(mixed, lanes.partners(mixed, bits))
    return build.zext(build.extract_element(mixed, ir.IntType(32)(0)), ir.IntType(64))


@Lanes.instruction
def _keys_differ(lanes: Lanes, keys: Any, one: Any, other: Any) -> Any:
    unequal = lanes.build.icmp_unsigned("!=", *(_bytes_at(lanes, keys, x) for x in (one, other)))
    return lanes.build.bitcast(unequal, ir.IntType(LONGEST))


@Kernel
def code_labels(
    data: Array,
    bounds: Array,
    filled: Array,
    slots: Array,
    keys: Array,
    firsts: Array,
    codes: Array,
) -> int:
    """How many labels there are, or -1 if too many or too long. A blank's code is that count.

    Codes go by first appearance, whose row is put in `firsts`. `slots` is a hash table of zeros.
    """
    count = 0
    for row in range(len(codes)):
        start, size = bounds[row], bounds[row + 1] - bounds[row]
        if not filled[row]:
            codes[row] = MOST_LABELS
            continue
        if size > LONGEST or count == MOST_LABELS:
            return -1
        # The key is drafted after the last label's, and so is kept if the label is new.
        draft = count * LONGEST
        if start + LONGEST <= len(data):
            mixed = _write_key(data, start, size, keys, draft)
        else:
            for index in range(size):
                keys[unsigned(draft + index)] = data[unsigned(start + index)]
            mixed = _write_key(keys, draft, size, keys, draft)
        slot = unsigned(mixed * SLOTS >> 32)
        while slots[slot] and _keys_differ(keys, (slots[slot] - 1) * LONGEST, draft):
            slot = (slot + unsigned(1)) % unsigned(SLOTS)
        if not slots[slot]:
            firsts[count] = row
            count += 1
            slots[slot] = count
        codes[row] = slots[slot] - 1
    for row in range(len(codes)):
        codes[row] = min(codes[row], count)
    return count
