"""Overruling how a file is read, with a live preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.wording import counted, shortened
from workbench.data.columns import KIND_WORDS, Kind
from workbench.data.reading.formats import inapplicable_overrides
from workbench.data.reading_options import ReadingOptions
from workbench.data.table import Table
from workbench.state.edits import reread
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action
from workbench.ui.preprocess.preview_dialog import PreviewDialog
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import button, column, label, row
from workbench.ui.widgets.tables import fit_columns

_MOST_NOTICES = 9
_ADVICE = "To change a column’s kind, click its heading in the preview."


class ImportDialog(PreviewDialog):
    def __init__(self, workspace: Workspace, path: Path, parent: QWidget) -> None:
        super().__init__(
            workspace.explorer,
            f"How to read {shortened(path.name, 60)}",
            "Use these settings",
            parent,
        )
        self._data, self._path, current = workspace.data, path, workspace.data.current
        self._open = current.table if current and current.table.path == path else None
        self._sheet = self._open.sheet if self._open else None
        reading = current.choices.reading if current and self._open else ReadingOptions()
        self.form = OptionForm(
            reading.with_options(sheet=self._sheet), hidden=inapplicable_overrides(path)
        )
        self.form.suggest("sheet", self._open.sheets if self._open else ())
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.kind_menu = QMenu(self)
        reset = button("Automatic", self._reset, help="Let the reader decide everything again.")
        self.lay_out(
            column(self.form, label(_ADVICE, "muted", wrap=True), row(reset, None), None), 320
        )
        self.resize(1080, 580)

        self.form.changed.connect(self._on_changed)
        self.preview.horizontalHeader().sectionClicked.connect(self._offer_kinds)
        self.accepted.connect(self._apply)
        self._last: ReadingOptions = self.form.value

    def attempt(self) -> None:
        self.outcome.setText("Reading…")
        self.explorer.try_reading(self._path, self.form.value, self._show, self.show_failure)

    def _on_changed(self, reading: ReadingOptions) -> None:
        # These settings change the columns' names, by which their kinds are known.
        if any(
            getattr(reading, n) != getattr(self._last, n)
            for n in ("sheet", "header_row", "delimiter", "encoding")
        ):
            self.form.value = reading.with_options(kinds=())
        self._last = self.form.value
        self.settings_changed()

    def _reset(self) -> None:
        self.form.show_value(ReadingOptions(sheet=self.form.value.sheet))
        self._on_changed(self.form.value)

    def _show(self, table: Table) -> None:
        self._sheet = table.sheet
        self.form.suggest("sheet", table.sheets)
        size = f"{counted(len(table.frame), 'row')}, {counted(len(table.columns), 'column')}."
        notices = [str(each) for each in table.notices]
        if len(notices) > _MOST_NOTICES:
            notices[_MOST_NOTICES - 1 :] = [f"And {len(notices) - _MOST_NOTICES + 1} more."]
        self.show_table(table, table.columns, "\n".join([size, *notices]))
        kinds = zip(self.model.names, self.model.kinds, strict=True)
        self.model.headings = [
            (f"{shortened(name, 40)}\n{KIND_WORDS[kind]} ▾", "Click to change its kind.")
            for name, kind in kinds
        ]
        self.model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.model.names) - 1)
        self.preview.horizontalHeader().setFixedHeight(2 * self.fontMetrics().height() + 12)
        fit_columns(self.preview)

    def _offer_kinds(self, section: int) -> None:
        header = self.preview.horizontalHeader()
        name = self.model.names[section]
        self.kind_menu.clear()
        for kind, words in (*KIND_WORDS.items(), (None, "automatic")):
            add_action(self.kind_menu, words.capitalize(), partial(self._set_kind, name, kind))
        self.kind_menu.popup(
            header.mapToGlobal(QPoint(header.sectionViewportPosition(section), header.height()))
        )

    def _set_kind(self, name: str, kind: Kind | None) -> None:
        kinds = dict(self.form.value.kinds) | {name: kind}
        self.form.value = self.form.value.with_options(
            kinds=tuple((n, str(k)) for n, k in kinds.items() if k)
        )
        self.settings_changed()

    def _apply(self) -> None:
        """The same sheet keeps its steps and roles."""
        if self._open and self._open.sheet == self._sheet:
            self._data.edit(reread(self.form.value))
        else:
            self._data.open(self._path, self.form.value)
