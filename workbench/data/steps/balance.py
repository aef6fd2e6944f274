"""Making the classes count equally, in training only."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.options import Option
from workbench.data.kernels.layout import Targets
from workbench.data.recipe import Step
from workbench.data.steps.rows import SEED

METHOD = Option(
    "By",
    "Weights lose no rows and draw no lots.",
    str,
    choices={
        "weights": "weighting the rows",
        "over": "repeating rare classes’ rows",
        "under": "dropping common classes’ rows",
    },
)


@dataclass(frozen=True, kw_only=True)
class Balance(Step):
    """It leaves the table as it is, and acts on each tree's own training rows."""

    title = "Balance the classes"
    summary = "Changes only the rows that a tree learns from, so the table and the tests stay true."
    most_columns = 0

    method: str = METHOD.default("weights")
    seed: int = SEED.when("method", "over", "under").default(0)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        return []

    def reweighted(self, targets: Targets, rows: NDArray[np.uint32]) -> Targets:
        """A repeated row is one row of more weight, so that no test can meet its twin."""
        classes = targets.classes[rows]
        weights = targets.weights.copy()
        if self.method == "weights":
            totals = np.bincount(classes, weights[rows])
            weights[rows] *= totals.sum() / np.count_nonzero(totals) / totals[classes]
            return targets._replace(weights=weights)
        lots = np.random.default_rng(self.seed)
        sizes = np.bincount(classes)
        wanted = sizes.max() if self.method == "over" else sizes[sizes > 0].min()
        for label in np.flatnonzero(sizes):
            times, extra = divmod(wanted, sizes[label])
            repeats = times + (lots.permutation(sizes[label]) < extra)
            weights[rows[classes == label]] *= repeats
        return targets._replace(weights=weights)

    def __str__(self) -> str:
        return f"Balance the classes in training by {METHOD.choices[self.method]}"
