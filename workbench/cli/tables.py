"""From a command's flags to its table and question."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.cli.arguments import options_from
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.question import Question, pose_question
from workbench.data.reading import read_table
from workbench.data.reading_options import ReadingOptions
from workbench.data.table import Table
from workbench.data.worth import suspects, suspicion

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset


def reading_from(chosen: Namespace) -> ReadingOptions:
    return options_from(chosen, ReadingOptions).with_options(kinds=tuple(chosen.kind))


def read(chosen: Namespace, progress: Progress) -> Table:
    return read_table(chosen.file, progress=progress, **reading_from(chosen).arguments())


def question_from(table: Table, chosen: Namespace, targets: Sequence[str] = ()) -> Question:
    choices = {name: getattr(chosen, name) for name in ("task", "weight", "keep", "ignore")}
    return pose_question(table, list(targets) or chosen.target, **choices)


def dataset_from(table: Table, chosen: Namespace, progress: Progress) -> Dataset:
    from workbench.data.dataset import encode
    from workbench.data.stakes import amount_from
    from workbench.data.steps import CutIntoBands

    question = question_from(table, chosen)
    if chosen.bands is not None:
        bands = CutIntoBands.of_equal_size(table.frame, question.target, chosen.bands)
        question = question_from(table := table.with_recipe(bands), chosen, question.targets)
    weights = {name: amount_from(text) for name, text in chosen.class_weight}
    costs = {(actual, answered): amount_from(text) for actual, answered, text in chosen.mistake}
    return encode(table, question, progress).at_stake(weights, costs or None)


def warnings_about(table: Table, question: Question) -> list[object]:
    try:
        return [*suspicion(suspects(table, question), question.target)]
    except InputError as obstacle:
        return [obstacle]
