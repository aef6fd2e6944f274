"""Every result so far, those in sight, and whether they still match the data and options."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.base import Learner
from workbench.learners.catalogue import learner_of
from workbench.learners.ensembles.base import Ensemble
from workbench.state.compiler import Compiler
from workbench.state.data import DataState
from workbench.state.jobs import Jobs
from workbench.state.lineup import Lineup
from workbench.state.reports import MOST_COMPARED, Report, Setup
from workbench.state.runs import Outcome, Run, measure

_GROWING = "growing"
MOST_CELLS_KEPT = 100_000_000


class ResultsState(QObject):
    changed = Signal()
    forgot = Signal(str)
    ensemble_restored = Signal(object)
    ensemble_wanted = Signal(object, object, object)

    def __init__(self, jobs: Jobs, compiler: Compiler, data: DataState, lineup: Lineup) -> None:
        super().__init__(data.parent())
        self._jobs, self._compiler, self._data, self._lineup = jobs, compiler, data, lineup
        self.history: list[Report] = []
        """The latest first."""
        self.report: Report | None = None
        self._choices_then = lineup.choices
        self._grow_when_settled = self._was_running = False
        self._was_stale: str | None = None
        data.opened.connect(self._put_away)
        data.changed.connect(self._on_data_changed)
        data.settled.connect(self._on_settled)
        lineup.changed.connect(self.changed)
        jobs.changed.connect(self._on_jobs_changed)

    @property
    def is_running(self) -> bool:
        return self._jobs.is_busy(_GROWING)

    @property
    def obstacle(self) -> str | None:
        """Why trees cannot be grown now."""
        if self._data.current is None:
            return "Open a file first."
        if not self._lineup.chosen:
            return "Switch on at least one learner."
        return self._data.current.obstacle

    @property
    def staleness(self) -> str | None:
        """What has changed since the report came into sight."""
        if self.report and self.is_outdated(self.report):
            return "data"
        return "options" if self.report and self._choices_then != self._lineup.choices else None

    @property
    def headline(self) -> str:
        if not (report := self.report):
            return ""
        if report.chosen.is_scored:
            is_other = report.setup.testing.changed() != self._lineup.testing.changed()
            opening = f"Tested by {report.setup.testing}: " * bool(is_other and report.verdict)
            return (
                opening + report.verdict or "None of the chosen learners can predict this target."
            )
        if self.is_running:
            return f"Growing the trees, then testing them by {report.comparison.plan}…"
        return "Stopped before every tree was tested. Press “Grow and compare” to start again."

    def is_outdated(self, report: Report) -> bool:
        prepared = self._data.current
        return prepared is None or report.setup != Setup.of(prepared, report.setup.testing)

    def grow(self) -> None:
        self._grow_when_settled = not self._data.is_settled
        if not self._grow_when_settled and not self.obstacle:
            lineup = self._lineup
            self._start(lineup.chosen, lineup.testing, lineup.stakes, joins=False)

    def add(self, learner: Learner) -> None:
        """One more result, beside those in sight."""
        self._start([learner], self._lineup.testing, self._lineup.stakes, joins=True)

    def adopt(self, learner: Learner, testing: PlanOptions) -> None:
        """A tree from another tab. Those in sight are tested on its rows too, to compare."""
        is_current = self.report and not self.is_outdated(self.report)
        beside = self.report.chosen.trees if self.report and is_current else []
        is_same_test = self.report and self.report.setup.testing == testing
        others = [r.learner for r in beside if r.learner.can_relearn and not is_same_test]
        self._start(
            [*others[1 - MOST_COMPARED :], learner], testing, self._lineup.stakes, joins=True
        )

    def include(self, setup: Setup, comparison: Comparison, outgrown: Result | None) -> str:
        """Results that were made elsewhere, in place of one. Returns the name of the last."""
        learners = [result.learner for result in comparison.results]
        run = Run.of(setup, comparison.plan.dataset.stakes, learners, self.history, joins=True)
        named = zip(run.names, comparison.results, strict=True)
        fresh = tuple(replace(result, name=name) for name, result in named if name in run.missing)
        report = run.joined(
            Outcome(replace(comparison, results=fresh), {}), self._find(setup), is_first=True
        )
        if not self.report or self.report.setup != setup:
            self._choices_then = self._lineup.choices
        for old in report.results:
            if outgrown and old.model is outgrown.model and not old.is_renamed:
                report = report.without(old.name)
        self._store(report.ticking(run.names), is_shown=True, is_latest=True)
        return run.names[-1]

    def run_again(self, report: Report, result: Result) -> None:
        """With its own settings, on the data as it is now."""
        assert result.model
        if isinstance(result.learner, Ensemble):
            self.ensemble_wanted.emit(result.learner, report.setup.testing, result.model.stakes)
        else:
            self._start([result.learner], report.setup.testing, result.model.stakes, joins=True)

    def restore(self, report: Report, result: Result) -> None:
        """Put its settings back into the controls."""
        assert result.model
        learner = learner_of(result.model)
        self._lineup.restore(
            learner if result.is_tree else None, report.setup.testing, result.model
        )
        if not result.is_tree:
            self.ensemble_restored.emit(learner.undecided)

    def adopt_history(self, history: Sequence[Report], in_sight: Report | None) -> None:
        self._jobs.cancel(_GROWING)
        self.history = list(history)
        self.report = in_sight
        self._choices_then = self._lineup.choices
        self.changed.emit()

    def bring_up(self, report: Report, names: Sequence[str] = ()) -> None:
        if now := self._find(report.setup):
            self._choices_then = self._lineup.choices
            self._store(now.ticking(names), is_shown=True)

    def can_toggle(self, name: str) -> bool:
        grown = [result.name for result in self.report.chosen.grown] if self.report else []
        return len(grown) > 1 if name in grown else len(grown) < MOST_COMPARED

    def toggle(self, name: str) -> None:
        if (report := self.report) and self.can_toggle(name):
            others = [each for each in report.shown if each != name]
            is_shown = name in report.shown
            self._store(
                report.holding(report.results, others) if is_shown else report.ticking([name])
            )

    def rename(self, report: Report, result: Result, name: str) -> None:
        now = self._find(report.setup)
        name = " ".join(name.split())
        if now and (old := now.named(result.name)) and name not in ("", old.name):
            self._store(now.swapped(old, replace(old, name=name, is_renamed=True)))

    def delete(self, report: Report, result: Result) -> None:
        if not (now := self._find(report.setup)):
            return
        if (rest := now.without(result.name)).comparison.grown:
            self._store(rest)
            return
        self.history.remove(now)
        if now is self.report:
            self._jobs.cancel(_GROWING)
            self.report = next(iter(self.history), None)
            self._choices_then = self._lineup.choices
        self.changed.emit()

    def set_threshold(self, before: Result, threshold: float | None, positive: str) -> None:
        """Its learner's chip follows, so that the threshold is kept when it grows again."""
        assert self.report and before.scores
        report, forecasts = self.report, before.scores.forecasts

        def work(_: Progress) -> Result:
            result = before.with_threshold(threshold, positive)
            measure(replace(report.comparison, results=(result,)))
            return result

        def adopt(result: Result) -> None:
            now = self._find(report.setup)
            for old in now.results if now else ():
                if now and old.scores and old.scores.forecasts is forecasts:
                    was_current = self._choices_then == self._lineup.choices
                    self._lineup.exchange(old.learner, result.learner, quietly=True)
                    self._choices_then = self._lineup.choices if was_current else self._choices_then
                    self._store(now.swapped(old, result))
                    self._lineup.changed.emit()

        self._jobs.run(forecasts, "", work, adopt)

    def check_files(self) -> None:
        """A test file may be written over at any time."""
        if self._was_stale != (is_stale := self.staleness):
            self._was_stale = is_stale
            self.changed.emit()

    def _start(
        self, learners: Sequence[Learner], testing: PlanOptions, stakes: Stakes, *, joins: bool
    ) -> None:
        assert self._data.current
        run = Run.of(
            Setup.of(self._data.current, testing), stakes, learners, self.history, joins=joins
        )
        choices, compiler, is_first = self._lineup.choices, self._compiler, True

        def show(outcome: Outcome) -> None:
            nonlocal is_first
            report = run.joined(outcome, self._find(run.setup), is_first=is_first)
            if is_first:
                asked = report.holding(report.results, run.names)
                # What is in sight stays until there is a new tree to show in its place.
                if self.report and not asked.chosen.grown and not asked.chosen.is_scored:
                    return
                report = report.ticking(run.names) if joins else asked
                self._choices_then = choices
            is_first, is_shown = False, is_first
            self._store(report, is_shown=is_shown, is_latest=is_shown)

        self._jobs.stream(_GROWING, "Growing", lambda progress: run.work(compiler, progress), show)

    def _find(self, setup: Setup) -> Report | None:
        """As it now stands. The list that the user acted on waits while a name is being typed."""
        return next((each for each in self.history if each.setup == setup), None)

    def _store(self, report: Report, *, is_shown: bool = False, is_latest: bool = False) -> None:
        self.history = [report if each.setup == report.setup else each for each in self.history]
        if is_latest:
            self.history = [report, *(each for each in self.history if each is not report)]
            self._forget_oldest()
        if is_shown or (self.report and self.report.setup == report.setup):
            self.report = report
        self.changed.emit()

    def _forget_oldest(self) -> None:
        while len(self.history) > 2 and sum(x.n_cells for x in self.history[1:]) > MOST_CELLS_KEPT:
            self.history.pop()
            self.forgot.emit("The oldest results were dropped from the history, to save memory.")

    def _put_away(self) -> None:
        self.report, self._grow_when_settled = None, False

    def _on_data_changed(self) -> None:
        """Undoing a change brings back the results from before it."""
        self._jobs.cancel(_GROWING)
        if not self.report or self.is_outdated(self.report):
            fitting = (each for each in self.history if not self.is_outdated(each))
            self.report = next(fitting, self.report)
        self.changed.emit()

    def _on_settled(self) -> None:
        if self._grow_when_settled:
            self.grow()

    def _on_jobs_changed(self) -> None:
        if self._was_running != self.is_running:
            self._was_running = self.is_running
            self.changed.emit()
