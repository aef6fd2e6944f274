"""Type a row, or take one from the table, and see its path in every tree."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit

from workbench.core.errors import InputError
from workbench.core.wording import shortened
from workbench.data.columns import KIND_WORDS, Kind
from workbench.data.reading.retyping import typed_value
from workbench.data.schema import Predictor, as_floats
from workbench.state.workspace import Workspace
from workbench.ui.results.page import Page
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    combo,
    empty,
    label,
    named,
    scrolling,
    set_role,
)

_FIELDS_ACROSS, _MOST_FIELDS = 3, 60
_HINT = "Fill in what you know; the rest counts as missing. Or type a row’s number."


class WhatIfPage(Page):
    title = "What if"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setProperty("role", "small")
        self._highlights = workspace.highlights
        self.fields: dict[int, QComboBox | QLineEdit] = {}
        self._is_editing, self._run = False, self.board.run
        self.answer = label(wrap=True)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(4)
        self.row_field = named(
            QLineEdit(placeholderText="Row number"), "Row number", "Fills in a row of the table."
        )
        self.row_field.setFixedWidth(112)
        self.tool_row.addWidget(self.row_field)
        self.tool_row.addWidget(button("Clear", self._clear, "link"))
        form = scrolling(column(self._grid, None, margins=(0, 0, 6, 0)))
        self.setLayout(column(self.answer, form, margins=(10, 4, 2, 2), gap=6, grow=form))
        self.row_field.textEdited.connect(self._take_row)
        self._highlights.traced.connect(self._show_trace)

    def refresh(self) -> None:
        """The columns that the trees ask about, the most important first."""
        empty(self._grid)
        self._run = self.board.run
        predictors = self.board.dataset.predictors
        used = [v.model.importances for v in self.board.views.values()]
        asked = {
            int(each)
            for view in self.board.views.values()
            for each in np.unique(view.model.tree.asked)
        } - {-1}
        order = sorted(
            asked, key=lambda each: -sum(shares.get(predictors[each].name, 0) for shares in used)
        )
        self.fields = {
            index: self._field(index, predictors[index]) for index in order[:_MOST_FIELDS]
        }
        for place, (index, field) in enumerate(self.fields.items()):
            line, across = divmod(place, _FIELDS_ACROSS)
            for offset, widget in enumerate(
                (ElidedLabel(predictors[index].name, "muted", is_name=True), field)
            ):
                widget.setMinimumWidth(60)
                self._grid.addWidget(widget, line, 2 * across + offset)
                self._grid.setColumnStretch(2 * across + offset, 1)
        self._show_trace()

    def _field(self, index: int, predictor: Predictor) -> QComboBox | QLineEdit:
        if predictor.kind is not Kind.NOMINAL:
            field = named(
                QLineEdit(placeholderText=f"a {KIND_WORDS[predictor.kind]}"), predictor.name
            )
            field.textEdited.connect(partial(self._type, index, predictor.kind, field))
            return field
        box = combo(predictor.name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.addItems(["(missing)", *(shortened(level, 60) for level in predictor.levels)])
        box.view().setMinimumWidth(220)
        box.activated.connect(lambda place: self._set(index, place - 1 if place else np.nan))
        return box

    def _type(self, index: int, kind: Kind, field: QLineEdit, text: str) -> None:
        try:
            value = as_floats(pd.Series([typed_value(text, kind)]))[0] if text.strip() else np.nan
        except InputError:
            value = np.nan
        set_role(field, "invalid" if text.strip() and np.isnan(value) else "")
        self._set(index, value)

    def _set(self, index: int, value: float) -> None:
        known = self._highlights.values
        values = (
            np.full(len(self.board.dataset.predictors), np.nan) if known is None else known.copy()
        )
        values[index], self._is_editing = value, True
        self._highlights.trace(values)
        self._is_editing = False

    def _take_row(self, text: str) -> None:
        place = self.board.dataset.row_numbered(text)
        set_role(self.row_field, "invalid" if text.strip() and place is None else "")
        if place is not None:
            self._highlights.trace_row(self.board.dataset, place)

    def _clear(self) -> None:
        self._highlights.trace(None)

    def _show_trace(self) -> None:
        values, paths = self._highlights.values, self._highlights.paths
        self.answer.setText(
            "   ·   ".join(f"{name}: {shortened(p.answer, 80)}" for name, p in paths.items())
            or _HINT
        )
        set_role(self.answer, "strong" if paths else "muted")
        if not self.isVisible() or not self.board.views or self._run is not self.board.run:
            return
        number = self._highlights.row
        self.row_field.setText(
            "" if number is None else str(self.board.dataset.row_numbers[number])
        )
        set_role(self.row_field, "")
        for index, field in () if self._is_editing else self.fields.items():
            value = np.nan if values is None else values[index]
            if isinstance(field, QComboBox):
                field.setCurrentIndex(0 if np.isnan(value) else int(value) + 1)
            else:
                predictor = self.board.dataset.predictors[index]
                field.setText("" if np.isnan(value) else predictor.write(value))
                set_role(field, "")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_trace()
