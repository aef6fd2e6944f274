"""Choosing which rows the table has. New rows that are scored are never dropped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.limits import MAX_ROWS
from workbench.core.options import Option
from workbench.core.wording import counted, quoted
from workbench.data.columns import Kind, Series, codes_of, kind_of, rows_by_level
from workbench.data.formulas.operations import compare, contains
from workbench.data.formulas.values import value_of
from workbench.data.reading.retyping import typed_value
from workbench.data.recipe import Step

ACTION = Option(
    "Rows that match",
    "A gap matches only “is not” and “is missing”.",
    str,
    choices={"keep": "keep", "drop": "leave out"},
)
TEST = Option(
    "Test",
    "Letter case does not matter.",
    str,
    choices={
        "=": "is",
        "<>": "is not",
        "<": "is under",
        "<=": "is at most",
        ">": "is over",
        ">=": "is at least",
        "contains": "contains",
        "missing": "is missing",
    },
)
VALUE = Option(
    "Value",
    "A category, number or date.",
    str,
    none_means="a value",
    only_when=("test", *list(TEST.choices)[:-1]),
)
SIZE = Option("Rows to keep", "They are drawn at random, and stay in order.", int, (1, MAX_ROWS))
SEED = Option("Random seed", "The same seed draws the same rows.", int, (0, 2**32 - 1))


@dataclass(frozen=True, kw_only=True, eq=False)
class KeepRows(Step):
    replays = False

    positions: NDArray[np.intp]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        kept = frame.take(self.positions)
        for name, column in kept.items():
            if kind_of(column) is Kind.NOMINAL:
                codes = codes_of(column)
                levels = column.cat.categories
                is_used = rows_by_level(codes, len(levels)) > 0
                if not is_used.all():
                    kept[name] = column.cat.set_categories(levels[is_used])
        return kept


@dataclass(frozen=True, kw_only=True)
class Filter(Step):
    title = "Filter rows"
    summary = "Keeps or leaves out the rows where a column passes a test."
    most_columns = 1
    needs_fixed_labels = True

    test: str = TEST.default("=")
    value: str | None = VALUE.default(None)
    action: str = ACTION.default("keep")

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        matches = self._matches(frame[self.columns[0]])
        return [KeepRows(positions=np.flatnonzero(matches == (self.action == "keep")))]

    def _matches(self, column: Series) -> Any:
        if self.test == "missing":
            return column.isna().to_numpy()
        if not (self.value or "").strip():
            raise InputError("Type the value to compare with.")
        kind = kind_of(column)
        if kind in (Kind.NOMINAL, Kind.TEXT) and self.test[0] in "<>" and self.test != "<>":
            raise InputError(f"{self.named} holds words, so it cannot be over or under a value.")
        value = pd.Series([typed_value(str(self.value), kind, self.habits)])
        if kind is Kind.DATE and value.equals(value.dt.normalize()):
            column = column.dt.normalize()  # A day with no time stands for the whole of it.
        sides = value_of(column), value_of(value)
        answers = contains(*sides) if self.test == "contains" else compare(self.test, *sides)
        return answers.data != 0 if self.test == "<>" else answers.data == 1

    def __str__(self) -> str:
        value = "" if self.test == "missing" else f" {quoted(self.value)}"
        verb = ACTION.choices[self.action].capitalize()
        return f"{verb} rows where {self.named} {TEST.choices[self.test]}{value}"


@dataclass(frozen=True, kw_only=True)
class DropDuplicates(Step):
    title = "Drop duplicate rows"
    summary = "Of rows that are the same in the ticked columns, or else in all, keeps the first."

    def check(self, frame: pd.DataFrame) -> None:
        if self.columns:
            super().check(frame)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        repeats = frame.duplicated(list(self.columns) or None).to_numpy()
        return [KeepRows(positions=np.flatnonzero(~repeats))]

    def __str__(self) -> str:
        return f"Drop rows that repeat {self.named}" if self.columns else self.title


@dataclass(frozen=True, kw_only=True)
class Sample(Step):
    title = "Sample rows"
    summary = "Keeps a random part of the table, to try things more quickly."
    most_columns = 0

    rows: int = SIZE.default(1000)
    seed: int = SEED.default(0)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        lots = np.random.default_rng(self.seed)
        drawn = lots.choice(len(frame), min(self.rows, len(frame)), replace=False)
        return [KeepRows(positions=np.sort(drawn))]

    def __str__(self) -> str:
        return f"Sample {counted(self.rows, 'row')}"
