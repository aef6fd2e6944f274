"""One column: its statistics, what was decided about it, and its histogram."""

from PySide6.QtWidgets import QFrame

from workbench.core.wording import percent
from workbench.data.distribution import distribution_of
from workbench.data.profile import KIND_WORDS, ColumnProfile
from workbench.state.workspace import Workspace
from workbench.ui.preprocess.histogram import Histogram
from workbench.ui.widgets.parts import ElidedLabel, button, column, label, row, tip


class Summary(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace, self._column = workspace, ""
        self.name, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.statistics, self.histogram = label(wrap=True), Histogram()
        self.predict_button = button(
            "Predict this column", lambda: workspace.data.set_target(self._column)
        )
        top = row(self.name, self.facts, self.predict_button, gap=12, grow=self.facts)
        self.setLayout(
            column(
                top, self.statistics, self.histogram, margins=(14, 10, 12, 6), grow=self.histogram
            )
        )

    def show_column(self, profile: ColumnProfile) -> None:
        prepared = self._workspace.data.current
        assert prepared
        self._column, frame = profile.name, prepared.table.frame
        self.name.setText(profile.name)
        gaps = (
            f"{percent(profile.missing / len(frame))} missing"
            if profile.missing
            else "none missing"
        )
        self.facts.setText(f"{KIND_WORDS[profile.kind]}  ·  {gaps}")
        unbroken = (
            f"{name}: {value}".replace(" ", "\N{NO-BREAK SPACE}")
            for name, value in profile.statistics
        )
        self.statistics.setText("     ".join(unbroken))
        is_target = profile.name == prepared.question.target
        self.predict_button.setEnabled(not is_target)
        self.predict_button.setToolTip(
            tip("It is the target." if is_target else "Make it the target.")
        )
        self._workspace.jobs.run(
            self,
            "",
            lambda _: distribution_of(
                frame[profile.name], prepared.row_classes, len(prepared.class_names)
            ),
            self.histogram.show_distribution,
        )
