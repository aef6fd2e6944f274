"""Which rows are held out when."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.errors import InputError
from workbench.core.wording import counted
from workbench.data.dataset import Dataset
from workbench.data.folds import deal_folds
from workbench.data.notices import Notice

DEFAULT_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Plan:
    """Shared by every learner of a comparison."""

    folds: NDArray[np.intp]
    """A fold number from 0 for each row of the dataset."""
    n_folds: int
    notices: tuple[Notice, ...] = ()

    def __str__(self) -> str:
        return f"{self.n_folds}-fold cross-validation"


def plan_folds(dataset: Dataset, folds: int | ArrayLike = DEFAULT_FOLDS, seed: int = 0) -> Plan:
    """`folds` is how many stratified folds to deal, or a fold label for each row of the table."""
    if not isinstance(folds, Integral):
        return _given(dataset, np.asarray(folds))
    wanted = int(folds)
    if wanted < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {wanted}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0, not {seed!r}.")
    n_folds = min(wanted, dataset.n_rows)
    text = f"{counted(n_folds, 'row')} cannot fill {wanted} folds, so each is held out in turn."
    notices = (Notice(text),) if n_folds < wanted else ()
    return Plan(deal_folds(dataset, dataset.all_rows, n_folds, seed), n_folds, notices)


def _given(dataset: Dataset, labels: NDArray[np.generic]) -> Plan:
    if labels.shape != (len(dataset.table.frame),):
        raise InputError(
            "The folds must be a whole number, or a fold number for each of the table’s "
            f"{counted(len(dataset.table.frame), 'row')}."
        )
    distinct, numbers = np.unique(labels[dataset.positions], return_inverse=True)
    if len(distinct) < 2:
        raise InputError("Cross-validation needs at least 2 folds, and all rows are in one.")
    return Plan(numbers, len(distinct))
