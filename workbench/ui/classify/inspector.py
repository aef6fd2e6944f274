"""The selected node, in words."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from workbench.core.wording import shortened
from workbench.state.tree_view import Selection
from workbench.trees.words import fate, rule, tally
from workbench.ui.widgets.legend import ShareBar
from workbench.ui.widgets.parts import button, column, label, row, scrolling

_HINT = "Click a card to read its rule here. Double-click one to unfold or fold it."


class Inspector(QFrame):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._selection = selection
        self.rule, self.counts = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.bar, self.fate = ShareBar(), label(wrap=True)
        self.copy_button = button("Copy rule", self._copy, "link", "Copy the rule as text.")
        top = row(self.rule, self.copy_button, grow=self.rule)
        top.setAlignment(self.copy_button, Qt.AlignmentFlag.AlignTop)
        scroller = scrolling(
            column(top, self.counts, self.bar, self.fate, None, margins=(12, 8, 10, 8), gap=6)
        )
        self.setLayout(column(scroller, margins=(1, 1, 1, 1)))
        selection.changed.connect(self._refresh)
        self._refresh()

    def _copy(self) -> None:
        if view := self._selection.tree_view:
            QGuiApplication.clipboard().setText(rule(view.model, self._selection.node))

    def _refresh(self) -> None:
        view, node = self._selection.tree_view, self._selection.node
        for widget in (self.rule, self.copy_button, self.bar, self.fate):
            widget.setVisible(view is not None)
        self.counts.setText(tally(view.model, node) if view else _HINT)
        if view:
            self.rule.setText(shortened(rule(view.model, node), 2000))
            card = view.layout.drafter.card(view.layout.view, node, is_remainder=False)
            self.bar.show_shares(card.shares.tolist(), view.model.tree.is_regression)
            self.fate.setText(fate(view.model, node, view.name))
