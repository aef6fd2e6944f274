"""Cross-validation."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.core.errors import InputError
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset
from workbench.data.table import Table
from workbench.evaluation.plans import DEFAULT_FOLDS, Plan, plan_folds
from workbench.evaluation.scores import Scores
from workbench.learners.base import Learner
from workbench.trees.routing import answers_for


def evaluate(
    learner: Learner,
    data: Table | pd.DataFrame,
    target: str | None = None,
    *,
    folds: int | ArrayLike = DEFAULT_FOLDS,
    seed: int = 0,
    task: str | None = None,
    weight: str | None = None,
    predictors: Sequence[str] | None = None,
) -> Scores:
    """Score a learner by stratified cross-validation, or on a given fold number per row."""
    if not isinstance(learner, Learner):
        raise InputError(f"Evaluating needs a learner such as wb.CART(), not {learner!r}.")
    dataset = learner.dataset_for(data, target, task, weight, predictors)
    return cross_validate(learner, dataset, plan_folds(dataset, folds, seed), Progress())


def cross_validate(
    learner: Learner,
    dataset: Dataset,
    plan: Plan,
    progress: Progress,
    fold_done: Callable[[], None] = lambda: None,
) -> Scores:
    rows = dataset.all_rows
    answers = np.empty((len(rows), len(dataset.target.classes) or 1))

    def test_fold(fold: int) -> None:
        held_out = plan.folds == fold
        prepared = dataset.refitted(rows[~held_out], progress)
        tree = learner.fit_rows(prepared, rows[~held_out], progress).tree
        answers[held_out] = answers_for(tree, prepared.columns, rows[held_out], progress)
        fold_done()

    map_in_threads(test_fold, range(plan.n_folds), worthwhile=len(rows) > 300)
    return Scores(dataset.target, dataset.targets, answers, plan, dataset.notices + plan.notices)


def score_baseline(dataset: Dataset, plan: Plan) -> Scores:
    """Always answering with the commonest class, or with the training rows' mean."""
    classes, numbers, weights = dataset.targets
    if dataset.target.classes:
        shares = np.bincount(classes, weights, len(dataset.target.classes)) / weights.sum()
        answers = np.broadcast_to(shares, (dataset.n_rows, len(shares)))
    else:
        sums, totals = np.bincount(plan.folds, numbers * weights), np.bincount(plan.folds, weights)
        answers = ((sums.sum() - sums) / (totals.sum() - totals))[plan.folds, None]
    return Scores(dataset.target, dataset.targets, answers, plan)
