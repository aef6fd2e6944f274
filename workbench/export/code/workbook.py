"""A workbook that predicts: cells to fill in, the prediction beside them, and then its working."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import watched
from workbench.core.wording import counted, quoted, shortened
from workbench.data.columns import KIND_WORDS, Kind, Series, kind_of
from workbench.data.matching import match_names
from workbench.data.reading.retyping import retyped
from workbench.data.schema import label_text
from workbench.data.table import Table
from workbench.export.code.cells import ROW, Cells, letters
from workbench.export.code.lowering import Program, lower
from workbench.export.xlsx import (
    DAY_FORM,
    MOST_COLUMNS,
    TIME_FORM,
    date_form,
    new_workbook,
    sheet_cells,
    write_text,
)
from workbench.trees.model import DataWarning, Model

MOST_EXAMPLES, _BLANK_ROWS = 1_000, 20
_MOST_CHARACTERS = 20_000_000  # Of all the formulas; a large tree gets fewer rows.
_MOST_CARRIED = 100
_HEADING = {"bold": True, "valign": "vcenter", "text_wrap": True}
_STYLES: dict[str, dict[str, Any]] = {
    "input heading": {**_HEADING, "bg_color": "#1F3A5F", "font_color": "#FFFFFF"},
    "carried heading": {**_HEADING, "bg_color": "#DDE3EB"},
    "answer heading": {**_HEADING, "bg_color": "#1E6B45", "font_color": "#FFFFFF"},
    "working heading": {**_HEADING, "bold": False, "bg_color": "#F2F2F2", "font_color": "#666666"},
    "answer": {"bold": True, "bg_color": "#E6F4EC"},
    "idle": {"bold": False, "font_color": "#A9BDB2"},
    "working": {"font_color": "#808080"},
    "number": {},
    "text": {"num_format": "@", "indent": 1, "align": "left"},
    "date": {"num_format": DAY_FORM},
    "time": {"num_format": TIME_FORM},
    "title": {"bold": True, "font_size": 14},
}
_GUIDE = (
    "Type or paste rows under the dark blue headings. Leave a missing value empty.",
    "The green column gives the tree’s answer. It is pale while its row is empty.",
    "For more rows, select the last whole row, with its grey working columns, and fill it down.",
    "Case and stray spaces do not matter. An unknown category counts as missing.",
)


@dataclass(frozen=True)
class _Column:
    heading: str
    heading_style: str
    style: str
    cells: Sequence[Any] = ()
    """With a formula, its results."""
    formula: str = ""


def write_workbook(model: Model, path: Path, data: Table | None = None) -> None:
    """The first rows of `data` are the examples. Any refusal comes before the file is touched."""
    program = lower(model, "a workbook", MOST_COLUMNS)
    columns = _columns(model, program, data and _under_names_of(program, data))
    with new_workbook(path, in_memory=True) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_rows(book.add_worksheet("Predict"), columns, styles)
        _write_guide(book.add_worksheet("About"), model, program, styles)


def _under_names_of(program: Program, data: Table) -> Table:
    found = match_names(program.inputs, data.source.columns.tolist())
    return Table(data.source.rename(columns={theirs: ours for ours, theirs in found.items()}))


def _columns(model: Model, program: Program, data: Table | None) -> list[_Column]:
    names = _input_names(program, data)
    cells = Cells({name: at for at, name in enumerate(names)}, len(names) + len(program.answers))
    formulas = [cells.formula(answer) for answer in program.answers.values()]
    size = sum(map(len, [*formulas, *(formula for _, formula in cells.working)]))
    rows = _examples(program, names, data)[: max(_MOST_CHARACTERS // size, 1)]
    answers = zip(program.headings(names), _predictions(model, rows), formulas, strict=True)
    return [
        *(_input_column(rows[name], name in program.inputs) for name in names),
        *(_Column(name, "answer heading", "answer", said, text) for name, said, text in answers),
        *(
            # With no result stored, LibreOffice works these out on opening, as Excel does anyway.
            _Column(name, "working heading", "working", [""] * len(rows), text)
            for name, text in cells.working
        ),
    ]


def _input_names(program: Program, data: Table | None) -> list[str]:
    """The data's own columns are kept in their order, so that more of its rows can be pasted."""
    if data is None:
        return list(program.inputs)
    if absent := sorted(program.required - set(data.source)):
        raise InputError(f"The tree asks about {quoted(absent[0])}, which the data lacks.")
    is_narrow = data.source.shape[1] <= _MOST_CARRIED
    own = [name for name in data.source.columns if is_narrow or name in program.inputs]
    return list(dict.fromkeys([*own, *program.inputs]))


