"""The operators and functions. A gap in gives a gap out, except where one is asked about."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.errors import InputError
from workbench.data.columns import Kind
from workbench.data.formulas.values import Sort, Value, column_of, floats, texts, value_of
from workbench.data.reading.retyping import retyped, typed_value
from workbench.data.schema import DAY

LAST_BITS = 4e-16
"""The share of a number that lies beyond a spreadsheet's fifteen digits."""

_COMPARISONS = {
    "=": "equal",
    "<>": "not_equal",
    "<": "less",
    "<=": "less_equal",
    ">": "greater",
    ">=": "greater_equal",
}


def _truth(holds: Any, *operands: Value) -> Value:
    return Value(
        Sort.TRUTH, np.where(reduce(np.logical_or, (v.gaps for v in operands)), np.nan, holds)
    )


def _alike(user: str, *values: Value) -> list[Value]:
    """Of one sort. Quoted text beside a date is read as a date."""
    if any(each.sort is Sort.DATE for each in values):
        values = tuple(_as_date(each) for each in values)
    sorts = {Sort.NUMBER if each.sort is Sort.TRUTH else each.sort for each in values}
    if len(sorts) > 1:
        first, second = sorted(sorts)[:2]
        raise InputError(f"“{user}” cannot mix {first} and {second}.")
    is_mixed = len({each.sort for each in values}) > 1
    return [Value(Sort.NUMBER, each.data) if is_mixed else each for each in values]


def _as_date(value: Value) -> Value:
    if value.sort is not Sort.TEXT or len(value.data) != 1:
        return value
    return value_of(pd.Series([typed_value(value.data[0].as_py() or "", Kind.DATE)]))


def compare(sign: str, left: Value, right: Value) -> Value:
    left, right = _alike(sign, left, right)
    if left.sort is Sort.TEXT:
        sides = (pc.utf8_lower(side.text(sign)) for side in (left, right))
        return floats(getattr(pc, _COMPARISONS[sign])(*sides), Sort.TRUTH)
    # To fifteen digits, as in a spreadsheet, so that 0.1 + 0.2 is 0.3.
    is_same = np.abs(left.data - right.data) <= LAST_BITS * np.abs(left.data) * (left.data % 1 != 0)
    ours = np.where(is_same, right.data, left.data)
    return _truth(getattr(np, _COMPARISONS[sign])(ours, right.data), left, right)


def contains(whole: Value, part: Value) -> Value:
    wanted = part.need(Sort.TEXT, user="contains")
    if len(wanted) != 1:
        raise InputError("“contains” looks for quoted text, not for another column.")
    found = pc.match_substring(whole.text("contains"), wanted[0].as_py() or "", ignore_case=True)
    return floats(found, Sort.TRUTH)


def _add(left: Value, right: Value) -> Value:
    """A number added to a date is days."""
    left, right = (right, left) if right.sort is Sort.DATE else (left, right)
    if left.sort is Sort.DATE:
        return floats(left.data + DAY * right.number("+"), Sort.DATE)
    return floats(left.number("+") + right.number("+"))


def _subtract(left: Value, right: Value) -> Value:
    if Sort.DATE in (left.sort, right.sort) and Sort.NUMBER not in (left.sort, right.sort):
        left, right = _alike("-", left, right)
        return floats((left.data - right.data) / DAY)
    if left.sort is Sort.DATE:
        return _add(left, Value(Sort.NUMBER, -right.data))
    return floats(left.number("-") - right.number("-"))


def _arithmetic(name: str, function: Callable[..., Any], *operands: Value) -> Value:
    result = function(*(each.number(name) for each in operands))
    return floats(_truth(result, *operands).data)


def _round(number: Any, places: Any = 0) -> Any:
    """Halves go away from zero, as in a spreadsheet; the nudge makes 1.005 a half."""
    scale = 10.0 ** np.trunc(places)
    return np.sign(number) * np.floor(np.abs(number) * scale * (1 + LAST_BITS) + 0.5) / scale


