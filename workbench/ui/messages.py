"""Boxes that tell something or ask a question, without blocking the window."""

from collections.abc import Callable, Mapping
from typing import cast

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QPushButton, QWidget

from workbench import __version__
from workbench.core.wording import shortened
from workbench.state.jobs import Failure
from workbench.ui.widgets.parts import set_role

Role = QMessageBox.ButtonRole
Action = Callable[[], object]
Answers = Mapping[str, tuple[Role, Action | None]]
"""The usual one first."""

_CLOSE: Answers = {"Close": (Role.RejectRole, None)}
_STYLES = {Role.DestructiveRole: "danger"}


def ask(parent: QWidget, title: str, text: str, answers: Answers = _CLOSE) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = {box.addButton(name, role): action for name, (role, action) in answers.items()}
    for place, each in enumerate(actions):
        set_role(each, _STYLES.get(box.buttonRole(each), "") if place else "primary")
    box.setDefaultButton(next(iter(actions)))

    def answer() -> None:
        if action := actions.get(cast(QPushButton, box.clickedButton())):
            action()

    box.finished.connect(answer)
    box.open()
    return box


def show_about(parent: QWidget) -> None:
    text = (
        f"Tree Workbench {__version__}\n\nDecision trees that you can read, compare and show.\n\n"
        f"It uses Qt {qVersion()} under the LGPL, and the Inter typeface under the SIL Open Font "
        "License. It sends nothing over the network."
    )
    ask(parent, "About Tree Workbench", text).setIconPixmap(QGuiApplication.windowIcon().pixmap(64))


def show_fault(parent: QWidget, failure: Failure) -> None:
    """One at a time, as a fault in painting comes again with every frame."""
    if parent.findChild(QMessageBox, "fault"):
        return
    details = f"Tree Workbench {__version__}\n{failure.details}"
    answers = {
        **_CLOSE,
        "Copy details": (Role.ActionRole, lambda: QGuiApplication.clipboard().setText(details)),
    }
    box = ask(parent, "Something went wrong", shortened(failure.message, 400), answers)
    box.setObjectName("fault")
    box.setDetailedText(details)
