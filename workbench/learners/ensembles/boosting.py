"""Stochastic gradient boosting (Friedman, 2001 and 2002), on histograms."""

import math
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from typing import Self

import numpy as np

from workbench.core.limits import MAX_ROWS
from workbench.core.options import Option
from workbench.core.parallel import Pace, free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.data.dataset import Dataset
from workbench.data.kernels.layout import Targets
from workbench.data.schema import Task
from workbench.learners import options
from workbench.learners.ensembles.base import N_TREES, RATE, Assembly, Ensemble
from workbench.learners.ensembles.boosted_trees import Nursery, binned
from workbench.learners.ensembles.boosting_losses import OF_NUMBERS, LogLoss
from workbench.learners.growth import Training
from workbench.learners.kernels.boosted import take_step
from workbench.learners.validation import Validation
from workbench.trees.committee import Committee, Rule
from workbench.trees.members import Member
from workbench.trees.policy import PLAIN_POLICY
from workbench.trees.tree import Tree

ROUNDS = replace(N_TREES, help="With more than two classes, so many for each class.")
MAX_LEAVES = Option("Most leaves", "Of each tree.", int, (2, 4096), brief="{} leaves")
MIN_LEAF = replace(
    options.MIN_LEAF,
    help="Roughly. By default 20, or a twentieth of a small table.",
    none_means="automatic",
)
LOSS = Option(
    "Loss for a number",
    "Absolute and Huber loss are swayed less by outliers. Classes always use log loss.",
    str,
    choices={"squared": "squared", "absolute": "absolute", "huber": "Huber"},
    brief="{} loss",
)
ROW_SHARE = Option(
    "Share of the rows", "Drawn anew for each tree.", float, (0.01, 1), brief="rows {}"
)
COLUMN_SHARE = replace(ROW_SHARE, label="Share of the columns", brief="columns {}")
PATIENCE = Option(
    "Stop early after",
    "Holds out a tenth of the training rows, and ends when so many rounds have not helped them.",
    int,
    (1, 10_000),
    none_means="never",
    brief="patience {}",
)
_HELD_OUT_PERCENT = 10
_CELLS_WORTH_THREADS = 10_000


