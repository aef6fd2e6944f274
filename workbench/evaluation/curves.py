"""The points of the curves that judge probabilities, and of the plots that judge numbers."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.data.dataset import Rows
from workbench.evaluation.forecasts import Forecasts, roc_curve

_STEPS, _BINS, _MOST_DOTS = 400, 10, 2_000


@dataclass(frozen=True, eq=False)
class Curves:
    """Of one class against the rest, as more and more of the likeliest rows are picked."""

    picked: Floats
    """The share of all rows."""
    found: Floats
    """The share of the class: the true positive rate, the recall and the gain."""
    false_alarms: Floats
    """The share of the rest."""
    rate: float
    """Of the class, among all rows."""
    promised: Floats
    """The mean probability in each tenth of the scale that has rows."""
    delivered: Floats
    bin_shares: Floats
    auc: float
    """As the scores have it, within each trial."""

    @classmethod
    def of(cls, forecasts: Forecasts, label: int) -> Curves | None:
        """None unless the tested rows are both of the class and of others."""
        classes, _, weights = forecasts.plan.actual
        is_label = classes == label
        probabilities = forecasts.answers[:, label]
        if is_label.all() or not is_label.any():
            return None
        rate = float(np.average(is_label, weights=weights))
        alarms, found = roc_curve(is_label, forecasts.comparable[:, label], weights)
        corners = rate * found + (1 - rate) * alarms
        # A leaf's rows tie, and are picked by lot: straight in these terms, but not in precision.
        kept = corners[:: len(corners) // _STEPS + 1]
        picked = np.unique(np.concatenate([kept, np.linspace(0, 1, _STEPS + 1)]).round(12))
        bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(np.intp)
        sizes = np.bincount(bins, weights)
        promised, delivered = (
            np.bincount(bins, weights * each)[sizes > 0] / sizes[sizes > 0]
            for each in (probabilities, is_label)
        )
        rates = (np.interp(picked, corners, each) for each in (found, alarms))
        return cls(
            picked,
            next(rates),
            next(rates),
            rate,
            promised,
            delivered,
            sizes[sizes > 0] / sizes.sum(),
            forecasts.auc_of(label),
        )

    @property
    def lift(self) -> Floats:
        """Before any row is picked, that of the first."""
        lifts = self.found[1:] / self.picked[1:]
        return np.append(lifts[0], lifts)

    @property
    def precision(self) -> Floats:
        return self.lift * self.rate


@dataclass(frozen=True, eq=False)
class Dots:
    """The same random rows for every learner, if there are too many to draw."""

    rows: Rows
    actual: Floats
    predicted: Floats

    @classmethod
    def of(cls, forecasts: Forecasts) -> Dots:
        plan, count = forecasts.plan, forecasts.plan.first_repeat.stop
        places = np.random.default_rng(0).choice(count, min(count, _MOST_DOTS), replace=False)
        return cls(plan.rows[places], plan.actual.numbers[places], forecasts.answers[places, 0])
