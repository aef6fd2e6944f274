"""The strip at the foot of the window: a legend, a passing message, and the running job."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.state.jobs import Jobs
from workbench.ui.widgets.parts import ElidedLabel, button, named, row

_STEPS = 1000
_MESSAGE_MILLISECONDS = 8000
_DELAY_MILLISECONDS = 150  # Quicker jobs would only flicker.


class StatusStrip(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._message, self._standing = jobs, "", ""
        self.text = ElidedLabel(role="muted")
        self.bar = named(QProgressBar(maximum=_STEPS, textVisible=False), "Progress")
        self.bar.setFixedWidth(160)
        self.cancel_button = button(
            "Cancel", jobs.cancel_visible, "link", "Stop the running work (Esc)"
        )
        self._slot = row()
        self.setLayout(
            row(
                self._slot,
                self.text,
                self.bar,
                self.cancel_button,
                margins=(14, 0, 12, 2),
                grow=self._slot,
            )
        )
        self._slot.addStretch()
        self.setFixedHeight(30)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._expiry.timeout.connect(lambda: self.say(""))
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._delay.timeout.connect(self._refresh)
        jobs.changed.connect(self._on_jobs_changed)
        self._refresh()

    def add_legend(self, legend: QWidget) -> None:
        self._slot.insertWidget(0, legend, 1)

    def say(self, message: str) -> None:
        self._message = message
        if message:
            self._expiry.start()
        self._refresh()

    def set_standing(self, text: str) -> None:
        """What to show when there is nothing else."""
        self._standing = text
        self._refresh()

    def _on_jobs_changed(self) -> None:
        if self._jobs.current is None or not self.bar.isHidden():
            self._refresh()
        elif not self._delay.isActive():
            self._delay.start()

    def _refresh(self) -> None:
        job = self._jobs.current
        self.text.setText(f"{job.label}…" if job else self._message or self._standing)
        self.bar.setUpdatesEnabled(False)  # Else it has the whole window painted there and then.
        self.bar.setValue(round(job.fraction * _STEPS) if job else 0)
        self.bar.setUpdatesEnabled(True)
        self.bar.setVisible(job is not None)
        self.cancel_button.setVisible(job is not None)
