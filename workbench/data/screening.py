"""Columns that would mislead a tree: identifiers, free text, and the answer in disguise."""

import math
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from workbench.core.progress import watched
from workbench.data.columns import Kind, Series, codes_of, kind_of, narrow_codes_of, rows_by_level
from workbench.data.schema import Task, as_floats

FEWEST_ROWS_FOR_COPY = 50
_FEWEST_ROWS_FOR_IDENTIFIER = 5
_GLANCE = 32  # Rows that rule most columns out before the rest is read.
_ID_WORDS = {"id", "no", "nr", "num", "number", "key", "code", "ref", "index", "serial", "#"}


class Reason(StrEnum):
    TEXT = "free text"
    IDENTIFIER = "an identifier, which says only who or what a row is"
    COUNTER = "it only counts the rows"
    COPY = "a copy of the target, which gives the answer away"
    CONSTANT = "the same on every row"
    EMPTY = "empty"

    @property
    def brief(self) -> str:
        briefer = {"TEXT": "free text", "COUNTER": "row counter", "COPY": "copies the target"}
        return briefer.get(self.name, self.name.lower())


def unfit_reason(column: Series) -> Reason | None:
    """Why a column should predict nothing, whatever the target."""
    kind = kind_of(column)
    if _is_plainly_fit(column, kind):
        return None
    if kind is Kind.TEXT:
        return Reason.TEXT if column.count() else Reason.EMPTY
    if kind is Kind.NOMINAL:
        rows = rows_by_level(codes_of(column))
        filled, distinct = int(rows.sum()), int(np.count_nonzero(rows))
        if filled >= _FEWEST_ROWS_FOR_IDENTIFIER and distinct > 0.9 * filled:
            return Reason.IDENTIFIER
        # A few rows for each customer: a tree would only learn who is who.
        if distinct > max(50, filled / 4) and _named_like_an_id(str(column.name)):
            return Reason.IDENTIFIER
    else:
        values = as_floats(column)
        few = few_values(values, 1)
        if few is None:
            return _numbering(values, str(column.name)) if kind is Kind.NUMERIC else None
        filled = int(np.isfinite(values).sum())
        distinct = len(few)
    if distinct == 1 and filled == len(column):
        return Reason.CONSTANT
    return None if filled else Reason.EMPTY


def _is_plainly_fit(column: Series, kind: Kind) -> bool:
    """It varies, and has fractions or many rows for each level."""
    if kind is Kind.NUMERIC:
        seen = _glance_at(np.asarray(column.values))
        return len(seen) > 1 and not all(map(float.is_integer, seen))
    if kind is Kind.NOMINAL:
        codes = narrow_codes_of(column)
        is_varied = len({*codes[:_GLANCE].tolist()} - {-1}) > 1
        return is_varied and 4 * (int(codes.max()) + 1) <= int(np.count_nonzero(codes >= 0))
    return False


def few_values(values: NDArray[np.float64], most: int) -> NDArray[np.float64] | None:
    """The distinct values in order, or None if there are over `most`."""
    if len(_glance_at(values)) > most:
        return None
    distinct = distinct_values(values)
    return distinct if len(distinct) <= most else None


def distinct_values(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """In order, without gaps."""
    if len(values) <= 10 * _GLANCE:
        return np.array(sorted(filter(math.isfinite, set(values.tolist()))))
    return np.unique(values[~np.isnan(values)])


def _glance_at(values: NDArray[np.float64]) -> set[float]:
    """The distinct ones among the first few, in Python, which is quicker for so few."""
    return set(filter(math.isfinite, values[:_GLANCE].tolist()))


def _numbering(values: NDArray[np.float64], name: str) -> Reason | None:
    seen = _glance_at(values)
    if len(seen) < np.count_nonzero(np.isfinite(values[:_GLANCE])):
        return None
    known = values[~np.isnan(values)]
    if np.any(known != np.floor(known)) or len(np.unique(known)) < len(known):
        return None
    if len(known) < _FEWEST_ROWS_FOR_IDENTIFIER:
        return None
    # In any order, as a sheet may have been sorted. A short run from elsewhere may be years.
    if np.ptp(known) == len(known) - 1 and (known.min() in (0, 1) or len(known) >= 200):
        return Reason.COUNTER
    return Reason.IDENTIFIER if _named_like_an_id(name) else None


def _named_like_an_id(name: str) -> bool:
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return bool(words) and (words[-1] in _ID_WORDS or words[0] == "id")


def copies_of_target(
    columns: Mapping[str, Series], names: Sequence[str], target: str, task: Task
) -> list[str]:
    """Columns that are the target under other labels, or in other units."""
    answers = _comparable(columns[target])
    # A column that is filled in for only a few rows copies nothing.
    enough = max(FEWEST_ROWS_FOR_COPY, int(np.count_nonzero(~np.isnan(answers))) / 2)
    copies, first_answers = [], answers[:_GLANCE].tolist()
    for name in watched(names) if len(answers) >= enough else ():
        kind = kind_of(columns[name])
        in_units = task is Task.REGRESS and kind is Kind.NUMERIC
        if not in_units and _is_plainly_other(columns[name], kind, first_answers):
            continue
        values = _comparable(columns[name])
        matches = _is_rescaled if in_units else _is_relabelled
        for end in (_GLANCE, len(answers)):
            both = ~np.isnan(values[:end] + answers[:end])
            if both.any() and not matches(values[:end][both], answers[:end][both]):
                break
        else:
            shared = int(both.sum())
            distinct = len(np.unique(answers[both]))
            if shared >= enough and distinct > 1 and (in_units or distinct <= shared / 2):
                copies.append(name)
    return copies


def _is_plainly_other(column: Series, kind: Kind, first_answers: list[float]) -> bool:
    """One of the first answers comes with two values, or the reverse."""
    if kind not in (Kind.NOMINAL, Kind.NUMERIC):
        return False
    is_nominal, value_of, answer_of = (
        kind is Kind.NOMINAL,
        dict[float, float](),
        dict[float, float](),
    )
    values = narrow_codes_of(column) if is_nominal else np.asarray(column.values)
    for value, answer in zip(values[:_GLANCE].tolist(), first_answers, strict=True):
        is_known = math.isfinite(value + answer) and not (is_nominal and value < 0)
        if is_known and (
            value_of.setdefault(answer, value),
            answer_of.setdefault(value, answer),
        ) != (value, answer):
            return True
    return False


def _comparable(column: Series) -> NDArray[np.float64]:
    if kind_of(column) in (Kind.NUMERIC, Kind.DATE):
        return as_floats(column)
    codes = codes_of(column) if kind_of(column) is Kind.NOMINAL else column.factorize()[0]
    return np.where(codes < 0, np.nan, codes)


def _is_relabelled(values: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    if (count := len(np.unique(values))) != len(np.unique(answers)):
        return False
    pairs = np.sort(values + 1j * answers)  # np.unique would hash them, and hold the GIL.
    return bool(np.count_nonzero(pairs[1:] != pairs[:-1]) + 1 == count)


def _is_rescaled(values: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    spans = np.ptp(values), np.ptp(answers)
    if not all(spans):
        return not any(spans)
    first, second = values / spans[0], answers / spans[1]
    first, second = first - first.mean(), second - second.mean()
    return bool(abs(first @ second) > (1 - 1e-7) * math.sqrt((first @ first) * (second @ second)))
