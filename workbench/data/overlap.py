"""Finding rows of one table in another, where they would spoil a test."""

import numpy as np
from numpy.typing import NDArray

from workbench.data.dataset import Dataset

_DEVIATIONS = 4


def repeated_rows(rows: Dataset, seen: Dataset) -> NDArray[np.bool_]:
    """Those of `rows` that are copied from `seen`.

    Few-valued columns repeat by themselves, about as often as they do within `seen`. Where that
    explains the matches, there are no copies.
    """
    known, counts = np.unique(seen.fingerprints, return_counts=True)
    nearest = known.take(known.searchsorted(rows.fingerprints), mode="clip")
    matches: NDArray[np.bool_] = nearest == rows.fingerprints
    if rows.n_rows == seen.n_rows and np.array_equal(
        np.sort(rows.fingerprints), known.repeat(counts)
    ):
        return matches
    usual = (counts[counts > 1].sum() + 1) / (seen.n_rows + 2)
    spread = np.sqrt(usual * (1 - usual) * (1 / rows.n_rows + 2 / seen.n_rows))
    return matches & bool(matches.mean() > usual + _DEVIATIONS * spread)
