"""The learning curves of the results in sight, drawn as their points arrive."""

from collections.abc import Iterator

from workbench.core.progress import Progress
from workbench.evaluation.learning_curve import SHARES, Stage, learning_curve
from workbench.state.workspace import Workspace
from workbench.ui.results.colours import ResultColours
from workbench.ui.results.lead_scale import lead_scale
from workbench.ui.results.scores_page import ScoresPage
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import button, column, label, row
from workbench.ui.widgets.plot import Mark, Plot, Scale, Series

_READING = (
    "Solid lines are held-out rows; dashes, the rows that the tree learnt from.\n\n"
    "If a solid line is still improving at the right, more rows would help. "
    "If its dashes lie far from it, the tree is learning noise."
)


class LearningPage(ScoresPage):
    title = "Learning curve"

    def __init__(self, workspace: Workspace, colours: ResultColours) -> None:
        super().__init__(workspace)
        self._colours = colours
        self.card = ChartCard(Plot("Learning curve"), workspace.exporter)
        self.stages: dict[str, list[Stage]] = {}
        self._is_finished = False
        self.method = label(role="muted", wrap=True)
        self.again_button = button("Stopped early. Trace again", self.show_scores, "link")
        side = column(label(_READING, wrap=True), self.method, self.again_button, None, gap=14)
        both = row(self.card, side, gap=24)
        both.setStretch(0, 3)
        both.setStretch(1, 1)
        self.fill(both)
        workspace.jobs.changed.connect(self._offer_again)

    @property
    def subject(self) -> object:
        """It takes a while, so it waits until the results are complete."""
        return not self.workspace.results.is_running and self.scored

    def show_scores(self) -> None:
        results, judge = self.relearners, self.board.comparison.plan.dataset
        self.stages = {each.name: [] for each in results}
        self._is_finished = False

        def work(progress: Progress) -> Iterator[tuple[str, Stage] | None]:
            for place, result in enumerate(results):
                text = f"Tracing the learning curve of {result.name}"
                progress.report(place / len(results), text)
                for done, stage in enumerate(learning_curve(result, judge, progress), 1):
                    progress.report((place + done / len(SHARES)) / len(results), text)
                    yield result.name, stage
            yield None

        self._draw()
        if not self.workspace.results.is_running:
            self.board.follow(self, work, self._add, "Tracing the learning curves")

    def _add(self, found: tuple[str, Stage] | None) -> None:
        self._is_finished = found is None
        if found:
            self.stages[found[0]].append(found[1])
            self._draw()

    def _draw(self) -> None:
        comparison = self.board.comparison
        series = list[Series]()
        for name, stages in self.stages.items():
            sizes = [each.n_rows for each in stages]
            colour = self._colours.of(name)
            series += [
                Series(name, sizes, [each.held_out for each in stages], colour, Mark.JOINED_DOTS),
                Series(
                    f"{name}, on its own rows",
                    sizes,
                    [x.training for x in stages],
                    colour,
                    Mark.DASHES,
                ),
            ]
        self.method.setText(f"Each point is tested by {comparison.plan.sampled}.")
        up = lead_scale(comparison.baseline.lead)
        self.card.chart.show_series(
            "Learning curves",
            Scale("Training rows", (0, len(comparison.plan.sampled.training_rows(0)))),
            up,
            series,
        )
        self.card.caption(
            self.card.chart.key,
            f"{comparison.subject}. {_READING.splitlines()[0]} {self.method.text()}",
        )

    def _offer_again(self) -> None:
        is_busy = self.workspace.jobs.is_busy(self) or self.workspace.results.is_running
        self.again_button.setVisible(not self._is_finished and not is_busy)
