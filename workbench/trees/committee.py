"""How the answers of many trees become one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.trees.kernels.steps import add_rows
from workbench.trees.members import Batch, Member
from workbench.trees.policy import Policy

_MOST_CELLS_A_BATCH = 1 << 19
_FEWEST_ROWS_A_BATCH = 1_000


class Rule(StrEnum):
    MEAN = "mean"
    VOTE = "vote"
    MEDIAN = "median"
    SUM = "sum"
    """Of numbers, or of log-odds. With many classes, the trees take the classes in turn."""


@dataclass(frozen=True, eq=False)
class Committee:
    rule: Rule
    members: Sequence[Member]
    weights: Sequence[float]
    start: Floats
    """The totals before any tree: one for each class, or one in all."""
    policy: Policy
    has_classes: bool
    tilt: Floats | None = None
    """The classes' weights. They cannot sway a pure leaf, so they act on the pooled answer."""

    def add_answers(self, index: int, totals: Floats, batch: Batch) -> None:
        """One member's, or its votes, times its weight."""
        member = self.members[index]
        table, leaves = member.table(batch)
        if self.rule is Rule.VOTE:
            table = member.policy.choose(table)[:, None] == np.arange(table.shape[1])
        elif self.tilt is not None:
            table = _as_shares(table / self.tilt)
        add_rows(totals, table * float(self.weights[index]), leaves, index % self.trees_a_round)

    def tilted(self, means: Floats) -> Floats:
        return means if self.tilt is None else _as_shares(means * self.tilt)

    @property
    def trees_a_round(self) -> int:
        return len(self.start) if self.rule is Rule.SUM else 1

    def answers_for(self, columns: Columns, rows: Rows, progress: Progress | None = None) -> Floats:
        """Rows are shared among the threads, so each total is summed in one order."""
        width = len(columns.facts) + (len(self.members) if self.rule is Rule.MEDIAN else 0)
        count = min(free_threads(), len(rows) // _FEWEST_ROWS_A_BATCH) or 1
        count *= len(rows) * width // (count * _MOST_CELLS_A_BATCH) + 1

        def answer(part: Rows) -> Floats:
            return Poll(Batch(columns, part), self.start).hear(self, progress).answers(self)

        return np.concatenate(map_in_threads(answer, np.array_split(rows, count)))


class Poll:
    """The running totals of some rows, as a committee grows."""

    def __init__(self, batch: Batch, start: Floats) -> None:
        self.batch, self.n_heard = batch, 0
        self._totals = np.tile(start, (len(batch.rows), 1))
        self._weight = 0.0
        self._numbers: list[tuple[Floats, float]] = []

    def hear(self, committee: Committee, progress: Progress | None = None) -> Poll:
        """From the members that it has not heard yet."""
        for index in range(self.n_heard, len(committee.members)):
            if progress:
                progress.check()
            member, weight = committee.members[index], committee.weights[index]
            if committee.rule is Rule.MEDIAN:
                self._numbers.append((member.answers(self.batch)[:, 0], weight))
            else:
                committee.add_answers(index, self._totals, self.batch)
            self._weight, self.n_heard = self._weight + weight, index + 1
        return self

    def answers(self, committee: Committee) -> Floats:
        if committee.rule is Rule.MEDIAN:
            numbers, weights = map(np.array, zip(*self._numbers, strict=True))
            return weighted_median(numbers.T, weights)[:, None]
        if committee.rule is not Rule.SUM:
            return committee.tilted(self._totals / self._weight)
        if not committee.has_classes:
            return self._totals.copy()
        return committee.policy.probabilities(softmax(self._totals))


def softmax(odds: Floats) -> Floats:
    """(row, class) shares. One column of log-odds is that of the second of two classes."""
    if odds.shape[1] == 1:
        second = 0.5 + 0.5 * np.tanh(odds / 2)
        return np.hstack([1 - second, second])
    return _as_shares(np.exp(odds - odds.max(axis=1, keepdims=True)))


def _as_shares(amounts: Floats) -> Floats:
    return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))


def weighted_median(numbers: Floats, weights: Floats) -> Floats:
    """Along the last axis: the least number with half of the weight at or below it."""
    order = np.argsort(numbers, axis=-1)
    reached = np.cumsum(weights[order], axis=-1)
    middle = np.argmax(reached >= reached[..., -1:] / 2, axis=-1, keepdims=True)
    return np.take_along_axis(numbers, np.take_along_axis(order, middle, -1), -1)[..., 0]
