"""New columns made from others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.options import Option
from workbench.core.wording import listed, quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.formulas.evaluation import evaluate
from workbench.data.formulas.parsing import parse
from workbench.data.labels import nominal
from workbench.data.recipe import Step, require_column, require_new_name

NAME = Option("Name", "Of the new column.", str, none_means="a name")
FORMULA = Option(
    "Formula",
    "As in a spreadsheet, with columns in square brackets.",
    str,
    none_means="[Price] / [Area]",
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _part(label: str, help: str, default: bool) -> Any:
    return Option(label, help, bool).default(default)


def _inserted(frame: pd.DataFrame, after: Sequence[str], name: str, values: Any) -> pd.DataFrame:
    """Beside what it was made from, since the last column is taken for the target."""
    widened = frame.drop(columns=[name], errors="ignore")
    names = list(widened.columns)
    widened.insert(min(max(map(names.index, after), default=-1) + 1, len(names) - 1), name, values)
    return widened


@dataclass(frozen=True, kw_only=True)
class DateParts(Step):
    title = "Add parts of a date"
    summary = "Lets a tree ask about the month or the weekday, not just before and after."
    kinds = (Kind.DATE,)

    year: bool = _part("Year", "As a number.", True)
    quarter: bool = _part("Quarter", "Q1 to Q4.", False)
    month: bool = _part("Month", "Jan to Dec.", True)
    day: bool = _part("Day of the month", "From 1 to 31.", False)
    weekday: bool = _part("Weekday", "Monday to Sunday.", True)
    hour: bool = _part("Hour", "From 0 to 23.", False)

    @property
    def parts(self) -> list[str]:
        return [part for part in self.options() if getattr(self, part)]

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        if not self.parts:
            raise InputError("Choose at least one part.")
        for name in self.columns:
            for part in self.parts:
                require_new_name(frame, f"{name} ({part})")
        return [self]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        for name in self.columns:
            if name in frame and kind_of(frame[name]) is Kind.DATE:
                for part in reversed(self.parts):
                    frame = _inserted(
                        frame, [name], f"{name} ({part})", _date_part(frame[name], part)
                    )
        return frame

    def __str__(self) -> str:
        return f"Add the {listed(self.parts)} of {self.named}"


def _date_part(column: Series, part: str) -> Any:
    numbers = getattr(column.dt, "day_of_week" if part == "weekday" else part).to_numpy(
        np.float64, na_value=np.nan
    )
    levels = {"quarter": ("Q1", "Q2", "Q3", "Q4"), "month": _MONTHS, "weekday": _WEEKDAYS}.get(part)
    if levels is None:
        return numbers
    return nominal(np.nan_to_num(numbers - (part != "weekday"), nan=-1).astype(np.int8), levels)


@dataclass(frozen=True, kw_only=True)
class Compute(Step):
    title = "Add a computed column"
    summary = "Works out a new column from the others, row by row."
    most_columns = 0
    needs_fixed_labels = True

    name: str | None = NAME.default(None)
    formula: str | None = FORMULA.default(None)

    @property
    def reads(self) -> Sequence[str]:
        return parse(self.formula or "").columns

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        for name in self.reads:
            require_column(frame, name)
        evaluate(parse(str(self.formula)), frame[:1])
        return [self.with_options(name=require_new_name(frame, self.name))]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        formula = parse(str(self.formula))
        if any(name not in frame for name in formula.columns):
            return frame.drop(columns=[str(self.name)], errors="ignore")
        return _inserted(frame, formula.columns, str(self.name), evaluate(formula, frame))

    def __str__(self) -> str:
        return f"Compute {quoted(self.name)} as {self.formula}"