def _logic(name: str, decider: float, *operands: Value) -> Value:
    """One operand that decides the matter outweighs a gap in another."""
    answers = [each.need(Sort.TRUTH, user=name) for each in operands]
    decided = reduce(np.logical_or, (answer == decider for answer in answers))
    return Value(Sort.TRUTH, np.where(decided, decider, _truth(1 - decider, *operands).data))


def _choose(test: Value, then: Value, otherwise: Value) -> Value:
    answer = test.need(Sort.TRUTH, user="if")
    then, otherwise = _alike("if", then, otherwise)
    if then.sort is Sort.TEXT:
        chooser = pa.array(answer == 1, mask=test.gaps)
        return texts(
            pc.if_else(
                chooser[0] if len(chooser) == 1 else chooser, then.text("if"), otherwise.text("if")
            )
        )
    return Value(
        then.sort, np.where(test.gaps, np.nan, np.where(answer == 1, then.data, otherwise.data))
    )


def _extreme(name: str, function: Callable[..., Any], *operands: Value) -> Value:
    values = _alike(name, *operands)
    return Value(
        values[0].sort,
        reduce(function, (v.need(Sort.NUMBER, Sort.DATE, user=name) for v in values)),
    )


def _join(*operands: Value) -> Value:
    written = (
        value_of(pd.Series(retyped(pd.Series(column_of(v, len(v.data))), Kind.TEXT)))
        for v in operands
    )
    nothing = pa.scalar("", pa.large_string())
    return texts(pc.binary_join_element_wise(*(each.text("&") for each in written), nothing))


def _left(whole: Value, count: Value) -> Value:
    lengths = count.number("left")
    if len(lengths) != 1 or not 0 <= lengths[0] < 2**31:
        raise InputError("“left” needs one number of characters, from 0 up.")
    return texts(pc.utf8_slice_codeunits(whole.text("left"), 0, int(lengths[0])))


def _date_part(part: str, date: Value) -> Value:
    seconds = date.need(Sort.DATE, user=part)
    return floats(
        getattr(pd.DatetimeIndex(column_of(date, len(seconds))), part).to_numpy(np.float64)
    )


def _numeric(name: str, function: Callable[..., Any], fewest: int, most: int = 0) -> Operation:
    return partial(_arithmetic, name, function), fewest, most or fewest


Operation = tuple[Callable[..., Value], int, int]
"""A function with the fewest and the most operands that it takes."""

OPERATORS: dict[str, Operation] = {
    "+": (_add, 2, 2),
    "-": (_subtract, 2, 2),
    "*": _numeric("*", np.multiply, 2),
    "/": _numeric("/", np.divide, 2),
    "^": _numeric("^", np.power, 2),
    "negative": _numeric("-", np.negative, 1),
    "&": (_join, 2, 2),
    **{sign: (partial(compare, sign), 2, 2) for sign in _COMPARISONS},
}
FUNCTIONS: dict[str, Operation] = {
    "if": (_choose, 3, 3),
    "and": (partial(_logic, "and", 0.0), 2, 30),
    "or": (partial(_logic, "or", 1.0), 2, 30),
    "not": (lambda test: Value(Sort.TRUTH, 1 - test.need(Sort.TRUTH, user="not")), 1, 1),
    "ismissing": (lambda value: Value(Sort.TRUTH, value.gaps.astype(np.float64)), 1, 1),
    "min": (partial(_extreme, "min", np.minimum), 2, 30),
    "max": (partial(_extreme, "max", np.maximum), 2, 30),
    "abs": _numeric("abs", np.abs, 1),
    "sqrt": _numeric("sqrt", np.sqrt, 1),
    "ln": _numeric("ln", np.log, 1),
    "log": _numeric("log", np.log10, 1),
    "exp": _numeric("exp", np.exp, 1),
    "round": _numeric("round", _round, 1, 2),
    "floor": _numeric("floor", np.floor, 1),
    "mod": _numeric("mod", np.mod, 2),
    "contains": (contains, 2, 2),
    "left": (_left, 2, 2),
    "len": (lambda value: floats(pc.utf8_length(value.text("len"))), 1, 1),
    **{part: (partial(_date_part, part), 1, 1) for part in ("year", "month", "day")},
}
