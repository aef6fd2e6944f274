"""What is predicted from what: the target, the task and the predictors, with safe defaults."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property

from workbench.core.errors import InputError
from workbench.core.progress import watched
from workbench.core.wording import listed, quoted
from workbench.data.columns import Kind, kind_of
from workbench.data.notices import Notice
from workbench.data.schema import Goal, Task, as_floats
from workbench.data.screening import Reason, copies_of_target, few_values, unfit_reason
from workbench.data.table import Table

MOST_NUMERIC_CLASSES = 10


@dataclass(frozen=True)
class Question:
    target: str
    task: Task
    predictors: tuple[str, ...]
    weight: str | None = None
    left_out: Mapping[str, Reason] = field(default_factory=dict)
    """Columns that were not made predictors although nobody said so, and why."""
    others: tuple[tuple[str, Task], ...] = ()
    """Further targets, which the same trees predict."""

    @property
    def goal(self) -> Goal:
        return Goal(self.target, self.task, bool(self.others))

    @property
    def targets(self) -> list[str]:
        return [self.target, *(name for name, _ in self.others)]

    def led_by(self, other: int) -> Question:
        """With one of the `others` as its first target."""
        others = list(self.others)
        target, task = others[other]
        others[other] = (self.target, self.task)
        return replace(self, target=target, task=task, others=tuple(others))

    def role_of(self, name: str) -> str:
        if name in self.left_out:
            return f"left out: {self.left_out[name].brief}"
        return self._roles.get(name, "ignored")

    @cached_property
    def _roles(self) -> dict[str | None, str]:
        roles: dict[str | None, str] = {self.weight: "weight"}
        roles |= {
            name: "target" if name == self.target else "further target" for name in self.targets
        }
        return roles | dict.fromkeys(self.predictors, "predictor")

    @property
    def notices(self) -> list[Notice]:
        notices = []
        for reason in Reason:
            if names := [name for name, why in self.left_out.items() if why is reason]:
                text = f"Left out {listed([quoted(name) for name in names], 5)}: {reason}."
                notices.append(Notice(text, names[0] if len(names) == 1 else None))
        return notices


def pose_question(
    table: Table,
    target: str | Sequence[str] | None = None,
    *,
    task: str | None = None,
    weight: str | None = None,
    predictors: Sequence[str] | None = None,
    keep: Collection[str] = (),
    ignore: Collection[str] = (),
) -> Question:
    """Fill in whatever is not given.

    `predictors` names them all; `keep` and `ignore` only overrule the default for some.
    """
    frame = table.frame
    if frame.empty:
        raise InputError("The table has no rows." if frame.shape[1] else "The table is empty.")
    weight = None if weight is None else existing_column(table, weight)
    named = [predictors] if isinstance(predictors, str) else predictors
    keep = {existing_column(table, name) for name in (*keep, *(() if named is None else named))}
    ignore = {existing_column(table, name) for name in ignore}
    if target is None:
        target = _default_target(table, {weight, *keep, *ignore})
    given = target if isinstance(target, list | tuple) else [target]
    if not (targets := list(dict.fromkeys(existing_column(table, name) for name in given))):
        raise InputError("The list of targets is empty.")
    if weight in targets:
        raise InputError(f"{quoted(weight)} cannot be both the target and the weight.")
    # Among several targets, a task is only for those that could be either.
    asked = (
        task if name == targets[0] or kind_of(table.columns[name]) is Kind.NUMERIC else None
        for name in targets
    )
    goals = [(name, _task(table, name, each)) for name, each in zip(targets, asked, strict=True)]
    if predictors is not None:
        ignore = set(frame.columns) - keep
    taken = {*targets, weight, *ignore}
    candidates = [name for name in table.columns if name not in taken]
    left_out: dict[str, Reason] = {}
    for goal in goals:
        left_out |= _screen(table, *goal, [x for x in candidates if x not in left_out], keep)
    used = tuple(name for name in candidates if name not in left_out)
    return Question(*goals[0], used, weight, left_out, tuple(goals[1:]))


def existing_column(table: Table, name: object) -> str:
    if not isinstance(name, Hashable):
        raise InputError(f"Give a column’s name, not its values ({type(name).__name__}).")
    if str(name) in table.columns:
        return str(name)
    names = list(table.columns)
    folded = {each.casefold(): each for each in names}
    if close := get_close_matches(str(name).casefold(), folded, 1):
        hint = f"Did you mean {quoted(folded[close[0]])}?"
    else:
        hint = f"The columns are {listed([quoted(each) for each in names], 12)}."
    raise InputError(f"There is no column {quoted(name)}. {hint}")


def _default_target(table: Table, taken: Collection[str | None]) -> str:
    names = [name for name in reversed(table.columns) if name not in taken] or [
        list(table.columns)[-1]
    ]
    possible = []
    for name in names:
        column = table.columns[name]
        if kind_of(column) in (Kind.NUMERIC, Kind.NOMINAL):
            possible.append(name)
            # A last column with one value is most likely meant: better to say so than pick another.
            fits = unfit_reason(column) in (None, Reason.CONSTANT if name == names[0] else None)
            if fits and 2 * column.count() >= len(column):
                return name
    return (possible or names)[0]


def _task(table: Table, target: str, asked: str | None) -> Task:
    if asked is not None:
        if asked not in list(Task):
            raise InputError(f'The task must be "classify" or "regress", not {asked!r}.')
        return Task(asked)
    column = table.columns[target]
    if kind_of(column) is not Kind.NUMERIC:
        return Task.CLASSIFY
    values = few_values(as_floats(column), MOST_NUMERIC_CLASSES)
    is_code = values is not None and all(map(float.is_integer, values.tolist()))
    return Task.CLASSIFY if is_code and target not in table.declared_numeric else Task.REGRESS


def _screen(
    table: Table, target: str, task: Task, candidates: list[str], keep: Collection[str]
) -> dict[str, Reason]:
    columns = table.columns
    reasons = {
        name: unfit_reason(columns[name]) for name in watched(candidates) if name not in keep
    }
    left_out = {name: reason for name, reason in reasons.items() if reason}
    if table.learns:
        # A step may have made it constant by looking at the target, which each fold must redo.
        left_out = {name: why for name, why in left_out.items() if why is not Reason.CONSTANT}
    others = [name for name, reason in reasons.items() if not reason]
    left_out |= dict.fromkeys(copies_of_target(columns, others, target, task), Reason.COPY)
    if len(left_out) == len(candidates):
        # A doubtful predictor beats none, so the least doubtful ones stay.
        for reason in (Reason.COPY, Reason.COUNTER, Reason.IDENTIFIER, Reason.TEXT):
            if reason in left_out.values():
                return {name: why for name, why in left_out.items() if why is not reason}
    return left_out
