"""Making or changing a step, with a live preview."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget

from workbench.core.wording import shortened
from workbench.data.columns import Kind, kind_of
from workbench.data.formulas.operations import FUNCTIONS
from workbench.data.formulas.parsing import reference
from workbench.data.recipe import Step
from workbench.data.schema import label_text
from workbench.data.steps import Bin, Compute, DropDuplicates, EditLevels, FillGaps, Filter, Sample
from workbench.data.table import Table
from workbench.state.edits import put_step
from workbench.state.prepared import Prepared
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action
from workbench.ui.preprocess.level_editor import MOST_EDITED_LEVELS, LevelEditor
from workbench.ui.preprocess.pickers import ColumnPicker
from workbench.ui.preprocess.preview_dialog import PreviewDialog
from workbench.ui.style import icon
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import Part, button, column, complete_from, label, literal, row

_MOST_IN_A_MENU = 200
_COUNTED = (DropDuplicates, FillGaps, Filter, Sample)
"""The steps whose stages count all that they do."""


class StepDialog(PreviewDialog):
    def __init__(
        self, workspace: Workspace, step: Step, place: int | None, parent: QWidget
    ) -> None:
        """`place` is where the step stands in the recipe, if it is there already."""
        super().__init__(
            workspace.explorer, step.title, "Add step" if place is None else "Change step", parent
        )
        prepared = workspace.data.current
        assert prepared
        self._data, self._place = workspace.data, place
        before = prepared.table.with_recipe(*prepared.table.recipe[:place])
        self._before = before.columns
        if isinstance(step, Bin) and step.target is None and prepared.class_names:
            step = step.with_options(target=prepared.question.target)
        # Filling the target's gaps would invent answers.
        barred = prepared.question.target if isinstance(step, FillGaps) else None
        names = [
            n for n, each in self._before.items() if kind_of(each) in step.kinds and n != barred
        ]
        chosen = [name for name in step.columns if name in names]
        if step.most_columns == 1:
            chosen += [name for name in prepared.question.predictors if name in names][:1]
        if isinstance(step, FillGaps) and place is None:
            step = _aimed_at_gaps(step, prepared)
            chosen = list(step.columns)
        self.picker = ColumnPicker(names, chosen, several=step.most_columns is None)
        self.form = OptionForm(step)
        self.levels = LevelEditor()
        self.levels.setParent(self)
        self.levels.setVisible(isinstance(step, EditLevels))
        self.show_table(before, self._before, "")
        self.lay_out(self._settings(step), 380)
        self.resize(960, 520)

        self.picker.changed.connect(self._on_columns_changed)
        self.form.changed.connect(self.settings_changed)
        self.levels.changed.connect(self.settings_changed)
        self.accepted.connect(lambda: self._data.edit(put_step(self.step, place)))
        next(iter(self.form.fields.values()), self.ok_button).setFocus()

    @property
    def step(self) -> Step:
        step: Step = self.form.value
        step = step if step.most_columns == 0 else step.with_options(columns=self.picker.chosen)
        return step.with_options(names=self.levels.names) if isinstance(step, EditLevels) else step

    def attempt(self) -> None:
        self.explorer.try_step(self.step, self._place, self._show, self.show_failure)

    def _settings(self, step: Step) -> QVBoxLayout:
        parts: list[Part] = [label(step.summary, "muted", wrap=True)]
        parts += [self.picker, self.form] if step.most_columns is None else [self.form]
        if step.most_columns == 1:
            self.form.form.insertRow(0, label("Column"), self.picker)
        if isinstance(step, Compute):
            references = {name: reference(name) for name in list(self._before)[:_MOST_IN_A_MENU]}
            functions = {name: f"{name}(" for name in FUNCTIONS}
            parts.append(
                row(
                    self._inserter("Insert a column", references),
                    self._inserter("Function", functions),
                    None,
                )
            )
        if isinstance(step, Filter):
            field = self.form.fields["value"]
            assert isinstance(field, QLineEdit)
            self.list_action = field.addAction(icon("down"), field.ActionPosition.TrailingPosition)
            self.list_action.setText("List the categories")
            self.list_action.triggered.connect(lambda: _list_all(field))
        grow = (
            self.levels
            if isinstance(step, EditLevels)
            else self.picker
            if step.most_columns is None
            else None
        )
        self._follow_column(step.names if isinstance(step, EditLevels) else ())
        return column(*parts, *([] if grow is self.picker else [grow]), gap=10, grow=grow)

    def _inserter(self, title: str, insertions: dict[str, str]) -> QWidget:
        field = self.form.fields["formula"]
        made = button(title, role="menu")
        assert isinstance(field, QLineEdit)
        made.setMenu(menu := QMenu(self))
        for name, text in insertions.items():
            add_action(menu, literal(shortened(name, 60)), partial(_insert, field, text))
        return made

    def _on_columns_changed(self) -> None:
        self._follow_column(())
        self.settings_changed()

    def _follow_column(self, names: Sequence[tuple[str, str]]) -> None:
        """Offer the chosen column's categories, where the step is about them."""
        if not isinstance(self.form.value, EditLevels | Filter) or not self.picker.chosen:
            return
        source = self._before[self.picker.chosen[0]]
        found = (
            source.value_counts(sort=False).iloc[:MOST_EDITED_LEVELS].to_dict()
            if kind_of(source) is Kind.NOMINAL
            else {}
        )
        counts = {label_text(level): rows for level, rows in found.items()}
        levels = list(counts)
        if isinstance(field := self.form.fields.get("value"), QLineEdit):
            complete_from(field, levels)
            field.setPlaceholderText("type or choose a category" if levels else "a value")
            self.list_action.setVisible(bool(levels))
        else:
            self.levels.show_levels(names or [(level, level) for level in levels], counts)

    def _show(self, table: Table) -> None:
        """What the step changed or made comes first."""
        table = table.with_recipe(*table.recipe[: None if self._place is None else self._place + 1])
        stage = table.stages[-1]
        after = table.columns
        first = [name for name in after if name in stage.step.columns or name not in self._before]
        columns = {name: after[name] for name in (*first, *after)}
        is_idle = isinstance(stage.step, _COUNTED) and not stage.effect
        effect = "this changes nothing" if is_idle else stage.effect
        outcome = f"{stage.step}{': ' * bool(effect)}{effect}."
        positions = None
        if isinstance(stage.step, FillGaps) and stage.effect:
            gaps = [self._before[name].isna().to_numpy() for name in stage.step.columns]
            positions = np.flatnonzero(np.logical_or.reduce(gaps))
            outcome += " These are the rows that had gaps."
        self.show_table(table, columns, outcome, positions)


def _aimed_at_gaps(step: FillGaps, prepared: Prepared) -> FillGaps:
    """At the selected columns that have gaps, or else at all predictors that do."""
    target = prepared.question.target
    used = set(prepared.question.predictors)
    kinds = {x.name: x.kind for x in prepared.profiles if x.missing and x.name != target}
    names = [x for x in step.columns if x in kinds] or [x for x in kinds if x in used]
    has_middle = any(kinds[name] in (Kind.NUMERIC, Kind.DATE) for name in names)
    return step.with_options(columns=tuple(names), method=step.method if has_middle else "mode")


def _list_all(field: QLineEdit) -> None:
    field.setFocus(Qt.FocusReason.OtherFocusReason)
    if completer := field.completer():
        completer.setCompletionPrefix("")
        completer.complete()


def _insert(field: QLineEdit, text: str) -> None:
    field.insert(text)
    field.setFocus(Qt.FocusReason.OtherFocusReason)
