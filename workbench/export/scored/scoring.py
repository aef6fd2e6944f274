"""Scoring a file: its own rows and columns as they were typed, and a model's answers after them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Indices
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.columns import Kind
from workbench.data.reading.as_typed import TypedFile
from workbench.data.reading.overrides import Overrides
from workbench.export.files import check_export_path, whole_file
from workbench.export.scored.columns import (
    answer_columns,
    flag_column,
    named_apart,
    own_columns,
    rule_column,
)
from workbench.export.scored.inputs import Matching
from workbench.export.scored.marks import Marks, marks_for
from workbench.export.scored.rows import NewRows
from workbench.export.scored.summary import Summary, gaps_in_words, outcome_of
from workbench.export.scored.writers import WRITERS, Sheet
from workbench.trees.model import Model

_ROWS_A_REPORT = 50_000
_SAME_NAME = "The model learnt from a file of this name. If it is that file, the scores flatter it."


@dataclass(frozen=True, eq=False)
class Scored:
    sheet: Sheet
    flagged: Indices
    """The rows with unseen or missing values."""
    summary: Summary

    def save(self, path: Path, progress: Progress) -> Summary:
        check_export_path(path, WRITERS, [self.summary.source])
        with whole_file(path) as draft:
            WRITERS[path.suffix.lower()](self.sheet, draft, progress)
            progress.check()
        return replace(self.summary, out=path)


def score_file(
    model: Model,
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    unknown: Collection[str] = (),
    progress: Progress | None = None,
    **reading_overrides: Any,
) -> Summary:
    """Save the rows of `source` with the model's answers, as xlsx or CSV, or raise `InputError`.

    Columns are matched by name. `columns` maps one that the model needs to one of the file's, and
    `unknown` names those to treat as missing. The other options are those of `read_table`.
    """
    if not isinstance(model, Model):
        raise InputError(f"Scoring needs a fitted model, not {model!r}.")
    path, destination = Path(source).expanduser(), Path(out).expanduser()
    check_export_path(destination, WRITERS, [path])
    file = TypedFile.read(path, Overrides.given(**reading_overrides), progress)
    blank = [unknown] if isinstance(unknown, str) else unknown
    matching = Matching.of(model, file.cells, columns or {}, blank)
    progress = progress or Progress()
    return score_rows(model, file, matching, progress).save(destination, progress)


def score_rows(model: Model, file: TypedFile, matching: Matching, progress: Progress) -> Scored:
    if matching.complaint:
        raise InputError(matching.complaint)
    rows = NewRows.of(model, file.written_like(model.habits, model.markers), matching, progress)
    answers = [(each, _answers(each, rows, progress)) for each in (model, *model.others)]
    added = [x for pair in answers for x in answer_columns(*pair, is_alone=not model.others)]
    if not model.committee:
        everyone = np.arange(file.n_rows, dtype=np.uint32)
        added.append(("rule", rule_column(model, rows.columns, everyone, progress)))
    flags = flag_column({"unseen": rows.unseen, "missing": rows.missing}, file.n_rows, progress)
    named = named_apart([*added, ("flag", flags)], file.cells)
    flagged = np.flatnonzero(flags.codes)
    inputs = matching.needs.inputs
    categories = (x for name, x in matching.found.items() if inputs[name].kind is Kind.NOMINAL)
    decimal = file.table.habits.decimal or "."
    sheet = Sheet(own_columns(file, categories) | named, file.n_rows, decimal)
    return Scored(sheet, flagged, _summary(file, rows, answers, list(named), flagged, progress))


def _answers(model: Model, rows: NewRows, progress: Progress) -> Floats:
    n_rows = len(rows.raw)
    answers = np.empty((n_rows, len(model.target.classes) or 1))
    for start in range(0, n_rows, _ROWS_A_REPORT):
        progress.report(start / n_rows, "Scoring the rows")
        part = np.arange(start, min(start + _ROWS_A_REPORT, n_rows), dtype=np.uint32)
        answers[part] = model.answers_for(rows.columns, part, progress)
    return answers


def _summary(
    file: TypedFile,
    rows: NewRows,
    answers: list[tuple[Model, Floats]],
    added: list[str],
    flagged: Indices,
    progress: Progress,
) -> Summary:
    scores, remarks = _marks(rows, answers, progress)
    if scores and file.path.name == rows.model.source_name:
        remarks.append(_SAME_NAME)
    missing = {name: int(is_gap.sum()) for name, is_gap in rows.missing.items()}
    gaps = gaps_in_words({n: x for n, x in missing.items() if n not in rows.matching.unknown})
    return Summary(
        source=file.path,
        n_rows=file.n_rows,
        n_flagged=len(flagged),
        columns=rows.matching.found,
        unknown=rows.matching.unknown,
        added=added,
        unseen=rows.unseen_values,
        missing=missing,
        outcomes=[outcome_of(*pair) for pair in answers],
        notices=[*gaps, *rows.notices, *map(str, file.notices), *remarks],
        scores=scores,
    )


def _marks(
    rows: NewRows, answers: list[tuple[Model, Floats]], progress: Progress
) -> tuple[dict[str, Marks], list[str]]:
    scores, remarks = {}, []
    for model, said in answers:
        if (actual := rows.actual(model.target.name)) is not None:
            marks, notes = marks_for(model, said, actual, progress)
            remarks += notes
            if marks:
                scores[model.target.name] = marks
    return scores, remarks
