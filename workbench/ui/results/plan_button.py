"""Choosing how trees are tested: the usual plans in a menu, and every option in a popup."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from workbench.core.wording import quoted, shortened
from workbench.data.columns import Kind
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.catalogue import CLASSICS
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action, add_choice
from workbench.ui.widgets.files import ask_for_table
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import button, label, literal, tip
from workbench.ui.widgets.popup import Popup

_USUAL = (
    PlanOptions(),
    PlanOptions(folds=5),
    PlanOptions(repeats=10),
    PlanOptions(plan="leave-one-out"),
    PlanOptions(plan="split"),
    PlanOptions(plan="training"),
)


class PlanButton(QPushButton):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName("Test by")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "menu")
        self.setMinimumWidth(110)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._workspace, self._lineup = workspace, workspace.lineup
        self.choices = QMenu(self)
        self.setMenu(self.choices)
        self._lineup.changed.connect(self._refresh)
        self._refresh()

    def ask_for_file(self) -> None:
        def use(path: Path) -> None:
            self._lineup.set_testing(PlanOptions(plan="file", test=str(path)))

        folder = self._workspace.preferences.last_folder
        ask_for_table(self.window(), "Rows that the trees will not see", folder, use)

    def _refresh(self) -> None:
        testing = PlanOptions(**self._lineup.testing.changed())
        menu = self.choices
        is_crowded = len(self._lineup.entries) > len(CLASSICS)
        words = (
            str(testing).replace("-fold cross-validation", " folds") if is_crowded else str(testing)
        )
        self.setText(literal(_capitalised(words)))
        subject = testing.test or testing.group or testing.time
        self.setToolTip(tip(f"By {quoted(subject)}" if subject else "Which rows are held out."))
        if not menu.isEmpty() and testing == self.property("listed"):
            return
        self.setProperty("listed", testing)
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()
        for each in _USUAL:
            add_choice(
                menu,
                _capitalised(str(each)),
                each == testing,
                partial(self._lineup.set_testing, each),
            )
        menu.addSeparator()
        add_choice(menu, "A separate test file…", testing.plan == "file", self.ask_for_file)
        for plan, words in (
            ("groups", "Folds by a group column…"),
            ("time", "Train on earlier, test on later…"),
        ):
            add_choice(menu, words, testing.plan == plan, partial(self._open, plan))
        menu.addSeparator()
        add_action(menu, "More options…", partial(self._open, None))

    def _open(self, plan: str | None) -> None:
        testing = self._lineup.testing
        self._lineup.set_testing(testing.with_options(plan=plan or testing.plan))
        PlanPopup(self._workspace, self).show_below(self)


class PlanPopup(Popup):
    """Changes apply as they are made."""

    def __init__(self, workspace: Workspace, opener: PlanButton) -> None:
        super().__init__(opener.window())
        self._lineup, prepared = workspace.lineup, workspace.data.current
        assert prepared
        self.form = OptionForm(self._lineup.testing, hidden=["test"])
        others = [each for each in prepared.profiles if each.name != prepared.question.target]
        ordered = [x.name for kind in (Kind.DATE, Kind.NUMERIC) for x in others if x.kind is kind]
        self.form.suggest("group", [each.name for each in others])
        self.form.suggest("time", ordered)
        self._dates = [each.name for each in others if each.kind is Kind.DATE]
        self.file_button = button("", self.closing(opener.ask_for_file))
        self.form.form.insertRow(1, label("Test file"), self.file_button)
        summary = "Every learner is tested on the same rows."
        self.fill("Test", summary, self.form, [button("Defaults", self._restore)])
        self.form.changed.connect(self._apply)
        self._apply(self.form.value)

    def _restore(self) -> None:
        self.form.show_value(PlanOptions())
        self._apply(self.form.value)

    def _apply(self, testing: PlanOptions) -> None:
        if testing.plan == "time" and testing.time is None and self._dates:
            self.form.show_value(testing := testing.with_options(time=self._dates[0]))
        self.form.form.setRowVisible(self.file_button, testing.plan == "file")
        self.file_button.setText(
            literal(shortened(Path(testing.test).name, 30) if testing.test else "Choose…")
        )
        self._lineup.set_testing(testing)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
