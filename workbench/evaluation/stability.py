"""How often each column takes the top splits when the training rows change."""

from collections import Counter
from dataclasses import dataclass

from workbench.core.progress import Progress
from workbench.evaluation.comparison import Result
from workbench.evaluation.plans import Plan
from workbench.evaluation.scoring import run_trials


@dataclass(frozen=True)
class Stability:
    plan: Plan
    first: Counter[str]
    """In how many of the plan's trees each column is the first question."""
    top: Counter[str]
    """In how many it is asked in the top levels."""
    leaves: tuple[int, int]
    """The fewest and the most."""

    @classmethod
    def of(cls, result: Result, progress: Progress) -> Stability:
        """From the test's own trees; a single test has none to compare, so folds are grown."""
        assert result.scores
        plan, shapes = result.scores.plan, result.scores.forecasts.shapes
        if len(shapes) < 2:
            plan = plan.resampled
            shapes = run_trials(result.learner, plan, progress).forecasts.shapes
        names = [each.name for each in plan.dataset.predictors]
        first = Counter(names[column] for each in shapes for column in each.top_columns[0])
        top = Counter(names[column] for each in shapes for column in set().union(*each.top_columns))
        sizes = [each.n_leaves for each in shapes]
        return cls(plan, first, top, (min(sizes), max(sizes)))
