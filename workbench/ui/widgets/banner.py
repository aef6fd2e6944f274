"""A message in place, with at most one thing to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from workbench.core.wording import shortened
from workbench.state.jobs import Failure, Jobs
from workbench.ui.widgets.parts import button, label, literal, row, set_role, tool_button

_LONGEST = 600


class Banner(QFrame):
    def __init__(self, *, closable: bool = True) -> None:
        super().__init__()
        self.hide()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._action: Callable[[], object] | None = None
        self.action_button = button("", lambda: self._action and self._action(), "link")
        close = tool_button("Dismiss", self.hide, picture="close")
        self.setLayout(
            row(self.message, self.action_button, close, margins=(10, 3, 4, 3), grow=self.message)
        )
        close.setVisible(closable)
        self.setMinimumHeight(32)

    def say(
        self, text: str, role: str, offer: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self.message.setText(shortened(text, _LONGEST))
        self.action_button.setText(literal(offer))
        self.action_button.setVisible(bool(offer))
        self._action = action
        set_role(self, role)
        self.show()


class RefusalBanner(Banner):
    """Why a tab's work was refused. The tab knows when that is past, which the window cannot."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs

    def tell(self, failure: Failure) -> None:
        if failure.details:
            self._jobs.failed.emit(failure)
        else:
            self.say(failure.message, "error")
