"""What is laid over a tree for the moment, without moving any card."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Mask
from workbench.trees.differences import Mark
from workbench.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Pruned:
    ghosts: Mask
    """The nodes that are gone."""
    n_below: NDArray[np.int64]
    """For each node, how many are left below it."""

    @classmethod
    def of(cls, tree: Tree, ghosts: Mask) -> Pruned:
        return cls(ghosts, tree.subtree_sums(~ghosts[:, None])[:, 0].astype(np.int64) - ~ghosts)


@dataclass(frozen=True, eq=False)
class Dress:
    marks: Mapping[int, Mark] = field(default_factory=dict)
    glow: Floats | None = None
    """How many of some chosen rows reach each node."""
    found: Mask | None = None
    """The nodes whose condition is about a column that was searched for."""
    found_below: Mask | None = None
    pages: Mapping[int, int] = field(default_factory=dict)
    """For folded cards, by place, the page that continues them."""
    pruned: Pruned | None = None


PLAIN = Dress()
