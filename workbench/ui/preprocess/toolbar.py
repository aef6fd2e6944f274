"""What can be done to the selected columns and to the table."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.wording import counted, quoted, shortened
from workbench.data.columns import KIND_WORDS, Kind, kind_of
from workbench.data.recipe import Step
from workbench.data.steps import OFFERED, AppendRows, DropDuplicates, Remove, Retype
from workbench.state import edits
from workbench.state.choices import ROLES
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action
from workbench.ui.preprocess.step_dialog import StepDialog
from workbench.ui.widgets.files import ask_for_table, ask_to_save_table
from workbench.ui.widgets.parts import ElidedLabel, button, row, tip


class Toolbar(QWidget):
    import_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._data = workspace, workspace.data
        self._selected: list[str] = []
        self.role_menu, self.kind_menu, self.step_menu = (
            QMenu(t, self) for t in ("Role", "Kind", "Add step")
        )
        self._roles = {
            r: add_action(self.role_menu, r.capitalize(), partial(self._set_role, r)) for r in ROLES
        }
        for kind, words in KIND_WORDS.items():
            add_action(self.kind_menu, words.capitalize(), partial(self._retype, kind))
        self._steps: dict[type[Step], QAction] = {}
        for group in OFFERED:
            self._steps |= {
                s: add_action(self.step_menu, f"{s.title}…", partial(self._new_step, s))
                for s in group
            }
            self.step_menu.addSeparator()
        add_action(self.step_menu, f"{AppendRows.title}…", self._ask_to_append)
        self.context_menu = QMenu(self)
        self.menu_buttons = []
        for menu in (self.role_menu, self.kind_menu, self.step_menu):
            menu.setToolTipsVisible(True)
            self.context_menu.addMenu(menu)
            self.menu_buttons.append(button(menu.title(), role="menu"))
            self.menu_buttons[-1].setMenu(menu)
        add_action(
            self.context_menu, "Remove", lambda: self._put(Remove(columns=tuple(self._selected)))
        )
        self.selection = ElidedLabel(role="muted")

        self.file_actions, file_buttons = [], []
        for text, keys, action, help in (
            (
                "&Import settings…",
                "Ctrl+I",
                self.import_requested.emit,
                "Change how the file is read.",
            ),
            (
                "Re&load",
                "F5",
                lambda: self._data.edit(edits.reread()),
                "Read the file again, and redo the steps.",
            ),
            (
                "Save &table…",
                "Ctrl+Shift+T",
                self._ask_to_save,
                "Save the table as the steps leave it.",
            ),
        ):
            made = QAction(text, self, shortcut=QKeySequence(keys), enabled=False)
            made.triggered.connect(lambda _checked=False, action=action: action())
            self._data.opened.connect(partial(made.setEnabled, True))
            self.file_actions.append(made)
            file_buttons.append(button(text.replace("&", ""), made.trigger, help=help))
        self.setLayout(row(*self.menu_buttons, self.selection, *file_buttons, grow=self.selection))

    def show_selection(self, names: list[str]) -> None:
        prepared, self._selected = self._data.current, names
        assert prepared
        columns = prepared.table.columns
        others = [name for name in names if name != prepared.question.target]
        what = quoted(shortened(names[0], 50)) if len(names) == 1 else counted(len(names), "column")
        self.selection.setText(
            f"for {what}" if names else "Select columns; Ctrl or Shift selects several."
        )
        for each in self.menu_buttons[:2]:
            each.setEnabled(bool(names))
        is_one = len(names) == 1 == len(others)
        for role, can, why_not in (
            ("predictor", others, "The target cannot predict itself."),
            ("ignored", others, "Choose another target first."),
            ("further target", others, "It is the first target already."),
            ("target", others, "Select another column, or several to predict together."),
            (
                "weight",
                is_one and kind_of(columns[names[0]]) is Kind.NUMERIC,
                "Select one column of numbers.",
            ),
        ):
            _enable(self._roles[role], bool(can), "", why_not)
        present = {each.kind for each in prepared.profiles}
        for step, action in self._steps.items():
            why_not = f"The table has no {KIND_WORDS[step.kinds[0]]} column."
            _enable(action, not present.isdisjoint(step.kinds), step.summary, why_not)

    def edit_step(self, place: int) -> None:
        assert self._data.current
        if type(step := self._data.current.table.recipe[place]) in self._steps:
            StepDialog(self._workspace, step, place, self).open()

    def _set_role(self, role: str) -> None:
        assert self._data.current
        self._data.set_role(
            [name for name in self._selected if name != self._data.current.question.target], role
        )

    def _retype(self, kind: Kind) -> None:
        self._put(Retype(columns=tuple(self._selected), kind=kind.value))

    def _put(self, step: Step) -> None:
        self._data.edit(edits.put_step(step))

    def _new_step(self, kind: type[Step]) -> None:
        columns = () if kind is DropDuplicates else tuple(self._selected[: kind.most_columns])
        StepDialog(self._workspace, kind(columns=columns), None, self).open()

    @property
    def _folder(self) -> Path:
        return self._workspace.preferences.last_folder

    def _ask_to_append(self) -> None:
        ask_for_table(
            self, AppendRows.title, self._folder, lambda path: self._data.edit(edits.append(path))
        )

    def _ask_to_save(self) -> None:
        assert self._data.current
        table = self._data.current.table
        ask_to_save_table(self, self._workspace, f"{Path(table.name).stem} prepared", table)


def _enable(action: QAction, can: bool, help: str, why_not: str) -> None:
    action.setEnabled(can)
    action.setToolTip(tip(help if can else why_not))
