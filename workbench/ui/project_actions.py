"""Saving the project, and the questions that keep work from being lost."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.state.project import PROJECT_SUFFIX, origin_of
from workbench.state.workspace import Workspace
from workbench.ui.messages import Action, Answers, Role, ask
from workbench.ui.widgets.files import ask_to_save


class ProjectActions:
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        self._workspace, self._project, self._window = workspace, workspace.project, window

    def save(self, then: Action = lambda: None) -> None:
        if self._project.path:
            self._project.save(self._project.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action = lambda: None) -> None:
        folder = self._workspace.preferences.last_folder
        formats = {PROJECT_SUFFIX: "Project"}
        save = partial(self._project.save, then=then)
        ask_to_save(
            self._window, "Save the project", folder, Path(self._project.title).stem, formats, save
        )

    def leave(self, then: Action) -> None:
        """At once if nothing is unsaved; else as the user says."""
        if not self._project.is_unsaved:
            then()
            return
        answers: Answers = {
            "Save": (Role.AcceptRole, partial(self.save, then)),
            "Don’t save": (Role.DestructiveRole, then),
            "Cancel": (Role.RejectRole, None),
        }
        text = f"Your work on {self._project.title} is not saved.\nSave it as a project first?"
        ask(self._window, "Unsaved work", text, answers)

    def leave_table(self, then: Action) -> None:
        if self._project.has_unsaved_table:
            self.leave(then)
        else:
            then()

    def offer_recovery(self) -> None:
        if not (orphan := self._project.find_orphan()):
            return
        moment = datetime.fromtimestamp(orphan.stat().st_mtime)
        answers: Answers = {
            "Restore": (
                Role.AcceptRole,
                partial(self.leave, partial(self._project.recover, orphan)),
            ),
            "Discard": (Role.DestructiveRole, partial(self._project.discard, orphan)),
            "Later": (Role.RejectRole, None),
        }
        text = (
            f"Tree Workbench closed before your work on {origin_of(orphan).name} was saved.\n"
            f"Restore it as it stood on {moment.day} {moment:%B at %H:%M}?"
        )
        ask(self._window, "Restore your work", text, answers)
