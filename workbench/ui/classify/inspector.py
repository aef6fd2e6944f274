"""The selected node: its rule and counts, its fate, the splits weighed, and the arithmetic."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from workbench.core.wording import counted, shortened
from workbench.evaluation.explanation import Explanation, explain
from workbench.state.tree_view import TreeView
from workbench.state.workspace import Workspace
from workbench.trees.words import fate, rule, tally
from workbench.ui.results.rows_dialog import show_rows
from workbench.ui.widgets.legend import ShareBar
from workbench.ui.widgets.parts import button, column, label, row, scrolling
from workbench.ui.widgets.tables import ROW_HEIGHT, ListModel, table_view

_HINT = (
    "Click a card to see its rule, why it is as it is, and where its rows go in the other trees."
)
_FIRST_SPLITS, _MOST_SPLITS = 3, 200


class Inspector(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace, self._selection = workspace, workspace.selection
        self.rule, self.counts = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.bar = ShareBar()
        self.fate = label(wrap=True)
        self.arithmetic = label(wrap=True)
        self.gaps = label(role="muted", wrap=True)
        self._explanation = Explanation("", [], [])
        self._hint = _HINT
        self.held_out, self.notes = label(role="muted", wrap=True), label(wrap=True)
        self.more_button = button("", self._show_all_splits, "link")
        self.splits_model = ListModel(numbers_from=2, muted_columns=(1,))
        self.splits = table_view(self.splits_model, "Splits considered")
        self.splits.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.splits.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.buttons = [
            button("Show rows", self._show_rows, "link", "List the rows that reach this card."),
            button("Copy rule", self._copy, "link", "Copy the rule as text."),
            button(
                "Focus", self._focus, "link", "Show only this card and what is below it (Enter)."
            ),
        ]
        for each in (self.rule, self.arithmetic):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = (
            self.notes,
            self.rule,
            self.counts,
            self.bar,
            self.held_out,
            self.gaps,
            self.fate,
            self.splits,
        )
        self._scroller = scrolling(
            column(*parts, self.arithmetic, None, margins=(12, 8, 10, 4), gap=5)
        )
        self.setLayout(
            column(
                self._scroller,
                row(*self.buttons, None, self.more_button, margins=(5, 0, 5, 2), gap=2),
                margins=(1, 1, 1, 1),
                gap=0,
            )
        )
        self._selection.changed.connect(self._refresh)
        workspace.board.look_changed.connect(self._show_words)
        workspace.board.changed.connect(self._show_words)
        self._refresh()

    def offer_hint(self, are_cards_in_sight: bool) -> None:
        self._hint = _HINT * are_cards_in_sight
        self._show_words()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(rule(self._view.model, self._selection.node))

    def _focus(self) -> None:
        self._view.focus(self._selection.node)

    def _show_rows(self) -> None:
        view, node = self._view, self._selection.node
        title = f"{view.name}: {rule(view.model, node)}"
        show_rows(
            self._workspace,
            title,
            self._workspace.board.dataset,
            lambda: view.evidence.rows_of(node),
            self._workspace.board.shown,
            self,
        )

    @property
    def _view(self) -> TreeView:
        assert self._selection.tree_view
        return self._selection.tree_view

    def _refresh(self) -> None:
        view, node, board = self._selection.tree_view, self._selection.node, self._workspace.board
        for widget in (self.rule, self.bar, self.fate, *self.buttons):
            widget.setVisible(view is not None)
        self._show_explanation(Explanation("", [], []))
        self._scroller.verticalScrollBar().setValue(0)
        self._show_words()
        if view is None:
            board.drop(self)
            return
        self.buttons[2].setEnabled(bool(view.model.tree.is_split[node]))
        dataset, training, held_out = board.dataset, view.evidence, view.held_out
        board.ask(
            self,
            lambda p: explain(dataset, training, node, p, held_out),
            self._show_explanation,
        )

    def _show_words(self) -> None:
        view, node = self._selection.tree_view, self._selection.node
        self.counts.setText(tally(view.model, node) if view else self._hint)
        self.notes.setVisible(view is None)
        if report := self._workspace.results.report:
            self.notes.setText("\n".join(shortened(x, 400) for x in report.remarks))
        if view:
            self.rule.setText(shortened(rule(view.model, node), 2000))
            self.bar.show_shares(
                view.layout.drafter.content.answer([node])[1], view.model.tree.is_regression
            )
            mark = view.dress.marks.get(node)
            self.fate.setText(
                " ".join([fate(view.model, node, view.name), *(mark.notes if mark else ())])
            )

    def _show_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        for widget, text in (
            (self.held_out, explanation.held_out),
            (self.gaps, explanation.gaps),
            (self.arithmetic, "\n".join(explanation.arithmetic)),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        self._list_splits(_FIRST_SPLITS)

    def _show_all_splits(self) -> None:
        """On a small screen they are out of sight, and the click would seem to do nothing."""
        self._list_splits(_MOST_SPLITS)
        bar = self._scroller.verticalScrollBar()
        QTimer.singleShot(0, self, lambda: bar.setValue(self.splits.y()))

    def _list_splits(self, most: int) -> None:
        """Only a few at first, so that the arithmetic below them is near."""
        explanation = self._explanation
        splits = self._explanation.splits[:most]
        n_more = len(explanation.splits[most:_MOST_SPLITS])
        self.more_button.setText(counted(n_more, "more split"))
        self.more_button.setVisible(n_more > 0)
        headings = [
            ("Splits considered", "Each column’s best split here."),
            ("", ""),
            (explanation.score_name, "What the learner ranks them by."),
        ]
        self.splits_model.show(headings, splits)
        self.splits.setVisible(bool(splits))
        self.splits.setFixedHeight(ROW_HEIGHT * (len(splits) + 1) + 4)
        self.splits.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.splits.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
