"""Weka's ARFF files, whose declarations are taken as they stand."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.notices import Notice
from workbench.data.reading.arff_syntax import (
    Attribute,
    parse_attribute,
    parse_row,
    without_comment,
)
from workbench.data.reading.arff_values import declared_column
from workbench.data.reading.decoding import Utf8, read_text
from workbench.data.reading.frame import READ_SHARE, Contents
from workbench.data.reading.grid import Texts, columns_of
from workbench.data.reading.names import unique_names
from workbench.data.reading.overrides import Overrides

_CELLS_PER_BATCH = 50_000
_WEIGHT = Attribute("Instance weight", Kind.NUMERIC)

Lines = Iterator[tuple[int, str]]
Outcome = TypeVar("Outcome")


def read(path: Path, overrides: Overrides, progress: Progress) -> Contents:
    text, notices = read_text(path, overrides.encoding, progress)
    attributes = _attributes(_lines(stream := io.BytesIO(text), first=1))
    check_table_size(_count_rows(text, stream.tell()), len(attributes))
    lines = _lines(stream, first=text.count(b"\n", 0, stream.tell()) + 1)

    def report() -> None:
        progress.report(0.1 + (READ_SHARE - 0.1) * stream.tell() / len(text), "Reading the rows")

    (*texts, weights), line_numbers = _data(lines, attributes, report)
    if weighted := weights.null_count < len(weights):
        attributes.insert(0, _WEIGHT)  # First, since the last column is the likely target.
        texts.insert(0, weights.fill_null("1"))
    names, renamed = unique_names([attribute.name for attribute in attributes])
    contents = Contents({}, notices + renamed)
    if weighted:
        contents.notices.append(Notice(f"Put the rows' weights in {quoted(names[0])}.", names[0]))
    for name, attribute, cells in zip(names, attributes, texts, strict=True):
        progress.check()
        contents.columns[name] = declared_column(attribute, cells, line_numbers)
    numeric = (n for n, a in zip(names, attributes, strict=True) if a.kind == Kind.NUMERIC)
    contents.declared_numeric = frozenset(numeric)
    return contents


def _lines(stream: io.BytesIO, first: int) -> Lines:
    for number, raw in enumerate(stream, first):
        if line := without_comment(raw.decode()):
            yield number, line


def _count_rows(text: Utf8, start: int) -> int:
    """Blank lines and comments count too, so this leaves a margin."""
    blocks = range(start, len(text), 1 << 22)
    return int(0.999 * sum(text.count(b"\n", block, block + blocks.step) for block in blocks))


def _on_line(number: int, parse: Callable[..., Outcome], *arguments: object) -> Outcome:
    try:
        return parse(*arguments)
    except InputError as error:
        raise InputError(f"Line {number:,}: {error}.") from None


def _attributes(lines: Lines) -> list[Attribute]:
    attributes: list[Attribute] = []
    for number, line in lines:
        keyword = line.split()[0].lower()
        if keyword == "@data" and attributes:
            return attributes
        if keyword == "@attribute":
            attributes.append(_on_line(number, parse_attribute, line))
        elif keyword != "@relation":
            raise InputError(f"Line {number:,}: an ARFF file needs an @attribute line here.")
    raise InputError("It has no @data line." if attributes else "It is empty.")


def _data(
    lines: Lines, attributes: list[Attribute], report: Callable[[], None]
) -> tuple[list[Texts], list[int]]:
    """A column for each attribute and one of weights, and the line that each row is on."""
    omitted = [attribute.omitted for attribute in attributes]
    batches, line_numbers = [], []
    while batch := list(islice(lines, _CELLS_PER_BATCH // len(attributes))):
        report()
        parsed = (_on_line(number, parse_row, line, omitted) for number, line in batch)
        batches.append(columns_of([[*row, weight] for row, weight in parsed], len(omitted) + 1))
        line_numbers += [number for number, _ in batch]
    if not batches:
        raise InputError("It has no data rows.")
    check_table_size(len(line_numbers), len(attributes))
    return [pa.concat_arrays(parts) for parts in zip(*batches, strict=True)], line_numbers
