"""Rows that sum up other rows."""

import re

import numpy as np

from workbench.core.arrays import Floats, Indices, Mask
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.reading.grid import Grid, Row
from workbench.data.reading.kinds import read_column
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.survey import MOST_SUMMARIES, Look, Survey, filled, look_of
from workbench.data.texts import Texts, among, bytes_of, holding, matches, taken, top_byte

_WORD = (
    r"(?:(?:grand |sub-? ?)?totals?|sum|summe|zwischensumme|gesamt(?:summe|ergebnis)?|insgesamt"
    r"|totale|totaal|somme|suma|итого|合计|总计|合計)"
)
_TOTAL = rf"(?i)(?:^|[ \t\n]){_WORD}(?:$|[ \t\n:(])"
_SUMMARY = re.compile(rf"(?i)(?:{_WORD}|average|avg|mean|median|count|min|max|overall)\s?:?")
_MOST_CANDIDATES = 2_000
_FEW_SUSPECTS = 100
_BEYOND_LATIN = 0xD0  # The first byte of such a letter.
_SUMMED_COLUMNS = 6


def find_totals(grid: Grid, survey: Survey, body: Indices) -> tuple[Indices, Indices]:
    """The rows of `body` that are totals, and those called Total that could not be shown to be."""
    if len(body) < 3 or survey.usual_fill < 2:
        return body[:0], body[:0]
    closing = _count_closing(grid, survey, body)
    inner = body[: len(body) - closing]
    named = _named_totals(grid, inner)
    unnamed = not closing and _lacks_labels(survey, grid.rows(inner[-1:])[0])
    candidates = np.union1d(named, [len(inner) - 1]) if unnamed else named
    if not len(candidates):
        return body[len(inner) :], body[:0]
    agree, disagree = _compare_sums(grid, survey, inner, candidates)
    # Beside its sums, a named total may hold averages.
    enough = np.where(np.isin(candidates, named), 2 * agree >= disagree, agree > disagree)
    proven = candidates[(agree > 0) & enough]
    totals = np.concatenate([inner[proven], body[len(inner) :]])
    return totals, inner[np.setdiff1d(named, proven)]


def _count_closing(grid: Grid, survey: Survey, body: Indices) -> int:
    """Last rows called Total, Average and the like need no proof, unless they look like data."""
    closing: list[list[str]] = []
    for row in reversed(grid.rows(body[2:][-MOST_SUMMARIES:])):
        label, *others = cells = filled(row)
        if not _SUMMARY.fullmatch(label) or any(look_of(c) is Look.WORDS for c in others):
            break
        if _is_level(grid, body, row.index(label), label):
            break
        closing.append(cells)
    if len(closing) != 1 or re.search(_TOTAL, closing[0][0]):
        return len(closing)
    # Alone, Average may be a grade and Max a name.
    (cells,) = closing
    return int(len(cells) < survey.usual_fill and cells[0].lower() not in ("min", "max"))


def _is_level(grid: Grid, body: Indices, column: int, label: str) -> bool:
    """Whether `label` is one of a few that recur, as Average does among Good and Poor."""
    text = grid.columns[column].take(body).text
    return bool(among(text, [label]).sum() > 1)


def _named_totals(grid: Grid, body: Indices) -> Indices:
    """Positions in `body` of the rows that start with a word for total."""
    used = [cells for cells in grid.columns if cells.text.null_count < len(cells.text)]
    named = _say_total(used[0].take(body).text)
    if len(used) > 2 and used[0].text.null_count:
        thin = np.flatnonzero(grid.fill[body] < len(used))
        named[thin] |= _say_total(used[1].take(body[thin]).text)
    positions = named.nonzero()[0]
    return positions if len(positions) <= min(_MOST_CANDIDATES, len(body) // 2) else positions[:0]


def _say_total(text: Texts) -> Mask:
    """Each word for it has “tot”, or an s and an m one letter apart, or is not in Latin letters."""
    if top_byte(text) < ord("M"):  # As among numbers.
        return np.zeros(len(text), bool)
    data = bytes_of(text)[1]
    hints, lower = data >= _BEYOND_LATIN, data | 0x20
    first, second, third = lower[:-2], lower[1:-1], lower[2:]
    hints[:-2] |= (first == ord("s")) & (third == ord("m"))
    hints[:-2] |= (first == ord("t")) & (third == ord("t")) & (second == ord("o"))
    if not (count := np.count_nonzero(hints)):
        return np.zeros(len(text), bool)
    if count > _FEW_SUSPECTS:
        return matches(text, _TOTAL)
    # Arrow would compile the pattern anew, which takes longer.
    named = holding(text, hints)
    suspects = taken(text, named.nonzero()[0]).to_pylist()
    named[named] = [bool(re.search(_TOTAL, cell or "")) for cell in suspects]
    return named


def _lacks_labels(survey: Survey, row: Row) -> bool:
    cells = filled(row)
    if len(cells) >= survey.usual_fill or survey.starts_at_left(row):
        return False
    return all(look_of(cell) is Look.VALUE for cell in cells)


def _compare_sums(
    grid: Grid, survey: Survey, body: Indices, candidates: Indices
) -> tuple[Indices, Indices]:
    """In how many columns each candidate is, and is not, the sum of its group or of all rows."""
    agree, disagree = np.zeros((2, len(candidates)), int)
    starts = np.concatenate([[0], candidates[:-1] + 1])
    for values in _summable(grid, survey, body):
        claimed = values[candidates]
        parts = np.nan_to_num(values)
        parts[candidates] = 0
        running = np.concatenate([[0], np.cumsum(parts)])
        group = running[candidates] - running[starts]
        fits = _equal_to_a_cent(claimed, group) | _equal_to_a_cent(claimed, running[-1])
        telling = np.nan_to_num(claimed) != 0
        agree += fits & telling
        disagree += ~fits & telling
    return agree, disagree


def _equal_to_a_cent(claimed: Floats, sums: Floats) -> Mask:
    return np.isclose(claimed, sums, rtol=1e-6, atol=0.011)


def _summable(grid: Grid, survey: Survey, body: Indices) -> list[Floats]:
    cells = [grid.columns[column].take(body) for column in survey.value_columns[-_SUMMED_COLUMNS:]]
    return [read_column(each, Kind.NUMERIC, Overrides(), Habits()).values for each in cells]
