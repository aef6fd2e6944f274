"""Several learners on the same folds: first every tree, then every score."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from workbench.core.progress import Progress
from workbench.core.wording import counted, quoted, shortened
from workbench.data.dataset import Dataset
from workbench.data.schema import label_text
from workbench.evaluation.plans import Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import cross_validate, score_baseline
from workbench.learners.base import Learner
from workbench.trees.model import Model, decide


@dataclass(frozen=True)
class Result:
    """One learner's place in a comparison, filled in as the work goes on."""

    name: str
    learner: Learner
    refusal: str | None = None
    """Why the learner is off for this target."""
    model: Model | None = None
    seconds: float = 0.0
    """To grow and prune the tree on all rows."""
    scores: Scores | None = None

    @property
    def summary(self) -> str:
        parts = [self.scores.headline] if self.scores else []
        parts += [counted(self.model.n_leaves, "leaf", "leaves")] if self.model else []
        parts += ["weighted"] if self.model and self.model.tree.is_weighted else []
        return "  ·  ".join(parts)


@dataclass(frozen=True)
class Comparison:
    dataset: Dataset
    plan: Plan
    baseline: Scores
    results: tuple[Result, ...]

    @property
    def grown(self) -> list[Result]:
        return [result for result in self.results if result.model]

    @property
    def is_scored(self) -> bool:
        return all(result.scores or result.refusal for result in self.results)

    @property
    def baseline_answer(self) -> str:
        """'“No”' or 'the mean'."""
        target = self.dataset.target
        if not target.classes:
            return "the mean"
        commonest = decide(target, self.baseline.answers[:1]).tolist()[0]
        return quoted(shortened(label_text(commonest), 40))

    def _with(self, index: int, result: Result) -> Comparison:
        return replace(self, results=(*self.results[:index], result, *self.results[index + 1 :]))


Readiness = Callable[[Sequence[Learner], Progress], int]
"""Waits until one of the learners can run without compiling, and returns its place."""


def compare(
    named: Mapping[str, Learner],
    dataset: Dataset,
    plan: Plan,
    progress: Progress,
    readiness: Readiness | None = None,
) -> Iterator[Comparison]:
    """Yields the comparison at the start, and again as each tree and each score arrives."""
    target, learners = dataset.target, list(named.values())
    results = tuple(
        Result(name, learner, learner.cannot_predict(target.name, target.task))
        for name, learner in named.items()
    )
    comparison = Comparison(dataset, plan, score_baseline(dataset, plan), results)
    yield comparison
    able = [index for index, result in enumerate(results) if not result.refusal]
    waiting, steps, n_steps = able.copy(), count(), len(able) * (1 + plan.n_folds)
    while waiting:
        place = readiness([learners[i] for i in waiting], progress) if readiness else 0
        index = waiting.pop(place)
        progress.report(next(steps) / n_steps, f"Growing {results[index].name}")
        started = time.perf_counter()
        model = learners[index].fit_rows(dataset, dataset.all_rows, progress)
        grown = replace(results[index], model=model, seconds=time.perf_counter() - started)
        yield (comparison := comparison._with(index, grown))
    for index in able:

        def advance(text: str = f"Testing {results[index].name}") -> None:
            progress.report(min(next(steps) / n_steps, 1), text)

        advance()
        scores = cross_validate(learners[index], dataset, plan, progress, advance)
        scored = replace(comparison.results[index], scores=scores)
        yield (comparison := comparison._with(index, scored))
