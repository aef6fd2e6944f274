"""Where in a grid the table is: its header and rows, without titles, totals and notes."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.wording import counted, listed
from workbench.data.notices import Notice
from workbench.data.reading.findings import MOST_NAMED, excerpt
from workbench.data.reading.frame import Contents
from workbench.data.reading.grid import Grid, Row
from workbench.data.reading.header import find_start, find_units, with_groups
from workbench.data.reading.names import unique_names
from workbench.data.reading.notes import count_notes
from workbench.data.reading.survey import Survey, filled, survey_of
from workbench.data.reading.totals import find_totals
from workbench.data.texts import among, is_filled, top_byte


class NoRows(InputError):
    """There is no table here, though another sheet may have one."""


def find_table(grid: Grid, header_row: int | None) -> Contents:
    occupied = grid.fill.nonzero()[0]
    if not len(occupied):
        raise NoRows("It is empty.")
    survey, start, has_header = _start(grid, occupied, header_row)
    titles = occupied[: occupied.searchsorted(start)]
    body = occupied[len(titles) + has_header :]
    headings = grid.rows(np.array([start]))[0] if has_header else (None,) * len(grid.columns)
    notices = []
    if (
        has_header
        and titles[-1:].tolist() == [start - 1]
        and (joined := with_groups(headings, grid.rows(titles[-1:])[0]))
    ):
        headings = joined
        titles = titles[:-1]
        notices.append(Notice(f"Joined rows {start:,} and {start + 1:,} into one header."))
    notices += _left_out(grid, titles, "title row")
    if has_header:
        units = find_units(survey, start)
        notices += _left_out(grid, units, "units row")
        body = body[len(units) :]
    body, dropped = _data_rows(grid, survey, body, headings)
    if not len(body):
        raise NoRows("It has a header but no data rows.")
    notices += dropped
    notices += _check_fields(grid, body, start if has_header else None)
    if not has_header and header_row is None:
        notices.append(Notice("Found no header row, so the columns are named by their position."))
    cells = grid.take(body)
    used = [
        i for i, column in enumerate(cells) if headings[i] or column.text.null_count < len(body)
    ]
    check_table_size(len(body), len(used))
    names, renamed = unique_names([headings[i] for i in used])
    return Contents(
        {name: cells[i] for name, i in zip(names, used, strict=True)}, notices + renamed
    )


def _start(grid: Grid, occupied: Indices, header_row: int | None) -> tuple[Survey, int, bool]:
    if header_row and header_row - 1 not in occupied:
        state = "blank" if header_row <= occupied[-1] else "past the last row"
        raise NoRows(f"Row {header_row:,} is {state}, so it cannot be the header.")
    if header_row:
        return survey_of(grid, occupied[occupied >= header_row - 1]), header_row - 1, True
    survey = survey_of(grid, occupied)
    return (survey, *find_start(survey)) if header_row is None else (survey, 0, False)


def _data_rows(
    grid: Grid, survey: Survey, body: Indices, headings: Row
) -> tuple[Indices, list[Notice]]:
    repeats = _repeated_headers(grid, body, headings)
    body = _without(body, repeats)
    notes = body[len(body) - count_notes(grid, survey, body) :]
    body = body[: len(body) - len(notes)]
    totals, unproven = find_totals(grid, survey, body)
    notices = [
        *_left_out(grid, repeats, "repeated header row"),
        *_left_out(grid, totals, "total row"),
        *_left_out(grid, notes, "note row"),
    ]
    if len(unproven):
        kept = f"Kept {counted(len(unproven), 'row')} that may be a total but does not add up"
        notices.append(Notice(f"{kept}: {_described(grid, unproven)}."))
    return _without(body, totals), notices


def _without(rows: Indices, dropped: Indices) -> Indices:
    return np.delete(rows, np.searchsorted(rows, dropped)) if len(dropped) else rows


def _repeated_headers(grid: Grid, body: Indices, headings: Row) -> Indices:
    """As in files that were joined end to end, or printed in pages."""
    if len(filled(headings)) < 2:
        return body[:0]
    for cells, heading in zip(grid.columns, headings, strict=True):
        if heading is not None and len(body):
            text = cells.take(body).text
            if top_byte(text) < max(heading.encode(), default=0):
                return body[:0]
            body = body[among(text, [heading])]
    return body


def _left_out(grid: Grid, rows: Indices, noun: str) -> list[Notice]:
    if not len(rows):
        return []
    return [Notice(f"Left out {counted(len(rows), noun)}: {_described(grid, rows)}.")]


def _described(grid: Grid, rows: Indices) -> str:
    shown = rows[: MOST_NAMED - 1]
    described = [
        f"{excerpt(filled(row)[0])} (row {index + 1:,})"
        for index, row in zip(shown, grid.rows(shown), strict=True)
    ]
    more = len(rows) - len(shown)
    return listed([*described, f"{more:,} more"] if more else described)


def _check_fields(grid: Grid, body: Indices, header: int | None) -> Iterator[Notice]:
    """Refuse a delimited row with cells past the last column: its values may all have shifted."""
    if grid.field_counts is None:
        return
    counts = grid.field_counts[body]
    width = int(np.bincount(counts).argmax() if header is None else grid.field_counts[header])
    standard = f"{'most lines have' if header is None else 'the header has'} {width:,}"
    spills = np.zeros(len(body), bool)
    for cells in grid.columns[width:]:
        spills |= is_filled(cells.take(body).text)
    if spills.any():
        row = int(body[spills.argmax()])
        raise InputError(
            f"Line {line_of(grid, row):,} has {grid.field_counts[row]:,} fields, but {standard}. "
            "A value that contains the delimiter needs quotes around it."
        )
    longer = counts > width
    for odd, wording in (
        (counts < width, "Filled {} with missing values, as {} fields"),
        (longer & ~longer.all(), "Ignored blank extra fields in {}, as {} fields"),
    ):
        if odd.any():
            first = line_of(grid, int(body[odd.argmax()]))
            lines = counted(int(odd.sum()), "line")
            yield Notice(f"{wording.format(lines, standard)}; the first is line {first:,}.")


def line_of(grid: Grid, row: int) -> int:
    """Quoted cells may span lines."""
    breaks = (pc.sum(pc.count_substring(c.text.slice(0, row), "\n")).as_py() for c in grid.columns)
    return row + 1 + sum(filter(None, breaks))
