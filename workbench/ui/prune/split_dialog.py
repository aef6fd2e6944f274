"""Choosing a node's split: the column, and then the value or the levels."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTableView, QWidget

from workbench.core.errors import InputError
from workbench.core.wording import amount, quoted, shortened
from workbench.data.columns import KIND_WORDS, Kind
from workbench.data.reading.retyping import typed_value
from workbench.data.schema import as_floats
from workbench.evaluation.explanation import merit_name, merit_text, split_in_words
from workbench.evaluation.shaping_words import branches_in_words
from workbench.learners.by_hand import Site
from workbench.state.workspace import Workspace
from workbench.trees.branches import child_conditions
from workbench.trees.tree import Tree
from workbench.trees.words import rule
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    framed,
    label,
    named,
    row,
    scrolling,
    set_role,
)
from workbench.ui.widgets.tables import ListModel, stretch_column, table_view
from workbench.ui.widgets.tick_list import TickList


class SplitDialog(QDialog):
    def __init__(self, workspace: Workspace, node: int, site: Site, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Split")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs = workspace.jobs
        self._pruner = workspace.pruner
        self._node = node
        self._site = site
        assert self._pruner.bench
        self._model = self._pruner.bench.shaping.full
        self._best = {each.column: each for each in site.candidates}
        self._order = list(dict.fromkeys([*self._best, *range(len(self._model.predictors))]))
        self.columns = table_view(listing := ListModel(numbers_from=1), "Columns")
        self.columns.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        stretch_column(self.columns, 0)
        headings = [
            ("Each column’s best split", "As the learner finds it."),
            (merit_name(self._model, site.learner.ranking), "What it ranks them by."),
        ]
        listing.show(headings, [self._cells(each) for each in self._order])
        self.prompt, self.preview = label(wrap=True), label(role="muted", wrap=True)
        self.value = named(QLineEdit(), "Value")
        self.levels = TickList("Levels")
        self._levels: dict[int, float] = {}
        self.best_button = button("Use the learner’s split", self._use_best)
        self.split_button = button("Split", self._use_own, "primary")
        self._lay_out(rule(self._model, node))
        self.columns.selectionModel().selectionChanged.connect(self._show_column)
        self.value.textEdited.connect(self._try)
        self.levels.changed.connect(self._try)
        self.finished.connect(lambda: self._jobs.cancel(self))
        self.columns.selectRow(0)

    def _lay_out(self, title: str) -> None:
        branches = scrolling(column(self.preview, None))
        own = column(self.prompt, self.value, self.levels, branches, gap=8, grow=branches)
        own.setStretchFactor(self.levels, 1)
        sides = row(framed(column(self.columns, margins=(4, 3, 4, 3))), own, gap=16)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        buttons = row(self.best_button, None, button("Cancel", self.reject), self.split_button)
        self.setLayout(
            column(
                ElidedLabel(shortened(title, 600), "strong"),
                sides,
                buttons,
                margins=(16, 14, 16, 14),
                gap=12,
                grow=sides,
            )
        )
        self.split_button.setDefault(True)
        self.resize(820, 560)

    def _cells(self, index: int) -> list[str]:
        if found := self._best.get(index):
            return [
                split_in_words(self._model, found),
                merit_text(self._model, found, self._site.learner.ranking),
            ]
        return [self._model.predictors[index].name, "none"]

    @property
    def _column(self) -> int:
        return self._order[max(self.columns.currentIndex().row(), 0)]

    @property
    def _is_many_way(self) -> bool:
        """Whether the learner's split of this column is one that ticks cannot stand for."""
        best = self._best.get(self._column)
        return best is not None and len(best.stump.children(0)) > 2

    def _show_column(self) -> None:
        predictor = self._model.predictors[self._column]
        best = self._best.get(self._column)
        first = child_conditions(best.stump, 0)[0] if best else None
        name = quoted(shortened(predictor.name, 60))
        has_levels = predictor.kind is Kind.NOMINAL
        self.value.setVisible(not has_levels)
        self.levels.setVisible(has_levels)
        self.best_button.setEnabled(best is not None)
        self.prompt.setText(
            f"The first branch takes {name} up to:"
            if not has_levels
            else f"For two branches instead, tick the levels of {name} that go one way:"
            if self._is_many_way
            else f"Tick the levels of {name} that go one way:"
        )
        self.value.setPlaceholderText(f"a {KIND_WORDS[predictor.kind]}")
        is_cut = first is not None and not has_levels and np.isfinite(first.high)
        self.value.setText(predictor.write(first.high) if first and is_cut else "")
        self._levels = self._site.levels(self._column) if has_levels else {}
        ticked = first.levels or () if first and not self._is_many_way else ()
        self.levels.show_lines(
            (f"{shortened(predictor.levels[level], 80)}  ({amount(rows)})", level in ticked)
            for level, rows in self._levels.items()
        )
        self._try()

    def _maker(self) -> Callable[[Site], Tree]:
        """Raises `InputError` for a value that cannot be read."""
        index, dataset = self._column, self._site.training.dataset
        if (kind := dataset.predictors[index].kind) is Kind.NOMINAL:
            levels = list(self._levels)
            ticked = {levels[place] for place in self.levels.ticked}
            if not ticked and self._is_many_way:
                return partial(Site.best_split, column=index)
            return partial(Site.split_between, column=index, first=ticked)
        if not self.value.text().strip():
            raise InputError(f"Type a {KIND_WORDS[kind]}.")
        value = as_floats(pd.Series([typed_value(self.value.text(), kind, dataset.table.habits)]))[
            0
        ]
        return partial(Site.split_at, column=index, threshold=float(value))

    def _try(self) -> None:
        self.split_button.setEnabled(False)
        self._jobs.cancel(self)
        try:
            make = self._maker()
            site = self._site
            model = self._model
        except InputError as error:
            self._say(str(error), is_fault=True)
            return
        self._jobs.run(
            self,
            "",
            lambda _: branches_in_words(model, make(site)),
            self._say,
            lambda failure: self._say(failure.message, is_fault=True),
        )

    def _say(self, text: str, *, is_fault: bool = False) -> None:
        self.preview.setText(text)
        set_role(self.preview, "danger" if is_fault else "muted")
        self.split_button.setEnabled(not is_fault)

    def _use_best(self) -> None:
        self._use(partial(Site.best_split, column=self._column))

    def _use_own(self) -> None:
        self._use(self._maker())

    def _use(self, make: Callable[[Site], Tree]) -> None:
        self.accept()
        self._pruner.graft("split a leaf", self._node, make)
