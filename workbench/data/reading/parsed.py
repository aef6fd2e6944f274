"""The outcome of reading text: as numbers or as dates, or as a whole column."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Indices
from workbench.data.reading.findings import Finding


@dataclass
class Parsed:
    values: NDArray[Any]
    """NaN or NaT where the text is something else."""
    findings: list[Finding] = field(default_factory=list)
    proven: str | None = None
    """The decimal mark or date order that the cells themselves show."""
    in_doubt: bool = False
    """Whether the other decimal mark or date order would fit as well."""


@dataclass
class Column:
    values: Any
    """A numpy array of numbers or dates, or a pandas array of categories or text."""
    findings: list[Finding] = field(default_factory=list)
    proven: str | None = None
    in_doubt: bool = False


def better_of(preferred: NDArray[Any], other: NDArray[Any], counts: Indices) -> tuple[bool, bool]:
    """Compare two readings of the same cells: does `other` fit more, and do they fit alike?"""
    lead = counts @ np.isnan(preferred) - counts @ np.isnan(other)
    return bool(lead > 0), bool(lead == 0)
