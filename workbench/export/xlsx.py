"""Writing Excel workbooks. Text is written as text, so it never becomes a formula or a link."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.schema import DAY, as_floats, has_times
from workbench.data.table import Table
from workbench.data.texts import Texts
from workbench.export.rows import batches, written

CELLS_A_BATCH = 20_000
LONGEST_TEXT = 32_767
_MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384
DAY_FORM, TIME_FORM = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
SERIAL_OF_1970 = 25_569
_FIRST_DATE = pd.Timestamp("1900-03-01")  # Excel has no dates before 1900, and a 29 February in it.


def write_xlsx(table: Table, path: Path, progress: Progress) -> None:
    forms = {name: date_form(column) for name, column in table.columns.items()}
    parts = (
        [sheet_cells(column) for _, column in frame.items()]
        for frame in batches(table, progress, CELLS_A_BATCH)
    )
    write_sheet(path, forms, len(table.frame), parts)


def write_sheet(
    path: Path, forms: Mapping[str, str], n_rows: int, parts: Iterable[Sequence[list[Any]]]
) -> None:
    """`forms` has each column's `date_form` by its name; a part, each one's cells in some rows."""
    if n_rows > _MOST_ROWS:
        raise InputError(f"A workbook holds only {_MOST_ROWS:,} rows. Save as CSV.")
    if len(forms) > MOST_COLUMNS:
        raise InputError(f"A workbook holds only {MOST_COLUMNS:,} columns. Save as CSV.")
    # A folder of its own, so that the rows of a cancelled workbook do not stay on the disk.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        ExitStack() as afterwards,
        new_workbook(path, constant_memory=True, use_zip64=True, tmpdir=scratch) as book,
    ):
        sheet = book.add_worksheet("Data")
        afterwards.callback(lambda: sheet.row_data_fh.close())
        _write_rows(sheet, _write_headings(book, sheet, forms), parts)


@contextmanager
def new_workbook(path: Path, **options: Any) -> Iterator[Any]:
    """Zipped in memory: on a full disk XlsxWriter leaves its archive open, to fail again later."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    zipped = io.BytesIO()
    book = Workbook(zipped, options)
    yield book
    try:
        book.close()
    except FileCreateError as error:
        clear_frames(error.args[0].__traceback__)  # The archive must close before its buffer.
        raise error.args[0] from error
    path.write_bytes(zipped.getbuffer())


def _write_headings(book: Any, sheet: Any, forms: Mapping[str, str]) -> list[Any]:
    """Returns the style of each column's numbers."""
    bold = book.add_format({"bold": True})
    styles = {
        form: book.add_format({"num_format": form, "align": "left"})
        for form in (DAY_FORM, TIME_FORM)
    }
    sheet.freeze_panes(1, 0)
    for place, (name, form) in enumerate(forms.items()):
        sheet.set_column(place, place, min(max(len(name) + 2, len(form), 12), 40))
        write_text(sheet, 0, place, name, bold)
    return [styles.get(form) for form in forms.values()]


def _write_rows(sheet: Any, styles: list[Any], parts: Iterable[Sequence[list[Any]]]) -> None:
    rows = (cells for part in parts for cells in zip(*part, strict=True))
    for row, cells in enumerate(rows, 1):
        for place, cell in enumerate(cells):
            if isinstance(cell, str):
                write_text(sheet, row, place, cell)
            elif cell is not None:
                sheet.write_number(row, place, cell, styles[place])


def write_text(sheet: Any, row: int, place: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>"):  # Whole, XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *filter(None, [style]))
    else:
        sheet.write_string(row, place, text, style)


def date_form(column: Series) -> str:
    """Excel's format for a column of dates; empty for any other."""
    if kind_of(column) is not Kind.DATE:
        return ""
    return TIME_FORM if has_times(as_floats(column.dropna())) else DAY_FORM


def sheet_numbers(column: Series) -> NDArray[np.float64]:
    """Numbers or dates as Excel counts them; NaN for a gap, and for a date that it lacks."""
    if kind_of(column) is not Kind.DATE:
        return as_floats(column)
    return np.where(column < _FIRST_DATE, np.nan, as_floats(column) / DAY + SERIAL_OF_1970)


def sheet_texts(name: object, text: Texts) -> list[Any]:
    """Raises `InputError` where Excel would cut one short."""
    texts: list[str | None] = text.to_pylist()
    if max(map(len, filter(None, texts)), default=0) > LONGEST_TEXT:
        raise InputError(f"{quoted(name)} has text over a cell’s {LONGEST_TEXT:,} characters.")
    return texts


def sheet_cells(column: Series) -> list[Any]:
    """Numbers, text, and None for gaps."""
    if kind_of(column) in (Kind.NOMINAL, Kind.TEXT):
        return sheet_texts(column.name, written(column))
    numbers = sheet_numbers(column)
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = None
    if kind_of(column) is Kind.DATE and (is_early := (column < _FIRST_DATE).to_numpy()).any():
        cells[is_early] = written(column[is_early]).to_pylist()
    return list(cells)
