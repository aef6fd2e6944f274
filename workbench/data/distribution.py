"""A column's rows counted into bars, and each bar divided by class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.wording import counted, percent
from workbench.data.columns import Kind, Series, kind_of, rows_by_level
from workbench.data.labels import coded
from workbench.data.schema import DAY, Predictor, as_floats, has_times, label_text
from workbench.data.screening import few_values

MOST_BARS = 30
MOST_LEVEL_BARS = 14


@dataclass(frozen=True, eq=False)
class Distribution:
    kind: Kind
    counts: NDArray[np.intp]
    """(bar, class). The last class is for rows with no target, or all rows in regression."""
    edges: NDArray[np.float64]
    """One more than there are bars. Levels stand at 0, 1, 2 and so on."""
    labels: tuple[str, ...] = ()
    """Each bar's level, or its number if it stands for just one."""

    @property
    def has_levels(self) -> bool:
        return self.kind in (Kind.NOMINAL, Kind.TEXT)

    def describe(self, bar: int, class_names: Sequence[str]) -> str:
        """Its values and its rows, in all and by class. Empty if there is no such bar."""
        if not 0 <= bar < len(self.counts):
            return ""
        counts = self.counts[bar]
        write = Predictor("", self.kind).write
        low, high = (write(float(f"{edge:.12g}")) for edge in self.edges[bar : bar + 2])
        lines = [
            self.labels[bar] if self.labels else f"{low} to under {high}",
            counted(counts.sum(), "row"),
        ]
        commonest = np.argsort(-counts[:-1], kind="stable")
        for label in commonest[: min(np.count_nonzero(counts[:-1]), 8)]:
            lines.append(
                f"{class_names[label]}: {counts[label]:,} ({percent(counts[label] / counts.sum())})"
            )
        return "\n".join(lines)


def distribution_of(column: Series, classes: NDArray[np.intp], n_classes: int) -> Distribution:
    """`classes` has each row's class, or `n_classes` where it has none."""
    kind = kind_of(column)
    if kind in (Kind.NOMINAL, Kind.TEXT):
        bars, labels = level_bars(column)
        if (bars < 0).any():
            bars = np.where(bars < 0, len(labels), bars)
            labels = (*labels, "(missing)")
        edges = np.arange(-0.5, len(labels), dtype=np.float64)
    else:
        values = as_floats(column)
        edges, labels = _edges(values[~np.isnan(values)], kind)
        bars = np.minimum(np.searchsorted(edges, values, side="right") - 1, len(edges) - 2)
        bars[np.isnan(values)] = -1
    n_bars, width = len(edges) - 1, n_classes + 1
    cells = np.bincount((bars + 1) * width + classes, minlength=(n_bars + 1) * width)
    return Distribution(kind, cells.reshape(-1, width)[1:], edges, labels)


def level_bars(column: Series) -> tuple[NDArray[np.intp], tuple[str, ...]]:
    """Many levels are cut down to the commonest, and one bar for the others."""
    codes, levels = coded(column)
    if len(levels) <= MOST_LEVEL_BARS:
        return codes, tuple(levels)
    rows = rows_by_level(codes, len(levels))
    kept = np.argsort(-rows, kind="stable")[: MOST_LEVEL_BARS - 1]
    bar_of_code = np.append(np.full(len(levels), len(kept)), -1)
    bar_of_code[kept] = np.arange(len(kept))
    labels = [levels[code] for code in kept]
    return bar_of_code[codes], (*labels, f"{len(levels) - len(kept):,} others")


def _edges(known: NDArray[np.float64], kind: Kind) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    """Bars of a round width, so that whole numbers and days fall evenly into them."""
    if not len(known):
        return np.zeros(1), ()
    low, high = float(known.min()), float(known.max())
    unit = DAY if kind is Kind.DATE and not has_times(known) else 1
    is_whole = not np.any(known % unit)
    if is_whole and kind is Kind.NUMERIC and high - low < MOST_BARS and abs(low) < 1e15:
        centres = np.arange(low, high + 1)
        return np.append(centres, high + 1) - 0.5, tuple(map(label_text, centres.tolist()))
    if few_values(known, 1) is not None:
        return low + np.array([-0.5, 0.5]) * max(unit, abs(low) * 1e-9), ()
    n_bars = min(MOST_BARS, max(5, int(2 * len(known) ** (1 / 3)) + 4))
    least = max(
        (high / n_bars - low / n_bars) / unit, 1 if is_whole else 0, abs(low) * 1e-15, 1e-290
    )
    power = 10.0 ** np.floor(np.log10(least))
    width = unit * power * next(step for step in (1, 2, 5, 10) if step * power >= least)
    # Rounded as the values themselves were, so that 0.15 is not just under its own edge.
    edges = np.round(
        np.arange(low // width - 1, high // width + 3) * width, max(-int(np.log10(power)) + 1, 0)
    )
    return edges[edges.searchsorted(low, "right") - 1 : edges.searchsorted(high, "right") + 1], ()
