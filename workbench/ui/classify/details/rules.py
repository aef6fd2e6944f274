"""One tree as text."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit

from workbench.export.text import indented
from workbench.state.workspace import Workspace
from workbench.trees.model import Model
from workbench.trees.rules import rules_by_class, rules_by_leaf
from workbench.ui.results.page import OneTreePage
from workbench.ui.widgets.parts import button, column, combo, named, offer

_FORMS: dict[str, Callable[[Model, int | None], str]] = {
    "By class": rules_by_class,
    "By leaf": rules_by_leaf,
    "Indented": indented,
}
_MOST_SHOWN = 200


class RulesPage(OneTreePage):
    title = "Rules"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = combo("Form", "Rules describe rows whose values are known.")
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Rules")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setProperty("role", "bare")
        self.setLayout(column(self.text))
        self.tool_row.addWidget(self.form)
        self.tool_row.addWidget(button("Copy", self._copy, "link", "Copy all the rules."))
        self.form.activated.connect(self.refresh)

    def refresh(self) -> None:
        model = self.tree_view.model
        forms = list(_FORMS)[model.tree.is_regression or model.tree.is_list :]
        offer(
            self.form,
            forms,
            self.form.currentData() if self.form.currentData() in forms else forms[0],
        )
        write = _FORMS[self.form.currentData()]
        self.board.ask(self, lambda _: write(model, _MOST_SHOWN), self.text.setPlainText)

    def _copy(self) -> None:
        model = self.tree_view.model
        write = _FORMS[self.form.currentData()]
        self.workspace.exporter.copy_text(lambda: write(model, None))
