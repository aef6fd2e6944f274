"""A computed column as expressions: the twin of `data.formulas.operations`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from workbench.data.columns import Kind
from workbench.data.formulas import parsing
from workbench.data.formulas.operations import LAST_BITS
from workbench.data.formulas.values import Sort, value_of
from workbench.data.reading.retyping import typed_value
from workbench.data.schema import DAY
from workbench.export.code.dates import parts_of_date
from workbench.export.code.expressions import (
    GAP,
    Expr,
    Op,
    all_of,
    among,
    any_of,
    call,
    case,
    constant,
    extreme,
    is_gap,
    named,
    unless_gaps,
)
from workbench.export.code.terms import Inexpressible, Term, as_text, without_empty

_PART = "part"
_OUTCOMES = {  # Where the left is the same as the right, above it, and below it.
    "=": (1.0, 0.0, 0.0),
    "<>": (0.0, 1.0, 1.0),
    "<": (0.0, 0.0, 1.0),
    "<=": (1.0, 0.0, 1.0),
    ">": (0.0, 1.0, 0.0),
    ">=": (1.0, 1.0, 0.0),
}


def computed(name: str, formula: str, columns: Mapping[str, Term]) -> Term:
    stack: list[Term] = []
    for step in parsing.parse(formula).program:
        if step.op is parsing.Op.CALL:
            result = _called(step.text, stack[-step.n_operands :])
            stack[-step.n_operands :] = [replace(result, value=named(name, result.value))]
        elif step.op is parsing.Op.COLUMN:
            stack.append(Term(columns[step.text].value, columns[step.text].sort))
        elif step.op is parsing.Op.TEXT:
            stack.append(Term(constant(step.text), Sort.TEXT))
        else:
            number = float(step.text)
            stack.append(Term(constant(number if number < float("inf") else None), Sort.NUMBER))
    (result,) = stack
    if result.sort is Sort.TEXT:
        return Term(without_empty(name, result.value), Sort.TEXT)
    return as_text(name, result) if result.sort is Sort.TRUTH else result


def _called(function: str, operands: Sequence[Term]) -> Term:
    if function not in ("if", "&") and any(each.may_be_empty for each in operands):
        raise Inexpressible("goes on with text that may be empty")
    if any(each.sort is Sort.DATE for each in operands):
        operands = [_as_date(each) if function != "&" else each for each in operands]
    if function in _GAP_AWARE:
        return _GAP_AWARE[function](*operands)
    values = [each.value for each in operands]
    if function in _NUMERIC:
        result = Term(_NUMERIC[function](*values), Sort.NUMBER)
    elif function in _OTHERS:
        result = _OTHERS[function](*operands)
    else:
        raise Inexpressible(f"uses “{function}”")
    return replace(result, value=unless_gaps(values, result.value))


def _as_date(term: Term) -> Term:
    if term.sort is not Sort.TEXT:
        return term
    date = value_of(pd.Series([typed_value(_quoted_text(term), Kind.DATE)]))
    return Term(Expr(Op.MOMENT, detail=float(date.data[0])), Sort.DATE)


def _quoted_text(term: Term) -> str:
    if term.value.op is not Op.CONSTANT:
        raise Inexpressible("compares with text that is not in quotes")
    return str(term.value.detail)


def _truth(holds: Expr) -> Term:
    return Term(case([(holds, 1.0)], 0.0), Sort.TRUTH)


def _compare(sign: str, left: Term, right: Term) -> Term:
    same, above, below = _OUTCOMES[sign]
    if left.sort is Sort.TEXT:
        if above != below:
            raise Inexpressible("puts text in order")
        left, right = (right, left) if left.value.op is Op.CONSTANT else (left, right)
        wanted = _quoted_text(right).lower()
        return Term(case([(among(_lower(left, wanted), [wanted]), same)], above), Sort.TRUTH)
    ours, theirs = left.value, right.value
    is_near = call(Op.AT_MOST, call(Op.ABS, ours - theirs), call(Op.ABS, ours) * LAST_BITS)
    is_fraction = call(Op.ABOVE, ours, call(Op.FLOOR, ours))
    is_same = any_of([call(Op.EQUAL, ours, theirs), all_of([is_near, is_fraction])])
    return Term(case([(is_same, same), (call(Op.ABOVE, ours, theirs), above)], below), Sort.TRUTH)


def _lower(text: Term, wanted: str) -> Expr:
    return Expr(Op.LOWER, (text.value,), (wanted,))


def _contains(whole: Term, part: Term) -> Term:
    wanted = _quoted_text(part).lower()
    return _truth(call(Op.CONTAINS, _lower(whole, wanted), wanted))


def _add(left: Term, right: Term) -> Term:
    left, right = (right, left) if right.sort is Sort.DATE else (left, right)
    if left.sort is Sort.DATE:
        return Term(call(Op.FINITE, left.value + right.value * DAY), Sort.DATE)
    return Term(call(Op.FINITE, left.value + right.value), Sort.NUMBER)


def _subtract(left: Term, right: Term) -> Term:
    if right.sort is Sort.DATE:
        return Term((left.value - right.value) / DAY, Sort.NUMBER)
    if left.sort is Sort.DATE:
        return Term(call(Op.FINITE, left.value - right.value * DAY), Sort.DATE)
    return Term(call(Op.FINITE, left.value - right.value), Sort.NUMBER)


def _divide(number: Expr, by: Expr) -> Expr:
    return case([(call(Op.EQUAL, by, 0), GAP)], call(Op.FINITE, number / by))


def _power(base: Expr, exponent: Expr) -> Expr:
    is_root = call(Op.ABOVE, exponent, call(Op.FLOOR, exponent))
    is_imaginary = all_of([call(Op.ABOVE, 0, base), is_root])
    special = [(call(Op.EQUAL, exponent, 0), 1.0), (is_imaginary, None)]
    return case(special, call(Op.FINITE, call(Op.POWER, base, exponent)))


def _logarithm(op: Op, number: Expr) -> Expr:
    return case([(call(Op.ABOVE, number, 0), call(op, number))])


def _round(number: Expr, places: Expr | None = None) -> Expr:
    scale = constant(1.0)
    if places is not None:
        whole = _signed(places, call(Op.FLOOR, call(Op.ABS, places)))
        scale = call(Op.POWER, 10.0, whole)
    size = call(Op.FLOOR, call(Op.ABS, number) * scale * (1 + LAST_BITS) + 0.5) / scale
    return call(Op.FINITE, _signed(number, size))


def _signed(like: Expr, size: Expr) -> Expr:
    return case([(call(Op.ABOVE, 0, like), -1)], 1) * size


def _mod(number: Expr, by: Expr) -> Expr:
    rest = call(Op.REMAINDER, number, by)
    has_other_sign = call(Op.ABOVE, 0, _signed(by, rest))
    return case([(call(Op.EQUAL, by, 0), GAP), (has_other_sign, rest + by)], rest)


def _logic(decider: float, *operands: Term) -> Term:
    values = [each.value for each in operands]
    decides = Op.ABOVE if decider else Op.AT_MOST
    is_decided = any_of(call(decides, value, 0) for value in values)
    return Term(
        case([(is_decided, decider)], unless_gaps(values, constant(1 - decider))), Sort.TRUTH
    )


def _choose(test: Term, then: Term, otherwise: Term) -> Term:
    value = case([(call(Op.ABOVE, test.value, 0), then.value)], otherwise.value)
    sort = then.sort if then.sort is otherwise.sort else Sort.NUMBER
    may_be_empty = any(each.may_be_empty or each.value.detail == "" for each in (then, otherwise))
    return Term(unless_gaps([test.value], value), sort, may_be_empty=may_be_empty)


def _extreme(beats: Op, *operands: Term) -> Term:
    sorts = {each.sort for each in operands}
    value = extreme(_PART, [each.value for each in operands], beats)
    return Term(value, sorts.pop() if len(sorts) == 1 else Sort.NUMBER)


def _join(*operands: Term) -> Term:
    texts = [as_text(_PART, each).value for each in operands]
    return Term(unless_gaps(texts, call(Op.JOIN, *texts)), Sort.TEXT)


def _left(whole: Term, count: Term) -> Term:
    if count.value.op is not Op.CONSTANT:
        raise Inexpressible("works out how many characters to take")
    length = int(count.value.detail)
    return Term(call(Op.LEFT, whole.value, length), Sort.TEXT, may_be_empty=not length)


def _date_part(part: str, date: Term) -> Term:
    return Term(parts_of_date(_PART, date.value)[part], Sort.NUMBER)


_NUMERIC: dict[str, Callable[..., Expr]] = {
    "*": lambda left, right: call(Op.FINITE, left * right),
    "/": _divide,
    "^": _power,
    "negative": lambda number: constant(0.0) - number,
    "abs": partial(call, Op.ABS),
    "sqrt": lambda number: case([(call(Op.AT_LEAST, number, 0), call(Op.SQRT, number))]),
    "ln": partial(_logarithm, Op.LN),
    "log": partial(_logarithm, Op.LOG),
    "exp": lambda number: call(Op.FINITE, call(Op.EXP, number)),
    "round": _round,
    "floor": partial(call, Op.FLOOR),
    "mod": _mod,
}
_OTHERS: dict[str, Callable[..., Term]] = {
    "+": _add,
    "-": _subtract,
    **{sign: partial(_compare, sign) for sign in _OUTCOMES},
    "not": lambda test: Term(constant(1.0) - test.value, Sort.TRUTH),
    "min": partial(_extreme, Op.AT_MOST),
    "max": partial(_extreme, Op.AT_LEAST),
    "contains": _contains,
    "left": _left,
    "len": lambda text: Term(call(Op.LENGTH, text.value), Sort.NUMBER),
    **{part: partial(_date_part, part) for part in ("year", "month", "day")},
}
_GAP_AWARE: dict[str, Callable[..., Term]] = {
    "if": _choose,
    "and": partial(_logic, 0.0),
    "or": partial(_logic, 1.0),
    "ismissing": lambda term: _truth(is_gap(term.value)),
    "&": _join,
}
