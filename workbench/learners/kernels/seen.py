"""What C4.5 needs to know of the values that its training rows have."""

from workbench.core.jit import Array, Kernel, helper, is_set, unsigned, whole
from workbench.data.kernels.layout import LEVELS, NUMBERS, Columns
from workbench.learners.kernels.thresholds import readable
from workbench.trees.kernels.layout import THRESHOLDS

_SAME_VALUE = 1e-5


@helper
def _list_seen(columns: Columns, column: int, rows: Array, seen: Array) -> int:
    """Their codes, in order. Returns how many there are."""
    size, count = columns.facts[column].size, 0
    for code in range(size):
        seen[code] = 0
    for row in rows:
        seen[columns.codes[unsigned(column), row]] = 1
    for code in range(size):
        is_seen, seen[unsigned(count)] = seen[code], code
        count += is_seen
    return count


@Kernel
def note_closeness(
    columns: Columns, rows: Array, candidates: Array, seen: Array, cancel_flag: Array
) -> None:
    """Which values are too close to cut between."""
    for column, candidate in enumerate(candidates):
        kind, values = columns.facts[column].kind, columns.values[column]
        if kind == LEVELS or is_set(cancel_flag):
            continue
        count = _list_seen(columns, column, rows, seen)
        if kind == NUMBERS and count:
            # Scaled down for a column of tiny numbers, which could otherwise never be cut.
            thousandth = values[seen[count - 1]] / 1000 - values[seen[0]] / 1000
            candidate.tolerance = min(_SAME_VALUE, thousandth)
        n_apart, reach, first, suspects, tolerance = 0, 0, 0, 0, candidate.tolerance
        for index in range(1, count):
            while values[seen[unsigned(first)]] + tolerance < values[seen[index]]:
                first += 1
            n_apart += first == index
            suspects |= whole(first < index) << (whole(seen[index]) & 63)
            reach = max(reach, whole(seen[index]) - whole(seen[unsigned(first)]))
        candidate.reach, candidate.n_close = reach, len(rows) - 1 - n_apart
        candidate.suspects = suspects


@Kernel
def lower_thresholds(
    columns: Columns, rows: Array, tests: Array, by_column: Array, entries: Array, seen: Array
) -> None:
    """Move each down to a value that has been seen."""
    column, count = whole(-1), 0
    for index in by_column:
        test = tests[index]
        if test.kind != THRESHOLDS:
            continue
        if test.column != column:
            column = whole(test.column)
            count = _list_seen(columns, column, rows, seen)
        entry, values, below, above = entries[test.start], columns.values[column], 0, count - 1
        while above - below > 1:
            middle = (below + above) >> 1
            below, above = (middle, above) if values[seen[middle]] <= entry.key else (below, middle)
        low, high = values[seen[below]], values[seen[above]]
        entry.key = readable(low, low, high, whole(columns.facts[column].kind))
