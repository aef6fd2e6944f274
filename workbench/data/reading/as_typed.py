"""A file's cells as they were typed, to be read as the kinds that a model knows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.progress import Progress
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.labels import coded, relabelled, respelt
from workbench.data.notices import Notice
from workbench.data.reading import markers
from workbench.data.reading.frame import Contents
from workbench.data.reading.grid import Cells, number_text, text_of
from workbench.data.reading.kinds import read_column, without_markers
from workbench.data.reading.numbers import may_be_codes, parse_numbers
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Column
from workbench.data.reading.read import read_with_contents
from workbench.data.schema import write_number
from workbench.data.table import Table
from workbench.data.texts import NO_TEXT, TEXT


@dataclass(frozen=True, eq=False)
class TypedFile:
    path: Path
    cells: dict[str, Cells]
    table: Table
    """What the reader makes of the cells when it goes by them alone."""
    notices: tuple[Notice, ...]
    """About the file as a whole, such as its sheet and the rows that are not data."""
    overrides: Overrides

    @classmethod
    def read(cls, path: Path, overrides: Overrides, progress: Progress | None) -> TypedFile:
        table, contents = read_with_contents(path, overrides, progress)
        return cls(path, _cells_of(contents), table, tuple(contents.notices), overrides)

    @property
    def n_rows(self) -> int:
        return len(self.table.source)

    def written_like(self, habits: Habits, markers: tuple[str, ...] | None) -> TypedFile:
        """With another file's ways, wherever the user and this file's own cells leave a doubt."""
        own, missing = self.table.habits, self.overrides.missing
        settled = Habits(own.decimal or habits.decimal, own.date_order or habits.date_order)
        overrides = replace(self.overrides, missing=markers if missing is None else missing)
        return replace(self, table=replace(self.table, habits=settled), overrides=overrides)

    def column(self, name: str | None, kind: Kind | None, known: Collection[str] = ()) -> Column:
        """The named column as `kind`, or with no name, gaps. `known` labels are never markers."""
        cells = Cells(pa.nulls(self.n_rows, TEXT)) if name is None else self.cells[name]
        if self.overrides.missing:
            cells = without_markers(cells, self.overrides.missing)
        if kind is not Kind.NOMINAL:
            return read_column(cells, kind, self.overrides, self.table.habits)
        column = read_column(cells, kind, replace(self.overrides, missing=()), self.table.habits)
        codes, labels = coded(pd.Series(column.values))
        return Column(relabelled(codes, self._meanings(labels, known), ()))

    def _meanings(self, labels: list[str], known: Collection[str]) -> list[str | None]:
        """Each label as a model would know it, or None if it stands for a gap."""
        levels = set(known)
        # Beside the known labels, so that a file of one row reads as a long one does.
        gaps = markers.among_labels([*labels, *levels]) if self.overrides.missing is None else set()
        spellings = zip(labels, respelt(labels, list(known)), self._as_numbers(labels), strict=True)
        return [
            next((x for x in forms if x in levels), None if forms[0] in gaps else forms[0])
            for forms in spellings
        ]

    def _as_numbers(self, labels: list[str]) -> list[str]:
        """2.0 is the category 2, but the code 02 is not."""
        text = pa.array(labels, TEXT)
        decimal = self.table.habits.decimal or "."
        values = parse_numbers(text, np.ones(len(labels), np.intp), decimal, fixed=True).values
        is_code = may_be_codes(text, values) & np.array([x.isdecimal() for x in labels], bool)
        return [
            label if stays else write_number(value)
            for label, value, stays in zip(labels, values, is_code | np.isnan(values), strict=True)
        ]


def _cells_of(contents: Contents) -> dict[str, Cells]:
    return {
        name: each if isinstance(each, Cells) else _written(each)
        for name, each in contents.columns.items()
    }


def _written(column: Column) -> Cells:
    """For a column whose kind the file declared."""
    values = column.values
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        is_known = ~np.isnan(values)
        text = number_text(np.ascontiguousarray(values))
        return Cells(pc.if_else(is_known, text, NO_TEXT), is_known)
    return Cells(text_of(pd.Series(values)).text, np.zeros(len(values), bool))
