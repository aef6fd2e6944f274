"""One small tree that answers as an ensemble does, and how often it really does."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, percent, rounded
from workbench.data.dataset import Dataset, Rows
from workbench.data.folds import hold_out
from workbench.data.kernels.layout import COLUMN, Targets
from workbench.data.predictors import KIND_CODES, encode_like
from workbench.data.stakes import Stakes
from workbench.data.table import Table
from workbench.evaluation.comparison import Result
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import score_answers
from workbench.learners.cart import CART
from workbench.learners.growth import Training
from workbench.trees.model import Model

USUAL_LEAVES, _CHECKED_SHARE, _FEWEST_ROWS = 8, 0.3, 10


@dataclass(frozen=True, eq=False)
class Mimic:
    model: Model
    scores: Scores
    """Against the ensemble's answers, on rows that this tree was not grown on."""

    @classmethod
    def of(cls, result: Result, n_leaves: int, progress: Progress) -> Mimic:
        """From its held-out answers: on its own training rows an ensemble repeats their noise."""
        assert result.model and result.scores
        scores, once = result.scores, result.scores.plan.first_repeat
        said = scores.choices if result.model.classes else scores.answers[:, 0]
        dataset = replace(scores.plan.tested, target=result.model.target)
        return cls._grown(
            result.model, dataset, scores.plan.rows[once], said[once], n_leaves, progress
        )

    @classmethod
    def _grown(
        cls,
        like: Model,
        dataset: Dataset,
        rows: Rows,
        said: NDArray[Any],
        n_leaves: int,
        progress: Progress,
    ) -> Mimic:
        _require_rows(len(rows))
        classes, numbers = np.zeros(dataset.n_rows, np.uint32), np.zeros(dataset.n_rows)
        (classes if like.classes else numbers)[rows] = said
        targets = dataset.targets._replace(classes=classes, numbers=numbers)
        dataset = replace(dataset, targets=targets, stakes=Stakes(), notices=(), others=())
        checked = hold_out(dataset, rows, _CHECKED_SHARE, 0)
        learner = CART(prune="leaves", limit=n_leaves, merge=True)
        tree = learner.learn(Training(dataset, targets, rows[~checked], progress))
        changes = (f"fitted to the answers of {like.learner}",)
        model = replace(
            like,
            body=tree,
            learner=CART.name,
            settings=learner.settings(),
            changes=changes,
            stakes=Stakes(),
            others=(),
        )
        answers = model.answers_for(dataset.columns, rows[checked], progress)
        return cls(model, score_answers(answers, model.policy, dataset, rows[checked]))

    @property
    def agreement(self) -> float:
        """The share of equal answers; for a number, the share of their variation (R²)."""
        return self.scores.accuracy if self.model.classes else self.scores.r2

    def words(self, name: str) -> str:
        rows = f"{counted(self.scores.plan.n_tested, 'row')} that it was not grown on"
        if not self.model.classes:
            figure = "–" if math.isnan(self.agreement) else rounded(self.agreement, beside=1)
            return f"On {rows}, this tree follows {name} with R² {figure}."
        if self.scores.plan.n_tested < _FEWEST_ROWS:
            return f"With only {rows}, there is no telling how well this tree follows {name}."
        usual = self.scores.confusion.sum(axis=1).max() / self.scores.confusion.sum()
        return (
            f"This tree answers as {name} does on {percent(self.agreement, 1)} of {rows}. "
            f"Always giving its commonest answer would agree on {percent(usual, 1)}."
        )


def _require_rows(count: int) -> None:
    if count < _FEWEST_ROWS:
        raise InputError(f"Explaining needs answers for {_FEWEST_ROWS} rows; there are {count}.")


def explain_with_tree(
    model: Model, data: Table | pd.DataFrame, leaves: int = USUAL_LEAVES
) -> Mimic:
    """The result has the tree as `model`, and its `agreement`. Best given unseen rows."""
    columns = model.match(frame := model.prepared(data))[0]
    _require_rows(len(frame))
    rows = np.arange(len(frame), dtype=np.uint32)
    answers = model.answers_for(columns, rows)
    said = model.policy.choose(answers) if model.classes else answers[:, 0]
    facts = np.zeros(len(model.predictors), COLUMN)
    facts["size"] = [len(each.levels) for each in model.predictors]
    facts["kind"] = [KIND_CODES[each.kind] for each in model.predictors]
    targets = Targets(rows * 0, np.zeros(len(rows)), np.ones(len(rows)))
    encoded = encode_like(columns.values, facts)
    dataset = Dataset(
        model.predictors, model.target, encoded, targets, np.arange(len(rows)), Table(frame), (), ()
    )
    return Mimic._grown(model, dataset, rows, said, leaves, Progress())
