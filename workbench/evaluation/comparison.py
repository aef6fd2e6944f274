"""Several learners on the same folds: first every tree, then every score."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count

from workbench.core.progress import Progress
from workbench.core.wording import quoted, shortened
from workbench.data.dataset import Dataset, Rows
from workbench.data.stakes import Stakes
from workbench.evaluation.plans import Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import run_trials, score_baseline
from workbench.learners.base import Learner
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model


@dataclass(frozen=True)
class Milestone:
    """An ensemble's leading measure at one size."""

    n_rounds: int
    held_out: float
    out_of_bag: float


@dataclass(frozen=True, eq=False)
class Result:
    """One learner's place in a comparison, filled in as the work goes on."""

    name: str
    learner: Learner
    refusal: str | None = None
    """Why the learner is off for this target."""
    model: Model | None = None
    seconds: float = 0.0
    """To grow and prune the drawn tree."""
    scores: Scores | None = None
    is_renamed: bool = False
    begun: datetime = field(default_factory=datetime.now)
    rows: Rows | None = None
    """Those that its drawn tree counts."""
    milestones: tuple[Milestone, ...] = ()

    @property
    def is_tree(self) -> bool:
        return self.model is not None and self.model.committee is None

    @property
    def stakes(self) -> Stakes | None:
        """Those that it was grown with."""
        return self.model.stakes if self.model else None

    @property
    def summary(self) -> str:
        parts = [self.scores.headline] if self.scores else []
        if self.model:
            parts += [self.model.size_words]
            parts += [self.model.threshold_words] * self.is_renamed
            parts += ["weighted"] * self.model.has_weighted_shares
        return "  ·  ".join(filter(None, parts))

    def judged(self, scores: Scores) -> Result:
        return self if scores is self.scores else replace(self, scores=scores)

    def with_threshold(self, threshold: float | None, positive: str) -> Result:
        """No tree changes, so nothing is grown again."""
        assert self.model and self.scores
        model = self.model.with_threshold(threshold, positive)
        learner = self.learner.with_options(threshold=threshold, positive=positive)
        learner = self.learner.undecided if threshold is None else learner
        return replace(
            self,
            name=self.name if self.is_renamed else name_for(learner, model.stakes),
            learner=learner,
            model=model,
            scores=replace(self.scores, policy=model.policy),
        )


def name_for(learner: Learner, stakes: Stakes | None = None) -> str:
    """'CART (depth 3, costs)'."""
    parts = [*learner.briefs, *(stakes.briefs if stakes else ())]
    if learner.threshold is not None:
        parts.append(f"{learner.positive or 'rarer'} from {learner.threshold * 100:g}%")
    briefs = shortened(", ".join(parts), 80)
    return learner.origin.name + f" ({briefs})" * bool(briefs)


@dataclass(frozen=True, eq=False)
class Comparison:
    plan: Plan
    baseline: Scores
    results: tuple[Result, ...]

    @property
    def dataset(self) -> Dataset:
        """As the drawn trees know it."""
        return self.plan.drawn

    @property
    def grown(self) -> list[Result]:
        return [result for result in self.results if result.model]

    @property
    def trees(self) -> list[Result]:
        """Those that can be drawn."""
        return [result for result in self.results if result.is_tree]

    @property
    def is_scored(self) -> bool:
        return all(result.scores or result.refusal for result in self.results)

    @property
    def baseline_answer(self) -> str:
        """'“No”' or 'the mean'."""
        names = self.dataset.target.class_names
        return quoted(shortened(names[self.baseline.choices[0]], 40)) if names else "the mean"

    @property
    def baseline_name(self) -> str:
        return "Always the same" if self.dataset.others else f"Always {self.baseline_answer}"

    @property
    def subject(self) -> str:
        name = self.dataset.table.name
        return quoted(self.dataset.target.name) + f" in {name}" * bool(name)

    @property
    def caption(self) -> str:
        """For under a chart."""
        return f"{self.subject}, tested by {self.plan}"

    def evidence_for(self, result: Result) -> tuple[Evidence, Evidence | None]:
        """Its training rows, and the test rows if it has not seen them."""
        plan, model = self.plan, result.model
        assert model
        training = Evidence(model, plan.drawn.columns, plan.drawn.targets, result.rows)
        if not plan.has_test_set:
            return training, None
        return training, Evidence(model, plan.tested.columns, plan.tested.targets, plan.rows)

    def _with(self, index: int, result: Result) -> Comparison:
        return replace(self, results=(*self.results[:index], result, *self.results[index + 1 :]))


Readiness = Callable[[Sequence[Learner], Progress], int]
"""Waits until one of the learners can run without compiling, and returns its place."""


def compare(
    named: Mapping[str, Learner],
    plan: Plan,
    progress: Progress,
    readiness: Readiness | None = None,
) -> Iterator[Comparison]:
    """Yields the comparison at the start, and again as each tree and each score arrives."""
    goal = plan.dataset.goal
    learners = list(named.values())
    results = tuple(
        Result(name, learner, learner.cannot_predict(goal)) for name, learner in named.items()
    )
    comparison = Comparison(plan, score_baseline(plan), results)
    yield comparison
    able = [index for index, result in enumerate(results) if not result.refusal]
    waiting = able.copy()
    steps = count()
    n_steps = len(able) * (1 + plan.n_trials)
    while waiting:
        place = readiness([learners[i].origin for i in waiting], progress) if readiness else 0
        index = waiting.pop(place)
        progress.report(next(steps) / n_steps, f"Growing {results[index].name}")
        started = time.perf_counter()
        model = learners[index].fit_rows(plan.drawn, plan.drawn_rows, progress)
        seconds = time.perf_counter() - started
        rows = learners[index].rows_grown_on(plan.drawn, plan.drawn_rows)
        grown = replace(results[index], model=model, seconds=seconds, rows=rows)
        yield (comparison := comparison._with(index, grown))
    for index in able:

        def advance(*_: object, text: str = f"Testing {results[index].name}") -> None:
            progress.report(min(next(steps) / n_steps, 1), text)

        advance()
        scores = run_trials(
            learners[index], plan, progress, advance, comparison.results[index].model
        )
        scored = replace(comparison.results[index], scores=scores)
        yield (comparison := comparison._with(index, scored))
