"""Finding good settings. The search is part of learning, so every test repeats it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.schema import Goal, Task
from workbench.evaluation.plans import TRAINING, Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import run_trials
from workbench.evaluation.significance import corrected_error, differences_of
from workbench.learners.base import Learner
from workbench.learners.growth import Training
from workbench.trees.model import Model

_FOLDS, _MOST_ROWS_FOR_FOLDS = 5, 10_000


@dataclass(frozen=True, eq=False)
class Attempt:
    learner: Learner
    scores: Scores
    """The search chose by these, so they flatter its choice."""

    @property
    def n_leaves(self) -> float:
        return float(np.mean([shape.n_leaves for shape in self.scores.forecasts.shapes]))


@dataclass(frozen=True, eq=False)
class Search:
    attempts: tuple[Attempt, ...]

    @classmethod
    def run(
        cls,
        base: Learner,
        dataset: Dataset,
        rows: Rows,
        progress: Progress,
        tried: Callable[[float], None] = lambda _: None,
    ) -> Search:
        plan = Plan.within(dataset, rows, _FOLDS)
        if len(rows) > _MOST_ROWS_FOR_FOLDS:
            plan = Plan(dataset, np.where(plan.folds > 0, TRAINING, plan.folds), 1, "one hold-out")
        variants = base.variants(base.training_for(dataset, rows, progress))
        attempts = []
        for variant in variants:
            attempts.append(Attempt(variant, run_trials(variant, plan, progress)))
            tried(len(attempts) / len(variants))
        return cls(tuple(attempts))

    @property
    def chosen(self) -> Attempt:
        """The smallest whose loss is within a standard error of the least."""
        told = ~np.isnan(self.attempts[0].scores.block_losses)
        if np.count_nonzero(told) < 2:
            return self.attempts[0]
        best = min(self.attempts, key=lambda each: each.scores.block_losses[told].mean())

        def is_close(attempt: Attempt) -> bool:
            worse = differences_of(attempt.scores, best.scores)
            return bool(worse.mean() <= corrected_error(worse, 0))

        return min(filter(is_close, self.attempts), key=lambda each: each.n_leaves)


@dataclass(frozen=True)
class Tuned(Learner):
    """Tries settings of `base` by cross-validation among its training rows, and uses the best."""

    name = "Tuned"
    base: Learner

    def __post_init__(self) -> None:
        if not isinstance(self.base, Learner):
            raise InputError(f"Tuning needs a learner such as wb.CART(), not {self.base!r}.")
        super().__post_init__()

    @property
    def origin(self) -> Learner:
        return self.base

    @property
    def briefs(self) -> list[str]:
        return [*self.base.briefs, "tuned"]

    def changed(self) -> dict[str, object]:
        return {name: value for name, value in self.settings().items() if value is not None}

    def cannot_predict(self, goal: Goal) -> str | None:
        if goal.has_others:
            return "A search for settings goes by one score, so it needs one target."
        return self.base.cannot_predict(goal)

    @property
    def implied_task(self) -> Task | None:
        return self.base.implied_task

    def rows_grown_on(self, dataset: Dataset, rows: Rows) -> Rows:
        return self.base.rows_grown_on(dataset, rows)

    def seeded(self, seed: int | None) -> Tuned:
        return replace(self, base=self.base.seeded(seed))

    def fit_rows(self, dataset: Dataset, rows: Rows, progress: Progress) -> Model:
        if dataset.others:
            self.require_able(dataset)
        return self.decided(
            self._chosen(dataset, rows, progress).fit_rows(dataset, rows, progress), dataset
        )

    def fit_training(self, training: Training) -> Model:
        return self.fit_rows(training.dataset, training.rows, training.progress)

    def _chosen(self, dataset: Dataset, rows: Rows, progress: Progress) -> Learner:
        if len(rows) < _FOLDS or self.cannot_predict(dataset.goal):
            return self.base
        return Search.run(self.base, dataset, rows, progress).chosen.learner
