"""Where two trees answer differently on held-out rows, and which is right there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Mask
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.schema import Target, Task
from workbench.evaluation.comparison import Result
from workbench.learners.cart import CART
from workbench.learners.growth import Training
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model
from workbench.trees.words import rule

APART = 0.25
"""Numbers differ when they are further apart than this many of the target's standard deviations."""
_MOST_SEGMENTS = 4
_LEAST_LIFT = 1.2


@dataclass(frozen=True, eq=False)
class Segment:
    pair: tuple[Result, Result]
    rule: str
    """Empty for all rows."""
    n_rows: int
    differing: Rows
    """Those on which the trees grown without them differ."""
    n_as_drawn: int
    """On how many of its rows the two trees grown on all rows differ."""
    wins: tuple[int, int]
    """On how many of the differing rows each tree is right, or in regression the nearer."""


def disagreements(results: Sequence[Result], progress: Progress) -> list[Segment]:
    """For each pair of scored results: all tested rows, then the parts where they differ most."""
    segments = []
    for pair in combinations([each for each in results if each.scores], 2):
        segments += _segments(pair, progress)
    return segments


def _differ(dataset: Dataset, first: NDArray[Any], second: NDArray[Any]) -> Mask:
    """From classes, or from numbers."""
    apart = 0 if dataset.target.classes else APART * dataset.targets.numbers.std()
    return np.asarray(np.abs(first - second) > apart)


def _as_drawn(result: Result, dataset: Dataset, progress: Progress) -> NDArray[Any]:
    assert result.model
    answers = result.model.answers_for(dataset.columns, dataset.all_rows, progress)
    return result.model.policy.choose(answers) if result.model.classes else answers[:, 0]


def _segments(pair: tuple[Result, Result], progress: Progress) -> list[Segment]:
    first, second = (each.scores for each in pair)
    model = pair[0].model
    assert first and second and model
    dataset, once = first.plan.tested, first.plan.first_repeat
    tested, differs, lead = first.plan.rows[once], *np.zeros((2, dataset.n_rows))
    held_out = (x.choices if model.classes else x.answers[:, 0] for x in (first, second))
    differs[tested] = _differ(dataset, *held_out)[once]
    lead[tested] = (second.losses - first.losses)[once]
    as_drawn = _differ(dataset, *(_as_drawn(each, dataset, progress) for each in pair))

    def segment(text: str, rows: Rows) -> Segment:
        differing = rows[differs[rows] > 0]
        wins = int(np.sum(lead[differing] > 0)), int(np.sum(lead[differing] < 0))
        return Segment(pair, text, len(rows), differing, int(as_drawn[rows].sum()), wins)

    whole = segment("", tested)
    if not 0 < len(whole.differing) < len(tested):
        return [whole]
    evidence = _where(differs, dataset, tested, model, progress)
    rates = evidence.tree.answers[:, 1]
    leaves = np.flatnonzero(
        ~evidence.tree.is_split & (rates >= min(_LEAST_LIFT * rates[0], (1 + rates[0]) / 2))
    )
    parts = [
        segment(rule(evidence.model, leaf), evidence.rows_of(leaf)[0]) for leaf in leaves.tolist()
    ]
    return [whole, *sorted(parts, key=lambda part: -len(part.differing))[:_MOST_SEGMENTS]]


def _where(
    differs: Floats, dataset: Dataset, rows: Rows, like: Model, progress: Progress
) -> Evidence:
    """A small tree that predicts disagreement puts its segments into words."""
    target = Target("Differs", Task.CLASSIFY, (False, True))
    targets = dataset.targets._replace(
        classes=differs.astype(np.uint32), weights=np.ones(len(differs))
    )
    learner = CART(
        max_depth=3,
        min_leaf=max(5, len(rows) // 100),
        alpha=0.002 * differs[rows].mean(),
        surrogates=0,
    )
    tree = learner.learn(Training(replace(dataset, target=target), targets, rows, progress))
    return Evidence(replace(like, body=tree, target=target), dataset.columns, targets, rows)
