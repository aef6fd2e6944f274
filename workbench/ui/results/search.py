"""“Find good settings”: what the search tried, and how its choice did in a test it never saw."""

from workbench.core.wording import counted
from workbench.evaluation.comparison import Result, name_for
from workbench.evaluation.search import Attempt, Search, Tuned
from workbench.learners.base import Learner
from workbench.learners.ensembles.base import Ensemble
from workbench.state.workspace import Workspace
from workbench.ui.results.lead_scale import lead_scale
from workbench.ui.results.page import Page
from workbench.ui.widgets.chart_card import ChartCard
from workbench.ui.widgets.parts import button, column, combo, label, offer, row, tip
from workbench.ui.widgets.plot import Mark, Plot, Scale, Series

_METHOD = (
    "Tries a dozen depths, leaf sizes and strengths of pruning, and takes the smallest tree that "
    "scores within a standard error of the best.\n\n"
    "The whole search is repeated inside each fold of the test, so rows that the test holds "
    "out never sway it."
)


class SearchPage(Page):
    title = "Find good settings"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lineup, self._results = workspace.lineup, workspace.results
        self.card = ChartCard(Plot("Settings tried"), workspace.exporter)
        self.search: Search | None = None
        self.picked: Attempt | None = None
        self._searched: object = None
        self.which = combo("Learner")
        self.method = label(_METHOD, "muted", wrap=True)
        self.start_button = button("Search", self.start, "primary")
        self.outcome, self.choice = label(role="strong", wrap=True), label(wrap=True)
        self.use_button = button(
            "Use these settings", self._use, help="Put them in the learner’s options."
        )
        controls = row(self.which, self.start_button, grow=self.which)
        side = column(
            controls,
            self.outcome,
            self.choice,
            row(self.use_button, None),
            self.method,
            None,
            gap=10,
        )
        both = row(side, self.card, margins=(10, 10, 8, 4), gap=24)
        both.setStretch(0, 2)
        both.setStretch(1, 5)
        self.setLayout(both)
        self.which.activated.connect(self.refresh)
        self.card.chart.point_clicked.connect(self._pick)

    @property
    def is_possible(self) -> bool:
        return self.workspace.results.report is not None

    @property
    def subject(self) -> object:
        return (
            self._results.report,
            self._bases,
            self._lineup.choices,
            self._results.is_running,
            self._results.staleness,
        )

    def start(self, name: str | None = None) -> None:
        """For the learner of that chip, or else the one chosen here."""
        offer(self.which, list(self._bases), name or self.which.currentData())
        self._results.add(Tuned(self._base))

    def refresh(self) -> None:
        names = list(self._bases)
        chosen = self.which.currentData()
        usual = (self._lineup.names or names)[-1]
        offer(self.which, names, chosen if chosen in names else usual)
        goal, result = self.board.dataset.goal, self._result
        obstacle = self._results.obstacle or Tuned(self._base).cannot_predict(goal)
        self.start_button.setEnabled(not obstacle and not self._results.is_running)
        self.start_button.setToolTip(tip(obstacle or ""))
        if result and result.scores:
            self.outcome.setText(f"{result.summary}\nby {result.scores.plan}")
        else:
            self.outcome.setText("Testing the search…" * bool(result and self._results.is_running))
        self.outcome.setVisible(bool(self.outcome.text()))
        wanted = result and result.model and (result.learner, result.model.stakes, self.board.run)
        if wanted != self._searched or not self.search:
            self._searched = wanted
            self._show(None)
            self.board.drop(self)
            if result and result.model:
                self._ask(result)
        self._draw()

    @property
    def _bases(self) -> dict[str, Learner]:
        """Those of the chips, and the method of the Ensemble tab."""
        chips = zip(self._lineup.names, self._lineup.entries, strict=True)
        ensemble = self.workspace.ensembler.learner
        return {name: entry.learner for name, entry in chips} | {ensemble.name: ensemble}

    @property
    def _base(self) -> Learner:
        return self._bases[self.which.currentData()].undecided

    @property
    def _result(self) -> Result | None:
        """This learner's search, or else the latest of its kind."""
        results = self._results.report.results if self._results.report else ()
        tuned = [each for each in results if isinstance(each.learner, Tuned)]
        alike = [each for each in tuned if each.learner.origin.name == self._base.name]
        return max(alike, key=lambda each: each.learner.origin == self._base, default=None)

    def _ask(self, result: Result) -> None:
        assert result.model
        plan = self.board.comparison.plan.at_stake(result.model.stakes)
        base = result.learner.origin
        self.board.ask(
            self,
            lambda p: Search.run(base, plan.drawn, plan.drawn_rows, p),
            self._show,
            "Searching",
        )

    def _show(self, search: Search | None) -> None:
        self.search = search
        self.picked = search.chosen if search else None
        self._draw()

    def _pick(self, series: Series, index: int) -> None:
        if self.search and series.mark is Mark.DOTS:
            self.picked = self.search.attempts[index]
            self._draw()

    def _draw(self) -> None:
        search, picked = self.search, self.picked
        for widget in (
            self.card.chart,
            self.card.legend,
            self.card.heading,
            self.card.save_button,
            self.choice,
            self.use_button,
        ):
            widget.setVisible(search is not None)
        if not (search and picked):
            return
        attempts = search.attempts
        is_choice = picked is search.chosen
        opening = "It chose" if is_choice else "You picked"
        self.choice.setText(f"{opening} {_words(picked)}. Click a dot to pick another.")
        sizes, scores = [x.n_leaves for x in attempts], [x.scores.leading for x in attempts]
        series = [
            Series("Tried", sizes, scores, 0, Mark.DOTS, 9, about=lambda i: _words(attempts[i])),
            Series(
                "Chosen" if is_choice else "Picked",
                [picked.n_leaves],
                [picked.scores.leading],
                2,
                Mark.RING,
            ),
        ]
        title = f"{counted(len(attempts), 'setting')} of {picked.learner.name}, by score and size"
        up = lead_scale(picked.scores.lead, " inside the search")
        self.card.chart.show_series(title, Scale("Leaves", is_log=True), up, series)
        outcome = "In the outer test: " + self.outcome.text().replace("\n", ", ")
        note = "The search chose by these scores, so they flatter its choice."
        self.card.caption(self.card.chart.key, f"{self.board.comparison.subject}. {note} {outcome}")

    def _use(self) -> None:
        assert self.picked
        if isinstance(learner := self.picked.learner, Ensemble):
            self.workspace.ensembler.configure(learner)
        else:
            self._lineup.configure(self.which.currentIndex(), learner)


def _words(attempt: Attempt) -> str:
    learner = attempt.learner
    return name_for(learner) + " with its defaults" * (not learner.briefs)
