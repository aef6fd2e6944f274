"""One row's way through a tree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.wording import counted, percent
from workbench.data.kernels.layout import COLUMN, Columns
from workbench.trees.model import Model
from workbench.trees.routing import arrivals
from workbench.trees.words import mean_and_spread, other_answers


@dataclass(frozen=True, eq=False)
class Path:
    shares: NDArray[np.float64]
    """How much of the row reaches each node."""
    node: int
    """Where most of it ends."""
    answer: str


def path_of(model: Model, values: NDArray[np.float64]) -> Path:
    """`values` has a number or level for each predictor, and NaN where it is missing."""
    tree = model.tree
    count = len(values)
    columns = Columns(
        np.zeros((count, 1), np.uint32), np.array(values[:, None]), np.zeros(count, COLUMN)
    )
    (ends,) = arrivals(tree, columns, np.zeros(1, np.uint32))
    answers = tree.policy.probabilities(ends["share"] @ tree.shares[ends["node"]])
    best = int(tree.policy.choose(answers))
    names = model.target.class_names
    answer = (
        f"{names[best]} ({percent(answers[best])})"
        if names
        else mean_and_spread(model, answers[0], 0)
    )
    if len(ends) > 1:
        answer += f", blended from {counted(len(ends), 'leaf', 'leaves')}"
    answer = "; ".join([answer, *other_answers(model, int(ends["node"][0]))])
    own = np.bincount(ends["node"], ends["share"], len(tree))
    return Path(
        tree.subtree_sums(own[:, None])[:, 0], int(ends["node"][ends["share"].argmax()]), answer
    )
