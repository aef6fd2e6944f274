"""Starting the window."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtGui import QCursor, QIcon
from PySide6.QtWidgets import QApplication

from workbench.core.resources import RESOURCES
from workbench.state.jobs import Failure
from workbench.ui.main_window import MainWindow

_SWITCH_SECONDS = 0.0005  # Python code on a worker must not keep the window waiting.
_COLLECT_MILLISECONDS = 1000
_TICKS_BETWEEN_FULL_COLLECTIONS, _TICKS_OF_A_LULL = 30, 4
_MANY_NEW_OBJECTS = 50_000


class Collector(QObject):
    """Collects garbage on the window's thread only: on a worker it would destroy Qt objects."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        gc.disable()
        self._jobs, self._pointer = window.jobs, QCursor.pos()
        self._ticks = self._calm = 0
        window.jobs.changed.connect(self._stir)
        self._timer = QTimer(self, interval=_COLLECT_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        window.warmed_up.connect(self._start)

    def _start(self) -> None:
        gc.freeze()  # The libraries' objects stay for good, and would only slow each pass.
        self._timer.start()

    def _collect(self) -> None:
        """A full pass can take long, so it waits for a lull. Most of a job's objects go with it."""
        pointer, self._pointer = self._pointer, QCursor.pos()
        self._ticks += 1
        self._calm = self._calm + 1 if self._jobs.is_idle and pointer == self._pointer else 0
        if self._ticks >= _TICKS_BETWEEN_FULL_COLLECTIONS and self._calm >= _TICKS_OF_A_LULL:
            self._ticks = 0
            gc.collect()
        elif self._jobs.is_idle or gc.get_count()[0] < _MANY_NEW_OBJECTS:
            gc.collect(1)

    def _stir(self) -> None:
        self._calm = 0


def create_window(settings: QSettings | None = None) -> MainWindow:
    """Needs a `QApplication`."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    QApplication.setApplicationName("tree-workbench")
    QApplication.setApplicationDisplayName("Tree Workbench")
    QApplication.setWindowIcon(QIcon(str(RESOURCES / "icons" / "application.svg")))
    window = MainWindow(settings or QSettings("tree-workbench", "tree-workbench"))
    Collector(window)
    return window


def run(path: Path | None = None) -> int:
    application = QApplication(sys.argv[:1])
    window = create_window()

    def show_error(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        window.show_failure(Failure.of(error))

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    if path:
        window.open_file(path)
    return application.exec()
