"""The intermediate form: expressions over one row, which every format can write.

A value is a number, text or a gap; a date is its seconds since 1970. A gap fails `AT_MOST`, `ABOVE`
and `AMONG`, passes through `FOLD`, and is in no `LOOKUP`. No other operation may be given one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import repeat, takewhile
from typing import Any

from workbench.core.progress import watched
from workbench.data.columns import Kind

_MOST_OPERANDS = 20  # A long chain of operators is a deep one to a parser.
_MOST_RIVALS = 6


class Op(Enum):
    CONSTANT = auto()
    MOMENT = auto()  # A constant that is a date.
    LIMIT = auto()  # A constant that a tree compares with.
    READ = auto()  # An `Input`.
    NAMED = auto()  # Worked out once, however often it is used.
    REFUSED = auto()  # Has no expression, which matters only if the tree needs it.
    CASE = auto()  # Condition, result, condition, result, ..., otherwise.
    LOOKUP = auto()  # Text, and what to give if the table lacks it.
    AMONG = auto()
    IS_GAP = auto()
    IS_KNOWN = auto()
    AT_MOST = auto()
    ABOVE = auto()
    AT_LEAST = auto()
    EQUAL = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    POWER = auto()
    REMAINDER = auto()  # With the sign of what is divided.
    ABS = auto()
    FLOOR = auto()
    SQRT = auto()
    LN = auto()
    LOG = auto()
    EXP = auto()
    FINITE = auto()  # A gap in place of an overflow.
    WRITTEN = auto()  # A number as text.
    FOLD = auto()  # `loosely`, at least as far as it leads to some given texts.
    LOWER = auto()  # Lower case, likewise.
    TRIM = auto()
    JOIN = auto()
    CONTAINS = auto()
    LEFT = auto()
    LENGTH = auto()


@dataclass(eq=False)
class Input:
    """A column before the recipe."""

    name: str
    kind: Kind
    levels: set[str] = field(default_factory=set)
    """Those that it is matched with."""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Expr:
    op: Op
    operands: tuple[Expr, ...] = ()
    detail: Any = None

    def __add__(self, other: Expr | float) -> Expr:
        return call(Op.ADD, self, other)

    def __sub__(self, other: Expr | float) -> Expr:
        return call(Op.SUBTRACT, self, other)

    def __mul__(self, other: Expr | float) -> Expr:
        return call(Op.MULTIPLY, self, other)

    def __truediv__(self, other: Expr | float) -> Expr:
        return call(Op.DIVIDE, self, other)

    def __floordiv__(self, other: Expr | float) -> Expr:
        return call(Op.FLOOR, self / other)

    @property
    def branches(self) -> list[tuple[Expr, Expr]]:
        """Of a `CASE`, each condition with its result."""
        return list(zip(self.operands[:-1:2], self.operands[1::2], strict=True))


Operand = Expr | float | str | None
GAP, TRUE, FALSE = (Expr(Op.CONSTANT, detail=value) for value in (None, True, False))


def constant(value: Operand) -> Expr:
    if isinstance(value, Expr):
        return value
    return GAP if value is None else Expr(Op.CONSTANT, detail=value)


def call(op: Op, *operands: Operand) -> Expr:
    return Expr(op, tuple(map(constant, operands)))


def named(name: str, value: Expr) -> Expr:
    is_plain = value.op in (Op.NAMED, Op.CONSTANT, Op.MOMENT)
    return value if is_plain else Expr(Op.NAMED, (value,), name)


def case(branches: Iterable[tuple[Expr, Operand]], otherwise: Operand = None) -> Expr:
    """The result of the first condition that holds."""
    parts: list[Expr] = []
    for condition, result in branches:
        if condition is TRUE:
            otherwise = result
            break
        if condition is not FALSE:
            parts += [condition, constant(result)]
    last = constant(otherwise)
    rest = last.operands if last.op is Op.CASE else (last,)
    return Expr(Op.CASE, (*parts, *rest)) if parts else last


def lookup(text: Expr, table: Mapping[str, str | None], otherwise: Expr = GAP) -> Expr:
    return Expr(Op.LOOKUP, (text, otherwise), table) if table else otherwise


def among(text: Expr, texts: Sequence[str]) -> Expr:
    return Expr(Op.AMONG, (text,), tuple(texts)) if texts else FALSE


def is_gap(value: Expr) -> Expr:
    if value.op in (Op.CONSTANT, Op.MOMENT):
        return TRUE if value is GAP else FALSE
    return call(Op.IS_GAP, value)


def unless_gaps(operands: Iterable[Expr], result: Expr) -> Expr:
    return case([(any_of(map(is_gap, operands)), GAP)], result)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return _chain(Op.OR, [each for each in conditions if each is not FALSE], FALSE)


def all_of(conditions: Iterable[Expr]) -> Expr:
    return _chain(Op.AND, [each for each in conditions if each is not TRUE], TRUE)


def total(terms: Iterable[Expr]) -> Expr:
    return _chain(Op.ADD, list(terms), constant(0.0))


def _chain(op: Op, parts: list[Expr], if_none: Expr) -> Expr:
    while len(parts) > 1:
        groups = (parts[at : at + _MOST_OPERANDS] for at in range(0, len(parts), _MOST_OPERANDS))
        parts = [call(op, *group) if len(group) > 1 else group[0] for group in groups]
    return parts[0] if parts else if_none


def extreme(name: str, values: Sequence[Expr], beats: Op = Op.AT_LEAST) -> Expr:
    """The greatest, or by `AT_MOST` the least. SQL engines share no function for it."""
    while len(values) > 1:
        groups = (values[at : at + _MOST_RIVALS] for at in range(0, len(values), _MOST_RIVALS))
        values = [named(name, _winner(group, beats)) for group in groups]
    return values[0]


def _winner(values: Sequence[Expr], beats: Op) -> Expr:
    return case(
        (all_of(call(beats, value, rival) for rival in values[place + 1 :]), value)
        for place, value in enumerate(values)
    )


def parts_of(*roots: Expr, seen: set[Expr] | None = None) -> list[Expr]:
    """All that the roots are made of, each after its operands, except what was `seen` before."""
    seen = set() if seen is None else seen
    found = []
    waiting = [(root, False) for root in reversed(roots)]
    for _ in watched(takewhile(bool, repeat(waiting))):
        part, is_ready = waiting.pop()
        if is_ready:
            found.append(part)
        elif part not in seen:
            seen.add(part)
            waiting += [(part, True), *((each, False) for each in reversed(part.operands))]
    return found
