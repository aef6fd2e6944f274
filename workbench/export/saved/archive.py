"""The container: a zip file of one JSON document, flat arrays of numbers, and Arrow tables."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from workbench.core.errors import Cancelled, InputError
from workbench.core.limits import MAX_BYTES, check_table_size
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.export.files import whole_file

VERSION = 1
Record = dict[str, Any]
_INDEX = "index.json"
_KEPT_AS = {"i4": ("i1", "i4"), "f8": ("i1", "i2", "f4", "f8")}


class Damaged(Exception):
    """Its text says what is wrong."""


def require(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise Damaged(fault)


class Writer:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self.progress = archive, progress
        self.index: Record = {}

    def array(self, values: ArrayLike, kind: str) -> str:
        """Returns its name. It reads back as the `kind`, 'i4' or 'f8', but may be kept smaller."""
        whole = np.ascontiguousarray(values, kind)
        with np.errstate(all="ignore"):
            tries = (whole.astype(f"<{each}") for each in _KEPT_AS[kind])
            kept = next(
                x for x in tries if x.itemsize == whole.itemsize or np.array_equal(x, whole)
            )
        return self._add(kept.tobytes(), kept.dtype.str[1:], zipfile.ZIP_DEFLATED)

    def frame(self, frame: pd.DataFrame) -> str:
        table, sink = pa.Table.from_pandas(frame, preserve_index=False), pa.BufferOutputStream()
        table = table.replace_schema_metadata().combine_chunks()
        with pa.ipc.new_file(sink, table.schema) as file:
            file.write_table(table)
        return self._add(
            memoryview(sink.getvalue()),
            "arrow",
            zipfile.ZIP_STORED if table.nbytes > 2e7 else zipfile.ZIP_DEFLATED,
        )

    def _add(self, data: bytes | memoryview, ending: str, method: int) -> str:
        self.progress.check()
        name = f"{len(self._archive.filelist)}.{ending}"
        self._archive.writestr(name, data, method, compresslevel=1)
        return name


class Reader:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self.progress = archive, progress
        self.index: Record = json.loads(archive.read(_INDEX))

    def array(self, name: str, kind: str) -> NDArray[Any]:
        self.progress.check()
        require(
            (kept := name.rpartition(".")[2]) in _KEPT_AS[kind], "an array is of the wrong kind"
        )
        return np.frombuffer(self._archive.read(name), f"<{kept}").astype(kind)

    def frame(self, name: str) -> pd.DataFrame:
        self.progress.check()
        table = pa.ipc.open_file(self._archive.read(name)).read_all()
        table.validate(full=True)
        check_table_size(table.num_rows, table.num_columns)
        frame: pd.DataFrame = table.to_pandas(ignore_metadata=True)
        return frame


@contextmanager
def writing(path: Path, kind: str, progress: Progress) -> Iterator[Writer]:
    """`kind` is 'model' or 'project'."""
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        yield (writer := Writer(archive, progress))
        index = {"format": f"tree-workbench {kind}", "version": VERSION, **writer.index}
        archive.writestr(_INDEX, json.dumps(index, allow_nan=False))
        if _is_too_large(archive):
            raise OSError(0, f"it would hold over {MAX_BYTES >> 30} GB")


@contextmanager
def reading(path: Path, kind: str, progress: Progress) -> Iterator[Reader]:
    """Whatever goes wrong within is an `InputError` that names the file."""
    opening = f"Cannot open {quoted(path.name or path)}."
    try:
        with zipfile.ZipFile(path) as archive:
            if _is_too_large(archive):
                raise InputError(f"It holds over {MAX_BYTES >> 30} GB unpacked.")
            if _INDEX not in archive.namelist():
                raise InputError(f"It is not a {kind} file of Tree Workbench.")
            _check_format((reader := Reader(archive, progress)).index, kind)
            yield reader
    except Cancelled:
        raise
    except InputError as error:
        raise InputError(f"{opening} {error}") from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{opening} {error.strerror}.") from error
    except Damaged as error:
        raise InputError(f"{opening} It is damaged: {error}.") from error
    except Exception as error:
        # A part that is cut short, absent or of the wrong type fails in too many ways to list.
        raise InputError(f"{opening} It is damaged, or not a {kind} file.") from error


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    return sum(each.file_size for each in archive.filelist) > MAX_BYTES


def _check_format(index: Record, kind: str) -> None:
    if index["format"] != f"tree-workbench {kind}":
        found = str(index["format"]).removeprefix("tree-workbench ")
        raise InputError(f"It is a {found} file, not a {kind} file.")
    if index["version"] > VERSION:
        raise InputError(
            f"A newer Tree Workbench saved it, in format {index['version']}; this one reads up to "
            f"{VERSION}. Update the program to open it."
        )
