"""Which tree to use, in a sentence or two."""

import math
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from workbench.core.wording import counted, listed, percent
from workbench.evaluation.comparison import Comparison

LEVEL = 0.05
FEWEST_ROWS = 10
_NUMBER_WORDS = {2: "Both", 3: "All three", 4: "All four"}


def corrected_p_value(differences: NDArray[np.float64]) -> float:
    """Two-sided, by the t-test of Nadeau and Bengio, which allows for folds sharing rows."""
    from scipy.special import stdtr

    n_folds, mean = len(differences), float(differences.mean())
    variance = float(differences.var(ddof=1)) * (1 / n_folds + 1 / (n_folds - 1))
    if variance == 0:
        return float(mean == 0)
    return float(2 * stdtr(n_folds - 1, -abs(mean) / math.sqrt(variance)))


def clear_wins(
    losses: list[NDArray[np.float64]], pairs: list[tuple[int, int]]
) -> set[tuple[int, int]]:
    """(winner, loser) for the pairs whose fold losses differ, after Holm's correction."""
    tested = sorted((corrected_p_value(losses[a] - losses[b]), a, b) for a, b in pairs)
    wins = set()
    for done, (p_value, a, b) in enumerate(tested):
        if p_value > LEVEL / (len(tested) - done):
            break
        wins.add((a, b) if losses[a].mean() < losses[b].mean() else (b, a))
    return wins


def verdict(comparison: Comparison) -> str:
    """Empty until every tree is scored."""
    scored = [
        (r.name, r.scores, r.model.n_leaves) for r in comparison.results if r.scores and r.model
    ]
    if not scored or not comparison.is_scored:
        return ""
    if comparison.dataset.n_rows < FEWEST_ROWS:
        return (
            f"{counted(comparison.dataset.n_rows, 'row')} are too few to tell how good a tree is."
        )
    names, scores, leaves = zip(*scored, strict=True)
    everyone, baseline = range(len(names)), comparison.baseline
    losses = [each.fold_losses for each in (*scores, baseline)]
    against_baseline = clear_wins(losses, [(each, len(names)) for each in everyone])
    useful = [each for each in everyone if (each, len(names)) in against_baseline]
    figure = percent(baseline.accuracy, 1) if baseline.target.classes else baseline.headline
    always = f"always answering {comparison.baseline_answer} ({figure})"
    if not useful:
        subject = (
            f"{names[0]} does not clearly beat" if len(names) == 1 else "No tree clearly beats"
        )
        return f"{subject} {always}."
    if len(useful) == 1:
        only = "Only " if len(names) > 1 else ""
        return f"{only}{names[useful[0]]} clearly beats {always}: {scored[useful[0]][1].headline}."

    wins = clear_wins(losses, list(combinations(everyone, 2)))
    beaten = [each for each in useful if any((other, each) in wins for other in useful)]
    best = [each for each in useful if each not in beaten]
    subject = listed([names[each] for each in useful])
    if len(useful) == len(names):
        subject = _NUMBER_WORDS.get(len(names), "All")
    opening = f"{subject} beat {always}"
    if len(best) == 1:
        return f"{opening}. {names[best[0]]} is the most accurate: {scores[best[0]].headline}."
    fewest = min(leaves[each] for each in best)
    simplest = [names[each] for each in best if leaves[each] == fewest]
    choice = f"{listed(simplest)} {'is' if len(simplest) == 1 else 'are'} the simplest"
    size = f"with {counted(fewest, 'leaf', 'leaves')}"
    if beaten:
        worse = f"{listed([names[each] for each in beaten])} {'is' if len(beaten) == 1 else 'are'}"
        return f"{opening}, but {worse} clearly less accurate. {choice} of the rest, {size}."
    nobody = "neither is" if len(useful) == 2 else "none is"
    return f"{opening}, and {nobody} clearly more accurate. {choice}, {size}."
