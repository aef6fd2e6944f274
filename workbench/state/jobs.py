"""The one way to run work: in a thread, with progress, cancelling and errors as signals."""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from workbench.core.errors import Cancelled, InputError
from workbench.core.progress import Progress, of_this_thread
from workbench.state.pulse import Pulse

_NICENESS = 5  # When every core is busy, the window goes first.
_SECONDS_BETWEEN_REPORTS = 0.05


@dataclass(frozen=True)
class Failure:
    message: str
    details: str = ""
    """A traceback, if the fault is ours rather than the input's."""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        if isinstance(error, InputError):
            return cls(str(error))
        if isinstance(error, MemoryError):
            return cls("There is not enough memory for this. Try fewer rows or columns.")
        message = f"Something went wrong ({type(error).__name__}: {error}). Your work is intact."
        return cls(message, "".join(traceback.format_exception(error)))


class Job(QThread):
    """Its signals carry the job itself, so that one receiver can serve them all."""

    produced = Signal(object, object)
    failed = Signal(object, object)
    progressed = Signal(object)
    ended = Signal(object)

    def __init__(
        self,
        label: str,
        work: Callable[[Progress], Iterable[Any]],
        on_outcome: Callable[[Any], None],
        on_failure: Callable[[Failure], None],
        pulse: Pulse,
    ) -> None:
        super().__init__()
        self.label, self.fraction = label, 0.0
        self.is_quiet = not label
        self.on_outcome, self.on_failure = on_outcome, on_failure
        self.progress = Progress(self._report, pulse.give_way)
        self._work, self._reported_at = work, 0.0

    def run(self) -> None:
        if sys.platform == "linux":  # There Qt's priorities do nothing, and niceness is a thread's.
            os.nice(_NICENESS)
        token = of_this_thread.set(self.progress)
        try:
            self.progress.check()
            for outcome in self._work(self.progress):
                self.produced.emit(self, outcome)
        except Cancelled:
            pass
        except BaseException as error:  # Native libraries panic outside `Exception`.
            self.failed.emit(self, Failure.of(error))
        of_this_thread.reset(token)
        self.ended.emit(self)

    def release(self) -> None:
        """Let go of the work's data now; the collector, which runs rarely, would keep it."""
        del self._work, self.on_outcome, self.on_failure, self.progress

    def _report(self, fraction: float, label: str) -> None:
        is_news = label != self.label
        self.fraction, self.label = fraction, label
        if is_news or time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self.progressed.emit(self)


class Jobs(QObject):
    """Owns every thread. Each lane runs one job: a newer one cancels and silences the last."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._lanes: dict[object, Job] = {}
        self._running: set[Job] = set()
        self._is_closed, self._pulse = False, Pulse(self)

    def run[Outcome](
        self,
        lane: object,
        label: str,
        work: Callable[[Progress], Outcome],
        on_outcome: Callable[[Outcome], None],
        on_failure: Callable[[Failure], None] | None = None,
    ) -> None:
        """A job with no label is quiet: it shows no progress and the user cannot cancel it."""
        self.stream(lane, label, lambda progress: [work(progress)], on_outcome, on_failure)

    def stream[Outcome](
        self,
        lane: object,
        label: str,
        work: Callable[[Progress], Iterable[Outcome]],
        on_outcome: Callable[[Outcome], None],
        on_failure: Callable[[Failure], None] | None = None,
    ) -> None:
        """Like `run`, for work that yields outcomes as it goes."""
        if self._is_closed:
            return
        if previous := self._lanes.get(lane):
            previous.progress.cancel()
        job = self._lanes[lane] = Job(
            label, work, on_outcome, on_failure or self.failed.emit, self._pulse
        )
        job.produced.connect(self._deliver)
        job.failed.connect(self._deliver_failure)
        job.progressed.connect(self._announce)
        job.ended.connect(self._retire)
        self._running.add(job)
        self._pulse.expect_work()
        job.start(QThread.Priority.LowPriority)
        self.changed.emit()

    @property
    def current(self) -> Job | None:
        """The job whose progress should be shown."""
        return next((job for job in reversed(self._lanes.values()) if not job.is_quiet), None)

    @property
    def is_idle(self) -> bool:
        return not self._running

    def is_busy(self, lane: object) -> bool:
        return lane in self._lanes

    def cancel(self, lane: object) -> None:
        if job := self._lanes.pop(lane, None):
            job.progress.cancel()
            self.changed.emit()

    def cancel_visible(self) -> None:
        for lane in [lane for lane, job in self._lanes.items() if not job.is_quiet]:
            self.cancel(lane)

    def close(self) -> None:
        """Stop everything and wait: dropping a running thread would abort the process."""
        self._is_closed = True
        self._lanes.clear()
        for job in self._running:
            job.progress.cancel()
        self._pulse.rest()
        for job in self._running:
            job.wait()

    def _deliver(self, job: Job, outcome: object) -> None:
        if job in self._lanes.values():
            job.on_outcome(outcome)

    def _deliver_failure(self, job: Job, failure: Failure) -> None:
        if job in self._lanes.values():
            job.on_failure(failure)

    def _announce(self, _job: Job) -> None:
        self.changed.emit()

    def _retire(self, job: Job) -> None:
        job.wait()
        self._running.discard(job)
        if not self._running:
            self._pulse.rest()
        self._lanes = {lane: other for lane, other in self._lanes.items() if other is not job}
        job.deleteLater()
        job.release()
        self.changed.emit()
