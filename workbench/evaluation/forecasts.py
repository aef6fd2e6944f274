"""What a learner's trees said of the rows kept from them, before any class is chosen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats, Mask
from workbench.evaluation.plans import Plan

_LEAST_CHANCE = float(np.finfo(np.float64).eps)


def roc_curve(is_label: Mask, scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """From 0 to 1, the shares of the other rows and of the label's that reach each score."""
    ranks = np.unique(-scores, return_inverse=True)[1] + 1
    alarms, found = (np.bincount(ranks, weights * side).cumsum() for side in (~is_label, is_label))
    return alarms / alarms[-1], found / found[-1]


@dataclass(frozen=True, eq=False)
class Shape:
    """Of one trial's tree."""

    n_leaves: int
    root: Floats
    top_columns: tuple[frozenset[int], ...]
    """Those that it asks about at each of its first levels."""


@dataclass(frozen=True, eq=False)
class Forecasts:
    plan: Plan
    answers: Floats
    """Class probabilities or a number, for each of the plan's `rows`."""
    shapes: tuple[Shape, ...] = ()

    @cached_property
    def comparable(self) -> Floats:
        """Probabilities that can be ranked across trials.

        A trial that holds out more of a class has learnt less of it, which would rank even a
        constant answer below guessing. Bayes's rule gives all trials one prior.
        """
        if len(self.shapes) < 2:
            return self.answers
        roots = np.array([shape.root for shape in self.shapes])
        scaled = self.answers * (roots.mean(axis=0) / np.maximum(roots, 1e-300))[self.plan.trials]
        return np.asarray((scaled / scaled.sum(axis=1, keepdims=True)).round(10))

    @cached_property
    def auc(self) -> float:
        """Each class against the rest, averaged by the classes' weights; NaN if none can be told.

        Only rows of one trial are compared: a tree that lacks a row ranks it too low.
        """
        return self._auc(slice(None))

    def auc_of(self, label: int) -> float:
        return self.auc if self.answers.shape[1] == 2 else self._auc(slice(None), label)

    @cached_property
    def block_aucs(self) -> Floats:
        blocks = self.plan.blocks
        return np.array([self._auc(blocks == block) for block in range(blocks.max() + 1)])

    @cached_property
    def log_loss(self) -> float:
        classes, _, weights = self.plan.actual
        given = self.answers[np.arange(len(classes)), classes].clip(_LEAST_CHANCE, 1)
        return float(np.average(-np.log(given), weights=weights)) + 0.0

    def _auc(self, chosen: slice | Mask, only: int | None = None) -> float:
        classes, _, weights = (array[chosen] for array in self.plan.actual)
        answers, trials = self.answers[chosen], self.plan.trials[chosen]
        present = np.unique(classes) if only is None else [only]
        areas = []
        sizes = []
        # Two classes' curves mirror each other.
        for label in present[1:] if answers.shape[1] == 2 else present:
            is_label = classes == label
            ours, rest = (np.bincount(trials, weights * side) for side in (is_label, ~is_label))
            if within := ours @ rest:
                # Lifting each trial above the last settles the pairs across them, to be taken out.
                alarms, found = roc_curve(is_label, answers[:, label] + 2 * trials, weights)
                area = np.trapezoid(found, alarms)
                across = ours @ (rest.cumsum() - rest)
                areas.append((area * ours.sum() * rest.sum() - across) / within)
                sizes.append(ours.sum())
        return float(np.clip(np.average(areas, weights=sizes), 0, 1)) if areas else math.nan
