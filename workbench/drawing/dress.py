"""What is laid over a tree for the moment, without moving any card."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from workbench.trees.differences import Mark


@dataclass(frozen=True, eq=False)
class Dress:
    marks: Mapping[int, Mark] = field(default_factory=dict)
    glow: NDArray[np.float64] | None = None
    """How many of some chosen rows reach each node."""
    found: NDArray[np.bool_] | None = None
    """The nodes whose condition is about a column that was searched for."""
    found_below: NDArray[np.bool_] | None = None
    pages: Mapping[int, int] = field(default_factory=dict)
    """For folded cards, by place, the page that continues them."""


PLAIN = Dress()
