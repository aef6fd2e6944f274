"""Removing, renaming and retyping columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.core.options import Option
from workbench.core.wording import quoted
from workbench.data.columns import KIND_WORDS, Kind, Series
from workbench.data.reading.retyping import retyped
from workbench.data.recipe import Step, require_new_name

NAME = Option("New name", "It must differ from the other columns’ names.", str, none_means="a name")
KIND = Option(
    "Read as",
    "Cells that do not fit become missing.",
    str,
    choices={kind.value: words for kind, words in KIND_WORDS.items()},
)


@dataclass(frozen=True, kw_only=True)
class Remove(Step):
    title = "Remove columns"
    summary = "Takes columns out of the table. To keep one in sight, ignore it instead."

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=list(self.columns), errors="ignore")

    def varying(self, before: frozenset[str]) -> frozenset[str]:
        return before.difference(self.columns)

    def __str__(self) -> str:
        return f"Remove {self.named}"


@dataclass(frozen=True, kw_only=True)
class Rename(Step):
    title = "Rename a column"
    summary = "The new name is the one that the trees show."
    most_columns = 1

    name: str | None = NAME.default(None)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        return [self.with_options(name=require_new_name(frame, self.name))]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.columns[0] not in frame:
            return frame
        others = frame.drop(columns=[str(self.name)], errors="ignore")
        return others.rename(columns={self.columns[0]: self.name})

    def varying(self, before: frozenset[str]) -> frozenset[str]:
        return frozenset(
            str(self.name).strip() if name in self.columns else name for name in before
        )

    def __str__(self) -> str:
        return f"Rename {self.named} to {quoted(self.name)}"


@dataclass(frozen=True, kw_only=True)
class Retype(Step):
    title = "Change the kind"
    summary = "Reads columns as numbers, categories, dates or text."

    needs_fixed_labels = True

    kind: str = KIND.default("nominal")

    def change(self, column: Series) -> Any:
        return retyped(column, Kind(self.kind), self.habits)

    def __str__(self) -> str:
        return f"Read {self.named} as {KIND_WORDS[Kind(self.kind)]}"
