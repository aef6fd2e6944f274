"""How much a tree's vote counts."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Targets
from workbench.learners.growth import Training
from workbench.learners.kernels.reweighing import note_misses
from workbench.trees.members import Batch, Member

VALIDATION_PERCENT = 25
_LEAST = 1e-6


class Misses(NamedTuple):
    each: Floats
    """For each row, 1 if it is misclassified, or the size of its error."""
    mean: float
    largest: float


def misses_of(member: Member, table: Floats, leaves: Rows, targets: Targets, rows: Rows) -> Misses:
    """Given the member's `table` of answers, and each row's place in it."""
    answers = table[:, 0] if member.is_regression else member.policy.choose(table)
    each = np.empty(len(leaves))
    total, weight, largest = note_misses(
        answers.astype(np.float64), leaves, targets, rows, member.is_regression, each
    )
    return Misses(each, total / weight, largest)


def merit_of(member: Member, training: Training, rows: Rows) -> float:
    """Its accuracy on these rows; for a number, the target's variance over its squared error."""
    if not len(rows):
        return _LEAST
    table, leaves = member.table(Batch(training.dataset.columns, rows))
    misses = misses_of(member, table, leaves, training.targets, rows).each
    loss = np.average(misses**2, weights=training.targets.weights[rows])
    if not member.is_regression:
        return max(1 - float(loss), _LEAST)
    spread = training.targets.numbers[training.rows].var() or 1.0
    return float(spread / max(loss, _LEAST * spread))
