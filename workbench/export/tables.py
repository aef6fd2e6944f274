"""Saving a prepared table."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from workbench.core.progress import Progress
from workbench.data.columns import Kind, kind_of
from workbench.data.frames import as_table
from workbench.data.reading.guards import guarded
from workbench.data.table import Table
from workbench.export.arff import write_arff
from workbench.export.files import check_export_path, whole_file
from workbench.export.rows import batches, written
from workbench.export.xlsx import write_xlsx


def _write_csv(table: Table, path: Path, progress: Progress) -> None:
    names = guarded(pa.array(list(table.columns))).to_pylist()

    def cells(frame: pd.DataFrame) -> Iterator[Any]:
        for _, column in frame.items():
            kind = kind_of(column)
            text = written(column)
            # Numbers stay numbers, which Arrow leaves unquoted.
            if kind is Kind.NUMERIC:
                yield pa.array(column)
            else:
                yield text if kind is Kind.DATE else guarded(text)

    with path.open("wb") as file:
        file.write(b"\xef\xbb\xbf")  # Without this mark, Excel misreads UTF-8.
        for index, frame in enumerate(batches(table, progress)):
            options = pyarrow.csv.WriteOptions(include_header=index == 0)
            pyarrow.csv.write_csv(pa.table(list(cells(frame)), names), file, options)


def _write_parquet(table: Table, path: Path, progress: Progress) -> None:
    schema = pa.Schema.from_pandas(table.frame[:1], preserve_index=False)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for frame in batches(table, progress):
            writer.write_table(pa.Table.from_pandas(frame, schema, preserve_index=False))


TABLE_FORMATS: dict[str, Callable[[Table, Path, Progress], None]] = {
    ".xlsx": write_xlsx,
    ".csv": _write_csv,
    ".arff": write_arff,
    ".parquet": _write_parquet,
}


def save_table(
    data: Table | pd.DataFrame, path: str | PathLike[str], *, progress: Progress | None = None
) -> Path:
    """Save the rows and columns after the recipe, in the format that `path` ends in."""
    table = as_table(data)
    destination = Path(path).expanduser()
    check_export_path(destination, TABLE_FORMATS, table.files)
    with whole_file(destination) as draft:
        TABLE_FORMATS[destination.suffix.lower()](table, draft, progress or Progress())
    return destination
