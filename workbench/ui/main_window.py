"""The frame around everything. It appears at once; the tabs load behind the welcome screen."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.core.resources import SAMPLES
from workbench.state.compiler import PREPARING, Compiler
from workbench.state.jobs import Failure, Jobs
from workbench.state.preferences import Preferences
from workbench.ui.menus import Menus
from workbench.ui.messages import show_fault
from workbench.ui.style import apply_theme
from workbench.ui.welcome import Welcome
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.files import ask_to_open
from workbench.ui.widgets.parts import column, framed
from workbench.ui.widgets.status import StatusStrip

if TYPE_CHECKING:
    from workbench.data.table import Table
    from workbench.ui.work_area import WorkArea

_WATCH_MILLISECONDS = 2000
_USUAL_SIZE = QSize(1440, 900)
_FRAME = QSize(20, 60)  # About what a title bar and borders take.


class MainWindow(QMainWindow):
    warmed_up = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.preferences = Preferences(settings, self)
        self.jobs = Jobs(self)
        apply_theme(self.preferences.theme)
        self._compiler = Compiler()
        self.work_area: WorkArea | None = None
        self._early_wish: Callable[[WorkArea], None] | None = None
        self._reported_as_outdated: Table | None = None
        self._was_asked = False
        self.welcome = Welcome(self.preferences)
        self.banner = Banner()
        self.status = StatusStrip(self.jobs)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.menus = Menus(self)
        self._body = column(self.banner, self._pages, self.status, gap=0, grow=self._pages)
        self.setCentralWidget(framed(self._body, role=""))
        self.banner.setStyleSheet("Banner { margin: 8px 12px 0 12px; }")
        self.setAcceptDrops(True)
        self._place()

        self.welcome.browse_requested.connect(self.browse)
        self.welcome.paste_requested.connect(self.paste)
        self.welcome.file_chosen.connect(self.open_file)
        self.jobs.failed.connect(self.show_failure)
        self.preferences.theme_changed.connect(lambda: apply_theme(self.preferences.theme))
        self.status.set_standing("" if self._compiler.is_finished else f"{PREPARING}…")
        QTimer.singleShot(0, self, self._load_tabs)

    def browse(self) -> None:
        ask_to_open(self, self.preferences.last_folder, self.open_file)

    def open_file(self, path: Path) -> None:
        self._with_area(f"Opening {path.name}…", lambda area: area.open_file(path.absolute()))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._with_area("Opening the pasted cells…", lambda area: area.paste(text))

    def quit(self) -> None:
        """As the user does. Closed in any other way, it keeps the autosave of unsaved work."""

        def close() -> None:
            self._was_asked = True
            self.close()

        if self.work_area:
            self.work_area.project_actions.leave(close)
        else:
            close()

    def show_failure(self, failure: Failure) -> None:
        if failure.details:
            show_fault(self, failure)
        else:
            self.banner.say(failure.message, "error")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.work_area and self.work_area.workspace.project.is_unsaved:
            event.ignore()
            self.quit()
            return
        self.preferences.set_geometry(self.saveGeometry())
        self.hide()
        self._compiler.close()
        self.jobs.close()
        if self.work_area:
            self.work_area.workspace.data.close()
            self.work_area.workspace.project.close(keeps_copy=not self._was_asked)
        super().closeEvent(event)

    def _place(self) -> None:
        """Where it last was; Qt brings it back from a screen that has gone."""
        if not self.restoreGeometry(self.preferences.geometry):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_USUAL_SIZE))
            if (room - _FRAME).boundedTo(_USUAL_SIZE) != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _with_area(self, meanwhile: str, wish: Callable[[WorkArea], None]) -> None:
        """Now, or as soon as the tabs have loaded."""
        self.banner.hide()
        if self.work_area:
            wish(self.work_area)
        else:
            self._early_wish = wish
            self.status.say(meanwhile)

    def _hide_error(self) -> None:
        if self.banner.property("role") == "error":
            self.banner.hide()

    def _on_open_failed(self, path: Path, failure: Failure) -> None:
        self.show_failure(failure)
        if not failure.details and self.work_area and self.work_area.settings_could_help(path):
            self.banner.say(
                failure.message,
                "error",
                "Import settings…",
                partial(self._show_import_settings, path),
            )

    def _show_import_settings(self, path: Path) -> None:
        from workbench.ui.preprocess.import_dialog import ImportDialog

        assert self.work_area
        ImportDialog(self.work_area.workspace, path, self).open()

    def _offer_reload(self) -> None:
        assert self.work_area
        self.work_area.workspace.results.check_files()
        prepared = self.work_area.workspace.data.current
        table = prepared.table if prepared else None
        if table and table is not self._reported_as_outdated and table.is_outdated:
            self._reported_as_outdated = table
            self.banner.say(
                f"{table.name} has changed since it was read.",
                "note",
                "Reload",
                self.work_area.reload,
            )

    def _load_tabs(self) -> None:
        module = "workbench.ui.work_area"
        self.jobs.run(
            "importing",
            "",
            lambda _: import_module(module),
            lambda _: self._in_turns(self._add_tabs()),
        )

    def _in_turns(self, work: Iterator[None]) -> None:
        """Let the window answer between the parts of work that only its own thread can do."""
        for _ in islice(work, 1):
            QTimer.singleShot(1, self, partial(self._in_turns, work))

    def _add_tabs(self) -> Iterator[None]:
        from workbench.state.workspace import Workspace, load_everything
        from workbench.ui.classify.details.panel import Details
        from workbench.ui.classify.tab import ClassifyTab
        from workbench.ui.preprocess.tab import PreprocessTab
        from workbench.ui.work_area import WorkArea

        workspace = Workspace(self.jobs, self._compiler, self.preferences)
        details = Details(workspace)
        yield
        classify = ClassifyTab(workspace, details)
        yield
        preprocess = PreprocessTab(workspace)
        yield
        self.work_area = WorkArea(workspace, preprocess, classify, self.status)
        self._body.insertWidget(0, self.work_area.header)
        self._pages.addWidget(self.work_area)
        self.menus.attach(self.work_area)
        workspace.data.opened.connect(self._on_opened)
        workspace.project.changed.connect(self._show_title)
        workspace.data.open_failed.connect(self._on_open_failed)
        workspace.data.changed.connect(self.banner.hide)
        self.work_area.currentChanged.connect(self._hide_error)
        self.work_area.import_requested.connect(self._show_import_settings)
        watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        watch.timeout.connect(self._offer_reload)
        watch.start()
        if self._early_wish:
            self.status.say("")
            self._with_area("", self._early_wish)
        self.work_area.project_actions.offer_recovery()
        compiler = self._compiler
        self.jobs.run("loading", "", lambda p: load_everything(compiler, p), self._on_loaded)

    def _on_loaded(self, _: None) -> None:
        self.status.set_standing("")
        self.warmed_up.emit()

    def _show_title(self) -> None:
        assert self.work_area
        self.setWindowTitle(self.work_area.workspace.project.title.replace("[*]", "[*][*]") + "[*]")
        self.setWindowModified(self.work_area.workspace.project.is_unsaved)

    def _on_opened(self) -> None:
        assert self.work_area and self.work_area.workspace.data.current
        table = self.work_area.workspace.data.current.table
        self._pages.setCurrentWidget(self.work_area)
        self.work_area.header.show()
        self.work_area.classify.grow_button.setFocus()
        if (
            table.path
            and table.path.parent != SAMPLES
            and table.path.exists()
            and not self.work_area.workspace.data.is_pasted
        ):
            self.preferences.add_recent(table.path)


def _dropped_file(dropped: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()), None)
