"""The score against the number of training rows: whether more data would help."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.folds import hold_out
from workbench.evaluation.comparison import Result
from workbench.evaluation.plans import Plan
from workbench.evaluation.scoring import run_trials, score_answers
from workbench.learners.base import Learner
from workbench.trees.model import Model

SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
_FEWEST_ROWS = 5


@dataclass(frozen=True)
class Stage:
    n_rows: int
    held_out: float
    training: float
    """The mean of the trees' scores on their own rows."""


@dataclass(frozen=True, eq=False)
class _Thinned(Plan):
    """Each trial is tested as before, and learns from a share of its rows."""

    share: float = 1.0

    def training_rows(self, trial: int) -> Rows:
        rows = super().training_rows(trial)
        return rows[hold_out(self.dataset, rows, self.share, trial)] if self.share < 1 else rows


def learning_curve(result: Result, judge: Dataset, progress: Progress) -> Iterator[Stage]:
    """By the measure that leads for `judge`, on the folds of the plan's `sampled`."""
    assert result.scores
    whole = result.scores.plan.sampled
    n_rows = len(whole.training_rows(0))
    for share in (each for each in SHARES if each * n_rows >= _FEWEST_ROWS or each == 1):
        plan = _Thinned(whole.dataset, whole.folds, whole.n_folds, whole.words, share=share)
        yield _stage(result.learner, plan, judge, progress)


def _stage(learner: Learner, plan: Plan, judge: Dataset, progress: Progress) -> Stage:
    sizes = list[int]()
    own = list[float]()

    def score_own_rows(model: Model, dataset: Dataset, rows: Rows) -> None:
        answers = model.answers_for(dataset.columns, rows, progress)
        sizes.append(len(rows))
        own.append(score_answers(answers, model.policy, dataset, rows).judged_by(judge).leading)

    held_out = run_trials(learner, plan, progress, score_own_rows).judged_by(judge).leading
    told = sorted(each for each in own if not np.isnan(each)) or [np.nan]
    return Stage(round(np.mean(sizes)), held_out, float(np.mean(told)))
