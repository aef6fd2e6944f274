"""A pruning method's subtrees from the full tree to the root, with the errors of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Indices, Mask
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.notices import Notice
from workbench.data.table import Table
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Training
from workbench.learners.pruning import LIMITS, by_price, by_validation, pessimistic_cuts
from workbench.learners.trials import (
    FEWEST_ROWS_TO_PRUNE,
    Losses,
    Trial,
    grow_with_trials,
    price_losses,
    tally_on,
)
from workbench.trees.counterparts import raised_from
from workbench.trees.ladder import Ladder
from workbench.trees.losses import Tally
from workbench.trees.tree import Tree

CONFIDENCES = (0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01, 0.001, 0.0001)
_UNPRUNED = -np.finfo(float).max / 2  # Less than any pressure.


@dataclass(frozen=True, eq=False)
class Ground:
    """A full tree, the rows that grew it, and what its pruning can be tried on."""

    tree: Tree
    training: Training
    trials: Sequence[Trial] = ()
    """None once the tree is shaped by hand, which no fold could repeat."""
    validation: Training | None = None
    notices: tuple[Notice, ...] = ()
    source: object = None
    """Of the validation rows."""

    @classmethod
    def grown(cls, learner: TreeLearner, training: Training) -> Ground:
        if learner.prune == "reduced-error":
            parts = learner.validation_for(training)
            return cls(
                learner.full_tree(parts.growing),
                parts.growing,
                (),
                parts.judging,
                parts.notices,
                learner.validation_source,
            )
        tree, trials = grow_with_trials(learner.grow, training, learner.seed)
        return cls(learner.completed(tree, training), training, trials)

    def under(self, progress: Progress) -> Ground:
        """For another job, with a cancel of its own."""
        validation = self.validation and replace(self.validation, progress=progress)
        return replace(
            self, training=replace(self.training, progress=progress), validation=validation
        )


@dataclass(frozen=True, eq=False)
class Curve:
    """Losses as they are read: an error rate, a cost, a Brier score, or an RMSE."""

    means: Floats
    low: Floats
    high: Floats
    """A standard error on either side."""

    @classmethod
    def of(cls, means: Floats, errors: Floats, tree: Tree) -> Curve:
        lines = (np.maximum(means + way * errors, 0) for way in (0, -1, 1))
        return cls(*(np.sqrt(each) if tree.is_regression else each for each in lines))


@dataclass(frozen=True, eq=False)
class PruningPath:
    """Stop 0 is the full tree."""

    learner: TreeLearner
    tree: Tree
    values: Floats
    """What gives each stop: a price, a limit, a confidence or a count of cuts."""
    n_leaves: NDArray[np.int64]
    training: Floats
    held_out: Curve | None
    marks: dict[str, int] = field(default_factory=dict)
    """Stops worth pointing out; the last is where to begin."""
    ladder: Ladder | None = None
    pressures: Floats | None = None
    raised: Sequence[Tree] = ()
    """Each stop's tree, where subtrees are raised and so cuts cannot describe it."""
    duels: tuple[Tally, Floats] | None = None
    """The validation rows, and what each split saves on them once those below it are pruned."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def opening(self) -> int:
        """Where to begin. As with CART, a few rows are not pruned by cross-validation."""
        is_by_folds = self.ladder and not self.duels
        if is_by_folds and self.tree.nodes["rows"][0] < FEWEST_ROWS_TO_PRUNE:
            return 0
        return next(reversed(self.marks.values()), 0)

    @property
    def own_stop(self) -> int:
        """Where its learner's own settings would prune to."""
        learner = self.learner
        if learner.prune in LIMITS:
            return self._stop_under(LIMITS[learner.prune][1] * learner.limit)
        if learner.prune == "cost-complexity" and learner.alpha is not None:
            return self._stop_under(learner.alpha)
        return self.marks.get("1 SE", self.opening) if learner.within_se else self.opening

    def stop_like(self, other: PruningPath, stop: int) -> int:
        """The same setting as a stop of this method on another tree."""
        if not stop or (self.duels and stop == len(other) - 1):
            return len(self) - 1 if stop else 0
        if other.pressures is None:
            return 1 + int(np.abs(np.log(self.values[1:] / other.values[stop])).argmin())
        return self._stop_under(other.pressures[stop])

    def _stop_under(self, pressure: float) -> int:
        assert self.ladder
        n_leaves = self.ladder.n_leaves(np.array([pressure], np.float64))[0]
        return int(np.flatnonzero(self.n_leaves >= n_leaves)[-1])

    def cuts(self, stop: int) -> Mask:
        """The full tree's nodes that are not splits of the pruned one."""
        if self.ladder and self.pressures is not None:
            return self.ladder.cuts(self.pressures[stop])
        if self.raised:
            cuts = np.ones(len(self.tree), np.bool_)
            origins = self.origins[stop]
            cuts[origins[(origins >= 0) & self.raised[stop].is_split]] = False
            return cuts
        return pessimistic_cuts(self.tree, self.values[stop]) if stop else ~self.tree.is_split

    @cached_property
    def alone(self) -> Floats:
        """Each node's loss on the validation rows, as a leaf."""
        assert self.duels
        return self.duels[0].as_leaves("errors")

    @cached_property
    def origins(self) -> list[Indices]:
        return [raised_from(self.tree, each) for each in self.raised]

    def learner_at(self, stop: int) -> TreeLearner | None:
        """The learner that prunes to this stop by itself; there is none for half-made cuts."""
        learner = self.learner
        value = float(self.values[stop])
        if learner.prune == "reduced-error":
            return learner if stop == len(self) - 1 else None
        if stop == 0:
            return learner.with_options(prune="none")
        if learner.prune == "pessimistic":
            return learner.with_options(confidence=value)
        if learner.prune in LIMITS:
            return learner.with_options(limit=int(value))
        following = float(self.values[stop + 1]) if stop + 1 < len(self) else 2 * value
        return learner.with_options(alpha=_shortest_between(value, following))

    def as_frame(self) -> pd.DataFrame:
        name = {"cost-complexity": "alpha", "pessimistic": "confidence", "reduced-error": "cuts"}
        columns: dict[str, Any] = {name.get(self.learner.prune, "limit"): self.values}
        columns |= {"leaves": self.n_leaves, "training": self.training}
        if curve := self.held_out:
            columns |= {"held_out": curve.means, "low": curve.low, "high": curve.high}
        marks = [", ".join(n for n, at in self.marks.items() if at == x) for x in range(len(self))]
        return pd.DataFrame(columns | {"mark": marks})


