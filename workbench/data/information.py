"""Entropy of counts, for looking at columns. The learners have a compiled form of their own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def information(counts: NDArray[Any]) -> float:
    """Total times entropy, in bits; of a table, summed over its rows."""
    totals = counts.sum(axis=-1, keepdims=True)
    shares = np.divide(counts, totals, out=np.ones(counts.shape), where=counts > 0)
    return float(-(counts * np.log2(shares)).sum())
