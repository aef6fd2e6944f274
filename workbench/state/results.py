"""The latest comparison, and whether it still matches the data and options."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.core.wording import distinct_names
from workbench.data.dataset import encode
from workbench.evaluation.comparison import Comparison, Result, compare
from workbench.evaluation.measures import ResultsTable, results_table
from workbench.evaluation.plans import plan_folds
from workbench.evaluation.verdict import verdict
from workbench.learners.base import Learner
from workbench.state.compiler import Compiler
from workbench.state.data import DataState
from workbench.state.jobs import Jobs
from workbench.state.lineup import Lineup
from workbench.state.prepared import Prepared
from workbench.state.warmup import load_first_ready

_GROWING = "growing"
_MOST_EARLIER = 8


@dataclass(frozen=True)
class Request:
    prepared: Prepared
    learners: Mapping[str, Learner]
    n_folds: int


@dataclass(frozen=True, eq=False)
class Report:
    """A comparison so far, with everything about it that takes time to work out."""

    request: Request
    comparison: Comparison
    earlier: tuple[Result, ...]
    """From earlier runs on the same data and folds, with other learners or options."""
    table: ResultsTable
    verdict: str

    @property
    def results(self) -> tuple[Result, ...]:
        return (*self.comparison.results, *self.earlier)


class ResultsState(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, compiler: Compiler, data: DataState, lineup: Lineup) -> None:
        super().__init__(data.parent())
        self._jobs, self._compiler, self._data, self._lineup = jobs, compiler, data, lineup
        self.report: Report | None = None
        self._aside: Report | None = None
        self._grow_when_settled = self._was_running = False
        data.opened.connect(self._clear)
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
        """What has changed since the report was asked for."""
        if self.report is None or self.report.request == self._request():
            return None
        return "options" if self.report.request.prepared is self._data.current else "data"

    def grow(self) -> None:
        self._grow_when_settled = not self._data.is_settled
        request = self._request()
        if request and not self._grow_when_settled and not self.obstacle:
            compiler, last = self._compiler, self.report
            self._jobs.stream(
                _GROWING, "Growing", lambda p: _reports(request, last, compiler, p), self._show
            )

    def _request(self) -> Request | None:
        prepared = self._data.current
        return Request(prepared, self._lineup.chosen, self._lineup.n_folds) if prepared else None

    def _show(self, report: Report) -> None:
        # The last comparison stays until there is a new tree to show in its place.
        if report.comparison.grown or report.comparison.is_scored or self.report is None:
            self.report = report
            self.changed.emit()

    def _clear(self) -> None:
        """The last file's report is kept aside, for if its opening is undone."""
        aside, self._aside, self._grow_when_settled = self._aside, self.report, False
        self.report = aside if aside and aside.request.prepared is self._data.current else None

    def _on_data_changed(self) -> None:
        self._jobs.cancel(_GROWING)
        self.changed.emit()

    def _on_settled(self) -> None:
        if self._grow_when_settled:
            self.grow()

    def _on_jobs_changed(self) -> None:
        if self._was_running != self.is_running:
            self._was_running = self.is_running
            self.changed.emit()


def _reports(
    request: Request, last: Report | None, compiler: Compiler, progress: Progress
) -> Iterator[Report]:
    prepared = request.prepared
    last = last if last and last.request.prepared is prepared else None
    dataset = (
        last.comparison.dataset if last else encode(prepared.table, prepared.question, progress)
    )
    plan, earlier = plan_folds(dataset, request.n_folds), _earlier(request, last)
    readiness = partial(load_first_ready, compiler)
    for comparison in compare(request.learners, dataset, plan, progress, readiness):
        table = results_table(replace(comparison, results=(*comparison.results, *earlier)))
        yield Report(request, comparison, earlier, table, verdict(comparison))


def _earlier(request: Request, last: Report | None) -> tuple[Result, ...]:
    if last is None or last.request.n_folds != request.n_folds:
        return ()
    kept = [r for r in last.results if r.scores and r.learner not in request.learners.values()][
        :_MOST_EARLIER
    ]
    names = distinct_names([f"Earlier {result.learner.name}" for result in kept])
    return tuple(replace(result, name=name) for result, name in zip(kept, names, strict=True))
