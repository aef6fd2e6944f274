"""From a node's weights to probabilities, and from probabilities to an answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats

TIE = 1e-9
"""Probabilities this close differ only by rounding."""


@dataclass(frozen=True, eq=False)
class Policy:
    """The likeliest class; with costs, the cheapest; with a threshold, whichever that says."""

    costs: Floats | None = None
    """(actual, answered)."""
    threshold: float | None = None
    """Of two classes, the `positive` one is the answer from this probability up."""
    positive: int = 1

    @cached_property
    def emphasis(self) -> Floats:
        """Growth multiplies each class's weight by what a mistake about it costs on average."""
        return np.ones(1) if self.costs is None else self.costs.sum(axis=1) / (len(self.costs) - 1)

    def probabilities(self, shares: Floats) -> Floats:
        """From shares of the weights that growth went by."""
        if self.costs is None:
            return shares
        plain = shares / self.emphasis
        return np.asarray(plain / plain.sum(axis=-1, keepdims=True))

    def choose(self, probabilities: Floats) -> NDArray[np.intp]:
        if self.threshold is not None:
            is_positive = probabilities[..., self.positive] >= self.threshold - TIE
            return np.where(is_positive, self.positive, 1 - self.positive)
        if self.costs is None:
            return likeliest(probabilities)
        return likeliest(-(probabilities @ self.costs) / self.costs.max())

    def threshold_for(self, positive: int) -> float:
        """Of two classes, the probability at which the answer turns to this one."""
        if self.threshold is not None:
            return self.threshold if positive == self.positive else 1 - self.threshold
        return 0.5 if self.costs is None else float(self.emphasis[1 - positive] / self.costs.sum())

    def mistakes(self, weights: Floats, answered: NDArray[np.intp], power: int = 1) -> Floats:
        """For (node, class) weights as growth has them, the weight or cost that goes wrong."""
        if self.costs is None:
            return np.asarray(
                np.einsum("nc->n", weights) - weights[np.arange(len(weights)), answered]
            )
        return np.asarray((weights / self.emphasis * self.costs.T[answered] ** power).sum(axis=1))


PLAIN_POLICY = Policy()


def likeliest(shares: Floats) -> NDArray[np.intp]:
    """The class with the largest share. Ties, rounding aside, go to the first."""
    if shares.shape[-1] == 2:  # numpy is slow along so short an axis.
        return np.asarray(shares[..., 0] < shares[..., 1] - TIE, np.intp)
    return np.asarray(np.argmax(shares >= shares.max(axis=-1, keepdims=True) - TIE, axis=-1))
