"""Four floats that a kernel adds, multiplies and divides as one number."""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba.extending import lower_builtin, models, register_model, type_callable

from workbench.core.kernels.vectors import Lanes

QUAD = 4
type Quad = Any


class _Quad(numba.types.Type):  # type: ignore[misc]
    pass


_QUAD = _Quad("quad")


@register_model(_Quad)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), QUAD))


def _teach(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda x, y: _QUAD if x == y == _QUAD else None)
    lower_builtin(operation, _Quad, _Quad)(
        lambda context, builder, signature, pair: getattr(builder, instruction)(*pair)
    )


for _operation, _name in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _teach(getattr(operator, _operation), _name)


def _giving_quad(write: Any) -> Any:
    return Lanes.instruction(write, _QUAD)


@_giving_quad
def quad_of(lanes: Lanes, number: Any) -> Any:
    return lanes.repeated(number, QUAD)


@_giving_quad
def quad_from(lanes: Lanes, *numbers: Any) -> Any:
    """Four floats, or four whole numbers under 2³¹."""
    are_whole, narrow = isinstance(numbers[0].type, ir.IntType), ir.IntType(32)
    quad = ir.Constant(ir.VectorType(narrow if are_whole else numbers[0].type, QUAD), None)
    for lane, number in enumerate(numbers):
        fitted = lanes.build.trunc(number, narrow) if are_whole else number
        quad = lanes.build.insert_element(quad, fitted, narrow(lane))
    return lanes.build.sitofp(quad, ir.VectorType(ir.DoubleType(), QUAD)) if are_whole else quad


@_giving_quad
def quad_at(lanes: Lanes, array: Any, place: Any) -> Any:
    return lanes.load(array, place, QUAD)


@Lanes.instruction
def put_quad(lanes: Lanes, array: Any, place: Any, quad: Any) -> None:
    lanes.store(quad, array, place)


@_giving_quad
def pick(lanes: Lanes, first: Any, second: Any, if_greater: Any, otherwise: Any) -> Any:
    """Number by number, by whether the first is greater than the second."""
    return lanes.build.select(lanes.build.fcmp_ordered(">", first, second), if_greater, otherwise)


@_giving_quad
def where_apart(lanes: Lanes, keys: Any, place: Any, count: Any, quad: Any) -> Any:
    """Zero where a key's upper half is that of the next, and from the place `count` on."""
    build, halves = lanes.build, lanes.repeated(place.type(32), QUAD)
    own, following = (
        build.lshr(lanes.load(keys, build.add(place, place.type(step)), QUAD), halves)
        for step in range(2)
    )
    left = lanes.repeated(build.sub(count, place), QUAD)
    is_within = build.icmp_signed("<", left.type(list(range(QUAD))), left)
    return build.select(
        build.and_(build.icmp_signed("!=", own, following), is_within), quad, quad.type(None)
    )


def _greatest_of(lanes: Lanes, quad: Any) -> Any:
    best, *others = (lanes.build.extract_element(quad, ir.IntType(32)(x)) for x in range(QUAD))
    for other in others:
        best = lanes.build.select(lanes.build.fcmp_ordered(">", other, best), other, best)
    return best


greatest_of = Lanes.instruction(_greatest_of, numba.float64)


def _sum_of(lanes: Lanes, quad: Any) -> Any:
    build, place = lanes.build, ir.IntType(32)
    pairs = build.fadd(quad, _shuffled(lanes, quad, quad, 2, 3, 0, 1))
    return build.fadd(*(build.extract_element(pairs, place(lane)) for lane in range(2)))


sum_of = Lanes.instruction(_sum_of, numba.float64)


def _shuffled(lanes: Lanes, first: Any, second: Any, *places: int) -> Any:
    return lanes.build.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), QUAD)([*places]))


@_giving_quad
def running_sums(lanes: Lanes, pairs: Any, place: Any, member: Any) -> Any:
    """Of the first (0) or second (1) members of the four pairs from that place."""
    low, high = (lanes.load(pairs, lanes.build.add(place, place.type(x)), QUAD) for x in (0, QUAD))
    members = (_shuffled(lanes, low, high, *range(start, 2 * QUAD, 2)) for start in (1, 0))
    sums = lanes.build.select(lanes.build.trunc(member, ir.IntType(1)), *members)
    for places in ((4, 0, 4, 2), (4, 4, 1, 1)):
        sums = lanes.build.fadd(sums, _shuffled(lanes, sums, sums.type(None), *places))
    return sums


@_giving_quad
def last_of(lanes: Lanes, quad: Any) -> Any:
    """In all four places."""
    return _shuffled(lanes, quad, quad, 3, 3, 3, 3)
