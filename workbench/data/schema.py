"""What a model remembers about its columns, and how their values are written."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.data.columns import Kind, Series

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)


class Task(StrEnum):
    CLASSIFY = "classify"
    REGRESS = "regress"


class Goal(NamedTuple):
    """What a learner is asked to predict."""

    name: str
    task: Task
    has_others: bool = False


@dataclass(frozen=True)
class Predictor:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    has_times: bool = False
    """Whether a date column holds times of day."""

    def write(self, value: float) -> str:
        """A number or date in full, so that it reads back as the same value."""
        if self.kind is not Kind.DATE:
            return write_number(value)
        moment = _EPOCH + timedelta(seconds=value)
        if not self.has_times and value % DAY == 0:
            return moment.date().isoformat()
        return moment.isoformat(" ", "minutes" if value % 60 == 0 else "auto")


@dataclass(frozen=True)
class Target:
    name: str
    task: Task
    classes: tuple[Any, ...] = ()
    """The target's own labels: text, numbers or booleans."""

    @cached_property
    def class_names(self) -> list[str]:
        return [label_text(label) for label in self.classes]

    def labels(self, classes: NDArray[np.intp]) -> NDArray[Any]:
        return np.asarray(pd.Index(self.classes).to_numpy()[classes])


def write_number(value: float) -> str:
    """The shortest text that reads back as `value`; no exponent at everyday sizes."""
    if value == 0:
        return "0"
    if 1e-9 <= abs(value) < 1e16:
        return np.format_float_positional(value, trim="-")
    return repr(float(value))


def label_text(label: object) -> str:
    return write_number(label) if isinstance(label, float) else str(label)


def as_floats(column: Series) -> NDArray[np.float64]:
    """A numeric column, or a date column as seconds since 1970. Gaps and infinities are NaN."""
    values = np.asarray(column.values)
    if values.dtype.kind == "M":
        return np.asarray((values - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if np.count_nonzero(infinite) else values


def has_times(seconds: NDArray[np.float64]) -> bool:
    """Whether any of the known dates is not at midnight."""
    return bool(np.any(seconds % DAY))
