"""Steps that prepare a table: running them, refitting them inside a fold, and replaying them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.options import Configurable
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import KIND_WORDS, Kind, Series, kind_of
from workbench.data.habits import PLAIN_HABITS, Habits
from workbench.data.notices import Notice


@dataclass(frozen=True, kw_only=True)
class Step(Configurable):
    """While steps run, a frame's index numbers its rows as they were read."""

    title: ClassVar[str] = ""
    summary: ClassVar[str] = ""
    kinds: ClassVar[tuple[Kind, ...]] = tuple(Kind)
    """Of the columns that it can work on."""
    most_columns: ClassVar[int | None] = None
    """None for any number; 0 for a step that is not about chosen columns."""
    replays: ClassVar[bool] = True
    """Whether new rows go through it too. What only chooses or corrects rows does not."""

    needs_fixed_labels: ClassVar[bool] = False
    """Whether it goes by labels, and so cannot follow a step whose labels vary with the rows."""

    columns: tuple[str, ...] = ()
    habits: Habits = field(default=PLAIN_HABITS, repr=False)
    """The table's own, filled in when the step is fitted."""

    def __post_init__(self) -> None:
        super().__post_init__()
        names = (self.columns,) if isinstance(self.columns, str) else tuple(self.columns)
        object.__setattr__(self, "columns", names)

    @property
    def learns(self) -> bool:
        """Whether it must be fitted again on each fold's training rows."""
        return False

    @property
    def reads(self) -> Sequence[str]:
        return self.columns

    @property
    def files(self) -> Sequence[Path]:
        """Those that it reads."""
        return ()

    def varying(self, before: frozenset[str]) -> frozenset[str]:
        """The columns whose labels vary with the rows after this step, given those before it."""
        return before

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        """The fixed steps that this one comes to on these rows. Raises `InputError`."""
        return [self]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A new frame. Columns that are absent, or of another kind, are passed over."""
        changed = frame.copy(deep=False)
        for name in self.columns:
            if name in frame and kind_of(frame[name]) in self.kinds:
                changed[name] = self.change(frame[name])
        return changed

    def change(self, column: Series) -> Any:
        """The new values of one of its columns."""
        raise NotImplementedError

    def notices_for(self, target: str) -> Sequence[Notice]:
        """What the user should know about it, beyond what it says of itself."""
        return ()

    def check(self, frame: pd.DataFrame) -> None:
        if not self.columns and self.most_columns != 0:
            raise InputError("Choose a column.")
        if self.most_columns and len(self.columns) > self.most_columns:
            raise InputError("Choose just one column.")
        for name in self.columns:
            require_column(frame, name, self.kinds)

    @property
    def named(self) -> str:
        return listed([quoted(name) for name in self.columns], 4)


@dataclass(frozen=True, eq=False)
class Stage:
    """A step as it came out on the whole table."""

    step: Step
    fitted: Sequence[Step]
    frame: pd.DataFrame
    effect: str
    """What it did to the rows and the gaps, if anything."""
    varying: frozenset[str]


def require_column(frame: pd.DataFrame, name: str, kinds: Sequence[Kind] = tuple(Kind)) -> None:
    if name not in frame:
        raise InputError(f"There is no column {quoted(name)}.")
    if (kind := kind_of(frame[name])) not in kinds:
        wanted = listed([KIND_WORDS[each] for each in kinds], last="or")
        raise InputError(f"{quoted(name)} is a {KIND_WORDS[kind]} column, not a {wanted} column.")


def require_new_name(frame: pd.DataFrame, name: str | None) -> str:
    if not (name := (name or "").strip()):
        raise InputError("Type a name for the column.")
    if name in frame:
        raise InputError(f"There is already a column {quoted(name)}.")
    return name


def run(
    source: pd.DataFrame, habits: Habits, recipe: Sequence[Step], known: Sequence[Stage]
) -> tuple[Stage, ...]:
    """Stages that are `known` from the same source are used for as long as the steps agree."""
    stages: list[Stage] = []
    for step, stage in zip(recipe, known, strict=False):
        if step is not stage.step:
            break
        stages.append(stage)
    for step in recipe[len(stages) :]:
        try:
            varying = stages[-1].varying if stages else frozenset()
            stages.append(_stage(step, stages[-1].frame if stages else source, habits, varying))
        except InputError as error:
            raise StepError(len(stages), step, str(error)) from error
    return tuple(stages)


class StepError(InputError):
    def __init__(self, place: int, step: Step, cause: str) -> None:
        super().__init__(f"Step {place + 1} ({step.title}) cannot be done. {cause}")
        self.step, self.cause = step, cause


def _stage(step: Step, before: pd.DataFrame, habits: Habits, varying: frozenset[str]) -> Stage:
    step.check(before)
    if step.needs_fixed_labels and (names := varying.intersection(step.reads)):
        raise InputError(
            f"The bins of {quoted(min(names))} move with the rows, in each test and on reloading. "
            "Cut it at limits that you type, or do this before cutting it."
        )
    fitted = step.with_options(habits=habits).fit(before)
    after = replay(fitted, before)
    if after.empty:
        raise InputError(f"It would leave no {'columns' if len(after) else 'rows'}.")
    if added := len(after) - len(before):
        effect = f"{counted(abs(added), 'row')} {'added' if added > 0 else 'left out'}"
    else:
        filled = sum(after[n].count() - before[n].count() for n in step.columns if n in after)
        cells = counted(abs(filled), "cell")
        effect = "" if not filled else f"{cells} {'filled' if filled > 0 else 'became missing'}"
    return Stage(step, fitted, after, effect, step.varying(varying))


def refit(
    source: pd.DataFrame, stages: Sequence[Stage], training: NDArray[np.intp]
) -> tuple[pd.DataFrame, tuple[Step, ...]]:
    """Every row prepared by steps that have seen only the `training` rows, and those steps."""
    first = next(place for place, stage in enumerate(stages) if stage.step.learns)
    frame = stages[first - 1].frame if first else source
    seen = stages[-1].frame.index[training]
    fitted = [step for stage in stages[:first] for step in stage.fitted]
    for stage in stages[first:]:
        steps = stage.step.fit(frame[frame.index.isin(seen)]) if stage.step.learns else stage.fitted
        frame = replay(steps, frame)
        fitted += steps
    return frame, for_new_rows(fitted)


def kinds_read(source: pd.DataFrame, fitted: Sequence[Step]) -> dict[str, Kind]:
    return {name: kind_of(source[name]) for step in fitted for name in step.reads if name in source}


def for_new_rows(fitted: Sequence[Step]) -> tuple[Step, ...]:
    return tuple(step for step in fitted if step.replays)


def replay(steps: Sequence[Step], frame: pd.DataFrame) -> pd.DataFrame:
    for step in steps:
        frame = step.apply(frame)
    return frame
