"""Bagging (Breiman, 1996): a tree for each resample of the rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernels.lots import LOTS
from workbench.core.options import Option
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.learners.cart import CART
from workbench.learners.ensembles.base import Assembly, OnBase
from workbench.learners.ensembles.merit import VALIDATION_PERCENT, merit_of
from workbench.learners.growth import Training
from workbench.learners.joint import for_each_target
from workbench.learners.kernels.reweighing import resample
from workbench.learners.validation import Validation
from workbench.trees.committee import Committee, Rule
from workbench.trees.members import Batch, Member
from workbench.trees.policy import PLAIN_POLICY

VOTE = Option(
    "Combine by",
    "A weighted vote counts each tree by its accuracy, or by one over its squared error.",
    str,
    choices={
        "probability": "mean probability",
        "majority": "majority vote",
        "out-of-bag": "out-of-bag accuracy",
        "validation": "validation accuracy",
    },
    brief="{}",
)
_TREES_A_THREAD, _CELLS_WORTH_THREADS = 25, 5_000
_SEED_STRIDE = 2_654_435_761  # Keeps the rounds of neighbouring seeds far apart.

Planter = Callable[[Training, int], Member]
"""Grows a tree on some weighted rows, with a seed."""


class _Sample(NamedTuple):
    rows: Rows
    weights: Floats
    times: Rows
    """How often each of the training rows was drawn."""
    seed: int


class Bag(Assembly):
    has_pure_leaves = False

    def __init__(
        self,
        training: Training,
        plant: Planter,
        seed: int,
        vote: str = "probability",
        *,
        resamples: bool = True,
    ) -> None:
        parts = (
            Validation.split_from(training, VALIDATION_PERCENT, seed)
            if vote == "validation"
            else None
        )
        super().__init__(parts.growing if parts else training)
        self._plant, self._seed, self._vote, self._resamples = plant, seed, vote, resamples
        self._judging = parts.judging.rows if parts else None
        is_vote = vote != "probability" and training.dataset.target.classes
        self.rule = Rule.VOTE if is_vote else Rule.MEAN
        self._n_heard, self.rounds_at_once = 0, free_threads()
        self._others = list[list[Member]]()
        self._totals: tuple[Floats, Floats] | None = None

    def add_rounds(self, count: int, progress: Progress) -> None:
        training = replace(self.training, progress=progress, shelf=self.shelf)

        def grow(index: int) -> tuple[Member, float, list[Member]]:
            rows, weights, times, seed = self._sample(index)
            sample = replace(
                training, rows=rows, targets=training.targets._replace(weights=weights)
            )
            member = self._plant(sample, seed)
            others = for_each_target(member.tree, sample)[1:] if training.dataset.others else []
            judging = training.rows[times == 0] if self._vote == "out-of-bag" else self._judging
            merit = 1.0 if judging is None else merit_of(member, training, judging)
            return member, merit, [Member(each) for each in others]

        indexes = range(self.n_rounds, self.n_rounds + min(count, _TREES_A_THREAD * free_threads()))
        is_large = len(training.rows) * len(training.dataset.predictors) > _CELLS_WORTH_THREADS
        for member, weight, others in map_in_threads(grow, indexes, worthwhile=is_large):
            self.members.append(member)
            self.weights.append(weight)
            self._others.append(others)
        self.n_rounds = indexes.stop

    @property
    def committee(self) -> Committee:
        """Costs and weights cannot sway a tree of pure leaves, so they act on its votes' shares."""
        whole = super().committee
        if self.rule is Rule.VOTE and not self.has_pure_leaves:
            return whole
        return replace(whole, policy=self.training.policy, tilt=self._tilt)

    @property
    def other_committees(self) -> list[Committee]:
        return [
            Committee(
                Rule.MEAN,
                [others[index] for others in self._others],
                tuple(self.weights),
                np.zeros(len(target.classes) or 1),
                PLAIN_POLICY,
                bool(target.classes),
            )
            for index, (target, _) in enumerate(self.training.dataset.others)
        ]

    @cached_property
    def _tilt(self) -> Floats | None:
        training = self.training
        count = len(self.start)
        weighted, plain = (
            np.bincount(each.classes[training.rows], each.weights[training.rows], count)
            for each in (training.targets, training.dataset.targets)
        )
        is_seen = plain > 0
        tilt = np.divide(weighted / training.policy.emphasis, plain, np.ones(count), where=is_seen)
        return None if np.allclose(tilt[is_seen], tilt[is_seen][0]) else tilt

    @property
    def out_of_bag(self) -> tuple[Rows, Floats] | None:
        rows, columns = self.training.rows, self.training.dataset.columns
        if self._totals is None:
            self._totals = np.zeros((len(rows), len(self.start))), np.zeros(len(rows))
        (totals, heard), committee = self._totals, self.committee

        def ask(index: int) -> tuple[Rows, Floats]:
            places = np.flatnonzero(self._sample(index).times == 0).astype(np.uint32)
            said = np.zeros((len(places), totals.shape[1]))
            committee.add_answers(index, said, Batch(columns, rows[places]))
            return places, said

        while self._resamples and self._n_heard < self.n_rounds:
            indexes = range(self._n_heard, min(self._n_heard + free_threads(), self.n_rounds))
            for index, (places, said) in zip(
                indexes,
                map_in_threads(ask, indexes, worthwhile=len(rows) > _CELLS_WORTH_THREADS),
                strict=True,
            ):
                totals[places] += said
                heard[places] += self.weights[index]
            self._n_heard = indexes.stop
        known = heard > 0
        means = committee.tilted(totals[known] / heard[known, None])
        return (rows[known], means) if known.any() else None

    def let_go(self) -> None:
        """One stands in for them all, so that their count is kept and their memory is not."""
        self.members = self.members[:1] * len(self.members)
        self._others = self._others[:1] * len(self._others)

    def _sample(self, index: int) -> _Sample:
        """A round's own, so that neither threads nor pauses change it."""
        rows, weights = self.training.rows, self.training.targets.weights
        seed = (self._seed * _SEED_STRIDE + index) % 2**32
        if not self._resamples:
            return _Sample(rows, weights, np.ones(len(rows), np.uint32), seed)
        lots = np.array([(seed << 32 | 1 << 31,)], LOTS)
        times, drawn, heavier = (
            np.zeros(len(rows), np.uint32),
            np.empty_like(rows),
            np.zeros(len(weights)),
        )
        count = resample(lots, rows, weights, times, drawn, heavier)
        return _Sample(drawn[:count], heavier, times, seed)


@dataclass(frozen=True, kw_only=True)
class Bagging(OnBase):
    """A row that is drawn twice is one row of twice the weight, so no inner test meets its twin."""

    name = "Bagging"
    command = "bagging"
    summary = "Trees of any learner, each on a resample of the rows; steadies an unstable tree."

    vote: str = VOTE.default("probability")

    def assemble(self, training: Training) -> Assembly:
        base = self.base or CART(prune="none", surrogates=0)
        bag = Bag(training, lambda rows, seed: base.seeded(seed).member(rows), self.seed, self.vote)
        bag.has_pure_leaves = (base.prune, base.max_depth, base.min_leaf) == ("none", None, 1)
        return bag
