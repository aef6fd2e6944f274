"""One run: the work that a job does, and how its outcomes join the results so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, encode
from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result, compare, name_for
from workbench.evaluation.measures import results_table
from workbench.evaluation.planning import make_plan
from workbench.evaluation.plans import Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.verdict import verdict
from workbench.learners.base import Learner
from workbench.state.compiler import Compiler
from workbench.state.reports import Report, Setup, free_name
from workbench.state.warmup import load_first_ready


@dataclass(frozen=True)
class Outcome:
    comparison: Comparison
    """Of the learners that had no result yet."""
    rejudged: Mapping[Scores, Scores]
    """The earlier scores under this run's costs."""


@dataclass(frozen=True)
class Run:
    setup: Setup
    stakes: Stakes
    names: tuple[str, ...]
    """Of all the results that were asked for."""
    missing: Mapping[str, Learner]
    earlier: Report | None
    encoded: Dataset | None
    joins: bool
    """Whether its results stand beside those in sight, rather than in their place."""

    @classmethod
    def of(
        cls,
        setup: Setup,
        stakes: Stakes,
        learners: Sequence[Learner],
        history: Sequence[Report],
        *,
        joins: bool,
    ) -> Run:
        earlier = next((each for each in history if each.setup == setup), None)
        taken = [result.name for result in earlier.results if result.scores] if earlier else []
        names = []
        missing = dict[str, Learner]()
        for learner in dict.fromkeys(learners):
            if result := earlier and earlier.finished(learner, stakes):
                names.append(result.name)
            else:
                names.append(free_name(name_for(learner, stakes), [*taken, *missing]))
                missing[names[-1]] = learner
        alike = (each for each in history if each.setup.prepared == setup.prepared)
        encoded = next((each.comparison.plan.dataset for each in alike), None)
        return cls(setup, stakes, tuple(names), missing, earlier, encoded, joins)

    def work(self, compiler: Compiler, progress: Progress) -> Iterator[Outcome]:
        plan = self.plan(progress)
        before = [r for r in self.earlier.results if r.scores] if self.earlier else []
        rejudged = {r.scores: r.scores.judged_by(plan.dataset) for r in before if r.scores}
        earlier = [replace(r, scores=rejudged[r.scores]) for r in before if r.scores]
        for comparison in compare(
            self.missing, plan, progress, partial(load_first_ready, compiler)
        ):
            measure(replace(comparison, results=(*comparison.results, *earlier)))
            yield Outcome(comparison, rejudged)

    def plan(self, progress: Progress) -> Plan:
        prepared, stakes = self.setup.prepared, self.stakes
        dataset = self.encoded or encode(prepared.table, prepared.question, progress)
        dataset = dataset.at_stake(stakes.class_weights, stakes.costs or None)
        if self.earlier:
            return self.earlier.comparison.plan.at_stake(dataset.stakes)
        return make_plan(replace(dataset, groups=None), self.setup.testing, progress)

    def joined(self, outcome: Outcome, report: Report | None, *, is_first: bool) -> Report:
        """`report` is as it stands now: the user may have renamed or deleted results meanwhile."""
        fresh = outcome.comparison
        known = dict[str, Result]()
        for result in report.results if report else ():
            if result.scores:
                scores = outcome.rejudged.get(result.scores, result.scores)
                known[result.name] = result.judged(scores.judged_by(fresh.plan.dataset))
            elif not is_first:
                known[result.name] = result
        for result in fresh.results:
            if is_first or (result.name in known and not known[result.name].scores):
                known[result.name] = result
        beside = [result.name for result in report.chosen.results] if report and self.joins else []
        order = [*beside, *self.names, *known] if is_first else list(known)
        results = [known[name] for name in dict.fromkeys(order) if name in known]
        base = replace(report, comparison=fresh) if report else Report(self.setup, fresh, ())
        return base.holding(results, base.shown)


def measure(comparison: Comparison) -> None:
    """Scores and trees remember their measures, so working them out in a job spares the window."""
    results_table(comparison)
    for tree in (each.model.tree for each in comparison.results if each.model and each.is_tree):
        _ = tree.choices, tree.is_weighted, tree.is_list, tree.asked, tree.gains, tree.preorder
    _ = comparison.plan.dataset.class_shares
    verdict(replace(comparison, results=tuple(r for r in comparison.results if r.scores)))
