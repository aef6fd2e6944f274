"""Orders of the rows, such that each two-way split of any column is a cut in one of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from workbench.core.jit import Array
from workbench.core.memory import require_memory
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import LEVELS
from workbench.learners.growth import Training

MOST_LEVELS = 8
"""Up to this many, every grouping is a cut."""
_CLASSES_TO_ORDER_BY = 4
_MOST_CUTS, _FEWEST_CUTS_OF_A_COLUMN = 2_000_000, 32
_BYTES_A_CELL = 24


@dataclass(frozen=True)
class Orders:
    ranks: Array
    """int32 (order, row)."""
    columns: list[int]
    """Of each order."""
    is_complete: bool
    """False if a column had too many levels or values for all its splits to be here."""

    @classmethod
    def of(cls, training: Training, rows: Rows) -> Orders:
        columns, found, is_complete = training.dataset.columns, [], True
        most = max(_MOST_CUTS // len(columns.facts), _FEWEST_CUTS_OF_A_COLUMN)
        for column, (size, kind, *_) in enumerate(columns.facts.tolist()):
            training.progress.check()
            seen, places = np.unique(columns.codes[column].take(rows), return_inverse=True)
            count = len(seen)
            if kind == LEVELS:
                many = _by_share(places, training.targets.classes[rows])
                tables = _chains(count) if count <= MOST_LEVELS else list(many)
            else:
                tables = [np.arange(count) * min(count, most) // count]
                if seen[-1] == size and count > 2:
                    # Gaps come last, apart from the highest values, and in a second order first.
                    tables = [np.append(tables[0][:-1], end) for end in (count, -1)]
            is_complete &= count <= (MOST_LEVELS if kind == LEVELS else most)
            found += [
                (column, table.astype(np.int32), places.astype(np.uint32)) for table in tables
            ]
        needed = _BYTES_A_CELL * len(found) * len(rows)
        require_memory(needed, "The search for an optimal tree", "Use fewer rows or columns.")
        ranks = np.empty((len(found), len(rows)), np.int32)
        for line, (_, table, own) in zip(ranks, found, strict=True):
            table.take(own, out=line)
        return cls(ranks, [column for column, *_ in found], is_complete)


def _by_share(levels: Array, classes: Array) -> Iterator[Array]:
    """For each of the commonest classes, the levels' ranks by their share of it."""
    commonest = np.argsort(-np.bincount(classes), kind="stable")
    for label in commonest[: _CLASSES_TO_ORDER_BY if len(commonest) > 2 else 1]:
        shares = np.bincount(levels, classes == label) / np.bincount(levels)
        yield np.argsort(np.argsort(shares, kind="stable"))


@cache
def _chains(count: int) -> list[Array]:
    """Ranks for so many levels, whose cuts together give every way to part them in two."""
    everyone = frozenset(range(count))
    sizes = range(1, count)
    waiting = dict.fromkeys(frozenset(x) for size in sizes for x in combinations(everyone, size))
    tables: list[Array] = []
    while waiting or not tables:
        table = np.zeros(count, np.intp)
        group = frozenset[int]()
        while wider := next((each for each in waiting if each > group), None):
            del waiting[wider], waiting[everyone - wider]
            table[list(everyone - wider)] += 1
            group = wider
        tables.append(table)
    return tables
