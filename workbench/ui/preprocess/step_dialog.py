"""Making or changing a step, with a live preview."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget

from workbench.core.wording import shortened
from workbench.data.columns import Kind, kind_of
from workbench.data.formulas.operations import FUNCTIONS
from workbench.data.formulas.parsing import reference
from workbench.data.recipe import Step
from workbench.data.schema import label_text
from workbench.data.steps import Bin, Compute, EditLevels, FillGaps, Filter
from workbench.data.table import Table
from workbench.state.edits import put_step
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action
from workbench.ui.preprocess.pickers import MOST_EDITED_LEVELS, ColumnPicker, LevelEditor
from workbench.ui.preprocess.preview_dialog import PreviewDialog
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import Part, button, column, complete_from, label, literal, row

_MOST_IN_A_MENU = 200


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
        self.picker = ColumnPicker(names, chosen, several=step.most_columns is None)
        self.form, self.levels = OptionForm(step), LevelEditor()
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
        field, made = self.form.fields["formula"], button(title, role="menu")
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
            source.cat.categories[:MOST_EDITED_LEVELS].tolist()
            if kind_of(source) is Kind.NOMINAL
            else []
        )
        levels = [label_text(each) for each in found]
        if isinstance(field := self.form.fields.get("value"), QLineEdit):
            complete_from(field, levels)
            field.setPlaceholderText(shortened(", ".join(levels[:6]), 200) or "a value")
        else:
            self.levels.show_names(names or [(level, level) for level in levels])

    def _show(self, table: Table) -> None:
        """What the step changed or made comes first."""
        table = table.with_recipe(*table.recipe[: None if self._place is None else self._place + 1])
        stage, after = table.stages[-1], table.columns
        first = [name for name in after if name in stage.step.columns or name not in self._before]
        columns = {name: after[name] for name in (*first, *after)}
        self.show_table(table, columns, f"{stage.step}{': ' * bool(stage.effect)}{stage.effect}.")


def _insert(field: QLineEdit, text: str) -> None:
    field.insert(text)
    field.setFocus(Qt.FocusReason.OtherFocusReason)
