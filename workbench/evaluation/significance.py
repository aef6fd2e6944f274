"""Whether one score is better than another by more than luck."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.evaluation.leads import Lead
from workbench.evaluation.scores import Scores

LEVEL = 0.05


def corrected_error(differences: Floats, overlap: float, step: float = 0.0) -> float:
    """Nadeau and Bengio's standard error of the mean, which allows for shared training rows.

    Scores that move by a `step` at a time often tie by luck, so they vary at least by rounding.
    """
    variance = max(float(differences.var(ddof=1)), step**2 / 12)
    return math.sqrt(variance * (1 / len(differences) + overlap))


def corrected_p_value(differences: Floats, overlap: float, step: float = 0.0) -> float:
    """Two-sided."""
    from scipy.special import stdtr

    mean = float(differences.mean())
    if not (error := corrected_error(differences, overlap, step)):
        return float(mean == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(mean) / error))


def differences_of(first: Scores, second: Scores) -> Floats:
    """How much more the first loses, on each block where that can be told."""
    differences = first.block_losses - second.block_losses
    return differences[~np.isnan(differences)]


def clear_wins(scores: Sequence[Scores], pairs: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
    """(winner, loser) for the pairs whose losses differ, after Holm's correction."""
    tested = []
    step = _step(scores[0])
    for a, b in pairs:
        differences = differences_of(scores[a], scores[b])
        if len(differences) > 1:
            p_value = corrected_p_value(differences, scores[a].plan.overlap, step)
            tested.append((p_value, (a, b) if differences.mean() < 0 else (b, a)))
    wins = set()
    for done, (p_value, pair) in enumerate(sorted(tested)):
        if p_value > LEVEL / (len(tested) - done):
            break
        wins.add(pair)
    return wins


def _step(scores: Scores) -> float:
    """About what one row can move a block's loss by."""
    if scores.lead is Lead.RMSE:
        return 0.0
    plan = scores.plan
    costs = scores.judge.stakes.matrix_for(scores.target)
    rows_a_block = len(plan.rows) / len(scores.block_losses)
    return (1.0 if costs is None else float(costs[costs > 0].min())) / max(rows_a_block, 1)
