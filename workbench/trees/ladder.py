"""Nested subtrees of one tree, as the pressure under which each split gives way."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.arrays import Floats
from workbench.trees.tree import Tree

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Ladder:
    tree: Tree
    strengths: Floats
    """A split is cut by this pressure or more. None is stronger than the split above it."""

    @classmethod
    def of(cls, tree: Tree, strengths: ArrayLike) -> Ladder:
        return cls(tree, tree.least_from_root(np.where(tree.is_split, strengths, -np.inf)))

    @property
    def rungs(self) -> Floats:
        """The pressures at which the tree changes, the least first."""
        found = np.unique(self.strengths[np.isfinite(self.strengths)])
        return found[np.diff(found, prepend=-np.inf) > _ROUNDING * np.abs(found)]

    def cuts(self, pressure: float) -> NDArray[np.bool_]:
        """The nodes that are no longer splits."""
        return np.asarray(self.strengths <= _generous(pressure))

    def at(self, pressure: float) -> Tree:
        return self.tree.cut(self.cuts(pressure))

    def kept(self, amounts: NDArray[Any], pressures: Floats) -> Floats:
        """Under each of some rising pressures, the sum of the surviving splits' amounts."""
        first_gone = np.searchsorted(_generous(pressures), self.strengths)
        gone = np.bincount(first_gone, amounts, len(pressures) + 1)
        return np.asarray(np.cumsum(gone[::-1])[::-1][1:], np.float64)

    def n_leaves(self, pressures: Floats) -> NDArray[np.int64]:
        added = np.maximum(self.tree.nodes["n_children"] - 1, 0)
        return 1 + self.kept(added, pressures).astype(np.int64)


def _generous(pressures: ArrayLike) -> Floats:
    return np.asarray(np.multiply(pressures, 1 + _ROUNDING * np.sign(pressures)))
