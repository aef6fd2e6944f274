"""Questions about the open table that take time to answer, each asked in a job."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject

from workbench.core.arrays import Indices
from workbench.core.progress import Progress
from workbench.data.browsing import listed_rows
from workbench.data.distribution import Distribution, distribution_of
from workbench.data.reading import read_table
from workbench.data.reading_options import ReadingOptions
from workbench.data.recipe import Step
from workbench.data.scatter import Scatter, scatter_of
from workbench.data.table import Table
from workbench.data.worth import Worth, column_worths
from workbench.state.data import DataState
from workbench.state.edits import with_step
from workbench.state.jobs import Failure, Jobs
from workbench.state.prepared import Prepared

_TRYING = "trying"
OnFailure = Callable[[Failure], None]


class Explorer(QObject):
    """An answer about data that has since changed is never delivered."""

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(data.parent())
        self._jobs, self._data = jobs, data
        self._lanes: set[object] = set()
        data.changed.connect(self._forget)

    def worths(self, on_answer: Callable[[dict[str, Worth]], None]) -> None:
        prepared = self._asking("worths")
        self._jobs.run(
            "worths", "", lambda p: column_worths(prepared.table, prepared.question, p), on_answer
        )

    def distributions(
        self,
        asker: object,
        names: Sequence[str],
        on_answer: Callable[[dict[str, Distribution]], None],
    ) -> None:
        prepared = self._asking(asker)

        def work(progress: Progress) -> dict[str, Distribution]:
            found = {}
            for name in names:
                progress.check()
                column = prepared.table.columns[name]
                found[name] = distribution_of(
                    column, prepared.row_classes, len(prepared.class_names)
                )
            return found

        self._jobs.run(asker, "", work, on_answer)

    def scatter(self, across: str, up: str, on_answer: Callable[[Scatter], None]) -> None:
        columns = self._asking("scatter").table.columns
        self._jobs.run("scatter", "", lambda _: scatter_of(columns[across], columns[up]), on_answer)

    def rows(
        self,
        search: str,
        sort_by: str | None,
        descending: bool,
        on_answer: Callable[[Indices], None],
    ) -> None:
        table = self._asking("rows").table
        self._jobs.run(
            "rows",
            "Finding rows",
            lambda p: listed_rows(table, search, sort_by, descending, p),
            on_answer,
        )

    def try_step(
        self,
        step: Step,
        place: int | None,
        on_table: Callable[[Table], None],
        on_failure: OnFailure,
    ) -> None:
        table = self._asking(_TRYING).table
        self._jobs.run(_TRYING, "", lambda _: with_step(table, step, place), on_table, on_failure)

    def try_reading(
        self,
        path: Path,
        reading: ReadingOptions,
        on_table: Callable[[Table], None],
        on_failure: OnFailure,
    ) -> None:
        """The whole file, since the whole of a column decides its kind."""
        self._jobs.run(
            _TRYING,
            "",
            lambda p: read_table(path, progress=p, **reading.arguments()),
            on_table,
            on_failure,
        )

    def stop_trying(self) -> None:
        self._jobs.cancel(_TRYING)

    def _asking(self, lane: object) -> Prepared:
        assert self._data.current
        self._lanes |= {lane} - {_TRYING}
        return self._data.current

    def _forget(self) -> None:
        while self._lanes:
            self._jobs.cancel(self._lanes.pop())
