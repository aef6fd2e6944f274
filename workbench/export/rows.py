"""A table's rows, a batch at a time, and their cells as text."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from workbench.core.progress import Progress
from workbench.data.columns import Series
from workbench.data.reading.grid import text_of
from workbench.data.table import Table

_CELLS_A_BATCH = 1_000_000


def batches(
    table: Table, progress: Progress, cells: int = _CELLS_A_BATCH
) -> Iterator[pd.DataFrame]:
    frame = table.frame
    size = max(cells // frame.shape[1], 1)
    for start in range(0, max(len(frame), 1), size):
        progress.report(start / max(len(frame), 1), "Saving the table")
        yield frame[start : start + size]


def written(column: Series) -> Any:
    """Arrow strings that read back as the same values; a gap is null."""
    return text_of(column).text
