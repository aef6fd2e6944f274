"""Work on several numbers in one instruction, where the compiler does not find it by itself."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

SCORES_COMPARED = 8
BLOCK = 16


class Lanes:
    """Writes LLVM's vector instructions, which it adapts to any processor."""

    def __init__(self, context: Any, builder: Any, kinds: Any, arguments: Any) -> None:
        self.build = builder
        self.given = cgutils.unpack_tuple(builder, arguments)
        for index, kind in enumerate(kinds):
            if isinstance(kind, numba.types.Array):
                self.given[index] = context.make_array(kind)(
                    context, builder, self.given[index]
                ).data
            elif isinstance(kind, numba.types.Integer):
                self.given[index] = context.cast(builder, self.given[index], kind, numba.int64)

    @classmethod
    def instruction(cls, write: Callable[..., Any], result: Any = numba.int64) -> Any:
        """Kernels call it without its first argument. Arrays count as flat."""

        def typed(typing_context: Any, *kinds: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                lanes = cls(context, builder, kinds, *arguments)
                return write(lanes, *lanes.given) or ir.IntType(64)(0)

            return result(numba.types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(typed)

    def address(self, array: Any, place: Any, count: int) -> Any:
        kind = ir.VectorType(array.type.pointee, count)
        return self.build.bitcast(self.build.gep(array, [place]), kind.as_pointer())

    def load(self, array: Any, place: Any, count: int = BLOCK) -> Any:
        return self.build.load(self.address(array, place, count), align=4)

    def store(self, lanes: Any, array: Any, place: Any) -> None:
        self.build.store(lanes, self.address(array, place, lanes.type.count), align=4)

    def repeated(self, number: Any, count: int = BLOCK) -> Any:
        empty = ir.Constant(ir.VectorType(number.type, count), None)
        one = self.build.insert_element(empty, number, ir.IntType(32)(0))
        return self.build.shuffle_vector(one, empty, _numbers([0] * count))

    def partners(self, lanes: Any, flipped_bits: int) -> Any:
        places = _numbers([lane ^ flipped_bits for lane in range(BLOCK)])
        return self.build.shuffle_vector(lanes, lanes, places)

    def ordered(self, first: Any, second: Any) -> tuple[Any, Any]:
        is_less = self.build.icmp_unsigned("<", first, second)
        return self.build.select(is_less, first, second), self.build.select(is_less, second, first)

    def network(self, lanes: Any, stages: tuple[int, ...]) -> Any:
        """In each stage, lanes whose places differ in those bits are put in order."""
        for bits in stages:
            low, high = self.ordered(lanes, self.partners(lanes, bits))
            picks = [lane + BLOCK * (lane > lane ^ bits) for lane in range(BLOCK)]
            lanes = self.build.shuffle_vector(low, high, _numbers(picks))
        return lanes


def _numbers(values: list[int], bits: int = 32) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(bits), len(values)), values)


def _adder(count: int) -> Any:
    def add(lanes: Lanes, target: Any, to: Any, source: Any, of: Any) -> None:
        added = lanes.load(source, of, count)
        is_tuple = isinstance(to.type, ir.Aggregate)
        for place in cgutils.unpack_tuple(lanes.build, to) if is_tuple else [to]:
            lanes.store(lanes.build.fadd(lanes.load(target, place, count), added), target, place)

    return Lanes.instruction(add)


add_two, add_four = _adder(2), _adder(4)
"""(target, a place or a tuple of them, source, place), of float64 arrays."""


@Lanes.instruction
def copy_four(lanes: Lanes, target: Any, to: Any, source: Any, of: Any) -> None:
    lanes.store(lanes.load(source, of, 4), target, to)


@Lanes.instruction
def count_below(lanes: Lanes, scores: Any, place: Any, score: Any) -> Any:
    """How many of the `SCORES_COMPARED` from there on are smaller."""
    others = lanes.load(scores, place, SCORES_COMPARED)
    are_below = lanes.build.fcmp_ordered("<", others, lanes.repeated(score, SCORES_COMPARED))
    bits = lanes.build.bitcast(are_below, ir.IntType(SCORES_COMPARED))
    return lanes.build.ctpop(lanes.build.zext(bits, ir.IntType(64)))


@Lanes.instruction
def begin_block(lanes: Lanes, short: Any, keys: Any, place: Any, count: Any, bits: Any) -> None:
    """Sort a block of keys, with their low halves cut to `bits`. Those past `count` go last."""
    build, long = lanes.build, lanes.load(keys, place)
    narrow = _numbers([0] * BLOCK).type
    high = build.trunc(build.lshr(long, _numbers([32] * BLOCK, 64)), narrow)
    shift, left = (build.trunc(x, ir.IntType(32)) for x in (bits, build.sub(count, place)))
    joined = build.or_(build.shl(high, lanes.repeated(shift)), build.trunc(long, narrow))
    is_past = build.icmp_signed(">=", _numbers(list(range(BLOCK))), lanes.repeated(left))
    padded = build.or_(joined, build.sext(is_past, narrow))
    lanes.store(lanes.network(padded, (1, 3, 1, 7, 2, 1, 15, 4, 2, 1)), short, place)


@Lanes.instruction
def end_block(lanes: Lanes, keys: Any, short: Any, place: Any, bits: Any) -> None:
    """Give the keys their length back."""
    build, joined = lanes.build, lanes.load(short, place)
    shift = lanes.repeated(build.trunc(bits, ir.IntType(32)))
    high = build.lshr(joined, shift)
    low = build.xor(joined, build.shl(high, shift))
    wide = _numbers([32] * BLOCK, 64)
    long = build.or_(build.shl(build.zext(high, wide.type), wide), build.zext(low, wide.type))
    lanes.store(long, keys, place)


def _exchanger(flipped_bits: int) -> Any:
    def exchange(lanes: Lanes, short: Any, first: Any, second: Any) -> None:
        others = lanes.partners(lanes.load(short, second), flipped_bits)
        low, high = lanes.ordered(lanes.load(short, first), others)
        lanes.store(low, short, first)
        lanes.store(lanes.partners(high, flipped_bits), short, second)

    return Lanes.instruction(exchange)


exchange_blocks, exchange_mirrored = _exchanger(0), _exchanger(BLOCK - 1)
"""(short, place, place): of each pair of lanes, the first block gets the smaller."""


@Lanes.instruction
def merge_block(lanes: Lanes, short: Any, place: Any) -> None:
    """Sort a block that rises and then falls, or the reverse."""
    lanes.store(lanes.network(lanes.load(short, place), (8, 4, 2, 1)), short, place)