def pruning_path(
    learner: TreeLearner, data: Table | pd.DataFrame, target: str | None = None, **choices: Any
) -> pd.DataFrame:
    """The subtrees that the learner's way of pruning offers. `choices` are those of `fit`."""
    if not isinstance(learner, TreeLearner) or learner.prune in ("none", "merge"):
        raise InputError("A pruning path needs a tree learner that prunes by degrees.")
    dataset = learner.dataset_for(data, target, **choices)
    learner.require_able(dataset)
    if dataset.others:
        raise InputError("A pruning path is for one target at a time.")
    training = learner.training_for(dataset, dataset.all_rows, Progress())
    return path_for(learner, Ground.grown(learner, training)).as_frame()


def path_for(learner: TreeLearner, ground: Ground) -> PruningPath:
    if learner.prune == "pessimistic":
        return _by_confidence(learner, ground)
    if learner.prune == "reduced-error":
        return _by_validation(learner, ground)
    return _by_limit(learner, ground) if learner.prune in LIMITS else _by_price(learner, ground)


def measure_of(learner: TreeLearner) -> str:
    return learner.cost if learner.prune in ("cost-complexity", *LIMITS) else "errors"


def _along(
    learner: TreeLearner, ladder: Ladder, rungs: Floats, values: Floats, tried: Losses | None
) -> PruningPath:
    """`tried` has a pressure for each rung."""
    tree = ladder.tree
    pressures = np.append(_UNPRUNED, rungs)
    curve = None
    own = Losses([Tally.of_training(tree)], [ladder], pressures, measure_of(learner)).means
    if tried and tried.tallies:
        tried = replace(tried, pressures=np.append(_UNPRUNED, tried.pressures))
        curve = Curve.of(tried.means, tried.errors, tree)
    marks = {"minimum": tried.best()} if tried and curve else {}
    training = Curve.of(own, own * 0, tree).means
    sizes = ladder.n_leaves(pressures)
    return PruningPath(
        learner, tree, np.append(np.nan, values), sizes, training, curve, marks, ladder, pressures
    )


