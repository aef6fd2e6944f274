"""The one way in: any supported file to a `Table`."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.waiting import cancellable
from workbench.core.wording import quoted
from workbench.data.reading.formats import overrides_foreign_to, reader_for
from workbench.data.reading.frame import Contents, build_frame
from workbench.data.reading.overrides import Overrides
from workbench.data.table import Table


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str] | None = None,
    kinds: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a CSV, TSV, Excel, OpenDocument, ARFF or Parquet file, or raise `InputError`.

    Whatever is not given is worked out from the file and told in the table's notices.
    `header_row` counts from 1, and 0 means no header. `decimal` is "." or ",", and `date_order`
    "dmy" or "mdy". `missing` replaces the usual missing markers. `kinds` maps column names to
    "numeric", "nominal", "date" or "text".
    """
    overrides = Overrides.given(
        sheet=sheet,
        header_row=header_row,
        delimiter=delimiter,
        decimal=decimal,
        date_order=date_order,
        encoding=encoding,
        missing=missing,
        kinds=kinds,
    )
    return read_with_contents(Path(path), overrides, progress)[0]


def read_with_contents(
    path: Path, overrides: Overrides, progress: Progress | None
) -> tuple[Table, Contents]:
    """The table, and the cells that it was typed from."""
    if progress is None:
        return _read(path, overrides, Progress())
    return cancellable(partial(_read, path, overrides, progress), progress)


def _read(path: Path, overrides: Overrides, progress: Progress) -> tuple[Table, Contents]:
    try:
        modified = path.stat().st_mtime_ns
        contents = _contents(path, overrides, progress)
        frame, notices, habits = build_frame(contents, overrides, progress)
    except (InputError, OSError, MemoryError) as error:
        raise InputError(f"Cannot read {quoted(path.name or path)}. {_cause(error)}") from error
    progress.report(1, "Reading the columns")
    table = Table(
        frame,
        notices=(*contents.notices, *notices),
        path=path,
        modified=modified,
        habits=habits,
        markers=overrides.missing,
        sheet=contents.sheet,
        sheets=contents.sheets,
        declared_numeric=contents.declared_numeric.difference(
            name for name, kind in overrides.kinds.items() if kind != "numeric"
        ),
    )
    return table, contents


def _contents(path: Path, overrides: Overrides, progress: Progress) -> Contents:
    progress.report(0, "Opening the file")
    reader = reader_for(path)
    for name in overrides_foreign_to(reader):
        if getattr(overrides, name) is not None:
            raise InputError(f"This kind of file has no {name.replace('_', ' ')} to choose.")
    # Imported late, as each reader brings libraries of its own.
    contents: Contents = import_module(f"{__package__}.{reader}").read(path, overrides, progress)
    return contents


def _cause(error: Exception) -> str:
    match error:
        case FileNotFoundError():
            return "There is no such file."
        case PermissionError():
            return "Permission was denied; another program may have it locked."
        case OSError():
            return f"{error.strerror or error}."
        case MemoryError():
            return "There is not enough memory for it."
    return str(error)
