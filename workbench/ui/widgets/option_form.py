"""A form made from option declarations."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.core.errors import InputError
from workbench.core.options import Configurable, Option
from workbench.ui.widgets.parts import column, combo, label, set_role, tip


class OptionForm(QWidget):
    """`value` is always valid: a field that is not keeps its last good value, and says why."""

    changed = Signal(object)

    def __init__(
        self, value: Configurable, hidden: Collection[str] = (), least_width: int = 180
    ) -> None:
        super().__init__()
        self._least_width = least_width
        self.value: Any = value
        self.fields: dict[str, QWidget] = {}
        self.form = QFormLayout(horizontalSpacing=14, verticalSpacing=6)
        self.error = label(role="danger", wrap=True)
        self._errors: dict[str, str] = {}
        self._hidden: Collection[str] = ()
        for name, option in sorted(value.options().items(), key=lambda pair: pair[0] == "seed"):
            if len(option.choices) != 1 and name not in hidden:
                self._add_field(name, option)
        self.setLayout(column(self.form, self.error))
        self.show_value(value)

    def show_value(self, value: Configurable) -> None:
        self.value = value
        self._errors.clear()
        for name, field in self.fields.items():
            setting = getattr(value, name)
            if isinstance(field, QComboBox):
                field.setCurrentIndex(max(field.findData(setting), 0))
            elif isinstance(field, QCheckBox):
                field.setChecked(setting)
            elif isinstance(field, QLineEdit):
                with QSignalBlocker(field):
                    field.setText("" if setting is None else str(setting))
        self._refresh()

    def hide_fields(self, names: Collection[str]) -> None:
        self._hidden = names
        self._refresh()

    def suggest(self, name: str, values: Sequence[str]) -> None:
        """For an option whose values depend on the file."""
        if isinstance(box := self.fields.get(name), QComboBox):
            _list(box, self.value.options()[name], {value: value for value in values})
            box.setCurrentIndex(max(box.findData(getattr(self.value, name)), 0))

    def _add_field(self, name: str, option: Option) -> None:
        field: QWidget
        if option.choices or option.suggestions is not None:
            box = field = combo(option.label)
            words = option.choices or option.suggestions or {}
            _list(
                box, option, {choice: text[0].upper() + text[1:] for choice, text in words.items()}
            )
            box.activated.connect(lambda index: self._set(name, box.itemData(index)))
        elif option.kind is bool:
            field = QCheckBox()
            field.clicked.connect(lambda: self._set(name, not getattr(self.value, name)))
        else:
            field = QLineEdit(placeholderText=option.none_means or "")
            field.textChanged.connect(lambda text: self._set(name, option.parse(text)))
        caption = label(option.label)
        field.setAccessibleName(option.label)
        field.setMinimumWidth(self._least_width)
        for widget in (caption, field):
            widget.setToolTip(tip(option.help))
        self.form.addRow(caption, field)
        self.fields[name] = field

    def _set(self, name: str, setting: object) -> None:
        try:
            self.value = self.value.with_options(**{name: setting})
        except InputError:
            option = self.value.options()[name]
            self._errors[name] = f"{option.label} must be {option.allowed}."
        else:
            self._errors.pop(name, None)
            self.changed.emit(self.value)
        self._refresh()

    def _refresh(self) -> None:
        for name, field in self.fields.items():
            set_role(field, "invalid" if name in self._errors else "")
            self.form.setRowVisible(field, self.value.applies(name) and name not in self._hidden)
        errors = [text for name, text in self._errors.items() if self.value.applies(name)]
        self.error.setText(" ".join(errors))
        self.error.setVisible(bool(errors))


def _list(box: QComboBox, option: Option, words: Mapping[str, str]) -> None:
    box.clear()
    if option.none_means:
        box.addItem(option.none_means.capitalize(), None)
    for value, text in words.items():
        box.addItem(text, value)
