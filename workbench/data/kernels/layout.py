"""A table as arrays. Encoded once, then shared by every fold and learner."""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array

NUMBERS, DATES, LEVELS = range(3)

COLUMN = np.dtype(
    [
        ("size", np.int64),  # Distinct values or levels; also the code of a gap.
        ("kind", np.int32),
        ("has_gaps", np.bool_),
        ("is_ordered", np.bool_),  # Of levels.
    ],
    align=True,
)


@bundled
class Columns(NamedTuple):
    codes: Array
    """uint32 (column, row). For training, a number's rank or a level's place."""
    values: Array
    """float64 (column, code): the number, the seconds since 1970 or the place; NaN for a gap."""
    facts: Array
    """A `COLUMN` for each."""


@bundled
class Targets(NamedTuple):
    classes: Array
    """uint32 per row; zeros in regression."""
    numbers: Array
    """float64 per row; zeros in classification."""
    weights: Array
    """float64 per row."""
