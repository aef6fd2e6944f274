"""Results that can be compared: those of one table under one test plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.measures import TextTable, results_table
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.remarks import about_results, about_test
from workbench.evaluation.verdict import verdict
from workbench.learners.base import Learner
from workbench.state.prepared import Prepared

MOST_COMPARED = 4


@dataclass(frozen=True)
class Setup:
    prepared: Prepared
    testing: PlanOptions
    test_written: int = 0
    """When the test file was, in nanoseconds."""

    @classmethod
    def of(cls, prepared: Prepared, testing: PlanOptions) -> Setup:
        testing = PlanOptions(**testing.changed())
        is_there = testing.test is not None and Path(testing.test).is_file()
        return cls(prepared, testing, Path(str(testing.test)).stat().st_mtime_ns if is_there else 0)


@dataclass(frozen=True, eq=False)
class Report:
    setup: Setup
    comparison: Comparison
    """The latest run's results come first."""
    shown: tuple[str, ...]
    """The names of those that are ticked."""
    identity: object = field(default_factory=object)
    """It stays as results come and go."""

    @property
    def results(self) -> tuple[Result, ...]:
        return self.comparison.results

    @cached_property
    def chosen(self) -> Comparison:
        return replace(
            self.comparison, results=tuple(r for r in self.results if r.name in self.shown)
        )

    @cached_property
    def table(self) -> TextTable:
        return results_table(self.comparison)

    @cached_property
    def verdict(self) -> str:
        return verdict(self.chosen)

    @cached_property
    def remarks(self) -> list[str]:
        *notices, method = about_test(self.comparison)
        return [*notices, *about_results(self.chosen, self.comparison), method]

    @property
    def n_cells(self) -> int:
        """Of what it keeps in memory."""
        answers = sum(result.scores.answers.size for result in self.results if result.scores)
        return answers + self.comparison.dataset.columns.codes.size

    def named(self, name: str) -> Result | None:
        return next((result for result in self.results if result.name == name), None)

    def finished(self, learner: Learner, stakes: Stakes) -> Result | None:
        """The same settings give the same result, so it need not be grown twice."""
        alike = (r for r in self.results if r.learner == learner and r.scores)
        return next((r for r in alike if r.model and r.model.stakes == stakes), None)

    def holding(self, results: Iterable[Result], shown: Sequence[str]) -> Report:
        """If no tree would be left in sight, the first is ticked."""
        comparison = replace(self.comparison, results=tuple(results))
        shown = [name for name in shown if any(r.name == name for r in comparison.results)]
        return replace(
            self,
            comparison=comparison,
            shown=tuple(shown or [r.name for r in comparison.grown[:1]]),
        )

    def swapped(self, old: Result, new: Result) -> Report:
        name = free_name(new.name, [each.name for each in self.results if each is not old])
        results = (replace(new, name=name) if each is old else each for each in self.results)
        return self.holding(results, [name if each == old.name else each for each in self.shown])

    def without(self, name: str) -> Report:
        return self.holding((each for each in self.results if each.name != name), self.shown)

    def ticking(self, names: Sequence[str]) -> Report:
        """Those ticked longest ago make room, but ensembles do not crowd out the best tree."""
        refused = [r.name for r in self.chosen.results if r.refusal and r.name not in names]
        others = [name for name in self.shown if name not in (*names, *refused)]
        shown = [*others, *names][-MOST_COMPARED:]
        losses = {r.name: r.scores.loss for r in self.comparison.trees if r.scores}
        if set(shown).isdisjoint(losses) and len(names) < len(shown) == MOST_COMPARED:
            shown[0] = min(losses, key=losses.__getitem__, default=shown[0])
        return self.holding(self.results, [*refused[: MOST_COMPARED - len(shown)], *shown])


def free_name(wanted: str, taken: Sequence[str]) -> str:
    names = (f"{wanted} #{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)
