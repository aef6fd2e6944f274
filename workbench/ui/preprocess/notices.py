"""The bar that lists what was decided."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from workbench.state.data import DataState
from workbench.ui.widgets.parts import ElidedLabel, button, column, named, row


class NoticeBar(QFrame):
    change_requested = Signal()

    def __init__(self, data: DataState) -> None:
        super().__init__()
        self.hide()
        self.setProperty("role", "note")
        self._data = data
        self.line = ElidedLabel()
        self.all = named(QPlainTextEdit(readOnly=True), "What was decided")
        self.all.hide()
        self.all.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more_button = button("", self._toggle, "link")
        change = button(
            "Change…", self.change_requested.emit, "link", "Change how the file is read."
        )
        self.ignore_button = button(
            "", self._ignore_suspects, "link", "Stop using what seems to give the answer away."
        )
        top = row(self.line, self.ignore_button, self.more_button, change, gap=2, grow=self.line)
        self.setLayout(column(top, self.all, margins=(10, 4, 6, 4), gap=2))
        data.changed.connect(self._refresh)

    def _ignore_suspects(self) -> None:
        assert self._data.current
        self._data.set_role(self._data.current.suspects, "ignored")

    def _toggle(self) -> None:
        self.all.setVisible(self.all.isHidden())
        self._refresh()

    def _refresh(self) -> None:
        assert self._data.current
        prepared = self._data.current
        is_open = not self.all.isHidden()
        lines = [str(each) for each in prepared.notices]
        self.setVisible(bool(lines))
        self.ignore_button.setText("Ignore them" if len(prepared.suspects) > 1 else "Ignore it")
        self.ignore_button.setVisible(bool(prepared.suspects))
        self.line.setText("What was decided" if is_open else " ".join(lines))
        self.all.setPlainText("\n".join(lines))
        self.all.setFixedHeight(min(len(lines), 8) * self.fontMetrics().lineSpacing() + 24)
        self.more_button.setText(
            "Hide" if is_open else f"Show all {len(lines)}" if len(lines) > 1 else "Show"
        )
