"""Which results stand side by side, and the look that they share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.data.dataset import Dataset
from workbench.data.reading import read_table
from workbench.data.table import Table
from workbench.drawing.cards import Content
from workbench.drawing.legend import Key
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look
from workbench.evaluation.comparison import Result
from workbench.evaluation.plans import Plan
from workbench.state.jobs import Jobs
from workbench.state.lineup import MOST_COMPARED
from workbench.state.results import ResultsState
from workbench.state.tree_view import Selection, TreeView
from workbench.trees.differences import Mark, mark_differences
from workbench.trees.evidence import Evidence

Answer = TypeVar("Answer")


class Board(QObject):
    changed = Signal()
    """A result has arrived or gone, or been ticked or unticked."""
    look_changed = Signal()

    def __init__(self, jobs: Jobs, results: ResultsState, selection: Selection) -> None:
        super().__init__(results.parent())
        self._jobs, self._results, self._selection = jobs, results, selection
        self.look, self.shown = Look(), list[Result]()
        self.test: Table | None = None
        self.views: dict[str, TreeView] = {}
        self.run: Plan | None = None
        """Each run has a plan of its own, which tells runs apart."""
        self._names: set[str] = set()
        self._lanes: set[object] = set()
        results.changed.connect(self._follow_results)

    @property
    def dataset(self) -> Dataset:
        assert self._results.report
        return self._results.report.comparison.dataset

    @property
    def panels(self) -> list[Panel]:
        return [
            self.views[r.name].panel(r.scores.headline if r.scores else "")
            for r in self.shown
            if r.model
        ]

    @property
    def verdict(self) -> str:
        """It is about the latest run's trees, so it goes only with exactly those."""
        report = self._results.report
        return (
            report.verdict
            if report and list(self.views) == [r.name for r in report.comparison.grown]
            else ""
        )

    @property
    def legend_key(self) -> Key | None:
        contents: list[Content] = [view.layout.drafter.content for view in self.views.values()]
        return (
            Key.of(contents[0], has_marks=self.look.differences and len(contents) > 1)
            if contents
            else None
        )

    def can_toggle(self, name: str) -> bool:
        return len(self.views) > 1 if name in self.views else len(self.views) < MOST_COMPARED

    def toggle(self, name: str) -> None:
        if self.can_toggle(name):
            self._names ^= {name}
            self._arrange()

    def set_look(self, look: Look) -> None:
        self.look = look
        for view in self.views.values():
            view.restyle(look, self.test)
        self._mark()
        self.look_changed.emit()

    def colour_by_error_on(self, path: Path) -> None:
        model = next(iter(self.views.values())).model

        def read(progress: Progress) -> Table:
            table = read_table(path, progress=progress)
            Evidence.of(model, table)  # Refuses a file that does not fit, before anything changes.
            return table

        def use(table: Table) -> None:
            self.test = table
            self.set_look(self.look.with_options(colour="error"))

        self.ask("test rows", read, use, f"Reading {path.name}")

    def ask(
        self,
        lane: object,
        work: Callable[[Progress], Answer],
        on_answer: Callable[[Answer], None],
        label: str = "",
    ) -> None:
        """Work something out about these trees. It is dropped if another run replaces them."""
        self._lanes.add(lane)
        self._jobs.run(lane, label, work, on_answer)

    def drop(self, lane: object) -> None:
        self._jobs.cancel(lane)

    def _follow_results(self) -> None:
        report = self._results.report
        plan = report.comparison.plan if report else None
        if plan is not self.run:
            old_target = next((view.model.target for view in self.views.values()), None)
            self.run, self._names = (
                plan,
                {r.name for r in report.comparison.results} if report else set(),
            )
            self._retire(list(self.views))
            while self._lanes:
                self._jobs.cancel(self._lanes.pop())
            if report is None or report.comparison.dataset.target != old_target:
                self.test, self.look = (
                    None,
                    self.look.with_options(colour="prediction", rate_of=None),
                )
                self.look_changed.emit()
        self._arrange()

    def _arrange(self) -> None:
        report, before = self._results.report, list(self.views)
        self.shown = (
            [result for result in report.results if result.name in self._names] if report else []
        )
        self._retire([name for name in self.views if name not in self._names])
        self.views = {
            r.name: self.views.get(r.name) or self._new_view(r) for r in self.shown if r.model
        }
        if list(self.views) != before:
            self._mark()
        self.changed.emit()

    def _new_view(self, result: Result) -> TreeView:
        assert result.model
        view = TreeView(
            result, Evidence(result.model, self.dataset.columns, self.dataset.targets), self._jobs
        )
        view.restyle(self.look, self.test)
        view.laid_out.connect(self.look_changed)
        view.refitted.connect(lambda: self.views[result.name].line_up(self.views.values()))
        return view

    def _retire(self, names: list[str]) -> None:
        for view in map(self.views.pop, names):
            view.stop()
            if self._selection.tree_view is view:
                self._selection.select(None)

    def _mark(self) -> None:
        models = {name: view.model for name, view in self.views.items()}

        def wear(marks: dict[str, dict[int, Mark]]) -> None:
            for name, view in self.views.items():
                view.wear(marks=marks.get(name, {}))

        if self.look.differences:
            self.ask("marks", lambda _: mark_differences(models), wear)
        else:
            self.drop("marks")
            wear({})
