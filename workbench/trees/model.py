"""A fitted model: trees, and all that is needed to use them on new rows. It holds no rows."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.wording import counted, quoted
from workbench.data.frames import as_table, with_text_names
from workbench.data.kernels.layout import Columns
from workbench.data.matching import match_columns
from workbench.data.notices import Notice
from workbench.data.recipe import Step, replay
from workbench.data.schema import Predictor, Target
from workbench.data.table import Table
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
        return self._match(data)[1]

    def to_dict(self) -> dict[str, Any]:
        """The root node, with its children nested in it."""
        return as_nested_dict(self.tree, self.predictors, self.target)

    def __repr__(self) -> str:
        leaves = counted(self.n_leaves, "leaf", "leaves")
        return f"<{self.learner} model of {self.target.name!r}, {leaves}>"

    def _match(self, data: Table | pd.DataFrame) -> tuple[Columns, list[Notice]]:
        if self.recipe or isinstance(data, Table):
            source = replay(self.recipe, as_table(data).source)
        else:
            source = with_text_names(data)
        tests = self.tree.arrays.tests
        asked = tests["column"][self.tree.nodes["first_test"][self.tree.is_split]]
        return match_columns(source, self.predictors, set(asked.tolist()))

    def _answers(self, data: Table | pd.DataFrame) -> NDArray[np.float64]:
        columns, notices = self._match(data)
        for notice in notices:
            warnings.warn(str(notice), DataWarning, stacklevel=3)
        rows = np.arange(columns.codes.shape[1], dtype=np.uint32)
        return answers_for(self.tree, columns, rows)


def decide(target: Target, answers: NDArray[np.float64]) -> NDArray[Any]:
    """The target's own labels for class probabilities, or the numbers themselves."""
    if not target.classes:
        return answers[:, 0]
    return np.asarray(pd.Index(target.classes).to_numpy()[likeliest(answers)])
