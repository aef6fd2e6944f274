"""Partial dependence: the mean answer, were every row to have one value in a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.data.predictors import values_at
from workbench.data.schema import Predictor
from workbench.data.table import Table
from workbench.trees.model import Model

_MOST_ROWS, _MOST_VALUES, _MOST_LEVELS = 500, 30, 14


@dataclass(frozen=True, eq=False)
class Dependence:
    predictor: Predictor
    values: Floats
    """Numbers at even steps of rank, or the places of the commonest levels."""
    answers: Floats
    """(value, class) mean probabilities, or one column of mean numbers."""

    @classmethod
    def of(
        cls, model: Model, columns: Columns, rows: Rows, name: str, progress: Progress
    ) -> Dependence:
        names = [each.name for each in model.predictors]
        if name not in names:
            raise InputError(f"{quoted(name)} is not one of the model’s predictors.")
        column = names.index(name)
        known = rows[~np.isnan(values_at(columns, column, rows))]
        codes = columns.codes[column].take(known)
        values, firsts, counts = np.unique(
            values_at(columns, column, known), return_index=True, return_counts=True
        )
        if model.predictors[column].levels:
            chosen = np.sort(np.argsort(-counts, kind="stable")[:_MOST_LEVELS])
        elif len(values) > _MOST_VALUES:
            chosen = np.unique(
                np.searchsorted(counts.cumsum(), np.linspace(0.01, 0.99, _MOST_VALUES) * len(codes))
            )
        else:
            chosen = np.arange(len(values))
        sample = np.random.default_rng(0).permutation(rows)[:_MOST_ROWS]
        copies = columns._replace(codes=columns.codes.take(np.tile(sample, len(chosen)), axis=1))
        copies.codes[column] = np.repeat(codes[firsts[chosen]], len(sample))
        answers = model.answers_for(
            copies, np.arange(copies.codes.shape[1], dtype=np.uint32), progress
        )
        means = answers.reshape(len(chosen), len(sample), answers.shape[1]).mean(axis=1)
        return cls(model.predictors[column], values[chosen], means)

    @property
    def labels(self) -> list[str]:
        levels = self.predictor.levels
        return [levels[int(place)] for place in self.values] if levels else []


def partial_dependence(model: Model, data: Table | pd.DataFrame, column: str) -> pd.DataFrame:
    """A row for each value of the column; a column for each class, or one for a number."""
    columns = model.match(model.prepared(data))[0]
    rows = np.arange(columns.codes.shape[1], dtype=np.uint32)
    found = Dependence.of(model, columns, rows, column, Progress())
    is_date = found.predictor.kind is Kind.DATE
    index = pd.Index(
        found.labels or (pd.to_datetime(found.values, unit="s") if is_date else found.values),
        name=column,
    )
    return pd.DataFrame(found.answers, index, model.classes or [model.target.name])
