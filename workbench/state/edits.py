"""Each change that can be made to the open table. They run in a job, and may refuse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind, kind_of
from workbench.data.reading import read_table
from workbench.data.reading_options import ReadingOptions
from workbench.data.recipe import Step, StepError
from workbench.data.steps import AppendRows, CutIntoBands, with_cell
from workbench.data.table import Table
from workbench.state.choices import Choices

Outcome = tuple[Table, Choices]


@dataclass(frozen=True)
class Edit:
    text: str
    """What follows 'Undo' in the menu."""
    make: Callable[[Table, Choices, Progress], Outcome]


def set_role(names: Sequence[str], role: str) -> Edit:
    return Edit(
        f"set role: {role}", lambda table, choices, _: (table, choices.with_role(names, role))
    )


def set_task(task: str) -> Edit:
    return Edit(
        "change the kind of target", lambda table, choices, _: (table, replace(choices, task=task))
    )


def with_step(table: Table, step: Step, place: int | None = None) -> Table:
    """At the end of the recipe, or instead of the step at `place`."""
    recipe = list(table.recipe)
    recipe[
        len(recipe) if place is None else place : len(recipe) if place is None else place + 1
    ] = [step]
    try:
        return table.with_recipe(*recipe)
    except StepError as error:
        raise (InputError(error.cause) if error.step is step else error) from None


def put_step(step: Step, place: int | None = None) -> Edit:
    return _recipe_edit(step.title.lower(), lambda table, _: with_step(table, step, place))


def edit_cell(shown: Table, position: int, column: str, text: str) -> Edit:
    """`position` is in the table as it was `shown`, which an edit in between may have changed."""

    def edit(table: Table, _: Progress) -> Table:
        if not len(found := np.flatnonzero(table.row_numbers == shown.row_numbers[position])):
            raise InputError("That row is no longer in the table.")
        return with_cell(table, int(found[0]), column, text)

    return _recipe_edit("edit a cell", edit)


def remove_step(step: Step) -> Edit:
    def remove(table: Table, _: Progress) -> Table:
        try:
            return table.with_recipe(*(each for each in table.recipe if each is not step))
        except StepError as error:
            raise InputError(
                f"A later step needs it: {error.step}. Remove that one first."
            ) from None

    return _recipe_edit("remove a step", remove)


def cut_into_bands(name: str, n_bands: int) -> Edit:
    def cut(table: Table, _: Progress) -> Table:
        return table.then(CutIntoBands.of_equal_size(table.frame, name, n_bands))

    return _recipe_edit(f"cut {quoted(name)} into bands", cut)


def append(path: Path) -> Edit:
    def add(table: Table, progress: Progress) -> Table:
        # With the other files, ahead of the steps that prepare the rows.
        place = sum(isinstance(step, AppendRows) for step in table.recipe)
        step = AppendRows.from_file(path, table, progress)
        return table.with_recipe(*table.recipe[:place], step, *table.recipe[place:])

    return _recipe_edit(f"append {path.name}", add)


def reread(reading: ReadingOptions | None = None) -> Edit:
    """Read the files again, perhaps in another way, and run the same recipe."""

    def make(table: Table, choices: Choices, progress: Progress) -> Outcome:
        choices = replace(choices, reading=reading or choices.reading)
        arguments = choices.reading.with_options(sheet=table.sheet).arguments()
        fresh = read_table(str(table.path), progress=progress, **arguments)
        recipe = [
            AppendRows.from_file(str(step.other.path), fresh, progress)
            if isinstance(step, AppendRows)
            else step
            for step in table.recipe
        ]
        return _followed(table, fresh.with_recipe(*recipe), choices)

    return Edit("read another way" if reading else "reload", make)


def _recipe_edit(text: str, change: Callable[[Table, Progress], Table]) -> Edit:
    return Edit(
        text, lambda table, choices, progress: _followed(table, change(table, progress), choices)
    )


def _followed(old: Table, new: Table, choices: Choices) -> Outcome:
    choices = choices.following(old.recipe, new.recipe, new.columns)
    if choices.target and kind_of(new.columns[choices.target]) is not Kind.NUMERIC:
        choices = replace(choices, task=None)
    return new, choices
