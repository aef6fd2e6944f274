"""Saving the project, and the questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMessageBox, QPushButton, QWidget

from workbench.state.project import PROJECT_SUFFIX, origin_of
from workbench.state.workspace import Workspace
from workbench.ui.widgets.files import ask_to_save
from workbench.ui.widgets.parts import set_role

Role = QMessageBox.ButtonRole
Action = Callable[[], object]
Answers = Mapping[str, tuple[Role, Action | None]]


class ProjectActions:
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        self._workspace, self._project, self._window = workspace, workspace.project, window

    def save(self, then: Action = lambda: None) -> None:
        if self._project.path:
            self._project.save(self._project.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action = lambda: None) -> None:
        folder, formats = self._workspace.preferences.last_folder, {PROJECT_SUFFIX: "Project"}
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
        self._ask("Unsaved work", text, answers)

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
        self._ask("Restore your work", text, answers)

    def _ask(self, title: str, text: str, answers: Answers) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        actions: dict[QAbstractButton, Action | None] = {
            box.addButton(name, role): action for name, (role, action) in answers.items()
        }
        first = cast(QPushButton, next(iter(actions)))
        box.setDefaultButton(first)
        set_role(first, "primary")
        for each in (x for x in actions if box.buttonRole(x) == Role.DestructiveRole):
            set_role(each, "danger")
        box.finished.connect(lambda _: (action := actions.get(box.clickedButton())) and action())
        box.open()
