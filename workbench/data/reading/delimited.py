"""CSV, TSV and other delimited text."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.limits import MAX_ROWS, check_table_size
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.data.habits import Habits
from workbench.data.notices import Notice
from workbench.data.reading.bundles import joined
from workbench.data.reading.decoding import read_text
from workbench.data.reading.delimiter import SAMPLE_BYTES, find_delimiter, usual_width
from workbench.data.reading.frame import READ_SHARE, Contents
from workbench.data.reading.grid import Cells, Grid
from workbench.data.reading.guards import may_have_guards, unguarded
from workbench.data.reading.layout import find_table, line_of
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.records import (
    Batch,
    irregular_batches,
    is_well_quoted,
    regular_batch,
    simple_batch,
)
from workbench.data.texts import TEXT, matches

_BLOCK = 1 << 20
_SAMPLE_LINES = 200
# Each column of each block has a fixed cost, so wide files get longer blocks.
_CELLS_PER_BLOCK, _FEWEST_ROWS_PER_BLOCK = 80_000, 1_000
_JUDGED_BYTES = 4_096
_ROWS_WORTH_JOINING_IN_THREADS = 50_000
_DELIMITER_LINE = re.compile(rb'(?i)"?sep=([^\w"\r\n\x80-\xff])"?[,;\t]*(?=\r?\n)')
_OTHER_NOTATION = re.compile(r'(?i)\s*(?:<(?:\?xml|!doctype|html|table)|\[?\s*\{\s*"[^"\n]*"\s*:)')

Span = tuple[int, int]


def read(path: Path, overrides: Overrides, progress: Progress) -> Contents:
    text, notices = read_text(path, overrides.encoding, progress)
    delimiter = overrides.delimiter
    if declared := _DELIMITER_LINE.match(text):
        delimiter = delimiter or declared[1].decode()
        text = text[declared.end() :]  # Its line end stays, so that line numbers hold.
    start = text[: min(text.find(b"\n", SAMPLE_BYTES) + 1 or _BLOCK, _BLOCK)].replace(b"\r", b"")
    sample = b"\n".join(start.split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]).decode(errors="ignore")
    if _OTHER_NOTATION.match(sample):
        raise InputError("It holds HTML, XML or JSON; save the table as CSV or xlsx.")
    delimiter = delimiter or find_delimiter(sample)
    grid = _grid(_batches(text, delimiter, sample, progress), progress)
    if may_have_guards(text):
        grid = Grid([Cells(unguarded(cells.text)) for cells in grid.columns], grid.field_counts)
    contents = find_table(grid, overrides.header_row)
    contents.notices += notices
    if b'"' in text:
        contents.notices += _swallowed_rows(grid, text, delimiter)
    # Semicolons are what spreadsheets use where the comma is the decimal mark.
    contents.habits = Habits(",", "dmy") if delimiter == ";" else Habits()
    return contents


def _batches(text: bytes, delimiter: str, sample: str, progress: Progress) -> list[Batch]:
    spans, view, width = [(0, len(text))], memoryview(text), 0
    if _is_long(text, delimiter):
        width = usual_width(sample, delimiter)
        spans = list(_spans(text, _block_size(text, delimiter, width)))
        _check_size(text, spans, width)

    def report(start: int) -> None:
        progress.report(0.1 + (READ_SHARE - 0.1) * start / len(text), "Reading the rows")

    def blocks(chosen: list[Span]) -> Iterator[memoryview]:
        for start, end in chosen:
            report(start)
            has_returns = text.find(b"\r", start, end) >= 0
            yield (
                memoryview(text[start:end].replace(b"\r", b"")) if has_returns else view[start:end]
            )

    def irregular(chosen: list[Span], line: int) -> Iterator[Batch]:
        for batch in irregular_batches(blocks(chosen), delimiter, line):
            progress.check()
            yield batch

    def parse(span: Span) -> list[Batch] | None:
        (block,) = blocks([span])
        has_quotes = text.find(b'"', *span) >= 0
        if batch := simple_batch(block, delimiter, has_quotes=has_quotes):
            return [batch]
        if has_quotes and not is_well_quoted(block, delimiter):
            return None
        fields = width or usual_width(sample, delimiter)
        batch = regular_batch(block, delimiter, fields, has_quotes=has_quotes)
        return [batch] if batch else list(irregular([span], 1))

    batches: list[Batch] = []
    for index, parsed in enumerate(map_in_threads(parse, spans)):
        if parsed is None:
            # Past odd quoting, a block may start in mid-field.
            return [*batches, *irregular(spans[index:], _count_lines(text, spans[:index]) + 1)]
        batches += parsed
    return batches


def _is_long(text: bytes, delimiter: str) -> bool:
    if len(text) < _CELLS_PER_BLOCK:
        return False
    return len(text) >= _BLOCK // 2 or _likely_cells(text, delimiter) >= _CELLS_PER_BLOCK


def _likely_cells(text: bytes, delimiter: str) -> float:
    sample = text[-_JUDGED_BYTES:]
    return len(text) * (sample.count(delimiter.encode()) + sample.count(b"\n")) / len(sample)


def _block_size(text: bytes, delimiter: str, width: int) -> int:
    """Equal blocks, as many for each thread, and of few enough cells for the processor's cache."""
    blocks = _likely_cells(text, delimiter) / max(_CELLS_PER_BLOCK, width * _FEWEST_ROWS_PER_BLOCK)
    if len(text) < _BLOCK * 2 and blocks < 0.25:  # Too few rows to share.
        return len(text)
    threads = free_threads()
    return len(text) // (threads * math.ceil(max(blocks, len(text) / _BLOCK / 4) / threads)) + 1


