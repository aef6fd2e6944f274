"""Delimited text cut into fields: by numpy or Arrow where it is regular, else by the csv module."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask
from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.data.reading.bundles import parted
from workbench.data.reading.grid import columns_of
from workbench.data.reading.tidying import tidy, tidy_columns
from workbench.data.texts import TEXT, Bytes, Texts, cells_of, matches, one_cell, taken

_CELLS_PER_BATCH = 100_000

# The default refuses a long note, and hides an unclosed quote behind another error.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Batch:
    columns: list[Texts]
    height: int
    field_counts: Indices | None = None
    """Unless each row has a field for every column."""
    whole: Texts | None = None
    """The columns end to end, if they lie so."""


def is_well_quoted(block: memoryview, delimiter: str) -> bool:
    """Whether every quoted field starts and ends with its quotes, as Arrow takes for granted."""
    mark = rf"\x{ord(delimiter):02x}"
    field = rf'"(?:[^"]|"")*"| *(?:[^" {mark}\n][^{mark}\n]*)?'
    whole = one_cell(block, pa.large_binary())
    return bool(matches(whole, rf"^(?:(?:{field})[{mark}\n])*$")[0])


def regular_batch(
    block: memoryview, delimiter: str, width: int, *, has_quotes: bool
) -> Batch | None:
    """The well-quoted `block`, if all of its lines have `width` fields or are blank."""
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(block) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char=has_quotes and '"',
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    (batch,) = table.combine_chunks().to_batches()
    return Batch(tidy_columns(batch.columns), len(batch))


def simple_batch(block: memoryview, delimiter: str, *, has_quotes: bool) -> Batch | None:
    """The `block`, if its lines have equally many fields and no field holds a quote.

    This takes two thirds of the time of Arrow's CSV reader, and a third on a short block.
    """
    data = np.frombuffer(block, np.uint8)
    is_mark = np.equal(data, ord("\n"), out=_pooled(len(data), bool))
    height = int(np.count_nonzero(is_mark))
    is_mark |= data == ord(delimiter)
    ends = is_mark.nonzero()[0]
    if has_quotes:
        if not (found := _fields_among_quotes(data, ends)):
            return None
        ends, is_quoted = found
        height = int(np.count_nonzero(data.take(ends) == ord("\n")))
    width, rest = divmod(len(ends), height)
    if rest or np.count_nonzero(data[ends[width - 1 :: width]] != ord("\n")):
        return None
    check_table_size(1, width)
    # The block as it lies is an array of cells, each followed by its mark.
    bounds, by_column = _pooled(2 * len(ends) + 1, np.int64), _pooled(len(ends), np.int64)
    bounds[0], bounds[1::2] = 0, ends
    np.add(ends, 1, out=bounds[2::2])
    if has_quotes:
        bounds[:-1:2] += is_quoted
        bounds[1::2] -= is_quoted
    firsts, steps = np.arange(0, 2 * width, 2), np.arange(0, 2 * len(ends), 2 * width)
    np.add(firsts[:, None], steps, out=by_column.reshape(width, height))
    whole = tidy(taken(cells_of(bounds, block), by_column), width)
    return Batch(parted(whole, width), height, whole=whole)


def _fields_among_quotes(data: Bytes, marks: Indices) -> tuple[Indices, Mask] | None:
    """Those of the `marks` that end a field, and which of the fields stand in quotes."""
    is_quote = data == ord('"')
    n_quotes = int(np.count_nonzero(is_quote))
    if (is_quoted := _quoted(is_quote, marks, n_quotes)) is not None:
        return marks, is_quoted
    quotes = is_quote.nonzero()[0]
    if n_quotes % 2 or np.count_nonzero(quotes[2::2] - quotes[1:-1:2] == 1):  # Unclosed, doubled.
        return None
    ends = _outside(marks, quotes)
    is_quoted = _quoted(is_quote, ends, n_quotes)
    return None if is_quoted is None else (ends, is_quoted)


def _quoted(is_quote: Mask, ends: Indices, n_quotes: int) -> Mask | None:
    """Which of the fields with these `ends` stand in quotes, if no quote is anywhere else."""
    is_quoted = is_quote.take(ends - 1)
    is_quoted[0] &= is_quote[0] and ends[0] > 1
    is_quoted[1:] &= is_quote[1:].take(ends[:-1]) & (ends[1:] - ends[:-1] > 2)
    return is_quoted if 2 * np.count_nonzero(is_quoted) == n_quotes else None


def _outside(marks: Indices, quotes: Indices) -> Indices:
    """The `marks` that are not between a pair of `quotes`."""
    edges = np.concatenate([[0], marks.searchsorted(quotes), [len(marks)]])
    is_outside = np.ones(len(edges) - 1, bool)
    is_outside[1::2] = False
    outside: Indices = marks[is_outside.repeat(edges[1:] - edges[:-1])]
    return outside


def _pooled(count: int, kind: type) -> NDArray[Any]:
    """From Arrow's pool, whose pages need not come fresh from the system."""
    return np.frombuffer(pa.allocate_buffer(count * np.dtype(kind).itemsize), kind)


def irregular_batches(blocks: Iterator[memoryview], delimiter: str, line: int) -> Iterator[Batch]:
    """Read rows of any length from consecutive `blocks`, which start at `line`."""
    rows: list[list[str]] = []
    width = 0
    for row in _rows(blocks, delimiter, line):
        rows.append(row)
        width = max(width, len(row), 1)
        if len(rows) * width >= _CELLS_PER_BATCH:
            yield _batch(rows, width)
            rows, width = [], 0
    if rows:
        yield _batch(rows, width)


def _batch(rows: list[list[str]], width: int) -> Batch:
    check_table_size(len(rows), width)
    field_counts = np.fromiter(map(len, rows), np.intp)
    return Batch(tidy_columns(columns_of(rows, width)), len(rows), field_counts)


def _rows(blocks: Iterator[memoryview], delimiter: str, line: int) -> Iterator[list[str]]:
    consumed: list[str] = []

    def lines() -> Iterator[str]:
        each_block = (io.StringIO(str(block, "utf-8")) for block in blocks)
        # The extra line makes a quote left open on the last line span two.
        for text in chain(chain.from_iterable(each_block), [""]):
            consumed.append(text)
            yield text

    for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
        if len(consumed) > 1:
            _check_closed(consumed, delimiter, line)
        if consumed != [""]:
            yield row
        line += len(consumed)
        consumed.clear()


def _check_closed(lines: list[str], delimiter: str, line: int) -> None:
    """A row of several lines must be quoted to the letter, or it has swallowed other rows."""
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(f"The quote opened on line {line:,} is never closed.") from None
