"""One tree's leaves as a table, linked to its picture."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from workbench.core.wording import amount, percent, rounded, shortened
from workbench.state.workspace import Workspace
from workbench.trees.rules import FEWEST_TRUSTED_ROWS, Leaves, class_of_interest
from workbench.trees.words import mean_and_spread, rule
from workbench.ui.results.page import OneTreePage
from workbench.ui.widgets.files import ask_to_save_table
from workbench.ui.widgets.parts import button, column, combo, offer
from workbench.ui.widgets.tables import TextModel, stretch_column, table_view

RULE, ROWS, RATE, LIFT, COVERED, GAIN = range(6)


class LeavesModel(TextModel):
    def __init__(self) -> None:
        super().__init__()
        self.leaves: Leaves | None = None

    def show(self, leaves: Leaves) -> None:
        self.beginResetModel()
        self.leaves = leaves
        self.n_rows = len(leaves.nodes)
        self.headings = (
            ("Rule", "What is true of the leaf’s rows."),
            (
                "Rows",
                f"⚠ marks a leaf of under {FEWEST_TRUSTED_ROWS} rows, whose rate may be luck.",
            ),
            (shortened(leaves.rate_name, 20), "Among the rows that the tree was grown on."),
            ("Lift", "The leaf’s rate over that of all rows."),
            ("Cum. rows", "The share of all rows in this leaf and those above it."),
            (
                "Cum. gain",
                "The share of the class, or of the total, in this leaf and those above it.",
            ),
        )
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        assert self.leaves
        leaves, model = self.leaves, self.leaves.model
        if column == RULE:
            return rule(model, int(leaves.nodes[row]))
        if column == ROWS:
            return "⚠ " * bool(leaves.rows[row] < FEWEST_TRUSTED_ROWS) + amount(leaves.rows[row])
        if column == RATE and model.tree.is_regression:
            return mean_and_spread(model, leaves.rates[row], 0)
        value = (leaves.rates, leaves.lifts, leaves.covered, leaves.gains)[column - RATE][row]
        return rounded(value, beside=1) if column == LIFT or np.isnan(value) else percent(value, 1)

    def is_number(self, column: int) -> bool:
        return column != RULE

    def is_muted(self, row: int, column: int) -> bool:
        return self.leaves is not None and bool(self.leaves.rows[row] < FEWEST_TRUSTED_ROWS)


class LeavesPage(OneTreePage):
    title = "Leaves"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = LeavesModel()
        self.label = combo("Class", "The class whose rate is listed.")
        self.label.setMaximumWidth(136)
        self.view = table_view(self.model, "Leaves")
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        stretch_column(self.view, RULE)
        self.setLayout(column(self.view))
        self.tool_row.addWidget(self.label)
        self.tool_row.addWidget(button("Save…", self._save, "link", "Save this table."))
        self._is_following = False
        self.label.activated.connect(self.refresh)
        self.view.selectionModel().selectionChanged.connect(self._select_leaf)
        workspace.selection.changed.connect(self._show_selection)

    def refresh(self) -> None:
        model = self.tree_view.model
        names = model.target.class_names
        label = class_of_interest(model, self.label.currentData())
        offer(self.label, names, names[label] if names else None)
        self.label.setVisible(bool(names))
        self.board.ask(self, lambda _: Leaves.of(model, label), self._show)

    def _show(self, leaves: Leaves) -> None:
        # A tree's rules differ at their ends, and a list's at their starts.
        elide = Qt.TextElideMode
        self.view.setTextElideMode(
            elide.ElideRight if leaves.model.tree.is_list else elide.ElideLeft
        )
        self.model.show(leaves)
        self._show_selection()

    def _select_leaf(self) -> None:
        if (
            not self._is_following
            and self.model.leaves
            and self.model.leaves.model is self.tree_view.model
        ):
            for index in self.view.selectionModel().selectedRows():
                node = int(self.model.leaves.nodes[index.row()])
                self.workspace.selection.select(self.tree_view, node)
                self.tree_view.reveal(node)

    def _show_selection(self) -> None:
        selection, leaves, self._is_following = self.workspace.selection, self.model.leaves, True
        self.view.clearSelection()
        if leaves and selection.tree_view and selection.tree_view.model is leaves.model:
            for place in np.flatnonzero(leaves.nodes == selection.node).tolist():
                self.view.selectRow(place)
        self._is_following = False

    def _save(self) -> None:
        if leaves := self.model.leaves:
            ask_to_save_table(
                self, self.workspace, f"{self.tree_view.name} leaves", leaves.as_frame
            )
