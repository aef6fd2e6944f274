"""Choosing what to export, with a live preview."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from workbench.drawing.figure import Panel
from workbench.state.exporter import Exporter, Preview
from workbench.state.jobs import Failure
from workbench.ui.widgets.files import ask_to_save
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import button, column, combo, label, named, row

_PREVIEW = QSizeF(760, 520)
_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


class ExportDialog(QDialog):
    def __init__(
        self,
        exporter: Exporter,
        panels: Sequence[Panel],
        verdict: str,
        only: str | None,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export image")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._exporter, self._panels, self._verdict = exporter, panels, verdict
        self.which, self.format = combo("Trees"), combo("Format")
        if len(panels) > 1:
            self.which.addItem("All, side by side")
        for panel in panels:
            self.which.addItem(panel.name, panel.name)
        self.which.setCurrentIndex(max(self.which.findData(only), 0))
        for suffix, words in _FORMATS.items():
            self.format.addItem(words, suffix)
        self.format.setCurrentIndex(self.format.findData(exporter.last_path.suffix.lower()))
        self.form = OptionForm(exporter.options)
        self.form.form.insertRow(0, label("Trees"), self.which)
        self.form.form.insertRow(1, label("Format"), self.format)
        self.form.setFixedWidth(320)
        self.picture = named(QLabel(alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.picture.setFixedSize(_PREVIEW.toSize())
        self.size_note, self.problem = label(role="muted"), label(role="danger", wrap=True)
        self.copy_button = button("Copy", self._copy, help="Put the picture on the clipboard.")
        self.save_button = button("Save…", self._ask_where, "primary")
        self.save_button.setDefault(True)
        buttons = row(button("Close", self.reject), None, self.copy_button, self.save_button)
        side = column(self.form, self.size_note, self.problem, None, buttons)
        self.setLayout(row(self.picture, side, margins=(16, 16, 16, 16), gap=20))

        for signal in (self.which.activated, self.format.activated, self.form.changed):
            signal.connect(self._preview)
        self.finished.connect(exporter.stop_previewing)
        self._preview()

    @property
    def _chosen(self) -> tuple[list[Panel], str]:
        """The verdict is about all the trees, so it goes only with all."""
        panels = [each for each in self._panels if self.which.currentData() in (None, each.name)]
        return panels, self._verdict if len(panels) == len(self._panels) else ""

    def _preview(self) -> None:
        pixels = _PREVIEW * self.devicePixelRatio()
        self._exporter.preview(
            *self._chosen, self.form.value, pixels, self._show, self._show_failure
        )

    def _show(self, preview: Preview) -> None:
        pixmap = QPixmap.fromImage(preview.image)
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(pixmap)
        inches, pixels = preview.inches, (preview.inches * self.form.value.dpi).toSize()
        sizes = [f"{inches.width():.1f} × {inches.height():.1f} inches"]
        if self.format.currentData() == ".png":
            sizes.append(f"{pixels.width():,} × {pixels.height():,} pixels")
        self.size_note.setText("  ·  ".join(sizes))
        self._say(preview.warning or "", can_export=True)

    def _show_failure(self, failure: Failure) -> None:
        self.picture.clear()
        self.size_note.clear()
        self._say(failure.message, can_export=False)

    def _say(self, problem: str, *, can_export: bool) -> None:
        self.problem.setText(problem)
        self.save_button.setEnabled(can_export)
        self.copy_button.setEnabled(can_export)

    def _copy(self) -> None:
        self._exporter.copy(*self._chosen, self.form.value)
        self.accept()

    def _ask_where(self) -> None:
        suffix, source = self.format.currentData(), Path(self._panels[0].model.source_name).stem
        name = f"{source} {self.which.currentData() or 'trees'}"
        formats = {suffix: _FORMATS[suffix]} | _FORMATS
        ask_to_save(
            self, "Save the picture", self._exporter.last_path.parent, name, formats, self._save
        )

    def _save(self, path: Path) -> None:
        self._exporter.save(*self._chosen, self.form.value, path)
        self.accept()
