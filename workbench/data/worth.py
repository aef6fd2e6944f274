"""How much each column tells about the target, on its own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import listed, quoted
from workbench.data.binning import equal_frequency_cuts
from workbench.data.columns import Kind, Series, codes_of, kind_of
from workbench.data.information import information
from workbench.data.notices import Notice
from workbench.data.question import Question
from workbench.data.schema import as_floats
from workbench.data.screening import FEWEST_ROWS_FOR_COPY
from workbench.data.table import Table
from workbench.data.targets import encode_target

BINS = 10
_SUSPECT_SHARE = 0.97
_ROWS_A_BIN, _MOST_FINE_BINS, _MOST_ROWS_TO_SUSPECT = 5, 60, 3_000
_MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Worth:
    gain: float
    gain_ratio: float
    chi_square: float
    freedom: int


def column_worths(table: Table, question: Question, progress: Progress) -> dict[str, Worth]:
    """Numbers, the target too, go into bins of equal size, and a gap is one more value."""
    try:
        target, targets, positions, _ = encode_target(table, question)
    except InputError:
        return {}
    classes = targets.classes if target.classes else _bins(targets.numbers, BINS)
    names = [name for name, column in table.columns.items() if kind_of(column) is not Kind.TEXT]
    names = [name for name in names if name not in (*question.targets, question.weight)]

    def worth(name: str) -> Worth | None:
        progress.check()
        groups = _groups(table.columns[name], positions, BINS)
        counts = _crossed(groups, classes, targets.weights)
        return None if counts is None else _worth(counts)

    worths = map_in_threads(worth, names, worthwhile=len(positions) > 10_000)
    return {name: each for name, each in zip(names, worths, strict=True) if each}


def suspects(table: Table, question: Question) -> list[str]:
    """Predictors that alone explain nearly all of the target. Large tables are sampled."""
    target, targets, positions, _ = encode_target(table, question)
    if len(positions) < FEWEST_ROWS_FOR_COPY:
        return []
    chosen = np.random.default_rng(0).choice(
        len(positions), min(len(positions), _MOST_ROWS_TO_SUSPECT), replace=False
    )
    classes, numbers = targets.classes[chosen], targets.numbers[chosen]
    most_groups = len(chosen) // _ROWS_A_BIN
    numbers = numbers - numbers.mean()
    found = []
    for name in question.predictors:
        groups = _groups(table.columns[name], positions[chosen], min(most_groups, _MOST_FINE_BINS))
        sizes = np.bincount(groups)
        if np.count_nonzero(sizes) > most_groups + 1:
            continue
        if not target.classes:
            whole = float(numbers @ numbers)
            left = whole - float((np.bincount(groups, numbers) ** 2 / np.maximum(sizes, 1)).sum())
        elif (counts := _crossed(groups, classes, None)) is not None:
            whole, left = information(counts.sum(axis=0)), information(counts)
        else:
            continue
        if left < (1 - _SUSPECT_SHARE) * whole:
            found.append(name)
    return found


def suspicion(names: list[str], target: str) -> list[Notice]:
    if not names:
        return []
    verb = "predicts" if len(names) == 1 else "each predict"
    text = (
        f"{listed([quoted(name) for name in names], 4)} {verb} {quoted(target)} almost perfectly. "
        "Ignore a column that is only known once the answer is."
    )
    return [Notice(text, names[0] if len(names) == 1 else None)]


def _groups(column: Series, rows: NDArray[np.intp], n_bins: int) -> NDArray[np.intp]:
    """From 0, which is for gaps."""
    if kind_of(column) in (Kind.NUMERIC, Kind.DATE):
        return _bins(as_floats(column)[rows], n_bins)
    return (
        codes_of(column)[rows]
        if kind_of(column) is Kind.NOMINAL
        else column.iloc[rows].factorize()[0]
    ) + 1


def _bins(values: NDArray[np.float64], n_bins: int) -> NDArray[np.intp]:
    gaps = np.isnan(values)
    seen, counts = np.unique(values[~gaps], return_counts=True)
    return np.where(
        gaps, 0, 1 + np.searchsorted(seen[equal_frequency_cuts(counts, n_bins)], values)
    )


def _crossed(
    groups: NDArray[np.intp], classes: NDArray[np.integer], weights: NDArray[np.float64] | None
) -> NDArray[np.float64] | None:
    """(group, class) weights, without empty rows and columns; None if that would be huge."""
    shape = int(groups.max()) + 1, int(classes.max()) + 1
    if shape[0] * shape[1] > _MOST_CELLS:
        return None
    counts = np.bincount(groups * shape[1] + classes, weights, shape[0] * shape[1]).reshape(shape)
    return np.asarray(counts[counts.any(axis=1)][:, counts.any(axis=0)], np.float64)


def _worth(counts: NDArray[np.float64]) -> Worth:
    by_group, by_class = counts.sum(axis=1), counts.sum(axis=0)
    gain = max(information(by_class) - information(counts), 0)
    split = information(by_group)
    expected = np.outer(by_group, by_class) / counts.sum()
    chi_square = float(((counts - expected) ** 2 / expected).sum())
    freedom = (len(by_group) - 1) * (len(by_class) - 1)
    return Worth(gain / counts.sum(), gain / split if split else 0.0, chi_square, freedom)
