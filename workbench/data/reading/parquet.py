"""Parquet files, whose columns have their own types."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.data.labels import nominal
from workbench.data.notices import Notice
from workbench.data.reading.findings import Finding, Topic, excerpts
from workbench.data.reading.formats import check_bytes
from workbench.data.reading.frame import READ_SHARE, Contents
from workbench.data.reading.grid import Cells
from workbench.data.reading.kinds import finite_column
from workbench.data.reading.names import unique_names
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Column
from workbench.data.reading.tidying import tidy
from workbench.data.texts import TEXT, as_numpy


def read(path: Path, overrides: Overrides, progress: Progress) -> Contents:
    with path.open("rb") as stream:
        try:
            table = _load(pq.ParquetFile(stream), progress)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError("The Parquet file is damaged or incomplete.") from error
    names, notices = unique_names(table.column_names)
    columns, unusable = {}, []
    for name, values in zip(names, table.columns, strict=True):
        progress.check()
        try:
            columns[name] = _column(values.combine_chunks())
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:
            unusable.append(name)
    if not columns or not len(table):
        raise InputError("It has no data rows with plain values.")
    if unusable:
        notices.append(Notice(f"Left out {excerpts(unusable)}: lists, records or binary data."))
    return Contents(columns, notices)


def _load(file: Any, progress: Progress) -> Any:
    sizes = file.metadata
    check_table_size(sizes.num_rows, len(file.schema_arrow))
    check_bytes(sum(sizes.row_group(i).total_byte_size for i in range(sizes.num_row_groups)))
    batches, done = [], 0
    for batch in file.iter_batches():
        done += len(batch)
        progress.report(READ_SHARE * min(done / max(sizes.num_rows, 1), 1), "Reading the rows")
        batch.validate(full=True)
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    # pandas saves its row labels under such names.
    return table.drop_columns([n for n in table.column_names if n.startswith("__index_level_")])


def _column(values: Any) -> Cells | Column:
    kind = values.type
    if pa.types.is_dictionary(kind):
        codes = as_numpy(values.indices.cast(pa.int32()).fill_null(-1))
        return Column(nominal(codes, values.dictionary.cast(TEXT).to_pylist()))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        zoned = getattr(kind, "tz", None) is not None
        moments = (pc.local_timestamp(values) if zoned else values).cast("timestamp[us]", False)
        return Column(as_numpy(moments), [Finding(Topic.ZONES)] * zoned)
    if pa.types.is_duration(kind):
        return Column(as_numpy(values) / np.timedelta64(1, "s"), [Finding(Topic.DURATIONS)])
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        return _numbers(values)
    return Cells(tidy(values.cast(TEXT)))


def _numbers(values: Any) -> Cells | Column:
    # Through text, a 32-bit 1.1 stays 1.1 rather than 1.10000002.
    exact = values.cast(TEXT) if pa.types.is_float32(values.type) else values
    numbers = as_numpy(exact.cast(pa.float64(), safe=False))
    if pa.types.is_integer(values.type) and (np.abs(numbers) >= 2.0**53).any():
        return Cells(values.cast(TEXT))
    return finite_column(numbers)
