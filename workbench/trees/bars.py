"""The bars of a split's histogram, placed so that the split's cuts show."""

import numpy as np
from numpy.typing import NDArray

_BARS = 20
Bars = tuple[NDArray[np.intp], int, list[float]]
"""Each value's bar, how many bars there are, and where the branches part."""


def number_bars(values: NDArray[np.float64], thresholds: list[float]) -> Bars:
    """A few different values get a bar each, so that none straddles a threshold."""
    seen = np.unique(values)
    if len(seen) <= _BARS:
        cuts = np.searchsorted(seen, thresholds, side="right") / max(len(seen), 1)
        return np.searchsorted(seen, values), max(len(seen), 1), cuts.tolist()
    span = seen[-1] / 2 - seen[0] / 2
    places, cuts = ((np.asarray(each) / 2 - seen[0] / 2) / span for each in (values, thresholds))
    return np.minimum(places * _BARS, _BARS - 1).astype(np.intp), _BARS, cuts.clip(0, 1).tolist()


def level_bars(values: NDArray[np.float64], groups: list[tuple[int, ...]]) -> Bars:
    """Branch by branch. Too many levels share a bar for each branch; -1 is for no bar."""
    if sum(map(len, groups)) > _BARS:
        members = [[group] for group in groups[:_BARS]]
    else:
        members = [[(level,) for level in group] for group in groups]
    bars = [levels for branch in members for levels in branch]
    bar_of = np.full(int(max(values.max(initial=0), *map(max, groups))) + 1, -1)
    for bar, levels in enumerate(bars):
        bar_of[list(levels)] = bar
    cuts = np.cumsum([len(branch) for branch in members])[:-1] / len(bars)
    return bar_of[values.astype(np.intp)], len(bars), cuts.tolist()
