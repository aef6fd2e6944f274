"""Training an ensemble: its settings, its growth as it happens, and the result in view."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.ensemble_run import EnsembleRun
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.cart import CART
from workbench.learners.catalogue import ENSEMBLES
from workbench.learners.ensembles.base import Ensemble
from workbench.learners.ensembles.boosting import GradientBoosting
from workbench.learners.ensembles.vote import Vote
from workbench.state.compiler import Compiler
from workbench.state.data import DataState
from workbench.state.jobs import Failure, Jobs
from workbench.state.lineup import Lineup
from workbench.state.reports import Setup
from workbench.state.results import ResultsState
from workbench.state.runs import Run, measure
from workbench.state.warmup import load_first_ready

_TRAINING = "training an ensemble"


@dataclass(frozen=True)
class Growth:
    """A result so far, last in a comparison with any single tree that had to be grown for it."""

    setup: Setup
    run: EnsembleRun
    comparison: Comparison

    @property
    def result(self) -> Result:
        return self.comparison.results[-1]


class Ensembler(QObject):
    changed = Signal()
    failed = Signal(object)
    """Of training that its own tab asked for. The window tells of any other."""

    def __init__(
        self, jobs: Jobs, compiler: Compiler, data: DataState, lineup: Lineup, results: ResultsState
    ) -> None:
        super().__init__(data.parent())
        self._jobs, self._compiler, self._data = jobs, compiler, data
        self._lineup, self._results = lineup, results
        self._learners: dict[str, Ensemble] = {kind.name: kind() for kind in ENSEMBLES}
        self._method = ENSEMBLES[0].name
        self.live: Growth | None = None
        self.goal: Ensemble | None = None
        """What is being trained."""
        self._paused: Growth | None = None
        self._outgrown: Result | None = None
        """The result that trees are being added to."""
        self._chosen: str | None = None
        data.changed.connect(self._abandon)
        results.changed.connect(self.changed)
        results.ensemble_restored.connect(self.configure)
        results.ensemble_wanted.connect(self._train)
        jobs.changed.connect(self._on_jobs_changed)

    @property
    def learner(self) -> Ensemble:
        learner = self._learners[self._method]
        prepared = self._data.current
        return learner.suited_to(prepared.question.task) if prepared else learner

    @property
    def all_settings(self) -> tuple[Ensemble, ...]:
        """Of each method, the chosen one last."""
        return tuple(sorted(self._learners.values(), key=lambda each: each.name == self._method))

    @property
    def is_running(self) -> bool:
        return self._jobs.is_busy(_TRAINING)

    @property
    def obstacle(self) -> str | None:
        if not (prepared := self._data.current):
            return "Open a file first."
        return prepared.obstacle or self.learner.cannot_predict(prepared.question.goal)

    @property
    def finished(self) -> list[Result]:
        """The ensembles among the results in the list."""
        grown = self._results.report.comparison.grown if self._results.report else []
        return [each for each in grown if each.scores and not each.is_tree]

    @property
    def result(self) -> Result | None:
        """The one that was chosen, or else the latest."""
        return max(self.finished, key=lambda x: (x.name == self._chosen, x.begun), default=None)

    @property
    def why_no_more(self) -> str:
        result, report = self.result, self._results.report
        if not result or not result.model or not report or self.is_running:
            return "Train an ensemble first."
        if self._results.is_outdated(report):
            return "The data has changed since it was trained."
        if not isinstance(result.learner, Ensemble) or isinstance(result.learner, Vote):
            return "Only the number of trees can be added to."
        assert result.model.committee
        is_whole = (
            len(result.model.trees) == result.learner.n_trees * result.model.committee.trees_a_round
        )
        return "" if is_whole else "It ended by itself, so more trees would not join it."

    def choose_method(self, name: str) -> None:
        self.configure(self._learners[name])

    def configure(self, learner: Ensemble) -> None:
        self._method, self._learners[learner.name] = learner.name, learner
        self.changed.emit()

    def choose(self, name: str) -> None:
        self._chosen = name
        self.changed.emit()

    def train(self) -> None:
        if not self.obstacle and self._data.is_settled:
            self._train(self.learner, self._lineup.testing, self._lineup.stakes, self.failed.emit)

    def add_more(self) -> None:
        """As many again, up to a hundred at a time."""
        result, report, paused = self.result, self._results.report, self._paused
        assert result and result.model and report and isinstance(result.learner, Ensemble)
        learner = result.learner.with_options(
            n_trees=result.learner.n_trees + min(max(result.learner.n_trees, 10), 100)
        )
        is_same = paused and paused.result.model is result.model
        resumed = paused if paused and is_same and paused.run.n_rounds < learner.n_trees else None
        self._start(report.setup, result.model.stakes, learner, resumed, self.failed.emit)
        self._outgrown = result

    def stop(self) -> None:
        """The trees so far become a result."""
        growth, before = self.live, self._outgrown
        if growth and (not before or _size_of(growth.result) > _size_of(before)):
            self._jobs.run(
                _TRAINING,
                "Scoring the trees so far",
                lambda _: measure(growth.comparison),
                lambda _: self._publish(growth),
            )
        else:
            self._jobs.cancel(_TRAINING)

    def _train(
        self,
        learner: Ensemble,
        testing: PlanOptions,
        stakes: Stakes,
        on_failure: Callable[[Failure], None] | None = None,
    ) -> None:
        assert self._data.current
        self._start(Setup.of(self._data.current, testing), stakes, learner, None, on_failure)

    def _start(
        self,
        setup: Setup,
        stakes: Stakes,
        learner: Ensemble,
        paused: Growth | None,
        on_failure: Callable[[Failure], None] | None,
    ) -> None:
        earlier = next((each.results for each in self._results.history if each.setup == setup), ())
        has_tree = any(each.scores and each.is_tree and each.stakes == stakes for each in earlier)
        single = Run.of(
            setup, stakes, [] if has_tree else [CART()], self._results.history, joins=True
        )
        compiler, self._paused, self.live, self.goal = self._compiler, paused, paused, learner
        self._outgrown = None

        def work(progress: Progress) -> Iterator[Growth | None]:
            for kernels in (CART(), GradientBoosting(), *learner.parts):
                load_first_ready(compiler, [kernels], progress)
            *_, outcome = single.work(compiler, progress)
            comparison = outcome.comparison
            run = paused.run if paused else EnsembleRun(learner, comparison.plan, progress)
            run.learner = learner
            for result in run.grow_to(learner.n_trees, progress):
                growth = Growth(
                    setup, run, replace(comparison, results=(*comparison.results, result))
                )
                yield growth
            measure(growth.comparison)
            yield None

        self._jobs.stream(_TRAINING, f"Training {learner.name}", work, self._show, on_failure)
        self.changed.emit()

    def _show(self, growth: Growth | None) -> None:
        if growth:
            self.live = growth
            self.changed.emit()
        elif self.live:
            self._publish(self.live)

    def _publish(self, growth: Growth) -> None:
        self.live, self._paused = None, growth
        self._chosen = self._results.include(growth.setup, growth.comparison, self._outgrown)
        self.changed.emit()

    def _abandon(self) -> None:
        self._paused = None
        self._jobs.cancel(_TRAINING)

    def _on_jobs_changed(self) -> None:
        if self.goal and not self.is_running:
            self.live = self.goal = None
            self.changed.emit()


def _size_of(result: Result) -> int:
    return len(result.model.trees) if result.model else 0
