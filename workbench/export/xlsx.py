"""Writing Excel workbooks. Text is written as text, so it never becomes a formula or a link."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.schema import DAY, as_floats, has_times
from workbench.data.table import Table
from workbench.export.rows import batches, written

_MOST_ROWS, _LONGEST_TEXT = 1_048_575, 32_767
_SERIAL_OF_1970 = 25_569
_FIRST_DATE = pd.Timestamp("1900-03-01")  # Excel has no dates before 1900, and a 29 February in it.


def write_xlsx(table: Table, path: Path, progress: Progress) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(table.frame) > _MOST_ROWS:
        raise InputError(f"A workbook holds only {_MOST_ROWS:,} rows. Save as CSV or Parquet.")
    book = Workbook(path, {"constant_memory": True, "use_zip64": True})
    sheet, bold = book.add_worksheet("Data"), book.add_format({"bold": True})
    dates = [
        book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
    ]
    sheet.freeze_panes(1, 0)
    styles = []
    for place, (name, column) in enumerate(table.columns.items()):
        is_date = kind_of(column) is Kind.DATE
        is_timed = is_date and has_times(as_floats(column.dropna()))
        styles.append(dates[is_timed] if is_date else None)
        sheet.set_column(place, place, min(max(len(name) + 2, 19 if is_timed else 12), 40))
        sheet.write_string(0, place, name, bold)
    row = 0
    for frame in batches(table, progress, 20_000):
        for cells in zip(*(_cells(column) for _, column in frame.items()), strict=True):
            row += 1
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, place, cell)
                elif cell is not None:
                    sheet.write_number(row, place, cell, styles[place])
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _cells(column: Series) -> list[Any]:
    """Numbers, text, and None for gaps."""
    kind = kind_of(column)
    if kind in (Kind.NOMINAL, Kind.TEXT):
        texts: list[str | None] = written(column).to_pylist()
        if max(map(len, filter(None, texts)), default=0) > _LONGEST_TEXT:
            raise InputError(
                f"{quoted(column.name)} has text over a cell’s {_LONGEST_TEXT:,} characters."
            )
        return texts
    numbers = as_floats(column) / DAY + _SERIAL_OF_1970 if kind is Kind.DATE else as_floats(column)
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = None
    if kind is Kind.DATE and (is_early := (column < _FIRST_DATE).to_numpy()).any():
        cells[is_early] = written(column[is_early]).to_pylist()
    return list(cells)
