"""How the ensemble's mean answer moves with one column."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox

from workbench.core.arrays import Floats
from workbench.core.wording import quoted, shortened
from workbench.evaluation.dependence import Dependence
from workbench.state.workspace import Workspace
from workbench.ui.ensemble.page import EnsemblePage
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import combo, label, offer, row
from workbench.ui.widgets.plot import Mark, Plot, Scale, Series

_N_PLOTS = 2
_NOTE = "The mean answer, were every row to have that value and keep its others."


class DependencePage(EnsemblePage):
    title = "Dependence"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pickers = [combo("Column", _NOTE) for _ in range(_N_PLOTS)]
        self.cards = [
            ChartCard(Plot("Partial dependence"), workspace.exporter, x) for x in self.pickers
        ]
        self.label = combo("Class")
        self._prompt = label("Probability of", "muted")
        self.tool_row.addWidget(self._prompt)
        self.tool_row.addWidget(self.label)
        self.setLayout(row(*self.cards, margins=(8, 8, 8, 4), gap=18))
        for box in (*self.pickers, self.label):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(240)
            box.activated.connect(self.refresh)

    def refresh(self) -> None:
        model, plan = self.result.model, self.board.comparison.plan
        assert model
        names = list(dict.fromkeys([*model.importances, *(x.name for x in model.predictors)]))
        classes = model.target.class_names
        wanted = self.label.currentData()
        offer(
            self.label,
            classes,
            wanted if wanted in classes or not classes else classes[plan.dataset.usual_class],
        )
        for widget in (self._prompt, self.label):
            widget.setVisible(bool(classes))
        for place, picker in enumerate(self.pickers):
            chosen = picker.currentData()
            offer(picker, names, chosen if chosen in names else names[min(place, len(names) - 1)])
        work = partial(Dependence.of, model, plan.drawn.columns, plan.drawn_rows)
        columns = [picker.currentData() for picker in self.pickers]
        self.board.ask(
            self, lambda p: [work(x, p) for x in columns], self._show, "Working out the dependence"
        )

    def _show(self, found: list[Dependence]) -> None:
        """On one scale, so that the effects can be compared."""
        target = self.board.dataset.target
        label = max(self.label.currentIndex(), 0)
        answers = np.concatenate([each.answers[:, label] for each in found])
        margin = np.ptp(answers) / 20 or abs(answers[0]) / 20 or 0.01
        low, high = answers.min() - margin, answers.max() + margin
        if target.classes:
            name = f"Probability of {quoted(shortened(self.label.currentData(), 30))}"
            scale = Scale(name, (max(low, 0), min(high, 1)), is_share=True)
        else:
            scale = Scale(f"Mean {target.name}", (low, high))
        for card, each in zip(self.cards, found, strict=True):
            _draw(card.chart, each, each.answers[:, label], scale)
            card.caption(None, f"{self.caption} {_NOTE}")


def _draw(plot: Plot, found: Dependence, answers: Floats, scale: Scale) -> None:
    name = shortened(found.predictor.name, 50)
    title = f"{scale.name} by {name}"
    if labels := found.labels:
        levels = Scale("", (-0.5, len(labels) - 0.5), labels=labels)
        dots = Series(name, answers, np.arange(len(labels)), 0, Mark.DOTS, 10)
        plot.show_series(title, scale, levels, [dots])
    else:
        across = Scale(name, is_whole=not np.any(found.values % 1), kind=found.predictor.kind)
        line = Series(name, found.values, answers, 0, Mark.JOINED_DOTS, 5)
        plot.show_series(title, across, scale, [line])
