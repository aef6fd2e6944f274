"""Running a plan's trials."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.data.dataset import Dataset, Rows
from workbench.data.stakes import ClassWeights, Costs
from workbench.data.table import Table
from workbench.evaluation.forecasts import Forecasts, Shape
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.planning import make_plan, plan_given, plan_on
from workbench.evaluation.plans import UNUSED, Plan
from workbench.evaluation.scores import Scores
from workbench.learners.base import Learner
from workbench.trees.model import Model
from workbench.trees.policy import PLAIN_POLICY, Policy

TOP_LEVELS = 3
ROWS_WORTH_THREADS = 300


def evaluate(
    learner: Learner,
    data: Table | pd.DataFrame,
    target: str | Sequence[str] | None = None,
    *,
    folds: int | ArrayLike | None = None,
    test: Table | pd.DataFrame | str | PathLike[str] | None = None,
    task: str | None = None,
    weight: str | None = None,
    predictors: Sequence[str] | None = None,
    class_weights: ClassWeights | None = None,
    costs: Costs | None = None,
    **plan: Any,
) -> Scores:
    """Score a learner on rows that it has not seen: by default, by 10-fold cross-validation.

    `folds` may be a fold number for each row. The other options are those of `PlanOptions`.
    """
    if not isinstance(learner, Learner):
        raise InputError(f"Evaluating needs a learner such as wb.CART(), not {learner!r}.")
    dataset = learner.dataset_for(data, target, task, weight, predictors, class_weights, costs)
    trials = _plan(dataset, folds, test, plan)
    progress = Progress()
    if not trials.draws_tested_tree:
        return run_trials(learner, trials, progress)
    model = learner.fit_rows(trials.drawn, trials.drawn_rows, progress)
    return replace(run_trials(learner, trials, progress, drawn=model), model=model)


def _plan(dataset: Dataset, folds: Any, test: Any, others: dict[str, Any]) -> Plan:
    if isinstance(test, Table | pd.DataFrame):
        PlanOptions.implied(test="", folds=folds, **others)
        return plan_on(dataset, test)
    if not isinstance(test, str | PathLike | None):
        raise InputError(f"Give the test rows as a table or a file’s name, not {test!r}.")
    if folds is None or isinstance(folds, Integral):
        options = PlanOptions.implied(test=test and fspath(test), folds=folds, **others)
        return make_plan(dataset, options)
    if test is not None or set(others) - {"seed"}:
        raise InputError("A fold number for each row is the whole plan, and takes no options.")
    return plan_given(dataset, folds)


def run_trials(
    learner: Learner,
    plan: Plan,
    progress: Progress,
    trial_done: Callable[[Model, Dataset, Rows], None] = lambda *_: None,
    drawn: Model | None = None,
) -> Scores:
    """The `drawn` model is not grown again if it is the one that is tested."""
    if plan.test:
        learner.origin.require_apart(plan.dataset, plan.test)
    sheet = AnswerSheet(plan)

    def run(trial: int) -> tuple[list[Shape], Policy]:
        if plan.draws_tested_tree:
            prepared, rows, tested = plan.drawn, plan.drawn_rows, plan.tested
            model = drawn or learner.fit_rows(prepared, rows, progress)
        else:
            rows = plan.training_rows(trial)
            prepared = tested = plan.dataset.refitted(rows, progress)
            model = learner.fit_rows(prepared, rows, progress)
        asked = plan.rows[plan.trials == trial]
        sheet.fill(
            trial, [x.answers_for(tested.columns, asked, progress) for x in (model, *model.others)]
        )
        trial_done(model, prepared, rows)
        return shapes_of(model, plan, trial), model.policy

    is_large = plan.dataset.n_rows > ROWS_WORTH_THREADS
    shapes, policies = zip(
        *map_in_threads(run, range(plan.n_trials), worthwhile=is_large), strict=True
    )
    return sheet.scores(shapes, policies[0])


class AnswerSheet:
    """A plan's held-out answers, for each of its targets, as the trials give them."""

    def __init__(self, plan: Plan) -> None:
        self._plans = [plan, *plan.others]
        self._answers = [
            np.zeros((len(plan.rows), len(each.tested.target.classes) or 1)) for each in self._plans
        ]

    def fill(self, trial: int, said: Sequence[Floats]) -> None:
        for answers, own in zip(self._answers, said, strict=True):
            answers[self._plans[0].trials == trial, : own.shape[1]] = own

    def scores(self, shapes: Sequence[Sequence[Shape]], policy: Policy) -> Scores:
        """`shapes` is (trial, target)."""
        parts = zip(self._plans, self._answers, zip(*shapes, strict=True), strict=True)
        first, *others = (Scores(Forecasts(*each), PLAIN_POLICY, each[0].dataset) for each in parts)
        return replace(first, policy=policy, others=tuple(others))


def score_answers(
    answers: Floats, policy: Policy, dataset: Dataset, rows: Rows, judge: Dataset | None = None
) -> Scores:
    """For some of a dataset's rows, in ascending order, whether or not they were held out."""
    folds = np.full((1, dataset.n_rows), UNUSED)
    folds[0, rows] = 0
    return Scores(
        Forecasts(Plan(dataset, folds, 1, counted(len(rows), "row")), answers),
        policy,
        judge or dataset,
    )


def shapes_of(model: Model, plan: Plan, trial: int) -> list[Shape]:
    """For each target."""
    pairs = zip((model, *model.others), (plan, *plan.others), strict=True)
    return [shape_of(each, own, trial) for each, own in pairs]


def shape_of(model: Model, plan: Plan, trial: int) -> Shape:
    root = np.zeros(len(plan.tested.target.classes) or 1)
    if model.committee:
        classes, _, weights = (each[plan.training_rows(trial)] for each in plan.dataset.targets)
        root += np.bincount(classes, weights / weights.sum(), len(root))
        return Shape(model.n_leaves, root, ())
    tree = model.tree
    starts = np.searchsorted(tree.nodes["depth"], range(TOP_LEVELS + 1)).tolist()
    levels = [frozenset(tree.asked[start:end].tolist()) - {-1} for start, end in pairwise(starts)]
    root[: tree.answers.shape[1]] = tree.answers[0]
    return Shape(tree.n_leaves, root, tuple(levels))


def score_baseline(plan: Plan) -> Scores:
    """Always the commonest or cheapest class of the tested rows, or the mean.

    That is the best constant, and no tree beats it by luck when the mix of classes shifts. Only
    a mean is each fold's own: a fold's class would be the one that it holds out least of.
    """
    dataset, (classes, numbers, weights) = plan.dataset, plan.actual
    if dataset.target.classes:
        totals = np.bincount(classes, weights, len(plan.tested.target.classes))
        answers = np.broadcast_to(totals / totals.sum(), (len(plan.rows), len(totals)))
    elif plan.n_trials == 1:
        answers = np.full((len(plan.rows), 1), np.average(numbers, weights=weights))
    else:
        _, numbers, weights = dataset.targets
        trials = map(plan.training_rows, range(plan.n_trials))
        means = np.array([np.average(numbers[rows], weights=weights[rows]) for rows in trials])
        answers = means[plan.trials, None]
    policy = Policy(dataset.stakes.matrix_for(dataset.target))
    return Scores(
        Forecasts(plan, answers), policy, dataset, tuple(map(score_baseline, plan.others))
    )
