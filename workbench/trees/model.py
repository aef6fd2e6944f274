"""A fitted model: trees, and all that is needed to use them on new rows. It holds no rows."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core import display
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, quoted, shortened
from workbench.data.columns import Kind
from workbench.data.dataset import Rows
from workbench.data.habits import PLAIN_HABITS, Habits
from workbench.data.kernels.layout import Columns
from workbench.data.matching import match_columns
from workbench.data.new_rows import prepared_rows
from workbench.data.notices import Notice
from workbench.data.recipe import Step
from workbench.data.schema import Predictor, Target, Task
from workbench.data.stakes import Stakes, class_named
from workbench.data.table import Table
from workbench.trees.committee import Committee, Rule
from workbench.trees.kernels.layout import Stop
from workbench.trees.members import Trees
from workbench.trees.nested import as_nested_dict
from workbench.trees.policy import Policy
from workbench.trees.routing import answers_for
from workbench.trees.tree import Tree


class DataWarning(UserWarning):
    """Rows were scored, but some of their values had to be treated as missing."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    body: Tree | Committee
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
    habits: Habits = PLAIN_HABITS
    markers: tuple[str, ...] | None = None
    """How its table's file wrote values and gaps, which a file to score is taken to share."""
    notices: tuple[Notice, ...] = ()
    """The rows and columns that were left out of training."""
    stakes: Stakes = field(default_factory=Stakes)
    others: tuple[Model, ...] = ()
    """The same trees, as they answer further targets. All else here is about the first."""

    @property
    def per_target(self) -> dict[str, Model]:
        """A model of one target for each, by its name."""
        return {x.target.name: x for x in (replace(self, others=()), *self.others)}

    @property
    def committee(self) -> Committee | None:
        return self.body if isinstance(self.body, Committee) else None

    @property
    def tree(self) -> Tree:
        if isinstance(self.body, Committee):
            count = counted(len(self.trees), "tree")
            raise InputError(
                f"{self.learner} is not one tree. Take one of its {count} with member(0)."
            )
        return self.body

    @property
    def trees(self) -> Sequence[Tree]:
        return Trees(self.body.members) if isinstance(self.body, Committee) else [self.body]

    @property
    def policy(self) -> Policy:
        return self.body.policy

    def member(self, index: int) -> Model:
        """One of its trees as a model. One of boosting gives a step, in log-odds for classes."""
        if not -len(self.trees) <= index < len(self.trees):
            raise InputError(f"Its trees are numbered from 0 to {len(self.trees) - 1:,}.")
        tree = self.trees[index]
        target = self.target
        committee = self.committee
        if committee and committee.rule is Rule.SUM:
            names = target.class_names
            index %= len(self.trees)
            subject = (
                f"log-odds of {names[index % len(names) if len(names) > 2 else 1]}"
                if names
                else target.name
            )
            target = Target(f"step in {subject}", Task.REGRESS)
        others = tuple(each.member(index) for each in self.others)
        return (
            replace(self, body=tree, target=target, changes=(), others=others)
            if committee
            else self
        )

    @property
    def classes(self) -> list[Any] | None:
        """The target's labels, in the order of `predict_proba`; None in regression."""
        return list(self.target.classes) or None

    @property
    def n_leaves(self) -> int:
        """Of all its trees."""
        return sum(x.n_leaves for x in (self.committee.members if self.committee else [self.tree]))

    @property
    def size_words(self) -> str:
        if self.committee:
            return counted(len(self.trees), "tree")
        leaves = counted(self.n_leaves, "leaf", "leaves")
        ending = self.tree.search_ending
        return leaves + {None: "", Stop.OPTIMAL: ", proved optimal"}.get(ending, ", best found")

    @property
    def has_weighted_shares(self) -> bool:
        """Whether its probabilities are other than the shares of its rows."""
        if self.committee:
            return False
        rows = self.tree.arrays.class_rows
        if self.policy.costs is None:
            return self.tree.is_weighted
        return not np.allclose(self.tree.answers, rows / rows.sum(axis=1, keepdims=True), atol=0.02)

    @property
    def threshold_words(self) -> str:
        """'“Yes” from 30%', if it has a threshold of its own."""
        if (threshold := self.policy.threshold) is None:
            return ""
        name = shortened(self.target.class_names[self.policy.positive], 40)
        return f"{quoted(name)} from {threshold * 100:g}%"

    @property
    def remarks(self) -> list[str]:
        """What sways its answers, beyond the rows."""
        return [text for text in (str(self.stakes), self.threshold_words) if text]

    def predict(self, data: Table | pd.DataFrame) -> NDArray[Any]:
        """A label or number for each row. Columns are matched by name.

        With several targets, there is a column for each.
        """
        pairs = zip((self, *self.others), self._answers(data), strict=True)
        said = [model._labels(answers) for model, answers in pairs]
        return pd.DataFrame(dict(enumerate(said))).to_numpy() if self.others else said[0]

    def predict_proba(self, data: Table | pd.DataFrame) -> Any:
        """(row, class) probabilities, in the order of `classes`; with several targets, a list."""
        for target in (each.target for each in (self, *self.others) if not each.classes):
            raise InputError(f"{quoted(target.name)} is a number, so it has no probabilities.")
        answers = self._answers(data)
        return answers if self.others else answers[0]

    def with_threshold(self, threshold: float | None, positive: object) -> Model:
        """It answers the `positive` one of two classes from that probability up."""
        if len(self.target.classes) != 2:
            raise InputError(f"A threshold needs two classes, unlike {quoted(self.target.name)}.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold must be from 0 to 1, not {threshold!r}.")
        name = class_named(self.target, positive)
        policy = Policy(self.policy.costs, threshold, self.target.class_names.index(name))
        return replace(
            self,
            body=replace(self.body, policy=policy),
            settings={**self.settings, "threshold": threshold, "positive": name},
        )

    def check(self, data: Table | pd.DataFrame) -> list[Notice]:
        """The values that predicting would treat as missing, such as unknown categories."""
        return self.match(self.prepared(data))[1]

    @property
    def importances(self) -> dict[str, float]:
        """Each used column's share of the impurity that the splits remove, the largest first."""
        if self.others:
            shares = pd.DataFrame([each.importances for each in self.per_target.values()]).sum()
            shares = shares.sort_values(ascending=False, kind="stable") / shares.sum()
            return {str(name): float(share) for name, share in shares.items()}
        if committee := self.committee:
            gains: NDArray[np.float64] = np.zeros(len(self.predictors))
            for member, weight in zip(committee.members, committee.weights, strict=True):
                gains[member.asked] += weight * member.gains
        else:
            gains = np.asarray(np.bincount(self.tree.asked + 1, self.tree.gains)[1:], np.float64)
        order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
        return {
            self.predictors[column].name: float(gains[column] / gains.sum()) for column in order
        }

    def to_dict(self) -> dict[str, Any]:
        """The root node, with its children nested in it. An ensemble lists its trees' roots."""
        if committee := self.committee:
            roots = [self.member(index).to_dict() for index in range(len(self.trees))]
            rule = str(committee.rule)
            start = committee.start.tolist()
            return {
                "rule": rule,
                "start": start,
                "weights": list(committee.weights),
                "trees": roots,
            }
        others = [(each.tree, each.target) for each in self.others]
        return as_nested_dict(self.tree, self.predictors, self.target, others)

    def __repr__(self) -> str:
        names = ", ".join(map(repr, self.per_target))
        return f"<{self.learner} model of {names}, {self.size_words}>"

    def _repr_svg_(self) -> str | None:
        return display.svg_of(self)

    def prepared(self, data: Table | pd.DataFrame) -> pd.DataFrame:
        """Raw rows, all of them, after the recipe."""
        return prepared_rows(data, self.recipe, self.steps, self.source_kinds, self.markers)

    def match(self, prepared: pd.DataFrame) -> tuple[Columns, list[Notice]]:
        asked = [each.asked for each in (self.committee.members if self.committee else [self.tree])]
        return match_columns(
            prepared, self.predictors, set(np.unique(np.concatenate(asked)).tolist())
        )

    def answers_for(
        self, columns: Columns, rows: Rows, progress: Progress | None = None
    ) -> NDArray[np.float64]:
        """(row, class) probabilities, or one column of numbers."""
        if self.committee:
            return self.committee.answers_for(columns, rows, progress)
        return answers_for(self.tree, columns, rows, progress)

    def _answers(self, data: Table | pd.DataFrame) -> list[NDArray[np.float64]]:
        columns, notices = self.match(self.prepared(data))
        for notice in notices:
            warnings.warn(str(notice), DataWarning, stacklevel=3)
        rows = np.arange(columns.codes.shape[1], dtype=np.uint32)
        return [each.answers_for(columns, rows) for each in (self, *self.others)]

    def _labels(self, answers: NDArray[np.float64]) -> NDArray[Any]:
        return self.target.labels(self.policy.choose(answers)) if self.classes else answers[:, 0]
