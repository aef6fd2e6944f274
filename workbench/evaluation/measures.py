"""The columns of the results table, for the window and the terminal alike."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.core.wording import duration, percent, rounded
from workbench.data.schema import Task
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.scores import Scores


@dataclass(frozen=True)
class Measure:
    label: str
    help: str
    write: Callable[[Scores], str]


@dataclass(frozen=True)
class ResultsTable:
    headings: list[tuple[str, str]]
    """Each column's label and help."""
    rows: list[list[str]]
    """One for each grown tree, then the baseline."""


def _accuracy(scores: Scores) -> str:
    low, high = scores.accuracy_interval
    return f"{percent(scores.accuracy, 1)}  ({abs(low) * 100:.1f}–{high * 100:.1f})"


def _two_decimals(value: float) -> str:
    return rounded(value, beside=1)


MEASURES = {
    Task.CLASSIFY: (
        Measure(
            "Accuracy (95% interval)",
            "The share of held-out rows that were classed correctly, and its likely range.",
            _accuracy,
        ),
        Measure(
            "Kappa",
            "Agreement beyond luck: 0 is guessing, and 1 is perfect.",
            lambda scores: _two_decimals(scores.kappa),
        ),
        Measure(
            "AUC",
            "How well rows of a class are ranked above the rest: 0.5 is guessing, 1 is perfect.",
            lambda scores: _two_decimals(scores.auc),
        ),
    ),
    Task.REGRESS: (
        Measure(
            "RMSE",
            "The typical error on held-out rows, in the target’s units; large errors count more.",
            lambda scores: rounded(scores.rmse),
        ),
        Measure(
            "MAE",
            "The average size of the error on held-out rows, in the target’s units.",
            lambda scores: rounded(scores.mae),
        ),
        Measure(
            "R²",
            "The share of the target’s variation that is explained: 0 is none, and 1 is all.",
            lambda scores: _two_decimals(scores.r2),
        ),
    ),
}


def results_table(comparison: Comparison) -> ResultsTable:
    measures = MEASURES[comparison.dataset.target.task]

    def written(scores: Scores | None) -> list[str]:
        return [measure.write(scores) if scores else "" for measure in measures]

    rows = [
        [_full_name(r), *written(r.scores), f"{r.model.n_leaves:,}", duration(r.seconds)]
        for r in comparison.results
        if r.model
    ]
    # The baseline waits for the first score, so that measuring never delays a tree.
    baseline = comparison.baseline if any(r.scores for r in comparison.results) else None
    rows.append([f"Always {comparison.baseline_answer}", *written(baseline), "1", ""])
    headings = [
        ("Model", "The learner, and any options that differ from its defaults."),
        *((measure.label, measure.help) for measure in measures),
        ("Leaves", "The number of rules in the tree; fewer are easier to read."),
        ("Time", "How long the tree took to grow and prune."),
    ]
    return ResultsTable(headings, rows)


def _full_name(result: Result) -> str:
    return ", ".join([result.name, *result.learner.changes()])
