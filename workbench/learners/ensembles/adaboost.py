"""AdaBoost: SAMME for classes (Zhu and others, 2009), and R2 for numbers (Drucker, 1997)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.notices import Notice
from workbench.learners.cart import CART
from workbench.learners.ensembles.base import N_TREES, RATE, Assembly, OnBase
from workbench.learners.ensembles.merit import misses_of
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Training
from workbench.learners.kernels.reweighing import reweigh
from workbench.trees.committee import Rule
from workbench.trees.members import Batch, Member

_DEEPEST_ON_ONE_THREAD = 3
_NO_ERROR = 1e-14
_MOST_CLASSES_FOR_STUMPS = 3


class _Boost(Assembly):
    def __init__(self, training: Training, base: TreeLearner, rate: float) -> None:
        super().__init__(training)
        self._base, self._rate = base, rate
        self._n_classes = int(
            np.count_nonzero(np.bincount(training.targets.classes[training.rows]))
        )
        weights = np.zeros_like(training.targets.weights)
        weights[training.rows] = training.targets.weights[training.rows]
        self._targets = training.targets._replace(weights=weights)
        self._batch = Batch(training.dataset.columns, training.rows)
        self.rule = Rule.VOTE if training.dataset.target.classes else Rule.MEDIAN

    def add_rounds(self, count: int, progress: Progress) -> None:
        training = replace(
            self.training, targets=self._targets, progress=progress, shelf=self.shelf
        )
        trees = self._trees(training)
        for _ in range(count):
            if not self.ending:
                self._add_round(*next(trees))

    def _trees(self, training: Training) -> Iterator[tuple[Member, Floats, Rows]]:
        """For the weights as they then stand; with its answers, and each row's place among them."""
        rows, depth = training.rows, self._base.max_depth
        if not (self._base.is_as_grown and depth and depth <= _DEEPEST_ON_ONE_THREAD):
            while True:
                member = self._base.member(training)
                yield member, *member.table(self._batch)
        grower, leaves = (
            self._base.grower_for(training),
            np.empty(training.dataset.n_rows, np.uint32),
        )
        are_all = np.array_equal(rows, training.dataset.all_rows)
        while True:
            member = grower.grow_loose(rows, leaves)
            yield member, member.answers_by_node(), leaves if are_all else leaves.take(rows)

    def _add_round(self, member: Member, table: Floats, leaves: Rows) -> None:
        rows, are_numbers = self.training.rows, self.rule is Rule.MEDIAN
        misses, error, largest = misses_of(member, table, leaves, self._targets, rows)
        if are_numbers and largest:
            misses, error = misses / largest, error / largest
        number = f"Tree {self.n_rounds + 1:,}"
        n_rivals = max(self._n_classes - 1, 1)
        if error <= _NO_ERROR:
            # As its weight would be infinite, it outvotes all before it.
            self._add(member, 2 * sum(self.weights) + 1)
            self.ending = f"{number} gets every training row right, so boosting ended there."
        elif error >= n_rivals / (n_rivals + 1) - 1e-9:
            self.ending = f"{number} does no better than guessing, so boosting ended there."
            if not self.members:
                self._add(member, 1.0)
        else:
            say = self._rate * math.log(n_rivals * (1 - error) / error)
            reweigh(self._targets.weights, rows, misses, say, are_numbers)
            self._add(member, say)

    def _add(self, member: Member, weight: float) -> None:
        self.members.append(member)
        self.weights.append(weight)
        self.n_rounds += 1


@dataclass(frozen=True, kw_only=True)
class AdaBoost(OnBase):
    """By default of stumps; for a number, of trees three deep. Rows are weighted, not resampled."""

    name = "AdaBoost"
    command = "adaboost"
    summary = "Small trees in turn, each weighted to the rows that the last got wrong."

    n_trees: int = N_TREES.default(50)
    learning_rate: float = RATE.default(1.0)

    def notices_about(self, training: Training) -> list[Notice]:
        count = len(training.dataset.target.classes)
        text = f"A stump gives two answers, and there are {count:,} classes. Try deeper trees."
        return [Notice(text)] * (self.base is None and count > _MOST_CLASSES_FOR_STUMPS)

    def assemble(self, training: Training) -> Assembly:
        depth = 1 if training.dataset.target.classes else 3
        base = self.base or CART(max_depth=depth, prune="none", surrogates=0)
        return _Boost(training, base.seeded(self.seed), self.learning_rate)
