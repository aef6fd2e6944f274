"""The measures as tables, for the window and the terminal alike."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from workbench.core.wording import amount, duration, percent, rounded, shortened
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.leads import Lead
from workbench.evaluation.scores import Scores

_share, _two_decimals = partial(percent, decimals=1), partial(rounded, beside=1)


def _span(shares: tuple[float, float]) -> str:
    return "–".join(f"{each * 100:.1f}" for each in shares)


@dataclass(frozen=True)
class Measure:
    name: str
    """Of the property of `Scores`."""
    label: str
    help: str
    form: Callable[[Any], str] = rounded
    is_loss: bool = False
    has_interval: bool = False

    def write(self, scores: Scores) -> str:
        text = self.form(getattr(scores, self.name))
        return f"{text}  ({_span(scores.accuracy_interval)})" if self.has_interval else text

    def heading_for(self, target: str) -> tuple[str, str]:
        """The `target` is empty unless there are several."""
        if target:
            return f"{shortened(target, 30)}: {self.label}", self.help
        return self.label + " (95% interval)" * self.has_interval, self.help


@dataclass(frozen=True)
class TextTable:
    headings: list[tuple[str, str]]
    """Each column's label and help."""
    rows: list[list[str]]

    def as_cells(self) -> str:
        """For pasting into a spreadsheet, which must not take a name for a formula."""
        rows = [[label for label, _ in self.headings], *self.rows]
        return "".join("\t".join(map(_as_cell, row)) + "\n" for row in rows)


def _as_cell(text: str) -> str:
    text = shortened(text, 1000)
    return f"'{text}" if re.match(r'[=+@"]|-(?![\d.,%]+$)', text) else text


_OF_CLASSES = (
    Measure(
        "cost", "Cost a row", "What the mistakes cost, on average over all rows.", is_loss=True
    ),
    Measure(
        "accuracy",
        "Accuracy",
        "The share of rows classed correctly, and its likely range.",
        _share,
        has_interval=True,
    ),
    Measure(
        "balanced_accuracy",
        "Balanced accuracy",
        "The mean of the classes’ recalls, so that a rare class counts as much as a common one.",
        _share,
    ),
    Measure(
        "kappa", "Kappa", "Agreement beyond luck: 0 is guessing, and 1 is perfect.", _two_decimals
    ),
    Measure(
        "mcc",
        "MCC",
        "Matthews’s correlation of answer and class: 0 is guessing, and 1 is perfect.",
        _two_decimals,
    ),
    Measure(
        "auc",
        "AUC",
        "How well rows of a class are ranked above the rest: 0.5 is guessing, 1 is perfect. "
        "It needs a fold that holds two classes, so leave-one-out has none.",
        _two_decimals,
    ),
    Measure(
        "log_loss",
        "Log loss",
        "How poor the probabilities are; 0 is perfect. A leaf that is sure and wrong costs 36.",
        _two_decimals,
        is_loss=True,
    ),
)
_OF_NUMBERS = (
    Measure(
        "rmse",
        "RMSE",
        "The typical error, in the target’s units; large errors count more.",
        is_loss=True,
    ),
    Measure("mae", "MAE", "The average size of the error, in the target’s units.", is_loss=True),
    Measure(
        "r2",
        "R²",
        "The share of the target’s variation that is explained: 0 is none, and 1 is all.",
        _two_decimals,
    ),
)
MEASURES = {each.name: each for each in (*_OF_CLASSES, *_OF_NUMBERS)}
_BRIEFLY = {
    Lead.ACCURACY: ("accuracy", "kappa", "auc"),
    Lead.AUC: ("auc", "balanced_accuracy", "accuracy"),
    Lead.BALANCED: ("balanced_accuracy", "accuracy", "kappa"),
    Lead.COST: ("cost", "accuracy", "auc"),
    Lead.RMSE: ("rmse", "mae", "r2"),
}


def measures_for(lead: Lead) -> list[Measure]:
    """All that apply, the leading one first."""
    if lead is Lead.RMSE:
        return list(_OF_NUMBERS)
    return [MEASURES[lead], *(each for each in _OF_CLASSES if each.name not in (lead, "cost"))]


def narrow_measures_for(lead: Lead) -> list[Measure]:
    """With the interval on a line of its own, so that many results fit side by side."""
    measures = []
    for each in measures_for(lead):
        measures.append(replace(each, has_interval=False))
        if each.has_interval:
            measures.append(Measure("accuracy_interval", "Its 95% interval", each.help, _span))
    return measures


def results_table(comparison: Comparison) -> TextTable:
    """A line for each grown tree, then the baseline."""
    leads = {name: each.lead for name, each in comparison.baseline.per_target.items()}
    measures = [
        (target, MEASURES[name])
        for target, lead in leads.items()
        for name in _BRIEFLY[lead][: 1 if len(leads) > 1 else None]
    ]

    def written(scores: Scores | None) -> list[str]:
        return [each.write(scores.per_target[name]) if scores else "" for name, each in measures]

    rows = [
        [r.name, *written(r.scores), f"{r.model.n_leaves:,}", duration(r.seconds)]
        for r in comparison.results
        if r.model
    ]
    # The baseline waits for the first score, so that measuring never delays a tree.
    baseline = comparison.baseline if any(r.scores for r in comparison.results) else None
    rows.append([comparison.baseline_name, *written(baseline), "1", ""])
    caution = ", scored on its training rows" * comparison.plan.is_optimistic
    headings = [
        (f"Model{caution}", "The learner, and any options that differ from its defaults."),
        *(each.heading_for(name * (len(leads) > 1)) for name, each in measures),
        ("Leaves", "The number of rules in the tree; fewer are easier to read."),
        ("Time", "How long the tree took to grow and prune."),
    ]
    return TextTable(headings, rows)


def measures_table(
    named: Mapping[str, Scores], measures: Callable[[Lead], list[Measure]] = measures_for
) -> TextTable:
    """A line for each measure, and a column for each of the scores."""
    first = next(iter(named.values()))
    rows = [
        [
            each.heading_for(name * bool(first.others))[0],
            *(each.write(scores.per_target[name]) for scores in named.values()),
        ]
        for name, own in first.per_target.items()
        for each in measures(own.lead)
    ]
    return TextTable([("Measure", ""), *((name, name) for name in named)], rows)


def class_table(named: Mapping[str, Scores]) -> TextTable:
    """Class by class, a line for each of the scores."""
    headings = [
        ("Class", ""),
        ("Model", ""),
        ("Rows", "Tested rows of the class, or their weight."),
        ("Precision", "Of the rows given this answer, the share that is of the class."),
        ("Recall", "Of the rows of the class, the share that is given this answer."),
        ("F1", "The harmonic mean of precision and recall."),
    ]
    figures = {name: scores.per_class.to_numpy().tolist() for name, scores in named.items()}
    first = next(iter(named))
    rows = []
    for label, class_name in enumerate(named[first].target.class_names):
        for name, of_classes in figures.items():
            precision, recall, f1, count = of_classes[label]
            shares = [_share(precision), _share(recall), _two_decimals(f1)]
            if count or precision == 0:
                opening = (class_name, amount(count)) if name == first or not count else ("", "")
                rows.append([opening[0], name, opening[1], *shares])
    return TextTable(headings, rows)
