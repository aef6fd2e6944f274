"""Choosing what to export, with a live preview."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QFontDatabase, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QStackedWidget, QWidget

from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look, PictureOptions
from workbench.export.formats import FORMATS, TEXT_FORMATS
from workbench.state.exporter import Order, Preview
from workbench.state.jobs import Failure
from workbench.state.workspace import Workspace
from workbench.ui.widgets.files import ask_to_save
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import button, column, combo, label, named, row, scrolling

_PREVIEW = QSizeF(780, 580)
Subjects = Mapping[str, Sequence[Panel]]


class ExportDialog(QDialog):
    def __init__(
        self,
        workspace: Workspace,
        subjects: Subjects,
        verdict: str,
        parent: QWidget,
        only: str | None = None,
    ) -> None:
        """The `verdict` goes with the first of the `subjects`."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._exporter, board = workspace.exporter, workspace.board
        self._verdict, self._subjects = verdict, subjects
        self.which, self.format = combo("Trees"), combo("Format")
        self.which.addItems(list(self._subjects))
        self.which.setCurrentIndex(max(self.which.findText(only or ""), 0))
        for suffix, words in FORMATS.items():
            self.format.addItem(words, suffix)
        self.format.setCurrentIndex(self.format.findData(self._exporter.last_path.suffix.lower()))
        first = next(iter(subjects.values()))[0]
        look = board.look if any(x.model is first.model for x in board.views.values()) else Look()
        self.form = OptionForm(self._exporter.options_for(look), hidden=["branch"])
        self.form.suggest("rate_of", first.model.target.class_names)
        self.form.form.insertRow(0, label("Trees"), self.which)
        self.form.form.insertRow(1, label("Format"), self.format)
        self.form.form.setVerticalSpacing(4)
        self.picture = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.text = named(
            QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap),
            "Preview",
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.size_note, self.problem = label(role="muted"), label(role="danger", wrap=True)
        self.copy_button = button("Copy", self._copy, help="Put it on the clipboard.")
        self.save_button = button("Save…", self._ask_where, "primary")
        self.save_button.setDefault(True)
        self._lay_out()

        for signal in (self.which.activated, self.format.activated, self.form.changed):
            signal.connect(self._preview)
        self.finished.connect(self._exporter.stop_previewing)
        self._preview()

    def _lay_out(self) -> None:
        self._previews = QStackedWidget()
        self._previews.setFixedSize(_PREVIEW.toSize())
        self._previews.addWidget(self.picture)
        self._previews.addWidget(self.text)
        settings = scrolling(column(self.form, None, margins=(0, 0, 4, 0)))
        settings.setFixedWidth(350)
        self.form.setProperty("role", "small")
        buttons = row(button("Close", self.reject), None, self.copy_button, self.save_button)
        side = column(settings, self.problem, self.size_note, buttons, grow=settings)
        self.setLayout(row(self._previews, side, margins=(16, 16, 16, 16), gap=16))

    @property
    def _order(self) -> Order:
        """The verdict is about all the trees, so it goes only with all."""
        options: PictureOptions = self.form.value
        options = options.with_options(pages=options.pages and self.format.currentData() == ".pdf")
        remark = "" if self.which.currentIndex() else self._verdict
        return Order(
            self._subjects[self.which.currentText()], options, remark, self.format.currentData()
        )

    def _preview(self) -> None:
        suffix = self.format.currentData()
        unused = {
            "pages": suffix != ".pdf",
            "dpi": suffix != ".png",
            "differences": len(self._order.panels) < 2,
        }
        self.form.hide_fields(
            [name for name in self.form.fields if suffix in TEXT_FORMATS or unused.get(name)]
        )
        self._exporter.preview(
            self._order, _PREVIEW * self.devicePixelRatio(), self._show, self._show_failure
        )

    def _show(self, preview: Preview) -> None:
        pixmap = QPixmap.fromImage(preview.image)
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(pixmap)
        self.text.setPlainText(preview.text)
        self._previews.setCurrentWidget(self.text if preview.text else self.picture)
        self._say(preview.size, preview.warning or "", can_export=True)

    def _show_failure(self, failure: Failure) -> None:
        self.picture.clear()
        self._say("", failure.message, can_export=False)

    def _say(self, size: str, problem: str, *, can_export: bool) -> None:
        self.size_note.setText(size)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.save_button.setEnabled(can_export)
        self.copy_button.setEnabled(can_export)

    def _copy(self) -> None:
        self._exporter.copy(self._order)
        self.accept()

    def _ask_where(self) -> None:
        panels = self._order.panels
        suffix = self.format.currentData()
        subject = "trees" if len(panels) > 1 else panels[0].name
        name = f"{Path(panels[0].model.source_name).stem} {subject}"
        ask_to_save(
            self,
            "Export",
            self._exporter.last_path.parent,
            name,
            {suffix: FORMATS[suffix]} | FORMATS,
            self._save,
        )

    def _save(self, path: Path) -> None:
        self._exporter.save(self._order, path)
        self.accept()


def subjects_on_board(workspace: Workspace) -> Subjects:
    panels, selection = workspace.board.panels, workspace.selection
    subjects: dict[str, Sequence[Panel]] = {"All, side by side": panels} if len(panels) > 1 else {}
    for panel in panels:
        subjects[panel.name] = [panel]
        is_selected = selection.tree_view is not None and selection.tree_view.model is panel.model
        if (
            is_selected
            and selection.node != panel.root
            and panel.model.tree.is_split[selection.node]
        ):
            subjects[f"{panel.name}, from the selected card"] = [
                replace(panel, root=selection.node)
            ]
    return subjects
