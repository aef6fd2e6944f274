"""The open data, and the undoable edits to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import shortened
from workbench.data.reading import read_table
from workbench.data.reading_options import ReadingOptions
from workbench.state import edits
from workbench.state.choices import Choices
from workbench.state.edits import Edit
from workbench.state.jobs import Failure, Jobs
from workbench.state.prepared import Prepared, prepare

PASTED_NAME = "Pasted cells"
_OPENING, _EDITING = "opening", "editing"
_MOST_UNDOS = 50
_MOST_CELLS_KEPT = 2_000_000  # Of a larger table that is left, only the last state is kept.


class _Swap(QUndoCommand):
    def __init__(
        self, text: str, show: Callable[[Prepared], None], old: Prepared, new: Prepared
    ) -> None:
        super().__init__(shortened(text, 60).replace("&", "&&"))
        self._show, self._old, self._new = show, old, new

    def redo(self) -> None:
        self._show(self._new)

    def undo(self) -> None:
        self._show(self._old)


class DataState(QObject):
    """A file that cannot be read, or an edit that cannot be made, leaves everything as it was."""

    opened = Signal()
    """Another file or sheet is now the current one. `changed` follows."""
    changed = Signal()
    settled = Signal()
    """No edit is waiting any more, whether or not the last one succeeded."""
    open_failed = Signal(object, object)

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.current: Prepared | None = None
        self.history = QUndoStack(self, undoLimit=_MOST_UNDOS)
        self._waiting: list[Edit] = []
        self._was_editing = False
        self._pastes: list[TemporaryDirectory[str]] = []
        jobs.changed.connect(self._start_next_edit)

    @property
    def is_settled(self) -> bool:
        return not self._waiting and not self._jobs.is_busy(_EDITING)

    @property
    def is_pasted(self) -> bool:
        path = self.current.table.path if self.current else None
        return path is not None and any(path.is_relative_to(folder.name) for folder in self._pastes)

    def open(self, path: Path, reading: ReadingOptions | None = None) -> None:
        self._open(path, partial(_read, path, reading or ReadingOptions()))

    def paste(self, text: str) -> None:
        """Through a file, so that cells are read as any sheet is, with the same overrides."""
        self._pastes.append(TemporaryDirectory(prefix="tree-workbench-"))
        path = Path(self._pastes[-1].name) / PASTED_NAME

        def read(progress: Progress) -> Prepared:
            if not text.strip():
                raise InputError(
                    "There are no cells on the clipboard. Copy them, with their headings."
                )
            path.write_bytes(text.encode(errors="replace"))
            return _read(path, ReadingOptions(delimiter="tab" if "\t" in text else None), progress)

        self._open(path, read)

    def start_with(self, prepared: Prepared) -> None:
        """With nothing to undo."""
        self.history.clear()
        self.current = None
        self._adopt(prepared)

    def edit(self, edit: Edit) -> None:
        """Edits queue up, so that each builds on the last however fast they are made."""
        self._waiting.append(edit)
        self._start_next_edit()

    def set_role(self, names: Sequence[str], role: str) -> None:
        self.edit(edits.set_role(names, role))

    def close(self) -> None:
        for folder in self._pastes:
            folder.cleanup()

    def _open(self, path: Path, read: Callable[[Progress], Prepared]) -> None:
        def fail(failure: Failure) -> None:
            self.open_failed.emit(path, failure)

        self._jobs.run(_OPENING, f"Reading {path.name}", read, self._adopt, fail)

    def _adopt(self, prepared: Prepared) -> None:
        """Opening can be undone too, so a stray drop or paste loses no steps."""
        self._waiting.clear()
        self._jobs.cancel(_EDITING)
        if self.current and self.current.table.source.size > _MOST_CELLS_KEPT:
            self.history.clear()
        if self.current is None:
            self._show(prepared)
        else:
            self.history.push(
                _Swap(f"open {prepared.table.name}", self._show, self.current, prepared)
            )

    def _start_next_edit(self) -> None:
        before = self.current
        if before is None or self._jobs.is_busy(_EDITING):
            return
        if not self._waiting:
            if self._was_editing:
                self._was_editing = False
                self.settled.emit()
            return
        edit = self._waiting.pop(0)
        self._was_editing = True

        def work(progress: Progress) -> Prepared:
            # Once the user has begun, a new last column must not take over as the target.
            choices = replace(before.choices, target=before.question.target)
            return prepare(*edit.make(before.table, choices, progress), progress)

        def commit(after: Prepared) -> None:
            if self.current is before:  # Else it was undone meanwhile.
                self.history.push(_Swap(edit.text, self._show, before, after))

        self._jobs.run(_EDITING, "Updating the table", work, commit)

    def _show(self, prepared: Prepared) -> None:
        old = self.current.table if self.current else None
        self.current = prepared
        if old is None or (old.path, old.sheet) != (prepared.table.path, prepared.table.sheet):
            self.opened.emit()
        self.changed.emit()


def _read(path: Path, reading: ReadingOptions, progress: Progress) -> Prepared:
    return prepare(
        read_table(path, progress=progress, **reading.arguments()), Choices(reading), progress
    )
