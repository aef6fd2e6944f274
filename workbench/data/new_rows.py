"""Rows from elsewhere, prepared as the training rows were."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Kind, kind_of
from workbench.data.dataset import Dataset
from workbench.data.frames import as_table, with_text_names
from workbench.data.matching import match_columns, match_names
from workbench.data.notices import Notice
from workbench.data.predictors import encode_like
from workbench.data.question import Question
from workbench.data.reading.retyping import retyped
from workbench.data.recipe import Step, kinds_read, replay
from workbench.data.table import STEPS_DONE, Table
from workbench.data.targets import encode_others, encode_target


def prepared_rows(
    data: Table | pd.DataFrame,
    fitted: Sequence[Step],
    steps: Sequence[str],
    source_kinds: Mapping[str, Kind],
    markers: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Raw rows, all of them, after the `fitted` steps. `steps` is the whole recipe in words."""
    if isinstance(data, pd.DataFrame) and (
        not (fitted or markers) or data.attrs.get(STEPS_DONE) == "\n".join(steps)
    ):
        return with_text_names(data)
    raw = as_table(data).source.copy(deep=False)
    for name, column in raw.items() if markers else ():
        are_numbers = kind_of(column) is Kind.NUMERIC
        raw[name] = column.mask(
            column.isin(numbers_among(markers or ()) if are_numbers else markers or ())
        )
    # The other spelling stays too, as it may be a predictor that no step reads.
    for name, found in match_names(source_kinds, raw.columns.tolist()).items():
        raw[name] = retyped(raw[found], source_kinds[name])
    return replay(fitted, raw)


def numbers_among(markers: Sequence[str]) -> list[float]:
    """Those that can stand in a column of numbers, such as -999."""
    numbers = pd.to_numeric(pd.Series(markers, dtype="str"), errors="coerce")
    return [float(each) for each in numbers if np.isfinite(each)]


def encode_other(dataset: Dataset, data: Table | pd.DataFrame, role: str) -> Dataset:
    """Test or validation rows as the dataset's columns. New classes follow its own."""
    table = as_table(data)
    source = dataset.table.source
    raw = table.source.set_axis(_matched_names(table.source, source), axis="columns")
    steps = [str(step) for step in dataset.table.recipe]
    frame = prepared_rows(raw, dataset.fitted, steps, kinds_read(source, dataset.fitted))
    _require_columns(frame, dataset, role)
    weight = dataset.weight if dataset.weight in frame else None
    prepared = replace(table, source=frame, stages=())
    others = tuple((each.name, each.task) for each, _ in dataset.others)
    question = Question(dataset.target.name, dataset.target.task, (), weight, others=others)
    try:
        target, targets, positions, notices = encode_target(prepared, question, dataset.target)
        encoded = encode_others(prepared, question, [each for each, _ in dataset.others])
    except InputError as error:
        raise InputError(f"In the {role} rows: {error}") from error
    matched, strangers = match_columns(frame.iloc[positions], dataset.predictors, ())
    notices += strangers
    if weight != dataset.weight:
        notices.append(Notice(f"No weight {quoted(dataset.weight)}, so each row counts once."))
    known = len(dataset.target.classes)
    if new := [quoted(name) for name in target.class_names[known:]]:
        if not (targets.classes < known).any():
            raise InputError(
                f"In the {role} rows {quoted(target.name)} is {listed(new, 4, 'or')}, never "
                f"{listed([quoted(name) for name in dataset.target.class_names], 4, 'or')}."
            )
        rows = counted(int(np.sum(targets.classes >= known)), "row")
        text = f"No tree has seen {listed(new, 4, 'or')} ({rows}), so all get it wrong."
        notices.append(Notice(text))
    return replace(
        dataset,
        target=target,
        columns=encode_like(matched.values, dataset.columns.facts),
        targets=targets,
        positions=positions,
        table=prepared,
        groups=None,
        others=encoded,
        notices=tuple(Notice(f"{role.capitalize()} rows: {each}", each.column) for each in notices),
    )


def _matched_names(frame: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    names = frame.columns.tolist()
    matched = match_names(names, known.columns.tolist())
    return [matched.get(name, name) for name in names]


def _require_columns(frame: pd.DataFrame, dataset: Dataset, role: str) -> None:
    for target, _ in dataset.all_targets:
        if target.name not in frame:
            raise InputError(f"The {role} rows lack the target, {quoted(target.name)}.")
    if absent := [quoted(each.name) for each in dataset.predictors if each.name not in frame]:
        them = "it" if len(absent) == 1 else "them"
        raise InputError(
            f"The {role} rows lack {listed(absent, 6)}. Add {them} there, or ignore {them} here."
        )
