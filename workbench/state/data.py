"""The open data, and the undoable edits to it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.binning import CutIntoBands
from workbench.data.reading import read_table
from workbench.data.table import Table
from workbench.state.jobs import Jobs
from workbench.state.prepared import Choices, Prepared, prepare

Edit = Callable[[Table, Choices], tuple[Table, Choices]]

_OPENING, _EDITING = "opening", "editing"


class _Swap(QUndoCommand):
    def __init__(
        self, text: str, show: Callable[[Prepared], None], old: Prepared, new: Prepared
    ) -> None:
        super().__init__(text.replace("&", "&&"))
        self._show, self._old, self._new = show, old, new

    def redo(self) -> None:
        self._show(self._new)

    def undo(self) -> None:
        self._show(self._old)


class DataState(QObject):
    """A file that cannot be read, or an edit that cannot be made, leaves everything as it was."""

    opened = Signal()
    changed = Signal()
    settled = Signal()
    """No edit is waiting any more, whether or not the last one succeeded."""

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.current: Prepared | None = None
        self.history = QUndoStack(self, undoLimit=100)
        self._waiting: list[tuple[str, Edit]] = []
        self._was_editing = False
        jobs.changed.connect(self._start_next_edit)

    @property
    def is_settled(self) -> bool:
        return not self._waiting and not self._jobs.is_busy(_EDITING)

    def open(self, path: Path, sheet: str | None = None) -> None:
        def read(progress: Progress) -> Prepared:
            return prepare(read_table(path, sheet=sheet, progress=progress), Choices(), progress)

        self._jobs.run(_OPENING, f"Reading {path.name}", read, self._adopt)

    def set_target(self, name: str) -> None:
        def edit(table: Table, choices: Choices) -> tuple[Table, Choices]:
            weight = None if choices.weight == name else choices.weight
            return table, replace(choices, target=name, task=None, weight=weight)

        self._edit(f"predict {quoted(name)}", edit)

    def set_task(self, task: str) -> None:
        self._edit("change the kind of target", lambda table, c: (table, replace(c, task=task)))

    def use_columns(self, names: Collection[str], used: bool) -> None:
        def edit(table: Table, choices: Choices) -> tuple[Table, Choices]:
            keep, ignore = choices.keep.difference(names), choices.ignore.difference(names)
            keep, ignore = (keep.union(names), ignore) if used else (keep, ignore.union(names))
            return table, replace(choices, keep=keep, ignore=ignore)

        self._edit("use columns" if used else "ignore columns", edit)

    def cut_target(self, name: str, n_bands: int) -> None:
        def edit(table: Table, choices: Choices) -> tuple[Table, Choices]:
            step = CutIntoBands.of_equal_size(table.frame[name], n_bands)
            return table.with_recipe(*table.recipe, step), replace(choices, target=name, task=None)

        self._edit(f"cut {quoted(name)} into bands", edit)

    def _edit(self, text: str, edit: Edit) -> None:
        """Edits queue up, so that each builds on the last however fast they are made."""
        self._waiting.append((text, edit))
        self._start_next_edit()

    def _start_next_edit(self) -> None:
        before = self.current
        if before is None or self._jobs.is_busy(_EDITING):
            return
        if not self._waiting:
            if self._was_editing:
                self._was_editing = False
                self.settled.emit()
            return
        text, edit = self._waiting.pop(0)
        self._was_editing = True

        def commit(after: Prepared) -> None:
            if self.current is before:  # Else it was undone meanwhile.
                self.history.push(_Swap(text, self._show, before, after))

        def work(progress: Progress) -> Prepared:
            return prepare(*edit(before.table, before.choices), progress)

        self._jobs.run(_EDITING, "Updating the table", work, commit)

    def _adopt(self, prepared: Prepared) -> None:
        self._waiting.clear()
        self._jobs.cancel(_EDITING)
        self.history.clear()
        self.current = prepared
        self.opened.emit()
        self.changed.emit()

    def _show(self, prepared: Prepared) -> None:
        self.current = prepared
        self.changed.emit()
