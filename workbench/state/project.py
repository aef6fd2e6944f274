"""Saving and opening the work, whether any is unsaved, and the copy kept against a crash."""

import os
import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDir, QLockFile, QObject, QSignalBlocker, QTimer, Signal

from workbench.core.progress import Progress
from workbench.state.jobs import Failure
from workbench.state.project_file import load_project, save_project
from workbench.state.snapshot import Sight, Snapshot

if TYPE_CHECKING:
    from workbench.state.workspace import Workspace

PROJECT_SUFFIX = ".twp"
_SAVING = "saving the project"
_AUTOSAVING = "autosaving"
_OPENING = "opening"
_LEAST_PAUSE_SECONDS, _PAUSE_A_SECOND_OF_SAVING = 2, 10
_ORIGIN = ".origin"


def origin_of(copy: Path) -> Path:
    """The project's file that an autosave stands for, or else its table's name."""
    note = copy.with_suffix(_ORIGIN)
    return Path(os.fsdecode(note.read_bytes()) if note.exists() else "a table")


class Project(QObject):
    changed = Signal()
    """Its file has, or whether it is saved."""
    tab_wanted = Signal(str)

    def __init__(self, workspace: Workspace, recovery: Path) -> None:
        super().__init__(workspace)
        self._workspace, self._jobs, self._recovery = workspace, workspace.jobs, recovery
        self.path: Path | None = None
        self.tab = "Classify"
        self.is_unsaved = False
        self._saved: object = None
        self._autosaved: object = None
        self._copy = recovery / f"{secrets.token_hex(6)}{PROJECT_SUFFIX}"
        self._locks: dict[Path, QLockFile] = {}
        self._timer = QTimer(self, singleShot=True, interval=1000 * _LEAST_PAUSE_SECONDS)
        self._timer.timeout.connect(self._autosave)
        workspace.data.opened.connect(self._leave_file)
        for part in (
            workspace.data,
            workspace.lineup,
            workspace.results,
            workspace.pruner,
            workspace.ensembler,
        ):
            part.changed.connect(self._review)

    @property
    def snapshot(self) -> Snapshot | None:
        space = self._workspace
        if not (prepared := space.data.current):
            return None
        scored = {each.name for each in space.board.shown if each.scores}
        views = space.board.views.items()
        unfolded = {n: x.layout.view for n, x in views if n in scored and not x.is_fitting}
        return Snapshot(
            prepared,
            tuple(space.results.history),
            space.results.report,
            tuple(space.lineup.entries),
            space.lineup.testing,
            space.lineup.all_stakes,
            space.ensembler.all_settings,
            space.pruner.bench,
            Sight(self.tab, space.board.look, unfolded),
        )

    @property
    def title(self) -> str:
        prepared = self._workspace.data.current
        return self.path.name if self.path else prepared.table.name if prepared else ""

    @property
    def has_unsaved_table(self) -> bool:
        """Whether to open another would lose something. Results stay, each with its own table."""
        snapshot = self.snapshot
        if not (snapshot and self.is_unsaved and self._is_own_table(snapshot)):
            return False
        return all(each.setup.prepared is not snapshot.prepared for each in snapshot.history)

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        snapshot = self.snapshot
        assert snapshot

        def finish(_: None) -> None:
            self._settle(path, snapshot.work)
            self._workspace.exporter.finished.emit(f"Saved {path}")
            then()

        self._jobs.run(
            _SAVING, f"Saving {path.name}", partial(save_project, snapshot, path), finish
        )

    def open(self, path: Path) -> None:
        def adopt(snapshot: Snapshot) -> None:
            self._adopt(snapshot)
            self._settle(path, (self.snapshot or snapshot).work)

        self._jobs.run(_OPENING, f"Opening {path.name}", partial(load_project, path), adopt)

    def find_orphan(self) -> Path | None:
        """The latest copy left by a program that is no longer running. It is then ours."""
        copies = self._recovery.glob(f"*{PROJECT_SUFFIX}")
        latest_first = sorted(copies, key=lambda each: -each.stat().st_mtime)
        return next(
            (each for each in latest_first if each not in self._locks and self._lock(each)), None
        )

    def recover(self, orphan: Path) -> None:
        def adopt(snapshot: Snapshot) -> None:
            self._adopt(snapshot)
            self._jobs.cancel(_AUTOSAVING)
            self.discard(self._copy)
            self._copy, self._autosaved = orphan, snapshot.work
            origin = origin_of(orphan)
            self.path = origin if origin.suffix == PROJECT_SUFFIX else None
            self.changed.emit()

        self._jobs.run(_OPENING, "Restoring the work", partial(load_project, orphan), adopt)

    def discard(self, copy: Path) -> None:
        copy.unlink(missing_ok=True)
        copy.with_suffix(_ORIGIN).unlink(missing_ok=True)

    def close(self, *, keeps_copy: bool) -> None:
        """Once no job is running."""
        if not (keeps_copy and self.is_unsaved):
            self.discard(self._copy)
        for lock in self._locks.values():
            lock.unlock()

    def _adopt(self, snapshot: Snapshot) -> None:
        space = self._workspace
        space.results.adopt_history((), None)
        space.pruner.adopt(None)
        space.data.start_with(snapshot.prepared)
        space.lineup.adopt(snapshot.entries, snapshot.testing, snapshot.stakes)
        with QSignalBlocker(space.ensembler):
            for learner in snapshot.ensembles:
                space.ensembler.configure(learner)
        space.ensembler.changed.emit()
        space.results.adopt_history(snapshot.history, snapshot.report)
        space.pruner.adopt(snapshot.bench)
        space.board.set_look(snapshot.sight.look)
        for name, view in snapshot.sight.unfolded.items():
            if name in space.board.views:
                space.board.views[name].unfold_as(view)
        self.tab_wanted.emit(snapshot.sight.tab)

    def _settle(self, path: Path, work: object) -> None:
        self.path, self._saved = path, work
        self._workspace.preferences.add_recent(path)
        self._review()
        self.changed.emit()

    def _leave_file(self) -> None:
        """Another table is other work, which must not be saved over this project unasked."""
        self.path = self._saved = None
        self.changed.emit()

    def _review(self) -> None:
        snapshot, was_unsaved = self.snapshot, self.is_unsaved
        self.is_unsaved = bool(
            snapshot
            and (self.path or snapshot.history or snapshot.bench or self._is_own_table(snapshot))
            and snapshot.work != self._saved
        )
        if self.is_unsaved != was_unsaved:
            self.changed.emit()
        if not self._timer.isActive() and (self.is_unsaved or self._autosaved):
            self._timer.start()

    def _is_own_table(self, snapshot: Snapshot) -> bool:
        return snapshot.has_steps or self._workspace.data.is_pasted

    def _autosave(self) -> None:
        snapshot = self.snapshot
        copy = self._copy
        origin = self.path or self.title
        if self._jobs.is_busy(_AUTOSAVING):
            self._timer.start()
        elif not self.is_unsaved:
            self._autosaved = None
            self.discard(copy)
        elif snapshot and snapshot.work != self._autosaved:

            def work(progress: Progress) -> float:
                started = time.monotonic()
                save_project(snapshot, copy, progress)
                copy.with_suffix(_ORIGIN).write_bytes(os.fsencode(origin))
                return time.monotonic() - started

            self._autosaved = snapshot.work
            self._lock(copy)
            self._jobs.run(_AUTOSAVING, "", work, self._pause_after, self._report_failure)

    def _pause_after(self, seconds: float) -> None:
        pause = max(_LEAST_PAUSE_SECONDS, _PAUSE_A_SECOND_OF_SAVING * seconds)
        self._timer.setInterval(round(1000 * pause))

    def _report_failure(self, failure: Failure) -> None:
        self._workspace.exporter.finished.emit(
            f"No copy is kept against a crash. {failure.message}"
        )

    def _lock(self, copy: Path) -> bool:
        if copy not in self._locks and QDir().mkpath(str(self._recovery)):
            lock = QLockFile(f"{copy}.lock")
            lock.setStaleLockTime(0)  # Stale only once its process is gone.
            if lock.tryLock(0):
                self._locks[copy] = lock
        return copy in self._locks