def _by_price(learner: TreeLearner, ground: Ground) -> PruningPath:
    ladder = by_price(ground.tree, learner.cost)
    steps, tried = price_losses(ladder, ground.trials, learner.cost)
    path = _along(learner, ladder, steps, steps, tried)
    if not ground.trials:
        return path
    return replace(
        path, marks={"1 SE": 1 + tried.best(within_se=True), "minimum": 1 + tried.best()}
    )


def _by_limit(learner: TreeLearner, ground: Ground) -> PruningPath:
    ladder_of, sign = LIMITS[learner.prune]
    ladder = ladder_of(ground.tree)
    tallies = [each.tally for each in ground.trials]
    rungs = (
        -ladder.n_leaves(ladder.rungs).astype(float) if learner.prune == "leaves" else ladder.rungs
    )
    tried = Losses(tallies, [ladder_of(each.tree) for each in tallies], rungs, learner.cost)
    return _along(learner, ladder, rungs, sign * rungs + 0.0, tried)


def _by_validation(learner: TreeLearner, ground: Ground) -> PruningPath:
    assert ground.validation
    tally = tally_on(ground.tree, ground.validation)
    ladder, savings = by_validation(tally)
    path = _along(
        learner,
        ladder,
        ladder.rungs,
        ladder.rungs,
        Losses([tally], [ladder], ladder.rungs, "errors"),
    )
    return replace(path, marks={"all cuts": len(path) - 1}, duels=(tally, savings))


def _by_confidence(learner: TreeLearner, ground: Ground) -> PruningPath:
    confidences = sorted({*CONFIDENCES, learner.confidence}, reverse=True)
    progress = ground.training.progress
    trees, tried = [ground.tree], [[each.tally for each in ground.trials]]
    values: list[float] = []
    for done, confidence in enumerate(confidences):
        progress.report(done / len(confidences), "Trying each confidence")
        prune = learner.with_options(confidence=confidence).prune_pessimistically
        pruned = prune(ground.tree, ground.training)
        if len(pruned) == len(trees[-1]) and values and confidence != learner.confidence:
            continue
        trees.append(pruned)
        values.append(confidence)
        tried.append(
            [
                tally_on(
                    prune(x.tally.tree, replace(x.training, progress=progress)),
                    replace(x.held_out, progress=progress),
                )
                for x in ground.trials
            ]
        )
    own = np.array([_whole([Tally.of_training(each)]).means[0] for each in trees])
    curve = None
    if ground.trials:
        means, errors = np.array([(x.means[0], x.errors[0]) for x in map(_whole, tried)]).T
        curve = Curve.of(means, errors, ground.tree)
    settings, sizes = np.array([np.nan, *values]), np.array([each.n_leaves for each in trees])
    marks = {f"confidence {learner.confidence:g}": 1 + values.index(learner.confidence)}
    raised = trees if learner.raises_subtrees else ()
    return PruningPath(learner, ground.tree, settings, sizes, own, curve, marks, raised=raised)


def _whole(tallies: Sequence[Tally]) -> Losses:
    """Of trees as they stand."""
    ladders = [Ladder.of(each.tree, 0.0) for each in tallies]
    return Losses(tallies, ladders, np.array([_UNPRUNED]), "errors")


def _shortest_between(low: float, high: float) -> float:
    """A price that is easy to read, and gives the same subtree."""
    middle = float(np.sqrt(low) * np.sqrt(high))
    roundings = (float(f"{middle:.{digits}g}") for digits in range(1, 9))
    return next((each for each in roundings if low <= each < high * (1 - 1e-6)), low)
