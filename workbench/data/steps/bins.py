"""Turning numbers into ordered categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.limits import MAX_CLASSES
from workbench.core.options import Option
from workbench.core.wording import quoted
from workbench.data.binning import equal_frequency_cuts, mdl_cuts, shortest_between
from workbench.data.columns import Kind, Series
from workbench.data.labels import coded, nominal
from workbench.data.reading.retyping import typed_value
from workbench.data.recipe import Step, require_column
from workbench.data.schema import as_floats, write_number

METHOD = Option(
    "Cut by",
    "The target’s way (Fayyad and Irani’s MDL) cuts only where the classes really differ.",
    str,
    choices={
        "frequency": "equal numbers of rows",
        "width": "equal widths",
        "mdl": "the target",
        "limits": "limits that you type",
    },
)
BINS = Option(
    "Bins",
    "There may be fewer if many rows share a value.",
    int,
    (2, MAX_CLASSES),
    only_when=("method", "frequency", "width"),
)
LIMITS = Option(
    "Limits",
    "Separated by spaces or semicolons; each belongs to the bin below it.",
    str,
    none_means="18; 35; 65",
    only_when=("method", "limits"),
)


@dataclass(frozen=True, kw_only=True)
class CutIntoBands(Step):
    """At fixed limits, each of which belongs to the band below it."""

    title = "Cut into bands"
    kinds = (Kind.NUMERIC,)

    limits: tuple[float, ...] = ()
    are_whole: bool = False
    """Whether the numbers were, so that labels need not share their ends."""

    @classmethod
    def of_equal_size(cls, frame: pd.DataFrame, name: str, n_bands: int) -> Step:
        """For a target, whose classes must stay the same in every fold."""
        binning = Bin(columns=(name,), bins=n_bands)
        binning.check(frame)
        return binning.fit(frame)[0]

    @property
    def labels(self) -> list[str]:
        limits = [_grouped(limit) for limit in self.limits]
        firsts = [_grouped(limit + self.are_whole) for limit in self.limits]
        between = [a if a == b else f"{a} to {b}" for a, b in zip(firsts, limits[1:], strict=False)]
        return [f"up to {limits[0]}", *between, f"over {limits[-1]}"] if limits else ["any"]

    def change(self, column: Series) -> Any:
        values = as_floats(column)
        return nominal(
            np.where(np.isnan(values), -1, np.searchsorted(self.limits, values)), self.labels
        ).as_ordered()

    def __str__(self) -> str:
        return f"Cut {self.named} into {len(self.limits) + 1} bands"


@dataclass(frozen=True, kw_only=True)
class Bin(Step):
    title = "Cut numbers into bins"
    summary = "Turns numbers into a few ordered categories."
    kinds = (Kind.NUMERIC,)

    method: str = METHOD.default("frequency")
    bins: int = BINS.default(4)
    limits: str | None = LIMITS.default(None)
    target: str | None = None
    """The classes to cut by."""

    @property
    def learns(self) -> bool:
        return self.method != "limits"

    def varying(self, before: frozenset[str]) -> frozenset[str]:
        return before.union(self.columns) if self.learns else before

    def check(self, frame: pd.DataFrame) -> None:
        super().check(frame)
        if self.method == "mdl":
            if self.target is None or self.target in self.columns:
                raise InputError(
                    "Cutting by the target needs a target of classes, in another column."
                )
            require_column(frame, self.target)
            if frame[self.target].nunique() > MAX_CLASSES:
                raise InputError(f"{quoted(self.target)} has over {MAX_CLASSES:,} classes.")

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        classes = (
            coded(frame[str(self.target)])[0]
            if self.method == "mdl"
            else np.zeros(len(frame), np.intp)
        )
        steps = []
        for name in self.columns:
            values = as_floats(frame[name])
            known = ~np.isnan(values) & (classes >= 0)
            limits = self._limits(values[known], classes[known]) if known.any() else []
            are_whole = not np.any(np.append(values[known], limits) % 1)
            steps.append(CutIntoBands(columns=(name,), limits=tuple(limits), are_whole=are_whole))
        return steps

    def _limits(self, values: NDArray[np.float64], classes: NDArray[np.intp]) -> list[float]:
        if self.method == "limits":
            typed = (self.limits or "").replace(";", " ").replace(", ", " ").split()
            if not typed:
                raise InputError("Type the limits between the bins.")
            return sorted({float(typed_value(text, Kind.NUMERIC, self.habits)) for text in typed})
        if self.method == "width":
            low = values.min()
            width = values.max() / self.bins - values.min() / self.bins
            edges = low + width * np.arange(1, self.bins if width else 0)
            return sorted({_near(edge, width / 1000) for edge in edges})
        if self.method == "mdl":
            seen, ranks = np.unique(values, return_inverse=True)
            cuts = mdl_cuts(ranks, classes)
        else:
            seen, counts = np.unique(values, return_counts=True)
            cuts = equal_frequency_cuts(counts, self.bins)
        limits = [shortest_between(seen[cut], seen[cut + 1]) for cut in cuts]
        return limits if np.any(seen % 1) else [float(np.floor(limit)) for limit in limits]

    def __str__(self) -> str:
        if self.method == "limits":
            return f"Cut {self.named} at {self.limits}"
        if self.method == "mdl":
            return f"Cut {self.named} where {quoted(self.target)} changes"
        return f"Cut {self.named} into {self.bins} bins of {METHOD.choices[self.method]}"


def _grouped(limit: float) -> str:
    """With thousands marks, except where it may be a year."""
    return f"{limit:,}".removesuffix(".0") if 10_000 <= abs(limit) < 1e15 else write_number(limit)


def _near(value: float, reach: float) -> float:
    """The shortest number within `reach` of a value."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return 0.0 if abs(value) <= reach else next(r for r in rounded if abs(r - value) <= reach)
