"""Single cells as text, without going through pandas for each."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from workbench.data.columns import Kind, Series, kind_of
from workbench.data.schema import Predictor, label_text, write_number

CellWriter = Callable[[int], str]


def cell_writer(column: Series, has_times: bool = False) -> CellWriter:
    """Gives a row's cell as the user would type it; a gap is empty."""
    kind = kind_of(column)
    if kind is Kind.NOMINAL:
        codes = column.cat.codes.to_numpy()
        levels = column.cat.categories.array
        return lambda row: label_text(levels[codes[row]]) if codes[row] >= 0 else ""
    if kind is Kind.TEXT:
        texts = column.array
        return lambda row: "" if pd.isna(texts[row]) else str(texts[row])
    values = column.to_numpy()
    if kind is Kind.NUMERIC:
        # Fifteen digits, as a spreadsheet shows, hide the last bit of a computed value.
        return lambda row: (
            "" if np.isnan(values[row]) else write_number(float(f"{values[row]:.15g}"))
        )
    write = Predictor("", kind, has_times=has_times).write
    start = np.datetime64(0, "s")
    second = np.timedelta64(1, "s")
    return lambda row: "" if np.isnat(values[row]) else write((values[row] - start) / second)
