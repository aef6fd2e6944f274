"""Writing a scored file, a batch of rows at a time. Text stays text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.progress import Progress
from workbench.data.reading.guards import guarded
from workbench.data.texts import TEXT, Texts, bytes_of, matches
from workbench.export.scored.columns import Output
from workbench.export.xlsx import CELLS_A_BATCH, sheet_texts, write_sheet

_CSV_CELLS_A_BATCH = 300_000


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: Mapping[str, Output]
    n_rows: int
    decimal: str
    """The source's own mark."""

    def batches(self, cells: int, progress: Progress) -> Iterator[slice]:
        size = max(cells // len(self.columns), 1)
        for start in range(0, self.n_rows, size):
            progress.report(start / self.n_rows, "Saving the scored rows")
            yield slice(start, start + size)
        progress.report(1, "Saving the scored rows")


def _write_csv(sheet: Sheet, path: Path, progress: Progress) -> None:
    # Spreadsheets that write decimal commas expect semicolons between the fields.
    delimiter = ";" if sheet.decimal == "," else ","
    names = _enclosed(guarded(pa.array(list(sheet.columns), TEXT))).to_pylist()
    with path.open("wb") as file:
        file.write(f"{delimiter.join(names)}\n".encode("utf-8-sig"))  # Excel needs the mark.
        for rows in sheet.batches(_CSV_CELLS_A_BATCH, progress):
            fields = [_fields(each, rows, sheet.decimal) for each in sheet.columns.values()]
            lines = _joined(_joined(*fields, between=delimiter), "", between="\n")
            file.write(bytes_of(lines)[1].data)


def _fields(column: Output, rows: slice, decimal: str) -> Texts:
    text = column.text(rows, decimal)
    are_numbers = column.are_numbers(rows)
    if not are_numbers.all():
        text = pc.if_else(are_numbers, text, guarded(text))
    return _enclosed(text.fill_null(""), decimal)


def _enclosed(text: Texts, decimal: str = ".") -> Texts:
    """In quotes where any reader might take a character of it for the end of a field."""
    is_risky = matches(text, r'[";\t\r\n]' if decimal == "," else r'[",;\t\r\n]')
    if not is_risky.any():
        return text
    return pc.if_else(is_risky, _joined('"', pc.replace_substring(text, '"', '""'), '"'), text)


def _joined(*parts: Texts | str, between: str = "") -> Texts:
    operands = (pa.scalar(x, TEXT) if isinstance(x, str) else x for x in (*parts, between))
    return pc.binary_join_element_wise(*operands)


def _write_xlsx(sheet: Sheet, path: Path, progress: Progress) -> None:
    parts = (
        [_cells(name, column, rows) for name, column in sheet.columns.items()]
        for rows in sheet.batches(CELLS_A_BATCH, progress)
    )
    write_sheet(path, {name: x.date_form for name, x in sheet.columns.items()}, sheet.n_rows, parts)


def _cells(name: str, column: Output, rows: slice) -> list[Any]:
    values = column.values(rows)
    cells = values.astype(object)
    is_text = np.isnan(values)
    if is_text.any():
        cells[is_text] = sheet_texts(name, column.text(rows).filter(is_text))
    return list(cells)


WRITERS: dict[str, Callable[[Sheet, Path, Progress], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": _write_csv,
}