def _examples(program: Program, names: list[str], data: Table | None) -> pd.DataFrame:
    is_blank = data is None or data.source.empty
    source = pd.DataFrame(index=range(_BLANK_ROWS)) if data is None or is_blank else data.source
    rows = source[:MOST_EXAMPLES].reindex(columns=names).reset_index(drop=True)
    for name, each in program.inputs.items():
        rows[name] = retyped(rows[name], each.kind)
    return rows


def _predictions(model: Model, rows: pd.DataFrame) -> list[list[Any]]:
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        return [each.predict(Table(rows)).tolist() for each in model.per_target.values()]


def _input_column(column: Series, is_read: bool) -> _Column:
    name = str(column.name)
    kind = kind_of(column)
    heading_style = "input heading" if is_read else "carried heading"
    if kind is Kind.DATE:
        style = "time" if date_form(column) == TIME_FORM else "date"
    else:
        style = "number" if kind is Kind.NUMERIC else "text"
    cells = sheet_cells(column)
    if kind is Kind.NUMERIC and (is_infinite := np.isinf(column.to_numpy())).any():
        cells = [
            str(x) if odd else cell for x, odd, cell in zip(column, is_infinite, cells, strict=True)
        ]
    return _Column(name, heading_style, style, cells)


def _write_rows(sheet: Any, columns: Sequence[_Column], styles: dict[str, Any]) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, 32)
    n_inputs = sum(not column.formula for column in columns)
    for place, column in watched(enumerate(columns)):
        style = styles[column.style]
        sheet.set_column(place, place, _width(column), None if column.formula else style)
        write_text(sheet, 0, place, column.heading, styles[column.heading_style])
        for row, cell in watched(enumerate(column.cells, start=1)):
            if column.formula:
                formula = "=" + column.formula.replace(ROW, str(row + 1))
                sheet.write_formula(row, place, formula, style, _stored(cell))
            elif isinstance(cell, str):
                write_text(sheet, row, place, cell, style)
            elif cell is not None:
                sheet.write_number(row, place, cell, style)
        if column.style == "answer" and n_inputs:
            is_empty = f"=COUNTA($A2:${letters(n_inputs - 1)}2)=0"
            rule = {"type": "formula", "criteria": is_empty, "format": styles["idle"]}
            sheet.conditional_format(1, place, len(column.cells), place, rule)


def _stored(result: object) -> object:
    return result if isinstance(result, int | float) else label_text(result)


def _width(column: _Column) -> int:
    texts = [len(cell) for cell in column.cells if isinstance(cell, str)]
    heading = len(column.heading) // (2 if column.style == "working" else 1)
    return min(max(heading, *texts, 17 if column.style == "time" else 9) + 4, 40)


def _write_guide(sheet: Any, model: Model, program: Program, styles: dict[str, Any]) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 32)
    sheet.set_column(1, 1, 14)
    sheet.set_column(2, 2, 70)
    write_text(sheet, 0, 0, program.title, styles["title"])
    origin = f"Grown on {counted(model.tree.nodes['rows'][0], 'row')} by Tree Workbench."
    steps = [f"Step {number}: {step}" for number, step in enumerate(model.steps, start=1)]
    lines = [origin, *model.remarks, *steps, "", *_GUIDE, ""]
    for row, line in enumerate(lines, start=1):
        write_text(sheet, row, 0, line)
    table = [
        (name, KIND_WORDS[each.kind], shortened(", ".join(sorted(each.levels)), 250))
        for name, each in program.inputs.items()
    ]
    for row, texts in enumerate([("Column", "Holds", "Categories"), *table]):
        for place, text in enumerate(texts):
            style = None if row else styles["input heading"]
            write_text(sheet, len(lines) + 1 + row, place, text, style)