def _spans(text: bytes, size: int) -> Iterator[Span]:
    """Runs of whole lines, ending outside quotes where that can be told."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        if text.find(b'"', start, end) >= 0:
            is_open, limit = _count(text, '"', (start, end)) % 2, end + SAMPLE_BYTES
            while is_open and (quote := text.find(b'"', end, limit)) >= 0:
                end = text.find(b"\n", quote) + 1
                is_open ^= text.count(b'"', quote, end) % 2
        yield start, end
        start = end


def _count(text: bytes, character: str, span: Span) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8)[slice(*span)] == ord(character)))


def _count_lines(text: bytes, spans: list[Span]) -> int:
    return sum(_count(text, "\n", span) for span in spans)


def _check_size(text: bytes, spans: list[Span], width: int) -> None:
    """Refuse early what is far past a limit. The exact count needs the rows."""
    lines = _count_lines(text, spans) if len(text) > MAX_ROWS else 0
    if text.find(b'"') < 0 or lines > 2 * MAX_ROWS:
        check_table_size(lines - 1 if lines > MAX_ROWS * 1.001 else int(lines * 0.999), width)


def _grid(batches: list[Batch], progress: Progress) -> Grid:
    height = sum(batch.height for batch in batches)
    width = max(len(batch.columns) for batch in batches)
    check_table_size(min(height, MAX_ROWS), width)

    field_counts = _field_counts(batches, width)
    if len(batches) == 1:
        return Grid(list(map(Cells, batches[0].columns)), field_counts, batches[0].whole)
    batches[:] = [replace(batch, whole=None) for batch in batches]

    def join(index: int) -> Cells:
        progress.check()
        pieces = []
        for batch in batches:
            if index < len(batch.columns):
                pieces.append(batch.columns[index])
                batch.columns[index] = None  # So that the text is not held twice.
            else:
                pieces.append(pa.nulls(batch.height, TEXT))
        return Cells(joined(pieces))

    large = height >= _ROWS_WORTH_JOINING_IN_THREADS
    return Grid(map_in_threads(join, range(width), worthwhile=large), field_counts)


def _field_counts(batches: list[Batch], width: int) -> Indices | None:
    if all(batch.field_counts is None and len(batch.columns) == width for batch in batches):
        return None
    counts = [
        np.full(b.height, len(b.columns)) if b.field_counts is None else b.field_counts
        for b in batches
    ]
    return np.concatenate(counts)


def _swallowed_rows(grid: Grid, text: bytes, delimiter: str) -> Iterator[Notice]:
    """Two stray quotes make valid CSV in which one cell holds the rows between them."""
    blocks = [(start, start + _BLOCK) for start in range(0, len(text), _BLOCK)]
    if len(grid.columns) < 2 or _count_lines(text, blocks) == len(grid.fill):
        return
    mark = rf"\x{ord(delimiter):02x}"
    like_rows = rf"^(?:[^{mark}]*{mark}){{{min(len(grid.columns) - 1, 100)}}}"
    for cells in grid.columns:
        suspects = matches(cells.text, r"\n") & matches(cells.text, like_rows)
        if suspects.any():
            yield Notice(
                f"A quoted cell on line {line_of(grid, int(suspects.argmax())):,} runs over "
                "several lines; if these are rows of their own, remove the stray quotes."
            )
            return
