"""A file's rows as a model's columns, and the values among them that it cannot go by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.core.arrays import Mask
from workbench.core.progress import Progress
from workbench.core.wording import listed, quoted
from workbench.data.columns import Series
from workbench.data.kernels.layout import Columns
from workbench.data.matching import describe_strangers, match_columns, rows_by_value
from workbench.data.reading.as_typed import TypedFile
from workbench.data.reading.findings import Finding, Topic, gather
from workbench.data.recipe import replay
from workbench.export.scored.inputs import Matching
from workbench.trees.model import Model

_TOLD_AS_GAPS = (Topic.MARKERS, Topic.EMPTY)


@dataclass(frozen=True, eq=False)
class NewRows:
    model: Model
    matching: Matching
    raw: pd.DataFrame
    """Under the model's names, and as the kinds that it knows."""
    prepared: pd.DataFrame
    """After the recipe."""
    columns: Columns
    findings: list[tuple[str, Finding]]

    @classmethod
    def of(cls, model: Model, file: TypedFile, matching: Matching, progress: Progress) -> NewRows:
        names = [*matching.found, *matching.unknown]
        values = {}
        findings = []
        for done, name in enumerate(names):
            progress.report(done / len(names), "Matching the columns")
            found = matching.found.get(name)
            wanted = matching.needs.inputs[name]
            column = file.column(found, wanted.kind, wanted.labels)
            values[name] = column.values
            findings += [
                (found, x) for x in column.findings if found and x.topic not in _TOLD_AS_GAPS
            ]
        raw = pd.DataFrame(values, pd.RangeIndex(file.n_rows), copy=False)
        progress.report(0, "Preparing the rows")
        prepared = replay(model.recipe, raw)
        # Only exact names: the matching is settled, and a lookalike must not fill in.
        present = prepared[[each.name for each in model.predictors if each.name in prepared]]
        columns = match_columns(present, model.predictors, matching.needs.asked)[0]
        return cls(model, matching, raw, prepared, columns, findings)

    @cached_property
    def unseen(self) -> dict[str, Mask]:
        """By predictor, the rows that hold a value that it does not know."""
        found = {name: lost & self._has(name) for name, lost in self._lost.items()}
        return {name: rows for name, rows in found.items() if rows.any()}

    @cached_property
    def missing(self) -> dict[str, Mask]:
        """Gaps count even if a step fills them, and so do those that a step makes."""
        needs = self.matching.needs
        found = {name: self.raw[name].isna().to_numpy() for name in needs.required}
        for name in self._lost:
            made = ~self._has(name) & self._is_complete(name)
            found[name] = found.get(name, False) | made
        return {name: rows for name, rows in found.items() if rows.any()}

    @cached_property
    def unseen_values(self) -> dict[str, dict[str, int]]:
        return {name: rows_by_value(self.prepared[name][x]) for name, x in self.unseen.items()}

    def actual(self, target: str) -> Series | None:
        """The target as the file has it, if it does. What a step filled in is no answer."""
        if target not in self.prepared or not set(self._sources(target)) <= set(self.raw):
            return None
        column = self.prepared[target].where(self._is_complete(target))
        return column if column.notna().any() else None

    @property
    def notices(self) -> list[str]:
        predictors = {each.name: each for each in self.model.predictors}
        strangers = [describe_strangers(predictors[n], x) for n, x in self.unseen_values.items()]
        return [*map(str, strangers), *map(str, gather(self.findings)), *self._about_names()]

    def _about_names(self) -> list[str]:
        pairs = self.matching.found.items()
        taken = [f"{quoted(found)} for {quoted(name)}" for name, found in pairs if found != name]
        unknown = [quoted(name) for name in self.matching.unknown]
        return [f"Took {listed(taken, 6)}."] * bool(taken) + [
            f"Treated {listed(unknown, 6)} as unknown in every row."
        ] * bool(unknown)

    @cached_property
    def _lost(self) -> dict[str, Mask]:
        """For each predictor of a split, the rows that the split cannot place by it."""
        return {
            self.model.predictors[index].name: np.isnan(self.columns.values[index])
            for index in self.matching.needs.asked
        }

    def _has(self, name: str) -> Mask:
        return self.prepared[name].notna().to_numpy()

    def _sources(self, name: str) -> list[str]:
        return self.matching.needs.sources[name]

    def _is_complete(self, name: str) -> Mask:
        """The rows that have all that a column is made from."""
        return self.raw[self._sources(name)].notna().all(axis="columns").to_numpy()
