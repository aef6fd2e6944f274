"""How well a model did on a file that holds the actual values."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Series
from workbench.data.dataset import Dataset
from workbench.data.kernels.layout import COLUMN
from workbench.data.predictors import encode_like
from workbench.data.question import Question
from workbench.data.table import Table
from workbench.data.targets import encode_target
from workbench.evaluation.measures import measures_for
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import score_answers
from workbench.trees.model import Model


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


def marks_for(
    model: Model, answers: Floats, actual: Series, progress: Progress
) -> tuple[Marks | None, list[str]]:
    """Against the `actual` values of one target, with anything that must be said of them."""
    try:
        scores = _scores(model, answers, actual)
    except InputError as error:
        return None, [f"There are no scores. {error}"]
    measures = measures_for(scores.lead)
    figures = []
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
