"""A chart under its heading and legend, with the button that saves it."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from workbench.drawing.legend import Key
from workbench.state.exporter import Exporter
from workbench.ui.widgets.chart import Chart
from workbench.ui.widgets.image_button import image_button
from workbench.ui.widgets.legend import LegendStrip
from workbench.ui.widgets.parts import ElidedLabel, column, row


class ChartCard[Shown: Chart](QWidget):
    def __init__(self, chart: Shown, exporter: Exporter, picker: QWidget | None = None) -> None:
        """A `picker` stands in place of the heading."""
        super().__init__()
        self.setProperty("role", "small")
        self.chart, self.note = chart, ""
        self.heading = ElidedLabel(role="strong")
        self.legend = LegendStrip(most_lines=2)
        self.save_button = image_button(exporter, self.picture, lambda: chart.title)
        top = row(picker, None) if picker else row(self.heading, grow=self.heading)
        top.addWidget(self.save_button)
        policy = chart.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        chart.setSizePolicy(policy)
        self.setLayout(column(top, self.legend, chart, gap=2, grow=chart))

    def caption(self, key: Key | None, note: str) -> None:
        """The `note` goes under the saved picture."""
        self.note = note
        self._show_chart(True)
        self.heading.setText(self.chart.title)
        self.legend.show_key(key)

    @property
    def is_waiting(self) -> bool:
        return self.chart.isHidden()

    def set_waiting(self, words: str) -> None:
        """Until the next `caption`, in place of a chart that is no longer true."""
        self.heading.setText(words)
        self._show_chart(False)

    def _show_chart(self, is_shown: bool) -> None:
        self.chart.setVisible(is_shown)
        self.save_button.setEnabled(is_shown)

    def picture(self) -> QImage:
        return self.chart.picture(self.legend.key, self.note)
