"""The small tree with the fewest training errors."""

import threading
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from workbench.core.options import Option
from workbench.core.waiting import cancellable
from workbench.data.notices import Notice
from workbench.learners import options
from workbench.learners.growth import Part, Training
from workbench.learners.optimal_search import Answer, OptimalSearch
from workbench.learners.orders import MOST_LEVELS, Orders
from workbench.learners.pruning import by_price
from workbench.learners.searching import SearchingLearner
from workbench.learners.sketch import PLAIN_CART, Sketch
from workbench.trees.kernels.layout import Stop
from workbench.trees.routing import arrivals
from workbench.trees.tree import Tree

DEPTH = replace(
    options.MAX_DEPTH,
    help="The most questions on the way to a leaf. Each one more takes hundreds of times as long.",
    span=(0, 4),
    none_means=None,
)
LEAF_PRICE = Option(
    "Price of a leaf, in errors",
    "One more leaf must correct more training rows than this.",
    float,
    (0, float("inf")),
    brief="price {}",
)
_CELLS_OF_A_LONG_SEARCH = 200_000
_ALL_WEIGHT = 2**30
_ENDINGS = {
    Stop.OPTIMAL: "Proved optimal. No tree of this depth does better on the training rows{}.",
    Stop.OUT_OF_TIME: "Best found. The time limit came before a proof.",
    Stop.BEST_TRIED: f"Best found. With over {MOST_LEVELS} categories in a column, or millions of "
    "values, only some splits were tried.",
}


@dataclass(frozen=True, kw_only=True)
class OptimalTree(SearchingLearner):
    """Two-way splits. Gaps may go to either side, or stand alone."""

    name = "Optimal tree"
    command = "optimal"
    summary = "For a few questions that work together: searches all small trees for the best."

    max_depth: int = DEPTH.default(3)
    min_leaf: int = field(default=1, init=False, repr=False)
    leaf_price: float = LEAF_PRICE.default(0)

    def variants(self, training: Training) -> list[Self]:
        depths = range(self.max_depth, 0, -1)
        tried = [replace(self, max_depth=d, leaf_price=price) for d in depths for price in (0, 3)]
        return list(dict.fromkeys([self, *tried]))

    def notices_about(self, tree: Tree, training: Training) -> list[Notice]:
        priced = ", once its leaves are paid for" * bool(self.leaf_price)
        return [Notice(_ENDINGS[ending].format(priced))] if (ending := tree.search_ending) else []

    def search(self, training: Training, part: Part) -> Tree:
        """From the greedy tree, and then ever deeper, so that a tie goes to the simpler."""
        weights = training.targets.weights[part.rows] * part.shares
        if np.any(weights % 1) or weights.sum() > _ALL_WEIGHT:
            weights = np.round(weights * (_ALL_WEIGHT / weights.sum()))
        price = min(self.leaf_price, len(weights)) * weights.sum() / part.shares.sum()
        classes = training.targets.classes[part.rows]
        orders = Orders.of(training, part.rows)
        best, cost = self._greedy(training, part, weights, price)
        search = OptimalSearch(orders, classes, weights, price, training.progress)
        everyone = np.ones(len(weights), np.bool_)

        def deepen() -> Answer:
            found = Answer(cost, is_found=False)
            for depth in range(self.max_depth - part.depth + 1):
                # A hair more lets a shallower tree take the greedy one's place in a tie.
                is_shallower = not found.is_found and depth < best.depth
                answer = search.best(everyone, depth, found.cost + 1e-3 * is_shallower)
                found = answer if answer.is_found else found
            return found

        clock = threading.Timer(self.time_limit, search.stop_flag.fill, [1])
        clock.start()
        try:
            # Ctrl+C does not reach a thread that is inside a kernel.
            is_long = orders.ranks.size > _CELLS_OF_A_LONG_SEARCH
            found = cancellable(deepen, training.progress) if is_long else deepen()
        finally:
            clock.cancel()
            clock.join()
        training.progress.check()
        ending = Stop.OPTIMAL if orders.is_complete else Stop.BEST_TRIED
        ending = Stop.OUT_OF_TIME if search.stop_flag[0] else ending
        search.stop_flag[0] = 0
        if found.is_found:
            search.draw(sketch := Sketch(training, part), found, everyone)
            return sketch.tree(ending)
        nodes = best.nodes.copy()
        nodes["stop"][~best.is_split] = ending
        return replace(best, arrays=best.arrays._replace(nodes=nodes))

    def _greedy(
        self, training: Training, part: Part, weights: np.ndarray, price: float
    ) -> tuple[Tree, float]:
        """CART's tree without the splits that do not pay, and its cost in the search's units."""
        tree = replace(PLAIN_CART, max_depth=self.max_depth).grow(training, part)
        tree = by_price(tree, "errors").at(price / weights.sum())
        counts = np.zeros(tree.arrays.values.shape)
        for batch in arrivals(tree, training.dataset.columns, part.rows):
            classes = training.targets.classes[part.rows[batch["row"]]]
            np.add.at(counts, (batch["node"], classes), weights[batch["row"]])
        return tree, float(counts.sum() - counts.max(axis=1).sum() + price * tree.n_leaves)
