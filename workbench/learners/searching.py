"""What the learners share that search over whole trees."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.options import Option
from workbench.learners import options
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Grower, Part, Training
from workbench.learners.ranking import Ranking
from workbench.learners.sketch import PLAIN_CART
from workbench.trees.tree import Tree

TIME_LIMIT = Option(
    "Seconds allowed",
    "For each tree, those of the test included. The best so far is kept when it runs out.",
    float,
    (0.001, 86_400),
    brief="{} seconds",
)


@dataclass(frozen=True, kw_only=True)
class SearchingLearner(TreeLearner):
    """Chooses its splits together. One at a time, as by hand, they are CART's."""

    criterion: str = options.ONLY_GINI.default("gini")
    min_split: int = field(default=2, init=False, repr=False)
    time_limit: float = TIME_LIMIT.default(10)

    @property
    def ranking(self) -> Ranking:
        return Ranking.WHOLE_TREE

    def grower_for(self, training: Training) -> Grower:
        return replace(PLAIN_CART, min_leaf=self.min_leaf).grower_for(training)

    def grow(self, training: Training, part: Part | None = None) -> Tree:
        return self.search(training, part or Part(training.rows, np.ones(len(training.rows))))

    @abstractmethod
    def search(self, training: Training, part: Part) -> Tree: ...
