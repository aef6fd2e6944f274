"""ROC and its kin for classes, and the errors' plots for numbers, with the results overlaid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.wording import quoted, rounded, shortened
from workbench.evaluation.curves import Curves, Dots
from workbench.state.workspace import Workspace
from workbench.ui.results.colours import ResultColours
from workbench.ui.results.scores_page import ScoresPage
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import combo, label, offer, row, tip
from workbench.ui.widgets.plot import Mark, Plot, Scale, Series

_WHOLE = (0.0, 1.0)
_share = partial(Scale, span=_WHOLE, is_share=True)
_PICKED, _FOUND = _share("Rows picked, likeliest first"), _share("Share of the class found")


@dataclass(frozen=True)
class _Curve:
    help: str
    across: Scale
    up: Scale
    points: Callable[[Curves], tuple[Floats, Floats]]
    by_luck: Callable[[Curves], tuple[float, float]]
    """The reference line's height at either end."""


_CURVES = {
    "ROC": _Curve(
        "The nearer the top left, the better; the legend gives the area. The dashes are guessing.",
        _share("False positive rate"),
        _share("True positive rate"),
        lambda c: (c.false_alarms, c.found),
        lambda _: _WHOLE,
    ),
    "Precision–recall": _Curve(
        "How many answers are right as more of the class is found. The dashes are guessing.",
        _share("Recall"),
        _share("Precision"),
        lambda c: (c.found, c.precision),
        lambda c: (c.rate, c.rate),
    ),
    "Gain": _Curve(
        "How much of the class the likeliest rows hold. The dashes are guessing.",
        _PICKED,
        _FOUND,
        lambda c: (c.picked, c.found),
        lambda _: _WHOLE,
    ),
    "Lift": _Curve(
        "How many times commoner the class is among the likeliest rows. The dashes are guessing.",
        _PICKED,
        Scale("Lift"),
        lambda c: (c.picked, c.lift),
        lambda _: (1, 1),
    ),
    "Calibration": _Curve(
        "True probabilities lie on the dashes. A larger dot stands for more rows.",
        Scale("Predicted probability", is_share=True),
        Scale("Actual rate", is_share=True),
        lambda c: (c.promised, c.delivered),
        lambda _: _WHOLE,
    ),
}
_FIRST_SHOWN = ("ROC", "Precision–recall", "Gain")


class CurvesPage(ScoresPage):
    title = "Curves"

    def __init__(self, workspace: Workspace, colours: ResultColours) -> None:
        super().__init__(workspace)
        self._colours = colours
        self.pickers = [combo("Curve") for _ in _FIRST_SHOWN]
        self.cards = [ChartCard(Plot("Curve"), workspace.exporter, each) for each in self.pickers]
        self.errors = [ChartCard(Plot("Errors"), workspace.exporter) for _ in range(2)]
        self.label = combo("Class", "Against all the others.")
        self.remark = label(role="muted")
        self._curves: dict[str, Curves] = {}
        for picker, name in zip(self.pickers, _FIRST_SHOWN, strict=True):
            offer(picker, list(_CURVES), name)
            picker.activated.connect(lambda: self._show_curves(self._curves))
        self.fill(row(*self.cards, *self.errors, gap=18))
        self.tool_row.addWidget(self.remark)
        self.tool_row.addWidget(self.label)
        self.label.activated.connect(self.show_scores)

    @property
    def subject(self) -> object:
        return self.named_forecasts

    def show_scores(self) -> None:
        dataset = self.board.dataset
        wanted = self.label.currentData()
        names = dataset.target.class_names
        named = {each.name: each.scores.forecasts for each in self.scored if each.scores}
        for widget in (*self.cards, self.label, *self.errors):
            widget.setVisible(bool(names) != (widget in self.errors))
        if not names:
            self.board.ask(
                self, lambda _: {n: Dots.of(x) for n, x in named.items()}, self._show_dots
            )
            return
        index = names.index(wanted) if wanted in names else dataset.usual_class
        offer(self.label, names, names[index])
        self.board.ask(
            self,
            lambda _: {n: found for n, x in named.items() if (found := Curves.of(x, index))},
            self._show_curves,
            "Tracing the curves",
        )

    def _show_curves(self, found: dict[str, Curves]) -> None:
        self._curves = found
        name = quoted(shortened(self.label.currentData(), 40))
        self.remark.setText(
            "For the class" if found else "The tested rows hold none, or nothing else, of"
        )
        if found and not self.board.comparison.plan.has_rival_rows:
            self.remark.setText("This test understates the curves; use folds. For the class")
        for picker, card in zip(self.pickers, self.cards, strict=True):
            kind = picker.currentData()
            curve = _CURVES[kind]
            series = list[Series]()
            for result, curves in found.items():
                colour = self._colours.of(result)
                reach = curves.promised.max() if kind == "Calibration" else 1
                luck = np.multiply(curve.by_luck(curves), reach)
                series += [Series("", (0, reach), luck, mark=Mark.DASHES)] * (not series)
                result += f"  {rounded(curves.auc, beside=1)}" * (kind == "ROC" and curves.auc >= 0)
                mark = Mark.JOINED_DOTS if kind == "Calibration" else Mark.LINE
                sizes = 4 + 12 * np.sqrt(curves.bin_shares)
                series.append(Series(result, *curve.points(curves), colour, mark, sizes))
            picker.setToolTip(tip(curve.help))
            card.chart.show_series(f"{kind} curve for {name}", curve.across, curve.up, series)
            card.caption(card.chart.key, f"{self.board.comparison.caption}. {curve.help}")

    def _show_dots(self, found: Mapping[str, Dots]) -> None:
        comparison = self.board.comparison
        first = next(iter(found.values()))
        name = shortened(comparison.dataset.target.name, 40)
        tested = comparison.plan.tested
        numbers = tested.row_numbers[first.rows]
        is_sample = len(first.rows) < comparison.plan.n_tested
        self.remark.setText(f"{len(first.rows):,} random rows" * is_sample)
        ends = (first.actual.min(), first.actual.max())
        span = [f(f(dots.predicted) for dots in found.values()) for f in (min, max)]
        fit = [Series("", ends, ends, mark=Mark.DASHES)]
        residuals = [Series("", span, (0, 0), mark=Mark.DASHES)]
        for result, dots in found.items():
            cloud = partial(
                Series,
                result,
                colour=self._colours.of(result),
                mark=Mark.CLOUD,
                about=lambda i: f"Row {numbers[i]:,}",
            )
            fit.append(cloud(dots.actual, dots.predicted))
            residuals.append(cloud(dots.predicted, dots.actual - dots.predicted))
        predicted = Scale(f"Predicted {name}")
        self.errors[0].chart.show_series(
            "Predicted against actual", Scale(f"Actual {name}"), predicted, fit
        )
        self.errors[1].chart.show_series(
            "Residuals", predicted, Scale("Actual less predicted"), residuals
        )
        for card in self.errors:
            note = f"{comparison.caption}. Perfect answers lie on the dashes. {self.remark.text()}"
            card.caption(card.chart.key, note)
