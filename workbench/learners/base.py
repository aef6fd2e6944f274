"""What every learner offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.options import Configurable
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.dataset import Dataset, Rows, encode
from workbench.data.frames import as_table
from workbench.data.notices import Notice
from workbench.data.question import pose_question
from workbench.data.recipe import kinds_read
from workbench.data.schema import Goal, Task, label_text
from workbench.data.stakes import ClassWeights, Costs
from workbench.data.steps.balance import Balance
from workbench.data.table import Table
from workbench.learners.growth import Training
from workbench.learners.options import POSITIVE, THRESHOLD
from workbench.trees.committee import Committee
from workbench.trees.model import Model
from workbench.trees.policy import Policy
from workbench.trees.tree import Tree

_ABLE = "CART, CHAID and the conditional tree can predict it."
DECISION_OPTIONS = ("threshold", "positive")
"""They change a tree's answers, and nothing of its growth."""


@dataclass(frozen=True, kw_only=True)
class Learner(Configurable, ABC):
    name: ClassVar[str]
    command: ClassVar[str]
    summary: ClassVar[str]
    """When to use it, in one line."""

    can_relearn: ClassVar[bool] = True
    predicts_numbers: ClassVar[bool] = False
    predicts_several: ClassVar[bool] = False

    threshold: float | None = THRESHOLD.default(None)
    positive: str | None = POSITIVE.default(None)

    def __post_init__(self) -> None:
        if self.positive is not None:
            object.__setattr__(self, "positive", label_text(self.positive))
        super().__post_init__()

    @property
    def briefs(self) -> list[str]:
        """The settings of growth that are not the defaults, as short as a name needs them."""
        options = self.options()
        return [
            (options[name].brief or f"{options[name].label.lower()} {{}}").format(
                options[name].describe(value)
            )
            for name, value in self.changed().items()
            if name not in DECISION_OPTIONS
        ]

    @property
    def origin(self) -> Learner:
        """The learner that this one drives, or else itself."""
        return self

    @property
    def undecided(self) -> Self:
        """Without its threshold."""
        is_decided = (self.threshold, self.positive) != (None, None)
        return self.with_options(**dict.fromkeys(DECISION_OPTIONS)) if is_decided else self

    def fit(
        self,
        data: Table | pd.DataFrame,
        target: str | Sequence[str] | None = None,
        *,
        task: str | None = None,
        weight: str | None = None,
        predictors: Sequence[str] | None = None,
        class_weights: ClassWeights | None = None,
        costs: Costs | None = None,
        seed: int | None = None,
    ) -> Model:
        """Learn from every row. `predictors` overrules the screening of columns."""
        dataset = self.dataset_for(data, target, task, weight, predictors, class_weights, costs)
        return self.seeded(seed).fit_rows(dataset, dataset.all_rows, Progress())

    def dataset_for(
        self,
        data: Table | pd.DataFrame,
        target: str | Sequence[str] | None,
        task: str | None = None,
        weight: str | None = None,
        predictors: Sequence[str] | None = None,
        class_weights: ClassWeights | None = None,
        costs: Costs | None = None,
    ) -> Dataset:
        table = as_table(data)
        task = task or self.implied_task
        question = pose_question(table, target, task=task, weight=weight, predictors=predictors)
        dataset = encode(table, question)
        return (
            dataset.at_stake(class_weights, costs)
            if class_weights or costs is not None
            else dataset
        )

    def fit_rows(self, dataset: Dataset, rows: Rows, progress: Progress) -> Model:
        self.require_able(dataset)
        return self.fit_training(self.training_for(dataset, rows, progress))

    def require_able(self, dataset: Dataset) -> None:
        if reason := self.cannot_predict(dataset.goal):
            advice = ' Or cut it into bands, or set the task to "classify".' * (not dataset.others)
            raise InputError(reason + advice)
        steps = (*dataset.table.recipe, *self.balancing)
        if dataset.others and (dataset.stakes or any(isinstance(x, Balance) for x in steps)):
            raise InputError("Costs, class weights and balancing are for one target at a time.")

    def require_apart(self, dataset: Dataset, test: Dataset) -> None:
        """Refuse test rows that the learner would use itself."""

    def rows_grown_on(self, dataset: Dataset, rows: Rows) -> Rows:
        """Those that its tree counts."""
        return rows

    def saved_settings(self) -> dict[str, Any]:
        """As plain data, the learners within it included."""
        return self.settings()

    def described(self) -> dict[str, Any]:
        return {"learner": self.name, **self.saved_settings()}

    def model_of(
        self,
        body: Tree | Committee,
        dataset: Dataset,
        notices: Sequence[Notice] = (),
        others: Sequence[Tree | Committee] = (),
    ) -> Model:
        """`others` are the same trees, with the counts of the dataset's further targets."""
        model = Model(
            body=body,
            predictors=dataset.predictors,
            target=dataset.target,
            learner=self.name,
            settings=self.saved_settings(),
            changes=tuple(self.undecided.changes()),
            recipe=dataset.fitted,
            steps=tuple(map(str, dataset.table.recipe)),
            source_kinds=kinds_read(dataset.table.source, dataset.fitted),
            source_name=dataset.table.name,
            habits=dataset.table.habits,
            markers=dataset.table.markers,
            notices=(*dataset.notices, *notices),
            stakes=dataset.stakes,
        )
        pairs = zip(others, dataset.others, strict=False)
        further = tuple(replace(model, body=own, target=target) for own, (target, _) in pairs)
        return self.decided(replace(model, others=further) if further else model, dataset)

    def decided(self, model: Model, dataset: Dataset) -> Model:
        """With this learner's threshold."""
        if self.threshold is None:
            return model
        names = dataset.target.class_names
        return model.with_threshold(
            self.threshold, self.positive or (names and names[dataset.rarest])
        )

    def training_for(self, dataset: Dataset, rows: Rows, progress: Progress) -> Training:
        training = Training(dataset, dataset.targets, rows, progress)
        if not dataset.target.classes:
            return training
        for step in (*dataset.table.recipe, *self.balancing):
            if isinstance(step, Balance):
                training = _balanced(training, step)
        return _at_stake(training) if dataset.stakes else training

    @property
    def balancing(self) -> list[Balance]:
        return []

    def variants(self, training: Training) -> list[Self]:
        """The settings that a search tries."""
        return [self]

    def cannot_predict(self, goal: Goal) -> str | None:
        """Why this learner is no use for it, if so."""
        if goal.has_others and not self.predicts_several:
            return f"{self.name} predicts one target. CART and the random forest predict several."
        if goal.task is Task.REGRESS and not self.predicts_numbers:
            return f"{self.name} predicts classes, and {quoted(goal.name)} is a number. {_ABLE}"
        return None

    @property
    def implied_task(self) -> Task | None:
        """The task that the settings only make sense for, if any."""
        return None

    def seeded(self, seed: int | None) -> Self:
        draws_lots = seed is not None and "seed" in self.options()
        return self.with_options(seed=seed) if draws_lots else self

    @abstractmethod
    def fit_training(self, training: Training) -> Model: ...


def _balanced(training: Training, balance: Balance) -> Training:
    targets = balance.reweighted(training.targets, training.rows)
    return replace(training, targets=targets).only(targets.weights[training.rows] > 0)


def _at_stake(training: Training) -> Training:
    """Costs weigh the classes too, but leave the total weight as it is, for rules on sizes."""
    (classes, _, weights), rows = training.targets, training.rows
    stakes, target = training.dataset.stakes, training.dataset.target
    weights = weights * stakes.weights_for(target)[classes]
    policy = Policy(stakes.matrix_for(target))
    if policy.costs is not None:
        emphasised = weights * policy.emphasis[classes]
        weights = emphasised * (weights[rows].sum() / emphasised[rows].sum())
    return replace(training, targets=training.targets._replace(weights=weights), policy=policy)
