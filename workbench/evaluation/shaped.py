"""A tree made by hand, standing where a learner would."""

from dataclasses import dataclass

import numpy as np

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.learners.base import Learner
from workbench.learners.catalogue import learner_of
from workbench.learners.growth import Training
from workbench.trees.model import Model


@dataclass(frozen=True, eq=False)
class Shaped(Learner):
    """It cannot learn again, so it is only ever tested on the rows held out from its start."""

    name = "Shaped"
    can_relearn = False
    model: Model
    rows: Rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shaped) and (self.model, self.settings()) == (
            other.model,
            other.settings(),
        )

    def __hash__(self) -> int:
        return hash(self.model)

    @property
    def origin(self) -> Learner:
        return learner_of(self.model)

    @property
    def briefs(self) -> list[str]:
        return ["by hand"]

    def cannot_predict(self, goal: object) -> None:
        return None

    def rows_grown_on(self, dataset: Dataset, rows: Rows) -> Rows:
        return self.rows

    def training_for(self, dataset: Dataset, rows: Rows, progress: Progress) -> Training:
        return Training(dataset, dataset.targets, rows, progress)

    def fit_training(self, training: Training) -> Model:
        if not np.isin(self.rows, training.rows).all():
            raise InputError("A tree made by hand cannot be grown again on other rows.")
        return self.decided(self.model, training.dataset)
