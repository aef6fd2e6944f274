"""What the Classify tab says before there are trees."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core.wording import counted, quoted, shortened
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import button, column, label, row, scrolling, set_role

_MOST_NOTICES = 8


class Invitation(QFrame):
    columns_requested = Signal()
    import_requested = Signal()
    history_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace = workspace
        self.heading, self.advice = label(role="heading", wrap=True), label(wrap=True)
        self._decided = label("What was decided", "strong")
        self.notices = label(role="muted", wrap=True)
        link = button("See the columns and rows", self.columns_requested.emit)
        self._history_button = button("Earlier results", self.history_requested.emit)
        text = QWidget()
        text.setFixedWidth(660)
        text.setLayout(
            column(
                self.heading,
                self.advice,
                column(self._decided, self.notices, margins=(0, 14, 0, 8), gap=6),
                row(
                    link,
                    button("Import settings…", self.import_requested.emit),
                    self._history_button,
                    None,
                ),
            )
        )
        scroller = scrolling(column(None, row(None, text, None), None, margins=(0, 12, 0, 40)))
        self.setLayout(column(scroller, margins=(2, 2, 2, 2)))
        workspace.results.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (prepared := self._workspace.data.current) is None:
            return
        self._history_button.setVisible(bool(self._workspace.results.history))
        question, obstacle = prepared.question, self._workspace.results.obstacle
        target = quoted(shortened(question.target, 60))
        columns = counted(len(question.predictors), "column")
        self.heading.setText(
            "No trees can be grown yet" if obstacle else f"Ready to predict {target} from {columns}"
        )
        self.advice.setText(
            obstacle
            or "Press “Grow and compare”. To predict another column, choose it at the top right."
        )
        set_role(self.advice, "danger" if obstacle else "")
        lines = [shortened(str(notice), 300) for notice in prepared.notices]
        if len(lines) > _MOST_NOTICES:
            lines[_MOST_NOTICES - 1 :] = [
                f"{len(lines) - _MOST_NOTICES + 1} more are listed under Preprocess."
            ]
        self.notices.setText("\n".join(f"•  {line}" for line in lines))
        self._decided.setVisible(bool(lines))
        self.notices.setVisible(bool(lines))
