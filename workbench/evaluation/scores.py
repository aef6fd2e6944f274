"""Held-out answers, and the measures made from them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.core.arrays import Floats, Indices
from workbench.core.errors import InputError
from workbench.core.wording import percent, quoted, rounded
from workbench.data.dataset import Dataset, Rows
from workbench.data.notices import Notice
from workbench.data.schema import Target
from workbench.evaluation.forecasts import Forecasts
from workbench.evaluation.leads import Lead, imbalance, lead_for
from workbench.evaluation.plans import Plan
from workbench.trees.model import Model
from workbench.trees.policy import Policy

_Z_95 = 1.959964


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Pooled over the trials, and weighted if the rows are."""

    forecasts: Forecasts
    policy: Policy
    judge: Dataset
    """Its costs, and the balance of its classes, say how the answers are judged."""
    others: tuple[Scores, ...] = ()
    """Of further targets. All else here is about the first."""
    model: Model | None = None
    """From `evaluate`, the one that was tested, if the test needed only one."""

    @property
    def per_target(self) -> dict[str, Scores]:
        return {each.target.name: each for each in (self, *self.others)}

    @property
    def plan(self) -> Plan:
        return self.forecasts.plan

    @property
    def target(self) -> Target:
        return self.plan.tested.target

    @property
    def answers(self) -> Floats:
        return self.forecasts.answers

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.judge.notices, *self.plan.notices, *imbalance(self.judge, self.plan))

    @cached_property
    def choices(self) -> Indices:
        return self.policy.choose(self.answers[:, : len(self.judge.target.classes)])

    @property
    def predictions(self) -> NDArray[Any]:
        """For the tested rows that have a target, in order, and again for each repeat."""
        return self.judge.target.labels(self.choices) if self.target.classes else self.answers[:, 0]

    def predictions_for(self, dataset: Dataset, rows: Rows) -> NDArray[Any] | None:
        """The first for each of these rows, if all of them were tested."""
        tested, firsts = np.unique(self.plan.rows, return_index=True)
        if dataset.table is not self.plan.tested.table or not np.isin(rows, tested).all():
            return None
        return np.asarray(self.predictions[firsts[np.searchsorted(tested, rows)]])

    def judged_by(self, judge: Dataset) -> Scores:
        """Under that dataset's costs."""
        return self if judge.stakes.costs == self.judge.stakes.costs else replace(self, judge=judge)

    def rows_answered(self, actual: ArrayLike, answered: ArrayLike) -> Rows:
        """Those of some classes that got one of some answers, in any repeat."""
        is_hit = np.isin(self.plan.actual.classes, actual) & np.isin(self.choices, answered)
        return _distinct(self.plan.rows[is_hit])

    @cached_property
    def losses(self) -> Floats:
        """For each answer: its squared error, its cost, or 1 if it is wrong."""
        classes, numbers, _ = self.plan.actual
        if not self.target.classes:
            return np.asarray((self.answers[:, 0] - numbers) ** 2)
        costs = self.judge.stakes.matrix_for(self.target)
        return (
            np.asarray(self.choices != classes, float)
            if costs is None
            else costs[classes, self.choices]
        )

    @property
    def lead(self) -> Lead:
        return lead_for(self.judge, self.plan)

    @property
    def leading(self) -> float:
        return float(getattr(self, self.lead))

    @property
    def loss(self) -> float:
        """The leading measure, turned so that less is better."""
        return self.leading if self.lead in (Lead.COST, Lead.RMSE) else 1 - self.leading

    @cached_property
    def block_losses(self) -> Floats:
        """By the leading measure; NaN for a block on which it cannot be told."""
        if self.lead is Lead.AUC:
            return 1 - self.forecasts.block_aucs
        weights, blocks = self.plan.actual.weights, self.plan.blocks
        if self.lead is Lead.BALANCED:
            classes = self.plan.actual.classes
            parts = weights / np.bincount(classes, weights)[classes]
            sums = np.bincount(blocks, self.losses * parts)
            return np.asarray(sums * len(sums) / parts.sum())
        return np.asarray(np.bincount(blocks, self.losses * weights) / np.bincount(blocks, weights))

    @cached_property
    def n_telling(self) -> int:
        """The tested rows that carry the evidence: with a rare class, all but the commonest."""
        if self.lead not in (Lead.AUC, Lead.BALANCED):
            return self.plan.n_tested
        counts = np.bincount(self.plan.tested.targets.classes[_distinct(self.plan.rows)])
        return int(counts.sum() - counts.max())

    @cached_property
    def headline(self) -> str:
        figure = {
            Lead.ACCURACY: lambda: f"{percent(self.accuracy, 1)} correct",
            Lead.AUC: lambda: f"AUC {rounded(self.auc, beside=1)}",
            Lead.BALANCED: lambda: f"{percent(self.balanced_accuracy, 1)} balanced",
            Lead.COST: lambda: f"cost {rounded(self.cost)} a row",
            Lead.RMSE: lambda: f"RMSE {rounded(self.rmse)}",
        }[self.lead]()
        return figure + " (optimistic)" * self.plan.is_optimistic

    @cached_property
    def confusion(self) -> Floats:
        """(actual, answered) rows or weights, as the mean of the repeats."""
        self._require(classes=True)
        classes, _, weights = self.plan.actual
        count = len(self.target.classes)
        cells = np.bincount(classes.astype(np.intp) * count + self.choices, weights, count**2)
        return np.asarray(cells.reshape(count, count) / len(self.plan.folds))

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @cached_property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, on the number of rows that are in effect independent."""
        plan, share = self.plan, self.accuracy
        weights = plan.actual.weights / plan.actual.weights.sum()
        pull = float((np.bincount(plan.rows, weights) ** 2).sum())
        if plan.tested.groups is not None and 0 < share < 1:
            surprises = weights * ((self.choices == plan.actual.classes) - share)
            spread = (np.bincount(plan.tested.groups[plan.rows], surprises) ** 2).sum()
            pull = max(pull, spread / share / (1 - share))
        pull *= _Z_95**2
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + way * reach) / (1 + pull) for way in (-1, 1))
        return max(low, 0), min(high, 1)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """Rows, precision, recall and F1, by class. What cannot be told is NaN."""
        right, rows, said = self.confusion.diagonal(), *map(self.confusion.sum, (1, 0))
        with np.errstate(invalid="ignore"):
            shares = {
                "precision": right / said,
                "recall": right / rows,
                "f1": 2 * right / (rows + said),
            }
        columns = shares | {"rows": rows}
        return pd.DataFrame(columns, pd.Index(self.target.classes))

    @property
    def balanced_accuracy(self) -> float:
        return float(self.per_class["recall"].mean())

    @cached_property
    def kappa(self) -> float:
        actual, said = self._margins
        luck = actual @ said
        return float((self.accuracy - luck) / (1 - luck)) if self._has_variety else math.nan

    @cached_property
    def mcc(self) -> float:
        """Gorodkin's form; 0 where the answer, or the class, is always the same."""
        actual, said = self._margins
        if min(map(np.count_nonzero, (actual, said))) == 1:
            return 0.0 if self._has_variety else math.nan
        spreads = (1 - actual @ actual) * (1 - said @ said)
        return float((self.accuracy - actual @ said) / math.sqrt(spreads))

    @property
    def auc(self) -> float:
        self._require(classes=True)
        return self.forecasts.auc

    @property
    def log_loss(self) -> float:
        self._require(classes=True)
        return self.forecasts.log_loss

    @cached_property
    def cost(self) -> float:
        """Of the mistakes, for each row."""
        self._require(classes=True)
        return float(np.average(self.losses, weights=self.plan.actual.weights))

    @cached_property
    def rmse(self) -> float:
        return math.sqrt(self._mean_error(2))

    @cached_property
    def mae(self) -> float:
        return self._mean_error(1)

    @cached_property
    def r2(self) -> float:
        _, numbers, weights = self.plan.actual
        spread = np.average((numbers - np.average(numbers, weights=weights)) ** 2, weights=weights)
        return float(1 - self._mean_error(2) / spread) if np.ptp(numbers) else math.nan

    def __repr__(self) -> str:
        return f"<Scores: {self.headline} by {self.plan}>"

    @property
    def _has_variety(self) -> bool:
        return bool(np.count_nonzero(self.confusion.sum(axis=0) + self.confusion.sum(axis=1)) > 1)

    @property
    def _margins(self) -> tuple[Floats, Floats]:
        """Each class's share of the rows, and of the answers."""
        shares = self.confusion / self.confusion.sum()
        return shares.sum(axis=1), shares.sum(axis=0)

    def _mean_error(self, power: int) -> float:
        self._require(classes=False)
        _, numbers, weights = self.plan.actual
        return float(np.average(np.abs(self.answers[:, 0] - numbers) ** power, weights=weights))

    def _require(self, *, classes: bool) -> None:
        if classes != bool(self.target.classes):
            kind, measure = ("a number", "rmse") if classes else ("classes", "accuracy")
            raise InputError(f"{quoted(self.target.name)} was predicted as {kind}; use .{measure}.")


def _distinct(rows: Rows) -> Rows:
    """`np.unique` hashes whole numbers, which for a million takes half a second."""
    return np.flatnonzero(np.bincount(rows)).astype(rows.dtype)
