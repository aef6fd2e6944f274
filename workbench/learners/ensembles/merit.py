"""How much a tree's vote counts."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.data.dataset import Rows
from workbench.learners.growth import Training
from workbench.trees.members import Batch, Member

VALIDATION_PERCENT = 25
_LEAST = 1e-6


def misses_of(member: Member, training: Training, batch: Batch) -> Floats:
    """For each row, 1 if it is misclassified, or the size of its error."""
    classes, numbers, _ = training.targets
    if member.is_regression:
        return np.asarray(np.abs(member.answers(batch)[:, 0] - numbers.take(batch.rows)))
    return np.asarray(member.choices(batch) != classes.take(batch.rows), np.float64)


def merit_of(member: Member, training: Training, rows: Rows) -> float:
    """Its accuracy on these rows; for a number, the target's variance over its squared error."""
    if not len(rows):
        return _LEAST
    misses = misses_of(member, training, Batch(training.dataset.columns, rows))
    loss = np.average(misses**2, weights=training.targets.weights[rows])
    if not member.is_regression:
        return max(1 - float(loss), _LEAST)
    spread = training.targets.numbers[training.rows].var() or 1.0
    return float(spread / max(loss, _LEAST * spread))
