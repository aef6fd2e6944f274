"""The open table and the user's choices about it, with all that follows from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.dataset import check_answerable, classes_of_rows
from workbench.data.notices import Notice
from workbench.data.profile import ColumnProfile, profile_columns
from workbench.data.question import Question, pose_question
from workbench.data.table import Table


@dataclass(frozen=True)
class Choices:
    """Only what the user has said; the rest takes its default."""

    target: str | None = None
    task: str | None = None
    weight: str | None = None
    keep: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Prepared:
    """Never changed, so that undoing an edit is going back to the one before."""

    table: Table
    choices: Choices
    question: Question
    profiles: tuple[ColumnProfile, ...]
    notices: tuple[Notice, ...]
    row_classes: NDArray[np.intp]
    class_names: list[str]
    obstacle: str | None
    """Why no tree can be grown as things stand."""


def prepare(table: Table, choices: Choices, progress: Progress) -> Prepared:
    question = pose_question(
        table,
        choices.target,
        task=choices.task,
        weight=choices.weight,
        keep=choices.keep,
        ignore=choices.ignore,
    )
    try:
        dropped, obstacle = check_answerable(table, question), None
    except InputError as error:
        dropped, obstacle = [], str(error)
    notices = (*table.notices, *question.notices, *dropped)
    profiles, classes = profile_columns(table, progress), classes_of_rows(table, question)
    return Prepared(table, choices, question, profiles, notices, *classes, obstacle)
