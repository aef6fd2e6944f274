"""Typed columns, the recipe that prepares them, and what was decided on the way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from workbench.data.columns import Series
from workbench.data.notices import Notice
from workbench.data.recipe import Step, replay


@dataclass(frozen=True, eq=False)
class Table:
    """Never changed in place: each edit makes a new table that shares the columns."""

    source: pd.DataFrame
    """The columns as read: float64, category, datetime64 or string, under unique text names."""
    notices: tuple[Notice, ...] = ()
    path: Path | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """The workbook's sheets that could be opened instead, `sheet` among them."""
    declared_numeric: frozenset[str] = frozenset()
    """Columns that the file itself calls numeric, so that few values do not make them classes."""
    recipe: tuple[Step, ...] = ()

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The columns after the recipe."""
        return replay(self.recipe, self.source)

    @cached_property
    def columns(self) -> dict[str, Series]:
        """The frame's columns by name, taken out once: pandas is slow to hand one over."""
        return {str(name): column for name, column in self.frame.items()}

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    def with_recipe(self, *steps: Step) -> Table:
        return replace(self, recipe=steps)
