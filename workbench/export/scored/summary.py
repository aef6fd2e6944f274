"""What came of scoring a file, for a person and for a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.wording import counted, listed, percent, quoted, rounded, shortened
from workbench.export.scored.marks import Marks
from workbench.trees.model import Model

_MOST_NAMED, _MOST_LISTED = 6, 1_000


@dataclass(frozen=True)
class Summary:
    source: Path
    n_rows: int
    n_flagged: int
    columns: Mapping[str, str]
    """The file's column for each of the model's."""
    unknown: Sequence[str]
    added: Sequence[str]
    unseen: Mapping[str, Mapping[str, int]]
    """Rows, by column and value."""
    missing: Mapping[str, int]
    """Rows, by column."""
    outcomes: Sequence[str]
    """What was predicted, in a sentence for each target."""
    notices: Sequence[str]
    scores: Mapping[str, Marks]
    out: Path | None = None

    @property
    def headline(self) -> str:
        flagged = f"{self.n_flagged:,} flagged" if self.n_flagged else "none flagged"
        return f"Scored {counted(self.n_rows, 'row')}, {flagged} for unseen or missing values."

    @property
    def lines(self) -> list[str]:
        scores = [
            f"Against {quoted(name)} in {counted(marks.n_rows, 'row')}: "
            + ", ".join(f"{each.label} {each.text}" for each in marks.figures)
            + "."
            for name, marks in self.scores.items()
        ]
        saved = [f"Saved {self.out}."] if self.out else []
        return [self.headline, *self.outcomes, *self.notices, *scores, *saved]

    def as_dict(self) -> dict[str, Any]:
        return {
            "source": str(self.source),
            "out": str(self.out) if self.out else None,
            "rows": self.n_rows,
            "flagged_rows": self.n_flagged,
            "columns": dict(self.columns),
            "unknown": list(self.unknown),
            "added": list(self.added),
            "unseen": {n: dict(islice(x.items(), _MOST_LISTED)) for n, x in self.unseen.items()},
            "missing": dict(self.missing),
            "notices": list(self.notices),
            "scores": {
                name: {"rows": marks.n_rows} | {each.name: each.value for each in marks.figures}
                for name, marks in self.scores.items()
            },
        }


def outcome_of(model: Model, answers: Floats) -> str:
    name = quoted(model.target.name)
    if not model.target.classes:
        low, high, mean = (rounded(x) for x in (answers.min(), answers.max(), answers.mean()))
        spread = f"{low} to {high}, with a mean of {mean}" if low != high else low
        return f"Predicted {name}: {spread}."
    rows = np.bincount(model.policy.choose(answers))
    names = model.target.class_names
    parts = [
        f"{quoted(shortened(names[label], 40))} for {counted(rows[label], 'row')} "
        f"({percent(rows[label] / len(answers))})"
        for label in np.argsort(-rows, kind="stable")[: np.count_nonzero(rows)]
    ]
    return f"Predicted {name}: {listed(parts, _MOST_NAMED)}."


def gaps_in_words(missing: Mapping[str, int]) -> list[str]:
    parts = [f"{quoted(name)} ({counted(rows, 'row')})" for name, rows in missing.items()]
    return [f"Values are missing in {listed(parts, _MOST_NAMED)}."] if parts else []
