"""Scoring a file in jobs: reading it, matching its columns, answering and saving."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.core.progress import Progress
from workbench.data.reading.as_typed import TypedFile
from workbench.data.reading.overrides import Overrides
from workbench.data.reading_options import ReadingOptions
from workbench.export.scored import Scored, Summary, score_rows
from workbench.export.scored.inputs import Matching
from workbench.state.jobs import Failure, Jobs
from workbench.trees.model import Model

Stage = TypedFile | Matching | Scored


class Scorer(QObject):
    """It has no parent: a save that outlasts its dialog keeps it alive."""

    changed = Signal()

    def __init__(self, jobs: Jobs, model: Model, announce: Callable[[str], None]) -> None:
        super().__init__()
        self._jobs = jobs
        self._announce = announce
        self._lane = object()
        self.model = model
        self.reading = ReadingOptions()
        self.path: Path | None = None
        self.choices: dict[str, str | None] = {}
        """The file's column that the user gave for one of the model's; None for unknown."""
        self.file: TypedFile | None = None
        self.matching: Matching | None = None
        self.scored: Scored | None = None
        self.saved: Path | None = None
        self.failure: Failure | None = None
        self._is_saving = self._is_left = False

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_busy(self._lane)

    @property
    def is_saving(self) -> bool:
        return self._is_saving and self.is_busy

    def open(self, path: Path, reading: ReadingOptions | None = None) -> None:
        self.path = path
        self.reading = reading or ReadingOptions()
        self.file, self.matching, self.choices = None, None, {}
        self.run()

    def use(self, model: Model) -> None:
        self.model, self.matching, self.choices = model, None, {}
        self.run()

    def choose(self, names: Iterable[str], found: str | None) -> None:
        self.choices = self.choices | dict.fromkeys(names, found)
        self.run()

    def run(self) -> None:
        """Whatever is still to do; a file that has been read is not read again."""
        if (path := self.path) is None:
            return
        model, known, reading, choices = self.model, self.file, self.reading, self.choices

        def work(progress: Progress) -> Iterator[Stage]:
            file = known or TypedFile.read(path, Overrides.given(**reading.arguments()), progress)
            yield file
            columns = {name: found for name, found in choices.items() if found is not None}
            matching = Matching.of(model, file.cells, columns, choices.keys() - columns)
            yield matching
            if not matching.lacking:
                yield score_rows(model, file, matching, progress)

        self.scored, self.saved, self.failure, self._is_saving = None, None, None, False
        self._jobs.stream(self._lane, f"Scoring {path.name}", work, self._take, self._fail)
        self.changed.emit()

    def save(self, path: Path) -> None:
        if scored := self.scored:
            self.saved, self.failure, self._is_saving = None, None, True
            label = f"Saving {path.name}"
            self._jobs.run(self._lane, label, lambda p: scored.save(path, p), self._end, self._fail)
            self.changed.emit()

    def cancel(self) -> None:
        self._jobs.cancel(self._lane)

    def leave(self) -> None:
        """Nobody is looking any more. Only a save goes on, and then reports to the window."""
        self._is_left = True
        if not self.is_saving:
            self.cancel()
        self.file = self.scored = None

    def _take(self, stage: Stage) -> None:
        match stage:
            case TypedFile():
                self.file = stage
            case Matching():
                self.matching = stage
            case Scored():
                self.scored = stage
        self.changed.emit()

    def _end(self, summary: Summary) -> None:
        self.saved = summary.out
        self._announce(f"Saved {summary.out}")
        self.changed.emit()

    def _fail(self, failure: Failure) -> None:
        self.failure = failure
        if self._is_left:
            self._jobs.failed.emit(failure)
        self.changed.emit()
