"""A fitted model: trees, and all that is needed to use them on new rows. It holds no rows."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.wording import counted, quoted
from workbench.data.columns import Kind
from workbench.data.frames import as_table, with_text_names
from workbench.data.kernels.layout import Columns
from workbench.data.matching import match_columns
from workbench.data.notices import Notice
from workbench.data.reading.retyping import retyped
from workbench.data.recipe import Step, replay
from workbench.data.schema import Predictor, Target
from workbench.data.table import STEPS_DONE, Table
from workbench.trees.nested import as_nested_dict
from workbench.trees.routing import answers_for
from workbench.trees.tree import Tree, likeliest


class DataWarning(UserWarning):
    """Rows were scored, but some of their values had to be treated as missing."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    trees: tuple[Tree, ...]
    predictors: tuple[Predictor, ...]
    target: Target
    learner: str
    settings: Mapping[str, Any]
    changes: tuple[str, ...] = ()
    """The settings that are not the learner's defaults, in words."""
    recipe: tuple[Step, ...] = ()
    """Fitted, and only the steps that new rows go through."""
    steps: tuple[str, ...] = ()
    """The whole recipe, in words."""
    source_kinds: Mapping[str, Kind] = field(default_factory=dict)
    """Of the raw columns that the recipe reads, which another file may hold as other kinds."""
    source_name: str = ""
    notices: tuple[Notice, ...] = ()
    """The rows and columns that were left out of training."""

    @property
    def tree(self) -> Tree:
        return self.trees[0]

    @property
    def classes(self) -> list[Any] | None:
        """The target's labels, in the order of `predict_proba`; None in regression."""
        return list(self.target.classes) or None

    @property
    def n_leaves(self) -> int:
        return self.tree.n_leaves

    def predict(self, data: Table | pd.DataFrame) -> NDArray[Any]:
        """A label or number for each row. Columns are matched by name."""
        return decide(self.target, self._answers(data))

    def predict_proba(self, data: Table | pd.DataFrame) -> NDArray[np.float64]:
        """(row, class) probabilities, in the order of `classes`."""
        if not self.classes:
            raise InputError(f"{quoted(self.target.name)} is a number, so it has no probabilities.")
        return self._answers(data)

    def check(self, data: Table | pd.DataFrame) -> list[Notice]:
        """The values that predicting would treat as missing, such as unknown categories."""
        return self.match(self.prepared(data))[1]

    @property
    def importances(self) -> dict[str, float]:
        """Each used column's share of the impurity that the splits remove, the largest first."""
        gains = np.bincount(self.tree.asked + 1, self.tree.gains)[1:]
        order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
        return {
            self.predictors[column].name: float(gains[column] / gains.sum()) for column in order
        }

    def to_dict(self) -> dict[str, Any]:
        """The root node, with its children nested in it."""
        return as_nested_dict(self.tree, self.predictors, self.target)

    def __repr__(self) -> str:
        leaves = counted(self.n_leaves, "leaf", "leaves")
        return f"<{self.learner} model of {self.target.name!r}, {leaves}>"

    def prepared(self, data: Table | pd.DataFrame) -> pd.DataFrame:
        """Raw rows, all of them, after the recipe."""
        is_done = isinstance(data, pd.DataFrame) and data.attrs.get(STEPS_DONE) == "\n".join(
            self.steps
        )
        if isinstance(data, pd.DataFrame) and (is_done or not self.recipe):
            return with_text_names(data)
        raw = as_table(data).source.copy(deep=False)
        for name, kind in self.source_kinds.items():
            if name in raw:
                raw[name] = retyped(raw[name], kind)
        return replay(self.recipe, raw)

    def match(self, prepared: pd.DataFrame) -> tuple[Columns, list[Notice]]:
        return match_columns(prepared, self.predictors, set(np.unique(self.tree.asked).tolist()))

    def _answers(self, data: Table | pd.DataFrame) -> NDArray[np.float64]:
        columns, notices = self.match(self.prepared(data))
        for notice in notices:
            warnings.warn(str(notice), DataWarning, stacklevel=3)
        rows = np.arange(columns.codes.shape[1], dtype=np.uint32)
        return answers_for(self.tree, columns, rows)


def decide(target: Target, answers: NDArray[np.float64]) -> NDArray[Any]:
    """The target's own labels for class probabilities, or the numbers themselves."""
    if not target.classes:
        return answers[:, 0]
    return np.asarray(pd.Index(target.classes).to_numpy()[likeliest(answers)])
