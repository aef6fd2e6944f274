"""Columns that would mislead a tree: identifiers, free text, and the answer in disguise."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from workbench.data.columns import Kind, Series, codes_of, kind_of, rows_by_level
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


def few_values(values: NDArray[np.float64], most: int) -> NDArray[np.float64] | None:
    """The distinct values in order, or None if there are over `most`."""
    if len(_glance_at(values)) > most:
        return None
    distinct = np.unique(values[~np.isnan(values)])
    return distinct if len(distinct) <= most else None


def _glance_at(values: NDArray[np.float64]) -> set[float]:
    """The distinct ones among the first few, in Python, which is quicker for so few."""
    return {value for value in values[:_GLANCE].tolist() if value == value}


def _numbering(values: NDArray[np.float64], name: str) -> Reason | None:
    if not all(value.is_integer() for value in _glance_at(values)):
        return None
    for part in (values[:_GLANCE], values):
        known = part[~np.isnan(part)]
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
    enough = max(FEWEST_ROWS_FOR_COPY, int(np.sum(~np.isnan(answers))) / 2)
    copies = []
    for name in names if len(answers) >= enough else ():
        values = _comparable(columns[name])
        in_units = task is Task.REGRESS and kind_of(columns[name]) is Kind.NUMERIC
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


def _comparable(column: Series) -> NDArray[np.float64]:
    if kind_of(column) in (Kind.NUMERIC, Kind.DATE):
        return as_floats(column)
    codes = codes_of(column) if kind_of(column) is Kind.NOMINAL else column.factorize()[0]
    return np.where(codes < 0, np.nan, codes)


def _is_relabelled(values: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    if len(set(values[:_GLANCE].tolist())) != len(set(answers[:_GLANCE].tolist())):
        return False
    return len({len(np.unique(each)) for each in (values, answers, values + 1j * answers)}) == 1


def _is_rescaled(values: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    if np.ptp(values) == 0 or np.ptp(answers) == 0:
        return bool(np.ptp(values) == np.ptp(answers))
    correlation = np.corrcoef(values / np.ptp(values), answers / np.ptp(answers))[0, 1]
    return bool(abs(correlation) > 1 - 1e-7)
