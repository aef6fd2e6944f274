"""An ensemble and those of its test, grown in step, so that it has a score at every size."""

import math
import time
from collections.abc import Iterator
from typing import Any

import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.memory import require_memory
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.data.dataset import Dataset, Rows
from workbench.data.table import Table
from workbench.evaluation.comparison import Milestone, Result, name_for
from workbench.evaluation.plans import Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import ROWS_WORTH_THREADS, AnswerSheet, score_answers, shapes_of
from workbench.learners.ensembles.base import Assembly, Ensemble
from workbench.trees.committee import Poll
from workbench.trees.members import Batch

_STEPS_A_DOUBLING = 10


class _Trial:
    def __init__(self, learner: Ensemble, dataset: Dataset, rows: Rows, progress: Progress) -> None:
        started = time.perf_counter()
        self.assembly = learner.assemble(learner.training_for(dataset, rows, progress))
        self.seconds = time.perf_counter() - started
        self.batch: Batch | None = None
        """The rows that it is tested on, if any."""
        self._polls: list[Poll] = []

    def grow_to(self, n_rounds: int, progress: Progress) -> list[Floats]:
        """Returns its answers for each target, if it is tested."""
        started = time.perf_counter()
        self.assembly.grow_to(n_rounds, progress)
        self.seconds += time.perf_counter() - started
        if self.batch is None:
            return []
        committees = self.assembly.committee, *self.assembly.other_committees
        # Stopping early takes the last trees back.
        if not self._polls or self._polls[0].n_heard > len(committees[0].members):
            self._polls = [Poll(self.batch, each.start) for each in committees]
        pairs = zip(self._polls, committees, strict=True)
        return [poll.hear(each, progress).answers(each) for poll, each in pairs]


class EnsembleRun:
    """It can go on after it was cancelled, to the same result as if it had not been."""

    def __init__(self, learner: Ensemble, plan: Plan, progress: Progress) -> None:
        learner.require_able(plan.dataset)
        n_others = 0 if plan.draws_tested_tree else plan.n_trials
        subject = f"{learner.name} with {counted(plan.n_trials, 'trial')}"
        needed = (1 + n_others) * learner.working_bytes(plan.dataset)
        require_memory(needed, subject, "Test by fewer folds, or by a split.")
        self.learner = learner
        self.plan = plan
        self.milestones = list[Milestone]()
        self._drawn = _Trial(learner, plan.drawn, plan.drawn_rows, progress)
        self._aim = 0
        self._drawn.assembly.require_room_for(learner.n_trees, progress)
        self._is_large = plan.dataset.n_rows > ROWS_WORTH_THREADS

        def prepare(index: int) -> _Trial:
            rows = plan.training_rows(index)
            dataset = plan.dataset.refitted(rows, progress)
            trial = _Trial(learner, dataset, rows, progress)
            trial.batch = Batch(dataset.columns, plan.rows[plan.trials == index])
            return trial

        self._others = map_in_threads(prepare, range(n_others), worthwhile=self._is_large)
        if plan.draws_tested_tree:
            self._drawn.batch = Batch(plan.tested.columns, plan.rows)
        model = learner.model_from(self._drawn.assembly)
        self._shapes = tuple(shapes_of(model, plan, index) for index in range(plan.n_trials))

    @property
    def n_rounds(self) -> int:
        return self.milestones[-1].n_rounds if self.milestones else 0

    @property
    def is_over(self) -> bool:
        return all(each.assembly.ending for each in (self._drawn, *self._others))

    def grow_to(self, n_rounds: int, progress: Progress) -> Iterator[Result]:
        """Yields the result so far, often at first and then at ever longer steps."""
        self._drawn.assembly.require_room_for(n_rounds, progress)
        first = self.n_rounds
        n_rounds = max(n_rounds, self._aim)
        while self.n_rounds < n_rounds and not (self.milestones and self.is_over):
            done = self.n_rounds
            progress.report(
                (done - first) / (n_rounds - first), f"Growing tree {done + 1:,} of {n_rounds:,}"
            )
            step = max(done // _STEPS_A_DOUBLING, 1 if self._others or done < 2 else free_threads())
            self._aim = max(self._aim, min(done + step, n_rounds))
            yield self._advance(self._aim, progress)

    def _advance(self, n_rounds: int, progress: Progress) -> Result:
        plan = self.plan
        trials = [*self._others, self._drawn]
        said = map_in_threads(
            lambda x: x.grow_to(n_rounds, progress), trials, worthwhile=self._is_large
        )
        sheet = AnswerSheet(plan)
        for index, own in enumerate(filter(None, said)):
            sheet.fill(index, own)
        for trial in self._others:
            trial.assembly.let_go()
        learner = self.learner if self.is_over else self.learner.cut_to(n_rounds)
        model = learner.model_from(self._drawn.assembly)
        scores = sheet.scores(self._shapes, model.policy)
        unseen = _out_of_bag(self._drawn.assembly)
        self.milestones.append(
            Milestone(n_rounds, scores.leading, unseen.leading if unseen else math.nan)
        )
        name = name_for(learner, model.stakes)
        seconds = self._drawn.seconds
        return Result(
            name, learner, None, model, seconds, scores, milestones=tuple(self.milestones)
        )


def _out_of_bag(assembly: Assembly) -> Scores | None:
    if not (found := assembly.out_of_bag):
        return None
    return score_answers(found[1], assembly.committee.policy, assembly.training.dataset, found[0])


def out_of_bag(
    learner: Ensemble, data: Table | pd.DataFrame, target: str | None = None, **choices: Any
) -> Scores:
    """Score each row by the trees whose resample lacked it. `choices` are those of `fit`."""
    dataset = learner.dataset_for(data, target, **choices)
    progress = Progress()
    learner.require_able(dataset)
    if dataset.others:
        raise InputError("Out-of-bag scores are for one target; use wb.evaluate for several.")
    scores = None
    if isinstance(learner, Ensemble):
        assembly = learner.assemble(learner.training_for(dataset, dataset.all_rows, progress))
        assembly.require_room_for(learner.n_trees, progress)
        assembly.grow_to(learner.n_trees, progress)
        scores = _out_of_bag(assembly)
    if scores is None:
        raise InputError("Only bagging and a forest that resamples leave rows out of the bag.")
    return scores