class _Descent(Assembly):
    rule = Rule.SUM

    def __init__(self, training: Training, learner: GradientBoosting) -> None:
        super().__init__(training)
        fitted = rows = training.rows
        if learner.patience:
            parts = Validation.split_from(training, _HELD_OUT_PERCENT, learner.seed)
            fitted = parts.growing.rows
            rows = np.concatenate([parts.growing.rows, parts.judging.rows])
        classes, numbers, weights = (each[rows] for each in training.targets)
        n_classes = len(training.dataset.target.classes)
        kind = LogLoss if n_classes else OF_NUMBERS[learner.loss]
        self._loss = kind(
            Targets(classes, numbers, weights / weights.mean()), len(fitted), n_classes
        )
        self._learner = learner
        self.start = self._loss.start()
        self._scores = np.full((len(self.start), len(rows)), self.start[:, None])
        bins = binned(training.dataset.columns, fitted, rows, training.progress)
        min_leaf = learner.min_leaf or min(20, max(len(fitted) // 20, 1))
        max_depth = MAX_ROWS if learner.max_depth is None else learner.max_depth
        self._make_nursery = partial(Nursery, bins, learner.max_leaves, max_depth, min_leaf)
        self._idle: SimpleQueue[Nursery] = SimpleQueue()
        self._pace = Pace()
        self._best = math.inf, 0
        """The least held-out loss, and after how many rounds."""

    @property
    def committee(self) -> Committee:
        whole = super().committee
        kept = self._best[1] * len(self.start) if self.ending else len(whole.members)
        return replace(whole, members=whole.members[:kept], weights=whole.weights[:kept])

    def add_rounds(self, count: int, progress: Progress) -> None:
        while self._idle.qsize() < min(free_threads(), len(self.start)):
            self._idle.put(self._make_nursery())
        for _ in range(count):
            progress.check()
            with self._pace.round() as is_shared:
                self._add_round(is_shared, progress)
            if self._learner.patience and self._has_stalled(self._learner.patience):
                return

    def _add_round(self, is_shared: bool, progress: Progress) -> None:
        """The threads share a round's trees, or if it has only one, that tree's columns."""
        learner = self._learner
        loss = self._loss
        slots = range(len(self.start))
        lots = self.lots(learner.seed, self.n_rounds)
        n_columns = len(self.training.dataset.predictors)
        n_taken = math.ceil(learner.column_share * n_columns)
        draws = [
            (np.sort(lots.permutation(n_columns)[:n_taken]), lots.integers(2**62)) for _ in slots
        ]
        # A round of many trees may be cancelled halfway, so it works on a copy.
        scores = self._scores.copy() if slots[1:] else self._scores
        write_pairs = loss.gradients(scores)
        is_large = len(scores[0]) * n_taken >= _CELLS_WORTH_THREADS

        def grow(slot: int) -> Member:
            progress.check()
            nursery = self._idle.get()
            columns, seed = draws[slot]
            write_pairs(slot, nursery.pairs)
            threads = free_threads() if is_shared and is_large and not slots[1:] else 1
            nursery.grow(
                columns.astype(np.uint32), loss.n_fitted, learner.row_share, int(seed), threads
            )
            for leaf, rows in nursery.leaves() if loss.has_own_steps else ():
                nursery.tree.values[leaf] = loss.best_step(scores, rows)
            take_step(nursery.tree, nursery.bed, float(learner.learning_rate), scores[slot])
            tree = Tree.gather(nursery.tree, True, PLAIN_POLICY)
            self._idle.put(nursery)
            return Member(tree)

        members = map_in_threads(grow, slots, worthwhile=is_large)
        self._scores = scores
        self.n_rounds += 1
        self.members += members
        self.weights += [1.0] * len(members)

    def _has_stalled(self, patience: int) -> bool:
        self._best = min(self._best, (self._loss.held_out(self._scores), self.n_rounds))
        if self.n_rounds - self._best[1] >= patience:
            kept = counted(self._best[1], "round")
            self.ending = f"Stopped early at {kept}: {patience:,} more did not help."
        return bool(self.ending)


@dataclass(frozen=True, kw_only=True)
class GradientBoosting(Ensemble):
    name = "Gradient boosting"
    command = "boosting"
    summary = "Each tree corrects what those before it got wrong; often the most accurate."

    n_trees: int = ROUNDS.default(100)
    learning_rate: float = RATE.default(0.1)
    max_leaves: int = MAX_LEAVES.default(31)
    max_depth: int | None = options.MAX_DEPTH.default(None)
    min_leaf: int | None = MIN_LEAF.default(None)
    row_share: float = ROW_SHARE.default(0.8)
    column_share: float = COLUMN_SHARE.default(1.0)
    loss: str = LOSS.default("squared")
    patience: int | None = PATIENCE.default(None)

    def suited_to(self, task: Task) -> Self:
        return self if task is Task.REGRESS else self.with_options(loss="squared")

    def working_bytes(self, dataset: Dataset) -> int:
        n_columns = len(dataset.predictors)
        widest = min(dataset.columns.facts["size"].max(), 255) + 1
        histograms = 16 * n_columns * int(widest) * min(self.max_leaves, dataset.n_rows)
        n_classes = len(dataset.target.classes)
        nurseries = (histograms + 24 * dataset.n_rows) * (
            min(free_threads(), n_classes) if n_classes > 2 else 1
        )
        return nurseries + dataset.n_rows * (2 * n_columns + 24 + 32 * n_classes)

    def assemble(self, training: Training) -> Assembly:
        return _Descent(training, self)

    def variants(self, training: Training) -> list[Self]:
        sizes = (self.with_options(max_leaves=count) for count in (self.max_leaves, 2, 4, 8, 16))
        return list(dict.fromkeys([*sizes, *super().variants(training)]))
