"""The splits that a learner weighed at a node, found again by running it on each column alone."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Part, Training
from workbench.trees.tree import Tree


@dataclass(frozen=True)
class Candidate:
    column: int
    stump: Tree
    gain: float
    """As the learner reckons it, per unit of the node's weight."""
    score: float
    """Its merit, by the learner's `Ranking`."""
    is_eligible: bool = True
    is_tied: bool = False


def candidates_at(learner: TreeLearner, training: Training, part: Part) -> list[Candidate]:
    """The best comes first."""
    grower = learner.grower_for(training)
    tried = [grower.try_column(column, part) for column in range(len(training.dataset.predictors))]
    facts = np.array([fact for _, fact in tried])
    eligible = learner.eligible(facts)
    found = [
        Candidate(
            column,
            learner.readable(stump, training),
            fact["gain"],
            learner.merit(fact, stump.nodes["impurity"][0]),
            eligible[column],
        )
        for column, (stump, fact) in enumerate(tried)
        if len(stump) > 1
    ]
    found.sort(key=lambda each: (not each.is_eligible, -float(f"{each.score:.9g}")))
    ties = [math.isclose(a.score, b.score, rel_tol=1e-9) for a, b in pairwise(found)]
    return [
        replace(each, is_tied=any(ties[max(place - 1, 0) : place + 1]))
        for place, each in enumerate(found)
    ]
