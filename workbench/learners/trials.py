"""Trying pruning out: trees grown on parts of the training rows, and tallied on the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.parallel import map_in_threads
from workbench.data.folds import deal_folds
from workbench.learners.growth import Training
from workbench.learners.pruning import by_price
from workbench.trees.ladder import Ladder
from workbench.trees.losses import Tally
from workbench.trees.tree import Tree

FEWEST_ROWS_TO_PRUNE = 30
MOST_ROWS_FOR_TEN_FOLDS = 2_000
MOST_ROWS_FOR_FOLDS = 50_000


@dataclass(frozen=True, eq=False)
class Trial:
    training: Training
    held_out: Training
    tally: Tally
    """Of the held-out rows, on the trial's full tree."""


def tally_on(tree: Tree, rows: Training) -> Tally:
    return Tally.of(tree, rows.dataset.columns, rows.targets, rows.rows, rows.progress)


def grow_with_trials(
    grow: Callable[[Training], Tree], training: Training, seed: int
) -> tuple[Tree, list[Trial]]:
    """The tree of all the rows, and one for each fold."""
    n_rows = len(training.rows)
    n_folds = min(10 if n_rows <= MOST_ROWS_FOR_TEN_FOLDS else 5, n_rows)
    folds = deal_folds(training.dataset, training.rows, n_folds, seed)

    def try_fold(fold: int) -> Trial:
        own, held_out = training.only(folds != fold), training.only(folds == fold)
        return Trial(own, held_out, tally_on(grow(own), held_out))

    # Fold -1 holds nothing out, so it grows the tree itself.
    n_tried = 1 if n_rows > MOST_ROWS_FOR_FOLDS else n_folds * (n_rows > 1)
    whole, *trials = map_in_threads(try_fold, range(-1, n_tried), worthwhile=n_rows > 300)
    return whole.tally.tree, trials


@dataclass(frozen=True, eq=False)
class Losses:
    """The mean loss of a row under each of some pressures."""

    tallies: Sequence[Tally]
    ladders: Sequence[Ladder]
    pressures: Floats
    cost: str

    @property
    def means(self) -> Floats:
        return self._mean(1)

    @property
    def errors(self) -> Floats:
        """Standard errors, from the spread of the rows' losses."""
        n_rows = sum(each.n_rows for each in self.tallies)
        return np.asarray(np.sqrt(np.maximum(self._mean(2) - self.means**2, 0) / n_rows))

    def best(self, *, within_se: bool = False) -> int:
        """The greatest pressure whose loss is the least, or within a standard error of it."""
        means = self.means
        least = int(np.flatnonzero(means <= means.min() + 1e-9 * means.max())[-1])
        allowed = means[least] + self.errors[least] if within_se else -np.inf
        return int(np.flatnonzero(means <= allowed).max(initial=least))

    def _mean(self, power: int) -> Floats:
        total = sum(
            tally.at_root(self.cost, power)
            - ladder.kept(tally.savings(self.cost, power), self.pressures)
            for tally, ladder in zip(self.tallies, self.ladders, strict=True)
        )
        weight = sum(each.total_weight(self.cost) for each in self.tallies)
        return np.asarray(np.maximum(total / weight, 0))


def price_losses(ladder: Ladder, trials: Sequence[Trial], cost: str) -> tuple[Floats, Losses]:
    """The least price of each subtree, and how trees at such prices did on held-out rows."""
    steps = np.union1d(ladder.rungs, [0.0])
    # Each subtree is the best from its step to the next, and is tried at their geometric mean.
    prices = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf)
    tallies = [each.tally for each in trials]
    return steps, Losses(tallies, [by_price(x.tree, cost) for x in tallies], prices, cost)


def prune_by_cross_validation(
    grow: Callable[[Training], Tree], training: Training, cost: str, seed: int, within_se: bool
) -> Tree:
    """Grow a tree, and take the subtree whose like did best on held-out rows."""
    if len(training.rows) < FEWEST_ROWS_TO_PRUNE:
        return grow(training)
    tree, trials = grow_with_trials(grow, training, seed)
    ladder = by_price(tree, cost)
    steps, losses = price_losses(ladder, trials, cost)
    return ladder.at(steps[losses.best(within_se=within_se)])
