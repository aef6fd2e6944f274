"""Work on several numbers in one instruction, where the compiler does not find it by itself."""

from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

KEYS_COMPARED = 16


def _lanes_at(context: Any, builder: Any, kind: Any, array: Any, place: Any, count: int) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [place])
    lanes = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(start, lanes.as_pointer())


def _adder(count: int) -> Any:
    def add(typing_context: Any, target: Any, to: Any, source: Any, of: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            sums = _lanes_at(context, builder, target, arguments[0], arguments[1], count)
            more = _lanes_at(context, builder, source, arguments[2], arguments[3], count)
            total = builder.fadd(builder.load(sums, align=8), builder.load(more, align=8))
            builder.store(total, sums, align=8)
            return context.get_dummy_value()

        return numba.void(target, numba.uint64, source, numba.uint64), generate

    return intrinsic(add)


add_two, add_four = _adder(2), _adder(4)
"""(target, place, source, place): of float64 arrays, as if they were flat."""


def _count_below(typing_context: Any, keys: Any, place: Any, key: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _lanes_at(context, builder, keys, arguments[0], arguments[1], KEYS_COMPARED)
        others = builder.load(address, align=4)
        zeros = ir.Constant(others.type, None)
        one = builder.insert_element(zeros, arguments[2], ir.IntType(32)(0))
        are_below = builder.icmp_signed("<", others, builder.shuffle_vector(one, zeros, zeros))
        bits = builder.bitcast(are_below, ir.IntType(KEYS_COMPARED))
        return builder.ctpop(builder.zext(bits, ir.IntType(64)))

    return numba.int64(keys, numba.uint64, numba.int32), generate


count_below = cast(Any, intrinsic(_count_below))
"""(keys, place, key): how many of the `KEYS_COMPARED` int32 keys from there on are smaller."""
