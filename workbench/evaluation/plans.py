"""Which rows are held out when."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Indices
from workbench.core.wording import counted
from workbench.data.dataset import Dataset, Rows
from workbench.data.folds import deal_folds
from workbench.data.kernels.layout import Targets
from workbench.data.notices import Notice
from workbench.data.stakes import Stakes

TRAINING, UNUSED = -1, -2
_USUAL_FOLDS, _BLOCKS_OF_ONE_TEST = 10, 20
_FEWEST_BLOCKS = 5
_ROWS_FOR_A_STEADY_SCORE = 10_000


@dataclass(frozen=True, eq=False)
class Plan:
    """Shared by every learner of a comparison. Each fold of each repeat is a trial."""

    dataset: Dataset
    folds: Indices
    """(repeat, row): the fold that holds the row out, or `TRAINING`, or `UNUSED`."""
    n_folds: int
    words: str
    """They follow “by”."""
    notices: tuple[Notice, ...] = ()
    test: Dataset | None = None
    """The rows to score, if none is held out of the dataset."""
    refitted: Dataset | None = None
    """Where the one trial's own tree is drawn: the dataset as its training rows prepare it."""
    is_optimistic: bool = False

    @classmethod
    def within(cls, dataset: Dataset, rows: Rows, n_folds: int, seed: int = 0) -> Plan:
        """Cross-validation among some of the rows."""
        n_folds = min(n_folds, len(rows))
        folds = np.full((1, dataset.n_rows), UNUSED)
        folds[0, rows] = deal_folds(dataset, rows, n_folds, seed)
        return cls(dataset, folds, n_folds, f"{n_folds}-fold cross-validation")

    def __str__(self) -> str:
        return self.words

    @property
    def n_trials(self) -> int:
        return len(self.folds) * self.n_folds

    def at_stake(self, stakes: Stakes) -> Plan:
        """The same rows, under other weights and costs."""
        if stakes == self.dataset.stakes:
            return self
        refitted = self.refitted and replace(self.refitted, stakes=stakes)
        return replace(self, dataset=replace(self.dataset, stakes=stakes), refitted=refitted)

    @cached_property
    def others(self) -> list[Plan]:
        """The same trials, for each further target."""
        return [
            replace(
                self,
                dataset=self.dataset.for_other(index),
                test=self.test and self.test.for_other(index),
                refitted=self.refitted and self.refitted.for_other(index),
            )
            for index in range(len(self.dataset.others))
        ]

    def training_rows(self, trial: int) -> Rows:
        repeat, fold = divmod(trial, self.n_folds)
        folds = self.folds[repeat]
        return np.flatnonzero((folds != fold) & (folds != UNUSED)).astype(np.uint32)

    @property
    def draws_tested_tree(self) -> bool:
        return bool(self.test or self.refitted)

    @property
    def has_test_set(self) -> bool:
        """Whether there are rows that the drawn tree has not seen."""
        return self.draws_tested_tree and not self.is_optimistic

    @property
    def drawn(self) -> Dataset:
        return self.refitted or self.dataset

    @cached_property
    def drawn_rows(self) -> Rows:
        return self.training_rows(0) if self.refitted else self.dataset.all_rows

    @property
    def tested(self) -> Dataset:
        return self.test or self.drawn

    @cached_property
    def rows(self) -> Rows:
        """Of `tested`, one for each answer: repeat after repeat, each in the rows' order."""
        return self.test.all_rows if self.test else np.nonzero(self.folds >= 0)[1].astype(np.uint32)

    @cached_property
    def trials(self) -> Indices:
        """Which trial gives each answer."""
        if self.test:
            return np.zeros(self.test.n_rows, np.intp)
        return (self.folds + self.n_folds * np.arange(len(self.folds))[:, None])[self.folds >= 0]

    @cached_property
    def first_repeat(self) -> slice:
        """Of the answers; no row occurs twice in it."""
        return slice(int(np.count_nonzero(self.trials < self.n_folds)))

    @cached_property
    def actual(self) -> Targets:
        return Targets(*(array[self.rows] for array in self.tested.targets))

    @cached_property
    def n_tested(self) -> int:
        """Different rows."""
        return int(np.count_nonzero(np.bincount(self.rows)))

    @property
    def leaves_one_out(self) -> bool:
        return self.n_folds == self.n_tested > 1

    @cached_property
    def has_rival_rows(self) -> bool:
        """Whether some trials test two classes, as ranking needs."""
        classes = self.actual.classes.astype(np.intp)
        first = np.zeros(self.n_trials, np.intp)
        first[self.trials] = classes
        mixed = np.count_nonzero(np.bincount(self.trials, classes != first[self.trials]))
        return bool(mixed >= min(self.n_trials, 2))

    @cached_property
    def _tests_by_trial(self) -> bool:
        """Whether there are trials enough to tell luck by, or groups too few to do otherwise."""
        groups = self.tested.groups
        if groups is not None and groups.max() < _USUAL_FOLDS:
            return self.n_trials > 1
        return self.n_trials >= _FEWEST_BLOCKS and not self.leaves_one_out

    @cached_property
    def blocks(self) -> Indices:
        """For each answer, the part whose score is one observation of a significance test."""
        if self._tests_by_trial:
            return self.trials
        rows, places = np.unique(self.rows, return_inverse=True)
        count = min(_USUAL_FOLDS if self.n_trials > 1 else _BLOCKS_OF_ONE_TEST, len(rows))
        return deal_folds(self.tested, rows, count, 0)[places]

    @cached_property
    def overlap(self) -> float:
        """Test rows for each training row, where the blocks' trees share their training rows."""
        if self.n_trials == 1:
            return 0.0
        if not self._tests_by_trial:
            return 1 / max(int(self.blocks.max()), 1)
        if self.n_folds == 1:
            return len(self.rows) / int(np.sum(self.folds == TRAINING))
        return 1 / (self.n_folds - 1)

    @cached_property
    def resampled(self) -> Plan:
        """One round of a few folds, which leaves a test set alone."""
        if 1 < self.n_folds <= _USUAL_FOLDS:
            words = self.words if len(self.folds) == 1 else f"the first round of {self.words}"
            return replace(self, folds=self.folds[:1], words=words)
        plan = Plan.within(self.dataset, self.drawn_rows, _USUAL_FOLDS)
        return replace(plan, words=plan.words + " of the training rows" * self.has_test_set)

    @cached_property
    def sampled(self) -> Plan:
        """Only as many folds of `resampled` as make a steady score."""
        whole = self.resampled
        count = (
            int(np.searchsorted(np.bincount(whole.trials).cumsum(), _ROWS_FOR_A_STEADY_SCORE)) + 1
        )
        if count >= whole.n_folds or whole.dataset.groups is not None:
            return whole
        folds = np.where(whole.folds < count, whole.folds, TRAINING)
        return replace(
            whole, folds=folds, n_folds=count, words=f"{counted(count, 'fold')} of {whole}"
        )
