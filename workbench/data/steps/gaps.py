"""Filling gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.options import Option
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.notices import Notice
from workbench.data.reading.retyping import typed_value
from workbench.data.recipe import Step
from workbench.data.steps.cells import with_value

METHOD = Option(
    "Fill with",
    "Categories take the commonest unless a value is typed.",
    str,
    choices={
        "median": "the median",
        "mean": "the mean",
        "mode": "the commonest",
        "value": "a value",
    },
)
VALUE = Option(
    "Value", "What goes into each gap.", str, none_means="a value", only_when=("method", "value")
)


@dataclass(frozen=True, kw_only=True)
class FillWith(Step):
    value: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if pd.isna(self.value):
            raise InputError("A step fills gaps with no value.")

    def change(self, column: Series) -> Any:
        return with_value(column, column.isna().to_numpy(), self.value)


@dataclass(frozen=True, kw_only=True)
class FillGaps(Step):
    title = "Fill gaps"
    summary = "The learners cope with gaps on their own; fill them when you know better."

    method: str = METHOD.default("median")
    value: str | None = VALUE.default(None)

    @property
    def learns(self) -> bool:
        return self.method != "value"

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        fillings = {name: self._filling(frame[name]) for name in self.columns}
        return [
            FillWith(columns=(name,), value=value)
            for name, value in fillings.items()
            if value is not None
        ]

    def notices_for(self, target: str) -> Sequence[Notice]:
        text = f"A step fills the gaps of the target {quoted(target)}, so some answers are made up."
        return [Notice(text, target)] if target in self.columns else []

    def _filling(self, column: Series) -> Any:
        kind = kind_of(column)
        if self.method == "value":
            if not (self.value or "").strip():
                raise InputError("Type the value to fill with.")
            return typed_value(str(self.value), kind, self.habits)
        known = column[np.isfinite(column)] if kind is Kind.NUMERIC else column.dropna()
        if known.empty:
            return None
        if self.method == "mode" or kind in (Kind.NOMINAL, Kind.TEXT):
            return known.mode().iloc[0]
        middle: Any = known.median() if self.method == "median" else known.mean()
        is_daily = kind is Kind.DATE and known.equals(known.dt.normalize())
        return middle.floor("D" if is_daily else "s") if kind is Kind.DATE else float(middle)

    def __str__(self) -> str:
        filling = quoted(self.value) if self.method == "value" else METHOD.choices[self.method]
        return f"Fill gaps in {self.named} with {filling}"
