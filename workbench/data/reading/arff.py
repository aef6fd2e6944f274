"""Weka's ARFF files, whose declarations are taken as they stand."""

import io
from collections.abc import Callable, Iterator
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.notices import Notice
from workbench.data.reading.arff_syntax import (
    Attribute,
    parse_attribute,
    parse_row,
    plain_columns,
    without_comment,
)
from workbench.data.reading.arff_values import declared_column
from workbench.data.reading.decoding import read_text
from workbench.data.reading.frame import READ_SHARE, Contents
from workbench.data.reading.grid import columns_of
from workbench.data.reading.names import unique_names
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.parsed import Column
from workbench.data.texts import TEXT, Texts

_CELLS_PER_BATCH, _BLOCK = 50_000, 1 << 19
_WEIGHT = Attribute("Instance weight", Kind.NUMERIC)

Lines = Iterator[tuple[int, str]]


def read(path: Path, overrides: Overrides, progress: Progress) -> Contents:
    text, notices = read_text(path, overrides.encoding, progress)
    attributes = _attributes(_lines(stream := io.BytesIO(text), first=1))
    check_table_size(_count_rows(text, stream.tell()), len(attributes))
    (*texts, weights), line_numbers = _data(text, stream.tell(), attributes, progress)
    if weighted := weights.null_count < len(weights):
        attributes.insert(0, _WEIGHT)  # First, since the last column is the likely target.
        texts.insert(0, weights.fill_null("1"))
    names, renamed = unique_names([attribute.name for attribute in attributes])
    contents = Contents({}, notices + renamed)
    if weighted:
        contents.notices.append(Notice(f"Put the rows' weights in {quoted(names[0])}.", names[0]))

    def typed(place: int) -> Column:
        progress.check()
        return declared_column(attributes[place], texts[place], line_numbers)

    columns = map_in_threads(typed, range(len(names)), worthwhile=len(text) > _BLOCK)
    contents.columns |= zip(names, columns, strict=True)
    numeric = (n for n, a in zip(names, attributes, strict=True) if a.kind == Kind.NUMERIC)
    contents.declared_numeric = frozenset(numeric)
    return contents


def _lines(stream: io.BytesIO, first: int) -> Lines:
    for number, raw in enumerate(stream, first):
        if line := without_comment(raw.decode()):
            yield number, line


def _count_rows(text: bytes, start: int) -> int:
    """Blank lines and comments count too, so this leaves a margin."""
    blocks = range(start, len(text), 1 << 22)
    return int(0.999 * sum(text.count(b"\n", block, block + blocks.step) for block in blocks))


def _on_line[Outcome](number: int, parse: Callable[..., Outcome], *arguments: object) -> Outcome:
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
    text: bytes, start: int, attributes: list[Attribute], progress: Progress
) -> tuple[list[Texts], Indices]:
    """A column for each attribute and one of weights, and the line that each row is on."""
    omitted, bounds = [attribute.omitted for attribute in attributes], [0, start]
    while bounds[-1] < len(text):
        bounds.append(text.find(b"\n", bounds[-1] + _BLOCK) + 1 or len(text))
    firsts = list(accumulate((text.count(b"\n", *span) for span in pairwise(bounds)), initial=1))

    def batches_in(index: int) -> list[tuple[list[Texts], Indices]]:
        progress.report(0.1 + (READ_SHARE - 0.1) * index / len(bounds), "Reading the rows")
        block, first = text[bounds[index] : bounds[index + 1]].replace(b"\r", b""), firsts[index]
        if columns := plain_columns(block, len(omitted)):
            height = len(columns[0])
            return [([*columns, pa.nulls(height, TEXT)], np.arange(first, first + height))]
        return list(_batches(_lines(io.BytesIO(block), first), omitted, progress))

    batches = list(chain.from_iterable(map_in_threads(batches_in, range(1, len(bounds) - 1))))
    if not batches:
        raise InputError("It has no data rows.")
    line_numbers = np.concatenate([numbers for _, numbers in batches])
    check_table_size(len(line_numbers), len(attributes))
    parts = zip(*(columns for columns, _ in batches), strict=True)
    return list(map(pa.concat_arrays, parts)), line_numbers


def _batches(
    lines: Lines, omitted: list[str | None], progress: Progress
) -> Iterator[tuple[list[Texts], Indices]]:
    while batch := list(islice(lines, _CELLS_PER_BATCH // len(omitted))):
        progress.check()
        parsed = (_on_line(number, parse_row, line, omitted) for number, line in batch)
        columns = columns_of([[*row, weight] for row, weight in parsed], len(omitted) + 1)
        yield columns, np.array([number for number, _ in batch])
