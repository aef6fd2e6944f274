"""How often each column takes the top splits, over the trees of the folds."""

from collections import Counter
from collections.abc import Mapping

from workbench.core.wording import counted
from workbench.evaluation.scoring import TOP_LEVELS
from workbench.evaluation.stability import Stability
from workbench.state.reports import MOST_COMPARED
from workbench.state.workspace import Workspace
from workbench.ui.results.scores_page import ScoresPage
from workbench.ui.widgets.bar_chart import BarChart
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import label, row
from workbench.ui.widgets.plot import Scale

_MOST_COLUMNS = 10
_WORDS = ("First split", f"In the top {TOP_LEVELS} levels")


class StabilityPage(ScoresPage):
    title = "Stability"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.cards = [
            ChartCard(BarChart("Stability"), workspace.exporter) for _ in range(MOST_COMPARED)
        ]
        self.fill(row(*self.cards, gap=18))
        self.remark = label(role="muted")
        self.tool_row.addWidget(self.remark)
        self._show({})

    @property
    def subject(self) -> object:
        return self.named_forecasts

    def show_scores(self) -> None:
        results = [each for each in self.relearners if each.is_tree]
        self._show({})
        self.board.ask(
            self,
            lambda progress: {each.name: Stability.of(each, progress) for each in results},
            self._show,
            "Growing a tree for each fold",
        )

    def _show(self, found: Mapping[str, Stability]) -> None:
        totals = sum((each.first + each.top for each in found.values()), Counter[str]())
        columns = [name for name, _ in totals.most_common(_MOST_COLUMNS)]
        reading = "Full bars mean that other rows give the same top splits."
        self.remark.setText(reading if found else "For single trees that a learner grew.")
        for card, (name, stability) in zip(self.cards, found.items(), strict=False):
            n_trees, (fewest, most) = stability.plan.n_trials, stability.leaves
            counts = zip(_WORDS, (stability.first, stability.top), strict=True)
            layers = {words: [x[column] / n_trees for column in columns] for words, x in counts}
            title = (
                f"Stability of {name}: "
                + f"{fewest:,} to " * (fewest < most)
                + counted(most, "leaf", "leaves")
            )
            card.chart.show_bars(
                title, columns, Scale(f"Share of {n_trees:,} trees", (0, 1), is_share=True), layers
            )
            note = f"{self.board.comparison.subject}: the top splits over {stability.plan}."
            card.caption(card.chart.key, note)
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(found))
