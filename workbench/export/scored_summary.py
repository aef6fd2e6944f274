"""What came of scoring a file, for a person and for a program."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, percent, quoted, rounded, shortened
from workbench.data.columns import Series
from workbench.data.dataset import Dataset, encode_like, encode_target
from workbench.data.kernels.layout import COLUMN
from workbench.data.question import Question
from workbench.data.reading.grid import Floats
from workbench.data.table import Table
from workbench.evaluation.measures import measures_for
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import score_answers
from workbench.trees.model import Model

_MOST_NAMED, _MOST_LISTED = 6, 1_000


class Figure(NamedTuple):
    name: str
    label: str
    help: str
    value: float
    text: str


@dataclass(frozen=True)
class Marks:
    """How well a model did on the rows whose target the file holds."""

    n_rows: int
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Summary:
    source: Path
    n_rows: int
    n_flagged: int
    columns: Mapping[str, str]
    """The file's column for each of the model's."""
    unknown: Sequence[str]
    added: Sequence[str]
    unseen: Mapping[str, Mapping[str, int]]
    """Rows, by column and value."""
    missing: Mapping[str, int]
    """Rows, by column."""
    outcomes: Sequence[str]
    """What was predicted, in a sentence for each target."""
    notices: Sequence[str]
    scores: Mapping[str, Marks]
    out: Path | None = None

    @property
    def headline(self) -> str:
        flagged = f"{self.n_flagged:,} flagged" if self.n_flagged else "none flagged"
        return f"Scored {counted(self.n_rows, 'row')}, {flagged} for unseen or missing values."

    @property
    def lines(self) -> list[str]:
        scores = [
            f"Against {quoted(name)} in {counted(marks.n_rows, 'row')}: "
            + ", ".join(f"{each.label} {each.text}" for each in marks.figures)
            + "."
            for name, marks in self.scores.items()
        ]
        saved = [f"Saved {self.out}."] if self.out else []
        return [self.headline, *self.outcomes, *self.notices, *scores, *saved]

    def as_dict(self) -> dict[str, Any]:
        return {
            "source": str(self.source),
            "out": str(self.out) if self.out else None,
            "rows": self.n_rows,
            "flagged_rows": self.n_flagged,
            "columns": dict(self.columns),
            "unknown": list(self.unknown),
            "added": list(self.added),
            "unseen": {n: dict(islice(x.items(), _MOST_LISTED)) for n, x in self.unseen.items()},
            "missing": dict(self.missing),
            "notices": list(self.notices),
            "scores": {
                name: {"rows": marks.n_rows} | {each.name: each.value for each in marks.figures}
                for name, marks in self.scores.items()
            },
        }


def outcome_of(model: Model, answers: Floats) -> str:
    name = quoted(model.target.name)
    if not model.target.classes:
        low, high, mean = (rounded(x) for x in (answers.min(), answers.max(), answers.mean()))
        spread = f"{low} to {high}, with a mean of {mean}" if low != high else low
        return f"Predicted {name}: {spread}."
    rows, names = np.bincount(model.policy.choose(answers)), model.target.class_names
    parts = [
        f"{quoted(shortened(names[label], 40))} for {counted(rows[label], 'row')} "
        f"({percent(rows[label] / len(answers))})"
        for label in np.argsort(-rows, kind="stable")[: np.count_nonzero(rows)]
    ]
    return f"Predicted {name}: {listed(parts, _MOST_NAMED)}."


def gaps_in_words(missing: Mapping[str, int]) -> list[str]:
    parts = [f"{quoted(name)} ({counted(rows, 'row')})" for name, rows in missing.items()]
    return [f"Values are missing in {listed(parts, _MOST_NAMED)}."] if parts else []


def marks_for(
    model: Model, answers: Floats, actual: Series, progress: Progress
) -> tuple[Marks | None, list[str]]:
    """Against the `actual` values of one target, with anything that must be said of them."""
    try:
        scores = _scores(model, answers, actual)
    except InputError as error:
        return None, [f"There are no scores. {error}"]
    measures, figures = measures_for(scores.lead), []
    for done, measure in enumerate(measures):
        progress.report(done / len(measures), "Working out the scores")
        if math.isfinite(value := float(getattr(scores, measure.name))):
            text = measure.form(value)
            figures.append(Figure(measure.name, measure.label, measure.help, value, text))
    return Marks(scores.plan.tested.n_rows, tuple(figures)), _new_classes(model, scores)


def _scores(model: Model, answers: Floats, actual: Series) -> Scores:
    known = model.target
    table = Table(pd.DataFrame({known.name: actual}))
    target, targets, positions, _ = encode_target(
        table, Question(known.name, known.task, ()), known
    )
    if known.classes and targets.classes.min() >= len(known.classes):
        theirs = listed([quoted(x) for x in target.class_names[len(known.classes) :]], 4, "or")
        ours = listed([quoted(x) for x in known.class_names], 4, "or")
        raise InputError(f"In this file {quoted(known.name)} is {theirs}, never {ours}.")
    no_columns = encode_like(np.empty((0, len(positions))), np.zeros(0, COLUMN))
    tested, judge = (
        Dataset((), each, no_columns, targets, positions, table, (), (), stakes=model.stakes)
        for each in (target, known)
    )
    padded = np.pad(answers[positions], ((0, 0), (0, len(target.classes) - len(known.classes))))
    return score_answers(padded, model.policy, tested, tested.all_rows, judge)


def _new_classes(model: Model, scores: Scores) -> list[str]:
    n_known = len(model.target.classes)
    if not (new := [quoted(name) for name in scores.target.class_names[n_known:]]):
        return []
    rows = counted(int(np.sum(scores.plan.actual.classes >= n_known)), "row")
    return [
        f"The model never saw {listed(new, 4, 'or')} in {quoted(model.target.name)}, "
        f"so it gets {rows} wrong for that alone."
    ]
