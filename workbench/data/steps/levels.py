"""Ordering, renaming and merging a column's categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.limits import MAX_ROWS
from workbench.core.options import Option
from workbench.core.wording import listed, quoted
from workbench.data.columns import Kind, Series, kind_of, rows_by_level
from workbench.data.labels import coded, relabelled, respelt
from workbench.data.recipe import Step

FEWEST = Option("Fewest rows", "A category with fewer rows is rare.", int, (2, MAX_ROWS))
OTHER = Option("Call them", "The category that the rare ones go into.", str)


@dataclass(frozen=True, kw_only=True)
class EditLevels(Step):
    title = "Order, rename or merge categories"
    summary = "Categories that are given the same name merge; an empty name makes them missing."
    kinds = (Kind.NOMINAL,)
    most_columns = 1
    needs_fixed_labels = True

    names: tuple[tuple[str, str], ...] = ()
    """Each level with its new name, in the new order. Levels that are not here follow."""
    rest: str | None = None
    """If given, the name of every level that is not in `names`."""

    def change(self, column: Series) -> Any:
        codes, levels = coded(column)
        new_name = {old: new.strip() or None for old, new in dict(self.names).items()}
        names = [
            new_name.get(level, self.rest or level) for level in respelt(levels, list(new_name))
        ]
        changed = relabelled(codes, names, [name for name in new_name.values() if name])
        is_moved = sorted(new_name) == sorted(levels) and list(new_name) != levels
        is_ordering = self.rest is None and (is_moved or all(a == b for a, b in self.names))
        was_ordered = kind_of(column) is Kind.NOMINAL and column.cat.ordered
        return changed.as_ordered() if is_ordering or was_ordered else changed

    def __str__(self) -> str:
        pairs = dict(self.names).items()
        changes = [
            f"{quoted(old)} to {quoted(new) if new else 'missing'}"
            for old, new in pairs
            if old != new
        ]
        if changes:
            return f"In {self.named}, change {listed(changes, 3)}"
        return f"Order {self.named}: {listed([old for old, _ in pairs], 5)}"


@dataclass(frozen=True, kw_only=True)
class GroupRare(Step):
    title = "Group rare categories"
    summary = "Puts the categories that have few rows, and any new ones, into one."
    kinds = (Kind.NOMINAL,)

    fewest: int = FEWEST.default(10)
    name: str = OTHER.default("Other")

    @property
    def learns(self) -> bool:
        return True

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        steps = []
        for name in self.columns:
            codes, levels = coded(frame[name])
            rows = rows_by_level(codes, len(levels))
            common = tuple(
                (levels[code], levels[code]) for code in np.flatnonzero(rows >= self.fewest)
            )
            if len(common) < len(levels):
                steps.append(EditLevels(columns=(name,), names=common, rest=self.name))
        return steps

    def __str__(self) -> str:
        return (
            f"In {self.named}, group categories under {self.fewest:,} rows as {quoted(self.name)}"
        )
