"""Which results stand side by side, and the look that they share."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.data.dataset import Dataset
from workbench.drawing.cards import Content
from workbench.drawing.legend import Key
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look
from workbench.evaluation.comparison import Comparison, Result
from workbench.state.jobs import Jobs
from workbench.state.results import ResultsState
from workbench.state.tree_view import Selection, TreeView
from workbench.trees.differences import Mark, mark_differences


class Board(QObject):
    changed = Signal()
    """A result has arrived or gone, or been ticked or unticked."""
    look_changed = Signal()

    def __init__(self, jobs: Jobs, results: ResultsState, selection: Selection) -> None:
        super().__init__(results.parent())
        self._jobs, self._results, self._selection = jobs, results, selection
        self.look = Look()
        self.shown = list[Result]()
        self.views: dict[str, TreeView] = {}
        self.run: object = None
        """The same for as long as the data and the test plan are."""
        self._lanes: set[object] = set()
        results.changed.connect(self._follow_results)

    @property
    def comparison(self) -> Comparison:
        assert self._results.report
        return self._results.report.chosen

    @property
    def dataset(self) -> Dataset:
        return self.comparison.dataset

    @property
    def panels(self) -> list[Panel]:
        return [
            self.views[r.name].panel(r.scores.headline if r.scores else "")
            for r in self.comparison.trees
        ]

    @property
    def verdict(self) -> str:
        return self._results.report.verdict if self._results.report else ""

    @property
    def legend_key(self) -> Key | None:
        contents: list[Content] = [view.layout.drafter.content for view in self.views.values()]
        return (
            Key.of(contents[0], has_marks=self.look.differences and len(contents) > 1)
            if contents
            else None
        )

    def set_look(self, look: Look) -> None:
        self.look = look
        for view in self.views.values():
            view.restyle(look)
        self._mark()
        self.look_changed.emit()

    def ask[Answer](
        self,
        lane: object,
        work: Callable[[Progress], Answer],
        on_answer: Callable[[Answer], None],
        label: str = "",
    ) -> None:
        """Work something out about these trees. It is dropped if another run replaces them."""
        self.follow(lane, lambda progress: [work(progress)], on_answer, label)

    def follow[Answer](
        self,
        lane: object,
        work: Callable[[Progress], Iterable[Answer]],
        on_answer: Callable[[Answer], None],
        label: str,
    ) -> None:
        """Like `ask`, for work that yields answers as it goes."""
        self._lanes.add(lane)
        self._jobs.stream(lane, label, work, on_answer)

    def drop(self, lane: object) -> None:
        self._jobs.cancel(lane)

    def _follow_results(self) -> None:
        report = self._results.report
        before = list(self.views.values())
        if (run := report.identity if report else None) is not self.run:
            self.run = run
            self._retire(list(self.views))
            while self._lanes:
                self._jobs.cancel(self._lanes.pop())
            is_alike = report and before and before[0].model.target == self.dataset.target
            if not is_alike or (self.look.colour == "error" and not self.has_test_set):
                self.look = self.look.with_options(colour="prediction", rate_of=None)
                self.look_changed.emit()
        self.shown = list(report.chosen.results) if report else []
        grown = {result.name: result for result in self.shown if result.is_tree}
        models = {name: result.model for name, result in grown.items()}
        self._retire(
            [name for name, view in self.views.items() if view.model is not models.get(name)]
        )
        self.views = {name: self._view_of(result) for name, result in grown.items()}
        if list(self.views.values()) != before:
            self._mark()
        self.changed.emit()

    @property
    def has_test_set(self) -> bool:
        return self._results.report is not None and self.comparison.plan.has_test_set

    def _view_of(self, result: Result) -> TreeView:
        if view := self.views.get(result.name):
            return view
        view = TreeView(Panel.of(result, self.comparison), self._jobs)
        view.restyle(self.look)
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
