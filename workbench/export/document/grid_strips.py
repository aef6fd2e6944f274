"""A table as strips, one for each row."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QRectF

from workbench.drawing.text import Type
from workbench.export.document.blocks import TEXT_WIDTH, THEME, Cell, Column, Grid, plain
from workbench.export.document.strips import Box, Strip, pitch_of, stacked

_REGULAR, _BOLD = Type(11), Type(11, bold=True)
_SIDE, _ABOVE = 7.0, 3.5
_SWATCH, _SWATCH_ROOM, _BAR = 8.0, 13.0, 9.0
_TALLEST_KEPT_WHOLE, _FEWEST_ROWS_APART = 215.0, 3
_MOST_SPARE = 48  # For a column, so that a table of few figures keeps them close.
_WIDEST_UNBROKEN = 130.0


def grid_strips(grid: Grid) -> list[Strip]:
    labels = [Cell(column.label, is_bold=True, is_muted=True) for column in grid.columns]
    widths = _widths(grid, labels)
    rows = [_row_strip(grid.columns, cells, widths, THEME.line) for cells in grid.rows]
    header = _row_strip(grid.columns, labels, widths, THEME.faint) if grid.has_header else None
    is_short = sum(row.height for row in rows) <= _TALLEST_KEPT_WHOLE
    for place, row in enumerate(rows):
        n_before, n_after = place + 1, len(rows) - place - 1
        is_near_an_end = min(n_before, n_after) < _FEWEST_ROWS_APART
        row.keeps_with_next = n_after > 0 and (is_near_an_end or is_short)
        row.header = header
    if header:
        header.keeps_with_next = True
        rows.insert(0, header)
    rows[0].space_before = 4
    return rows


def _style(cell: Cell) -> Type:
    return _BOLD if cell.is_bold else _REGULAR


def _natural_width(cell: Cell) -> float:
    return _style(cell).width(plain(cell.text)) + _SWATCH_ROOM * bool(cell.swatch) + 2 * _SIDE + 1


def _widths(grid: Grid, labels: Sequence[Cell]) -> list[float]:
    wanted = [max(map(_natural_width, cells)) for cells in zip(labels, *grid.rows, strict=True)]
    spare = TEXT_WIDTH - sum(wanted)
    if spare < 0:
        return _squeezed(wanted, _least_widths(grid, labels))
    takers = [column.is_wide for column in grid.columns]
    if not any(takers):
        takers = [True] * len(takers)
        spare = min(spare, _MOST_SPARE * len(takers))
    return [x + spare * takes / sum(takers) for x, takes in zip(wanted, takers, strict=True)]


def _least_widths(grid: Grid, labels: Sequence[Cell]) -> list[float]:
    """Labels break between their words before a short value breaks at all."""
    least = []
    for label, *cells in zip(labels, *grid.rows, strict=True):
        words = [Cell(word, is_bold=True) for word in label.text.split()]
        least.append(min(max(map(_natural_width, [*words, *cells])), _WIDEST_UNBROKEN))
    return least


def _squeezed(wanted: Sequence[float], least: Sequence[float]) -> list[float]:
    spare = TEXT_WIDTH - sum(least)
    if spare < 0:
        return [width * TEXT_WIDTH / sum(least) for width in least]
    # The columns that lack least are served first, and the rest share what is left.
    widths = list(least)
    order = sorted(range(len(widths)), key=lambda index: wanted[index] - least[index])
    for n_served, index in enumerate(order):
        extra = min(wanted[index] - least[index], spare / (len(order) - n_served))
        widths[index] += extra
        spare -= extra
    return widths


def _row_strip(
    columns: Sequence[Column], cells: Sequence[Cell], widths: Sequence[float], rule_colour: str
) -> Strip:
    areas = [QRectF(x, 0, w, 0) for x, w in zip(accumulate([0.0, *widths]), widths, strict=False)]
    # The first column starts flush with the text above it.
    areas[0].setLeft(-_SIDE)
    wrapped = [
        _style(cell).wrap(plain(cell.text), _inside(cell, area).width())
        for cell, area in zip(cells, areas, strict=True)
    ]
    strip = Strip(max(map(len, wrapped)) * pitch_of(_REGULAR) + 2 * _ABOVE)
    for column, cell, area, texts in zip(columns, cells, areas, wrapped, strict=True):
        area.setHeight(strip.height)
        strip.boxes += _decorations(cell, area)
        style = _style(cell)
        inside = _inside(cell, area)
        colour = THEME.muted if cell.is_muted else THEME.text
        for line in stacked(style, texts, inside.left(), _ABOVE, colour):
            left = inside.right() - style.width(line.text) if column.is_number else line.left
            strip.lines.append(line._replace(left=left))
    strip.boxes.append(Box(QRectF(0, strip.height - 0.6, TEXT_WIDTH, 0.6), rule_colour))
    return strip


def _inside(cell: Cell, area: QRectF) -> QRectF:
    return area.adjusted(_SIDE + _SWATCH_ROOM * bool(cell.swatch), 0, -_SIDE, 0)


def _decorations(cell: Cell, area: QRectF) -> list[Box]:
    left, middle = area.left() + _SIDE, _ABOVE + pitch_of(_REGULAR) / 2
    boxes = [Box(area, cell.fill)] if cell.fill else []
    if cell.swatch:
        boxes.append(Box(QRectF(left, middle - _SWATCH / 2, _SWATCH, _SWATCH), cell.swatch, 1.5))
    if cell.bar:
        length = max(cell.bar * _inside(cell, area).width(), 1)
        boxes.append(Box(QRectF(left, middle - _BAR / 2, length, _BAR), THEME.accent_line))
    return boxes
