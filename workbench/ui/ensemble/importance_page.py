"""Which columns the ensemble leans on: by its splits, and by shuffling held-out rows."""

from workbench.core.wording import counted
from workbench.evaluation.importance import MOST_COLUMNS, SHUFFLES, Permutations
from workbench.evaluation.measures import MEASURES
from workbench.state.workspace import Workspace
from workbench.ui.ensemble.page import EnsemblePage
from workbench.ui.widgets.bar_chart import BarChart
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import button, row
from workbench.ui.widgets.plot import Scale

_MOST_BARS = 14
_BY_IMPURITY = "It is measured on the training rows, and favours columns with many values."


class ImportancePage(EnsemblePage):
    title = "Importance"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.impurity, self.shuffled = (
            ChartCard(BarChart("Importance"), workspace.exporter) for _ in range(2)
        )
        self.again_button = button("Shuffle the columns", self.refresh, "link")
        self.tool_row.addWidget(self.again_button)
        cards = row(self.impurity, self.shuffled, margins=(8, 8, 8, 4), gap=18)
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        self.setLayout(cards)
        workspace.jobs.changed.connect(self._offer_again)

    def refresh(self) -> None:
        result, judge = self.result, self.board.comparison.plan.dataset
        assert result.model
        shares = dict(list(result.model.importances.items())[:_MOST_BARS])
        scale = Scale("Share of the impurity removed", is_share=True)
        self.impurity.chart.show_bars(
            "By its splits", list(shares), scale, {"Share": list(shares.values())}
        )
        self.impurity.caption(None, f"{self.caption} {_BY_IMPURITY}")
        self.board.ask(
            self, lambda p: Permutations.of(result, judge, p), self._show, "Shuffling the columns"
        )
        self.shuffled.set_waiting("Shuffling each column among held-out rows…")

    def _show(self, found: Permutations) -> None:
        frame = found.as_frame()[:_MOST_BARS]
        lead = self.board.comparison.baseline.lead
        measure = MEASURES[lead]
        label = measure.label if measure.label.isupper() else measure.label.lower()
        name = f"{'Rise' if measure.is_loss else 'Drop'} in {label}"
        scale = Scale(f"{name}, ± one standard deviation", is_share=lead.is_share)
        title = f"By shuffling, among {counted(found.n_rows, 'held-out row')}"
        self.shuffled.chart.show_bars(
            title,
            list(frame.index),
            scale,
            {name: frame["rise"].to_numpy()},
            frame["spread"].to_numpy(),
        )
        method = f"Each of the {MOST_COLUMNS} leading columns is shuffled {SHUFFLES} times."
        self.shuffled.caption(None, f"{self.caption} {method}")

    def _offer_again(self) -> None:
        is_stopped = self.shuffled.is_waiting and not self.workspace.jobs.is_busy(self)
        self.again_button.setVisible(is_stopped)
        if is_stopped:
            self.shuffled.set_waiting("Stopped.")
