"""Workers wait while the window is in a long burst, since Python runs one thread at a time."""

import threading
import time

from PySide6.QtCore import QObject, QTimer

_BEAT_MILLISECONDS = 8
_LONG_BURST, _LONGEST_WAIT = 0.02, 0.2


class Pulse(QObject):
    """Beats whenever the window has a moment to spare."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last, self._has_beaten = 0.0, threading.Event()
        self._timer = QTimer(self, interval=_BEAT_MILLISECONDS)
        self._timer.timeout.connect(self._beat)

    def expect_work(self) -> None:
        """Whatever starts a job tends to have more to do, and then to paint."""
        self._last = time.monotonic() - _LONG_BURST
        self._timer.start()
        QTimer.singleShot(0, self, self._beat)

    def rest(self) -> None:
        self._timer.stop()
        self._last = 0.0
        self._has_beaten.set()

    def give_way(self) -> None:
        """For any thread but the window's."""
        silence = time.monotonic() - self._last
        if (
            _LONG_BURST <= silence < _LONGEST_WAIT
            and threading.current_thread() is not threading.main_thread()
        ):
            self._has_beaten.clear()
            self._has_beaten.wait(_LONGEST_WAIT - silence)

    def _beat(self) -> None:
        self._last = time.monotonic()
        self._has_beaten.set()
