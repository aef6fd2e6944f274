"""Decision lists (Rivest, 1987): the shortest account of the classes that a beam search finds."""

import time
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.options import Option
from workbench.data.notices import Notice
from workbench.learners import options
from workbench.learners.by_tests import notices_about_counts
from workbench.learners.growth import Part, Training
from workbench.learners.list_search import ListSearch
from workbench.learners.searching import SearchingLearner
from workbench.learners.sketch import Sketch
from workbench.trees.kernels.layout import Stop
from workbench.trees.tree import Tree

MOST_RULES = replace(
    options.MAX_DEPTH, label="Most rules", help="Not counting the default.", brief="depth {}"
)
BEAM = Option("Beam width", "How many unfinished lists are kept.", int, (1, 1000), brief="beam {}")
RULE_PRICE = Option(
    "Price of a rule",
    "A factor on the bits that it takes to name a rule. Higher prices give shorter lists.",
    float,
    (0, 1000),
    brief="price {}",
)
FURTHER_PRUNING = replace(
    options.PRUNE,
    label="Further pruning",
    help="Rules that do not pay their price are always dropped. This cuts the list’s end too.",
)


@dataclass(frozen=True, kw_only=True)
class DecisionList(SearchingLearner):
    """Each rule is one condition, so the list is a tree with a leaf at every split."""

    name = "Decision list"
    command = "list"
    summary = "For a checklist: if, else if, and so on, each with one plain condition."

    max_depth: int | None = MOST_RULES.default(None)
    min_leaf: int = options.MIN_LEAF.default(2)
    prune: str = FURTHER_PRUNING.default("none")
    beam: int = BEAM.default(10)
    rule_price: float = RULE_PRICE.default(0.5)
    weights_are_counts: bool = options.WEIGHTS_ARE_COUNTS.default(False)

    def pruned_variants(self, training: Training) -> list[Self]:
        return [replace(self, rule_price=self.rule_price * factor) for factor in (0.5, 2, 4)]

    def notices_about(self, tree: Tree, training: Training) -> list[Notice]:
        is_cut_short = np.any(tree.nodes["stop"] == Stop.OUT_OF_TIME)
        notices = notices_about_counts(training, self.weights_are_counts)
        return notices + [Notice("The time limit ended the list.")] * bool(is_cut_short)

    def search(self, training: Training, part: Part) -> Tree:
        deadline = time.monotonic() + self.time_limit
        search = ListSearch(training, part, self.rule_price, self.min_leaf, self.weights_are_counts)
        most = len(part.rows) if self.max_depth is None else self.max_depth - part.depth
        rules, ending = search.run(self.beam, most, deadline)
        sketch = Sketch(training, part)
        rest = 0
        for rule in search.pruned(rules):
            leaf, rest = sketch.split(rest, rule.column, search.holds(rule), is_rule=True)
            sketch.stops[leaf] = Stop.RULE
        return sketch.tree(ending)
