"""The frame around everything. It appears at once; the tabs load behind the welcome screen."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from workbench.core.resources import SAMPLES
from workbench.state.compiler import PREPARING, Compiler
from workbench.state.jobs import Failure, Jobs
from workbench.state.preferences import Preferences
from workbench.ui.menus import Menus
from workbench.ui.style import apply_theme
from workbench.ui.welcome import Welcome
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.parts import column, framed
from workbench.ui.widgets.status import StatusStrip

if TYPE_CHECKING:
    from workbench.ui.work_area import WorkArea

_FILTERS = (
    "Tables (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.arff *.parquet)",
    "All files (*)",
)


class MainWindow(QMainWindow):
    warmed_up = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.preferences, self.jobs = Preferences(settings, self), Jobs(self)
        apply_theme(self.preferences.theme)
        self._compiler = Compiler()
        self.work_area: WorkArea | None = None
        self._file_to_open: Path | None = None
        self.welcome, self.banner = Welcome(self.preferences), Banner()
        self.status, self._pages = StatusStrip(self.jobs), QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.menus = Menus(self)
        self._body = column(self.banner, self._pages, self.status, gap=0, grow=self._pages)
        self.setCentralWidget(framed(self._body, role=""))
        self.banner.setStyleSheet("Banner { margin: 8px 12px 0 12px; }")
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))

        self.welcome.browse_requested.connect(self.browse)
        self.welcome.file_chosen.connect(self.open_file)
        self.jobs.failed.connect(self.show_failure)
        self.preferences.theme_changed.connect(lambda: apply_theme(self.preferences.theme))
        self.status.set_standing("" if self._compiler.is_finished else f"{PREPARING}…")
        QTimer.singleShot(0, self, self._load_tabs)

    def browse(self) -> None:
        recent = self.preferences.recent_files
        dialog = QFileDialog(
            self, "Open a spreadsheet", str(recent[0].parent if recent else Path.home())
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(_FILTERS)
        dialog.fileSelected.connect(lambda name: self.open_file(Path(name)))
        dialog.open()

    def open_file(self, path: Path) -> None:
        self.banner.hide()
        if self.work_area:
            self.work_area.workspace.data.open(path.absolute())
        else:
            self._file_to_open = path
            self.status.say(f"Opening {path.name}…")

    def show_failure(self, failure: Failure) -> None:
        offer = "Copy details" if failure.details else ""
        self.banner.say(
            failure.message,
            "error",
            offer,
            lambda: QGuiApplication.clipboard().setText(failure.details),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self._compiler.close()
        self.jobs.close()
        super().closeEvent(event)

    def _load_tabs(self) -> None:
        module = "workbench.ui.work_area"
        self.jobs.run("importing", "", lambda _: import_module(module), lambda _: self._add_tabs())

    def _add_tabs(self) -> None:
        from workbench.state.workspace import Workspace, load_everything
        from workbench.ui.work_area import WorkArea

        self.work_area = WorkArea(
            Workspace(self.jobs, self._compiler, self.preferences), self.status
        )
        self._body.insertWidget(0, self.work_area.header)
        self._pages.addWidget(self.work_area)
        self.menus.attach(self.work_area)
        self.work_area.workspace.data.opened.connect(self._on_opened)
        if self._file_to_open:
            self.status.say("")
            self.open_file(self._file_to_open)
        compiler = self._compiler
        self.jobs.run("loading", "", lambda p: load_everything(compiler, p), self._on_loaded)

    def _on_loaded(self, _: None) -> None:
        self.status.set_standing("")
        self.warmed_up.emit()

    def _on_opened(self) -> None:
        assert self.work_area and self.work_area.workspace.data.current
        table = self.work_area.workspace.data.current.table
        self.banner.hide()
        self.setWindowTitle(table.name)
        self._pages.setCurrentWidget(self.work_area)
        self.work_area.header.show()
        self.work_area.classify.grow_button.setFocus()
        if table.path and table.path.parent != SAMPLES:
            self.preferences.add_recent(table.path)


def _dropped_file(dropped: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()), None)
