"""Held-out predictions, and the measures made from them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.wording import percent, quoted, rounded
from workbench.data.kernels.layout import Targets
from workbench.data.notices import Notice
from workbench.data.schema import Target
from workbench.evaluation.plans import Plan
from workbench.trees.model import decide
from workbench.trees.tree import likeliest

_Z_95 = 1.959964


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Pooled over the folds, and weighted if the rows are."""

    target: Target
    actual: Targets
    answers: NDArray[np.float64]
    """Each row's class probabilities or number, from a tree that did not see it."""
    plan: Plan
    notices: tuple[Notice, ...] = ()

    @property
    def predictions(self) -> NDArray[Any]:
        """For the rows that have a target, in order."""
        return decide(self.target, self.answers)

    @cached_property
    def losses(self) -> NDArray[np.float64]:
        """For each row, 1 if it is misclassified, or its squared error."""
        if self.target.classes:
            return np.asarray(likeliest(self.answers) != self.actual.classes, np.float64)
        return np.asarray((self.answers[:, 0] - self.actual.numbers) ** 2)

    @cached_property
    def loss(self) -> float:
        return float(np.average(self.losses, weights=self.actual.weights))

    @property
    def fold_losses(self) -> NDArray[np.float64]:
        weights, folds = self.actual.weights, self.plan.folds
        return np.asarray(np.bincount(folds, self.losses * weights) / np.bincount(folds, weights))

    @property
    def accuracy(self) -> float:
        self._require(classes=True)
        return float(np.average(1 - self.losses, weights=self.actual.weights))

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, on the effective number of rows."""
        weights, share = self.actual.weights, self.accuracy
        pull = _Z_95**2 * float((weights**2).sum() / weights.sum() ** 2)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)

    @cached_property
    def kappa(self) -> float:
        from sklearn.metrics import cohen_kappa_score

        self._require(classes=True)
        classes, _, weights = self.actual
        return float(cohen_kappa_score(classes, likeliest(self.answers), sample_weight=weights))

    @cached_property
    def auc(self) -> float:
        """Each class against the rest, averaged by the classes' weights; NaN if it cannot be told.

        Only rows of the same fold are compared. A fold that holds out more of a class has
        learnt less of it, so ranking across folds would score even a constant answer below 0.5.
        """
        from sklearn.metrics import roc_auc_score

        self._require(classes=True)
        (classes, _, weights), folds = self.actual, self.plan.folds
        present, areas, sizes = np.unique(classes), [], []
        # Two classes' curves mirror each other.
        for label in present[1:] if len(present) == 2 else present:
            is_label = classes == label
            ours, rest = (np.bincount(folds, weights * side) for side in (is_label, ~is_label))
            if within := ours @ rest:
                # Lifting each fold above the last settles the pairs across folds, to be taken out.
                area = roc_auc_score(
                    is_label, self.answers[:, label] + 2 * folds, sample_weight=weights
                )
                areas.append(
                    (area * ours.sum() * rest.sum() - ours @ (rest.cumsum() - rest)) / within
                )
                sizes.append(ours.sum())
        return float(np.clip(np.average(areas, weights=sizes), 0, 1)) if areas else math.nan

    @property
    def rmse(self) -> float:
        self._require(classes=False)
        return math.sqrt(self.loss)

    @property
    def mae(self) -> float:
        self._require(classes=False)
        return float(np.average(np.sqrt(self.losses), weights=self.actual.weights))

    @property
    def r2(self) -> float:
        _, numbers, weights = self.actual
        deviations = numbers - np.average(numbers, weights=weights)
        return 1 - self.rmse**2 / float(np.average(deviations**2, weights=weights))

    @property
    def headline(self) -> str:
        if self.target.classes:
            return f"{percent(self.accuracy, 1)} correct"
        return f"RMSE {rounded(self.rmse)}"

    def __repr__(self) -> str:
        return f"<Scores: {self.headline} by {self.plan}>"

    def _require(self, *, classes: bool) -> None:
        if classes != bool(self.target.classes):
            kind, measure = ("a number", "rmse") if classes else ("classes", "accuracy")
            raise InputError(f"{quoted(self.target.name)} was predicted as {kind}; use .{measure}.")
