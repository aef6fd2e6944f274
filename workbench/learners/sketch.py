"""From the outcome of a search over whole trees to the shared tree, counted by the one grower."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Mask
from workbench.data.kernels.layout import LEVELS
from workbench.data.predictors import values_at
from workbench.learners.cart import CART
from workbench.learners.growth import Part, Training
from workbench.learners.kernels.thresholds import shorten
from workbench.trees.kernels.layout import ENTRY, GROUPS, NODE, TEST, THRESHOLDS, Stop, TreeArrays
from workbench.trees.tree import Tree

PLAIN_CART = CART(prune="none", surrogates=0)


class Sketch:
    """Two-way splits, each given as the rows that it sets apart. The root is node 0."""

    def __init__(self, training: Training, part: Part) -> None:
        self._training, self._part = training, part
        self._members = [np.ones(len(part.rows), np.bool_)]
        self._splits: list[tuple[int, int]] = []
        """Each one's node, and its branch for gaps."""
        self._tests: list[tuple[int, int, list[tuple[float, int]], bool]] = []
        self.stops: dict[int, Stop] = {}

    def split(
        self, node: int, column: int, chosen: Mask, *, is_rule: bool = False
    ) -> tuple[int, int]:
        """Returns the child of the `chosen` rows, and the other. `chosen` spans all the part.

        Where no row has a gap, one will take the larger branch, or fail a rule.
        """
        columns = self._training.dataset.columns
        members = self._members[node]
        values = values_at(columns, column, self._part.rows)
        sides = [members & chosen, members & ~chosen]
        kind = int(columns.facts["kind"][column])
        known = [values[side & ~np.isnan(values)] for side in sides]
        # Low values come first, and a branch of nothing but gaps last.
        is_swapped = bool(known[1].min(initial=np.inf) < known[0].min(initial=np.inf))
        first, second = known[::-1] if is_swapped else known
        sides = sides[::-1] if is_swapped else sides
        gaps = [int(sides[0].sum()) - len(first), int(sides[1].sum()) - len(second)]
        gap_branch = not is_swapped if is_rule else len(second) > len(first)
        gap_branch = gaps[1] > 0 if any(gaps) else gap_branch
        self._tests.append(
            (
                column,
                GROUPS if kind == LEVELS else THRESHOLDS,
                _entries(kind, first, second),
                any(gaps),
            )
        )
        self._splits.append((node, int(gap_branch)))
        self._members[node] = members[:0]
        count = len(self._members)
        self._members += sides
        return count + is_swapped, count + 1 - is_swapped

    def tree(self, usual_stop: Stop) -> Tree:
        nodes = np.zeros(len(self._members), NODE)
        nodes["stop"] = [self.stops.get(node, usual_stop) for node in range(len(nodes))]
        tests = np.zeros(len(self._tests), TEST)
        entries = list[tuple[float, int]]()
        for index, (node, gap_branch) in enumerate(self._splits):
            column, kind, own, lists_gaps = self._tests[index]
            facts = nodes[node]
            start = len(entries)
            facts["n_children"] = 2
            facts["first_child"] = 2 * index + 1
            facts["first_test"], facts["gap_branch"] = index, gap_branch
            entries += own
            tests[index] = column, kind, start, len(entries), lists_gaps, 0, 0, 0
        counts = np.zeros((len(nodes), len(self._training.dataset.target.classes)))
        template = Tree(TreeArrays(nodes, counts, counts, tests, np.array(entries, ENTRY)), False)
        return PLAIN_CART.grower_for(self._training).grow_part(self._part, template)


def _entries(
    kind: int, first: NDArray[np.float64], second: NDArray[np.float64]
) -> list[tuple[float, int]]:
    if kind == LEVELS:
        return sorted((key, b) for b, side in enumerate((first, second)) for key in np.unique(side))
    if not len(second):
        return [(np.inf, 0)]
    low = first.max(keepdims=True)
    high = second.min(keepdims=True)
    middle = np.where(low / 2 + high / 2 < high, low / 2 + high / 2, low)
    shorten(middle, low, high, kind)
    return [(middle[0], 0), (np.inf, 1)]
