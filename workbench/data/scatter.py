"""Two columns as points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.data.columns import Kind, Series, kind_of
from workbench.data.distribution import level_bars
from workbench.data.schema import as_floats

MOST_POINTS = 5_000
_JITTER = 0.3


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    kind: Kind
    places: NDArray[np.float64]
    labels: tuple[str, ...]
    """The levels that stand at 0, 1, 2 and so on, if it has levels."""


@dataclass(frozen=True, eq=False)
class Scatter:
    across: Axis
    up: Axis
    rows: NDArray[np.intp]
    n_possible: int
    """The rows that have both values, of which `rows` is a random part if they are many."""


def scatter_of(across: Series, up: Series) -> Scatter:
    lots = np.random.default_rng(0)
    (xs, x_labels), (ys, y_labels) = _places(across), _places(up)
    possible = np.flatnonzero(~np.isnan(xs) & ~np.isnan(ys))
    rows = lots.choice(possible, min(len(possible), MOST_POINTS), replace=False)

    def axis(column: Series, places: NDArray[np.float64], labels: tuple[str, ...]) -> Axis:
        # Rows of one level are spread out, so that they do not hide each other.
        spread = lots.uniform(-_JITTER, _JITTER, len(rows)) if labels else 0
        return Axis(str(column.name), kind_of(column), places[rows] + spread, labels)

    return Scatter(axis(across, xs, x_labels), axis(up, ys, y_labels), rows, len(possible))


def _places(column: Series) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    if kind_of(column) in (Kind.NUMERIC, Kind.DATE):
        return as_floats(column), ()
    bars, labels = level_bars(column)
    return np.where(bars < 0, np.nan, bars), labels
