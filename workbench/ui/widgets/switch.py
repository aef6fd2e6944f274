"""Joined buttons of which one is down."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QSizePolicy

from workbench.ui.widgets.parts import button, row


class Switch(QFrame):
    chosen = Signal(int)

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.setProperty("role", "switch")
        self.buttons = [button(name) for name in names]
        self._group = QButtonGroup(self)
        for index, each in enumerate(self.buttons):
            each.setCheckable(True)
            self._group.addButton(each, index)
        self.setLayout(row(*self.buttons, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons[0].setChecked(True)
        self._group.idClicked.connect(self.chosen)

    def choose(self, index: int) -> None:
        self.buttons[index].setChecked(True)
        self.chosen.emit(index)
