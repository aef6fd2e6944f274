"""The open table and the user's choices about it, with all that follows from them."""

from dataclasses import dataclass
from functools import partial

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.dataset import check_answerable
from workbench.data.notices import Notice
from workbench.data.profile import ColumnProfile, profile_columns
from workbench.data.question import Question, pose_question
from workbench.data.steps import Remove, Retype
from workbench.data.table import Table
from workbench.data.targets import classes_of_rows
from workbench.data.worth import suspects, suspicion
from workbench.drawing.legend import Key
from workbench.state.choices import Choices


@dataclass(frozen=True, eq=False)
class Prepared:
    """Never changed, so that undoing an edit is going back to the one before."""

    table: Table
    choices: Choices
    question: Question
    profiles: tuple[ColumnProfile, ...]
    notices: tuple[Notice, ...]
    row_classes: Indices
    class_names: list[str]
    suspects: list[str]
    """Predictors that seem to give the answer away."""
    obstacle: str | None
    """Why no tree can be grown as things stand."""

    def __eq__(self, other: object) -> bool:
        """Whether it gives the same trees, as after changing a choice back or reopening a file."""
        return isinstance(other, Prepared) and (other is self or self._essence == other._essence)

    def __hash__(self) -> int:
        return hash(self.table.path)

    @property
    def _essence(self) -> object:
        table = self.table
        return (
            table.path,
            table.sheet,
            table.modified,
            self.choices.reading,
            table.recipe,
            self.question,
        )

    @property
    def legend_key(self) -> Key | None:
        return (
            Key(dict(enumerate(self.class_names)), title=self.question.target)
            if self.class_names
            else None
        )


def _question_for(table: Table, choices: Choices) -> Question:
    pose = partial(
        pose_question,
        table,
        task=choices.task,
        weight=choices.weight,
        keep=choices.keep,
        ignore=choices.ignore,
    )
    question = pose(choices.target)
    return pose([question.target, *choices.others]) if choices.others else question


def prepare(
    table: Table, choices: Choices, progress: Progress, question: Question | None = None
) -> Prepared:
    """The `question` follows from the choices, unless it is given."""
    question = question or _question_for(table, choices)
    try:
        dropped = check_answerable(table, question)
        suspected = suspects(table, question)
        obstacle = None
    except InputError as error:
        dropped = []
        suspected = []
        obstacle = str(error)
    redone = {
        name for step in table.recipe if isinstance(step, Retype | Remove) for name in step.columns
    }
    notices = (
        *suspicion(suspected, question.target),
        *(notice for step in table.recipe for notice in step.notices_for(question.target)),
        *(notice for notice in table.notices if notice.column not in redone),
        *question.notices,
        *dropped,
    )
    profiles = profile_columns(table, progress)
    classes = classes_of_rows(table, question)
    return Prepared(table, choices, question, profiles, notices, *classes, suspected, obstacle)
