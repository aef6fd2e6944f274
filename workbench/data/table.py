"""Typed columns, the recipe that prepares them, and what was decided on the way."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.data.columns import Series
from workbench.data.habits import Habits
from workbench.data.notices import Notice
from workbench.data.recipe import Stage, Step, run

STEPS_DONE = "tree-workbench steps"
"""Marks a prepared frame, and parts of it, so that a model does not prepare them again."""


@dataclass(frozen=True, eq=False, repr=False)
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
    habits: Habits = field(default_factory=Habits)
    markers: tuple[str, ...] | None = None
    """What the user said stands for a gap, if anything."""
    modified: int = 0
    """When the file had last been written, in nanoseconds."""
    stages: tuple[Stage, ...] = ()

    @property
    def recipe(self) -> tuple[Step, ...]:
        return tuple(stage.step for stage in self.stages)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The rows and columns after the recipe."""
        if not self.stages:
            return self.source
        frame = self.stages[-1].frame.reset_index(drop=True)
        frame.attrs[STEPS_DONE] = "\n".join(map(str, self.recipe))
        return frame

    @cached_property
    def columns(self) -> dict[str, Series]:
        """The frame's columns by name, taken out once: pandas is slow to hand one over."""
        return {str(name): column for name, column in self.frame.items()}

    @cached_property
    def row_numbers(self) -> NDArray[np.intp]:
        """Where each row of the frame stood among the rows as read."""
        return np.asarray(self.stages[-1].frame.index if self.stages else self.source.index)

    @property
    def is_outdated(self) -> bool:
        """Whether its file has been written since it was read."""
        try:
            return self.path is not None and self.path.stat().st_mtime_ns != self.modified
        except OSError:
            return False

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    @property
    def files(self) -> list[Path]:
        """Every file that its rows come from."""
        return [*filter(None, [self.path]), *(file for step in self.recipe for file in step.files)]

    @property
    def learns(self) -> bool:
        """Whether some step must be refitted in each fold."""
        return any(step.learns for step in self.recipe)

    def with_recipe(self, *steps: Step) -> Table:
        """With these steps instead of its own. Raises `InputError` if one cannot be done."""
        return replace(self, stages=run(self.source, self.habits, steps, self.stages))

    def then(self, *steps: Step) -> Table:
        """With these steps after its own."""
        return self.with_recipe(*self.recipe, *steps)

    def __repr__(self) -> str:
        return f"<Table {self.name or 'of'} {len(self.frame):,} × {self.frame.shape[1]:,}>"
