"""What gradient boosting descends (Friedman, 2001)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array
from workbench.data.kernels.layout import Targets
from workbench.learners.kernels.boosted import log_loss_pairs
from workbench.trees.committee import softmax, weighted_median

_HUBER_QUANTILE = 0.9

PairWriter = Callable[[int, Floats], None]
"""Writes a slot's (row, 2) gradients and curvatures."""


@dataclass
class Loss(ABC):
    """Scores are (slot, row): a slot for each of many classes, or else one."""

    has_own_steps: ClassVar[bool] = False
    """Whether `best_step` replaces Newton's."""

    targets: Targets
    n_fitted: int
    """The rows after these are held out, for stopping early."""
    n_classes: int

    @abstractmethod
    def start(self) -> Floats: ...

    @abstractmethod
    def gradients(self, scores: Floats) -> PairWriter:
        """From the scores as they now are, whatever becomes of them."""

    @abstractmethod
    def of_rows(self, scores: Floats, rows: slice) -> Floats: ...

    def best_step(self, scores: Floats, rows: Array) -> float:
        """For a leaf's rows."""
        raise NotImplementedError

    def held_out(self, scores: Floats) -> float:
        rows = slice(self.n_fitted, None)
        return float(
            np.average(self.of_rows(scores[:, rows], rows), weights=self.targets.weights[rows])
        )


class LogLoss(Loss):
    def start(self) -> Floats:
        classes, _, weights = (each[: self.n_fitted] for each in self.targets)
        totals = np.bincount(classes, weights, self.n_classes)
        logs = np.log(np.maximum(totals / totals.sum(), 1e-9))
        return np.asarray(np.diff(logs) if self.n_classes == 2 else logs)

    def gradients(self, scores: Floats) -> PairWriter:
        if is_pair := self.n_classes == 2:
            shares = 1 / (1 + np.exp(np.minimum(-scores, 700)))
        else:
            shares = np.ascontiguousarray(softmax(scores.T).T)
        classes, _, weights = self.targets
        return lambda slot, pairs: log_loss_pairs(
            shares[slot], classes, slot + is_pair, weights, pairs
        )

    def of_rows(self, scores: Floats, rows: slice) -> Floats:
        given = softmax(scores.T)[np.arange(scores.shape[1]), self.targets.classes[rows]]
        return np.asarray(-np.log(np.maximum(given, 1e-15)))


class SquaredLoss(Loss):
    def start(self) -> Floats:
        _, numbers, weights = (each[: self.n_fitted] for each in self.targets)
        return np.array([np.average(numbers, weights=weights)])

    def gradients(self, scores: Floats) -> PairWriter:
        pull = self._pull(scores[0] - self.targets.numbers)

        def write(slot: int, pairs: Floats) -> None:
            pairs[:, 0] = self.targets.weights * pull
            pairs[:, 1] = self.targets.weights

        return write

    def of_rows(self, scores: Floats, rows: slice) -> Floats:
        return np.asarray((scores[0] - self.targets.numbers[rows]) ** 2)

    def _pull(self, excess: Floats) -> Floats:
        return excess


class AbsoluteLoss(SquaredLoss):
    has_own_steps = True

    def start(self) -> Floats:
        _, numbers, weights = (each[: self.n_fitted] for each in self.targets)
        return np.array([weighted_median(numbers, weights)])

    def best_step(self, scores: Floats, rows: Array) -> float:
        residuals = self.targets.numbers[rows] - scores[0, rows]
        return float(weighted_median(residuals, self.targets.weights[rows]))

    def of_rows(self, scores: Floats, rows: slice) -> Floats:
        return np.asarray(np.abs(scores[0] - self.targets.numbers[rows]))

    def _pull(self, excess: Floats) -> Floats:
        return np.sign(excess)


class HuberLoss(AbsoluteLoss):
    """Squared, but absolute for the largest tenth of the errors. Held-out rows go by absolute."""

    _reach = 0.0

    def best_step(self, scores: Floats, rows: Array) -> float:
        median = super().best_step(scores, rows)
        rest = (self.targets.numbers[rows] - scores[0, rows] - median).clip(
            -self._reach, self._reach
        )
        return median + float(np.average(rest, weights=self.targets.weights[rows]))

    def _pull(self, excess: Floats) -> Floats:
        sizes = np.abs(excess[: self.n_fitted])
        self._reach = float(np.quantile(sizes, _HUBER_QUANTILE) or sizes.max())
        return excess.clip(-self._reach, self._reach)


OF_NUMBERS = {"squared": SquaredLoss, "absolute": AbsoluteLoss, "huber": HuberLoss}
