"""What the learners share that split only where a statistical test is significant."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.jit import Record
from workbench.core.options import Option
from workbench.data.notices import Notice
from workbench.learners import options
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Grower, GrowthKernel, Training
from workbench.learners.ranking import Ranking
from workbench.trees.tree import Tree

SIGNIFICANCE = Option(
    "Significance level",
    "A node is split only if chance would give so strong a pattern no more often than this.",
    float,
    (1e-12, 1),
    brief="level {}",
)
_LEVELS_TRIED = (0.0001, 0.001, 0.01, 0.05, 0.2)


def notices_about_counts(training: Training, are_counts: bool) -> list[Notice]:
    weights = training.dataset.targets.weights
    text = "The weights add no evidence. If they count rows, switch on “Weights are counts”."
    could_count = training.dataset.weight and weights.max() > 1 and not np.any(weights % 1)
    return [Notice(text)] * bool(could_count and not are_counts)


@dataclass(frozen=True, kw_only=True)
class TestingLearner(TreeLearner):
    predicts_numbers = True

    criterion: str = options.ONLY_GINI.default("gini")
    min_split: int = options.MIN_SPLIT.default(20)
    significance: float = SIGNIFICANCE.default(0.05)
    weights_are_counts: bool = options.WEIGHTS_ARE_COUNTS.default(False)

    @property
    def ranking(self) -> Ranking:
        return Ranking.P_VALUE

    def merit(self, candidate: Record, impurity: float) -> float:
        return -float(candidate["log_p"])

    def notices_about(self, tree: Tree, training: Training) -> list[Notice]:
        return notices_about_counts(training, self.weights_are_counts)

    def pruned_variants(self, training: Training) -> list[Self]:
        return [replace(self, significance=level) for level in _LEVELS_TRIED]

    def grower(self, kernel: GrowthKernel, training: Training, **rules: float) -> Grower:
        rules |= {"significance": self.significance, "weights_are_counts": self.weights_are_counts}
        return super().grower(kernel, training, **rules)
