"""What every learner offers, and the options and pruning that single trees share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.jit import Array
from workbench.core.kernels.impurity import CRITERIA, SQUARED_ERROR
from workbench.core.limits import MAX_ROWS
from workbench.core.options import Configurable, Option
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.dataset import Dataset, Rows, encode
from workbench.data.frames import as_table
from workbench.data.question import pose_question
from workbench.data.recipe import kinds_read
from workbench.data.schema import Task
from workbench.data.steps.balance import Balance
from workbench.data.table import Table
from workbench.learners.growth import Grower, GrowthKernel, Training
from workbench.learners.pruning import prune_at, prune_by_cross_validation, prune_pessimistically
from workbench.trees.model import Model
from workbench.trees.tree import Tree

_BY_PRICE = ("prune", "cost-complexity")

MAX_DEPTH = Option(
    "Greatest depth",
    "The most questions on the way to a leaf.",
    int,
    (0, 100_000),
    none_means="no limit",
)
MIN_SPLIT = Option(
    "Fewest rows to split", "A node with fewer rows becomes a leaf.", int, (1, MAX_ROWS)
)
MIN_LEAF = Option(
    "Fewest rows in a leaf", "No split may make a smaller branch.", int, (1, MAX_ROWS)
)
CRITERION = Option(
    "Split by",
    "How the mix of classes in a node is measured.",
    str,
    choices={
        "entropy": "information gain",
        "gini": "Gini impurity",
        "error": "classification error",
    },
)
PRUNE = Option(
    "Pruning",
    "How branches that only fit noise are cut back.",
    str,
    choices={"none": "none", "pessimistic": "pessimistic", "cost-complexity": "cost-complexity"},
)
CONFIDENCE = Option(
    "Confidence",
    "Lower values prune more.",
    float,
    (0.0001, 0.5),
    only_when=("prune", "pessimistic"),
)
ALPHA = Option(
    "Price of a leaf",
    "What a leaf must save, per training row, to stay; higher prices prune more.",
    float,
    (0, float("inf")),
    none_means="by cross-validation",
    only_when=_BY_PRICE,
)
COST = Option(
    "Price paid in",
    "Impurity keeps branches that sharpen probabilities; errors, only those that change answers.",
    str,
    choices={"impurity": "impurity", "errors": "errors"},
    only_when=_BY_PRICE,
)
SEED = Option(
    "Random seed",
    "Decides how rows are dealt when cross-validation chooses the price.",
    int,
    (0, 2**32 - 1),
    only_when=_BY_PRICE,
)
BALANCE = Option(
    "Balance the classes", "Weights rows so that a rare class counts as much as a common one.", bool
)


@dataclass(frozen=True, kw_only=True)
class Learner(Configurable, ABC):
    name: ClassVar[str]
    command: ClassVar[str]
    summary: ClassVar[str]
    """When to use it, in one line."""

    def fit(
        self,
        data: Table | pd.DataFrame,
        target: str | None = None,
        *,
        task: str | None = None,
        weight: str | None = None,
        predictors: Sequence[str] | None = None,
        seed: int | None = None,
    ) -> Model:
        """Learn from every row. `predictors` overrules the screening of columns."""
        dataset = self.dataset_for(data, target, task, weight, predictors)
        return self.seeded(seed).fit_rows(dataset, dataset.all_rows, Progress())

    def dataset_for(
        self,
        data: Table | pd.DataFrame,
        target: str | None,
        task: str | None,
        weight: str | None,
        predictors: Sequence[str] | None,
    ) -> Dataset:
        table, task = as_table(data), task or self.implied_task
        question = pose_question(table, target, task=task, weight=weight, predictors=predictors)
        return encode(table, question)

    def fit_rows(self, dataset: Dataset, rows: Rows, progress: Progress) -> Model:
        if reason := self.cannot_predict(dataset.target.name, dataset.target.task):
            raise InputError(f'{reason} Use CART, or cut it into bands, or pass task="classify".')
        tree = self.learn(self.training_for(dataset, rows, progress))
        return Model(
            trees=(tree,),
            predictors=dataset.predictors,
            target=dataset.target,
            learner=self.name,
            settings=self.settings(),
            changes=tuple(self.changes()),
            recipe=dataset.fitted,
            steps=tuple(map(str, dataset.table.recipe)),
            source_kinds=kinds_read(dataset.table.source, dataset.fitted),
            source_name=dataset.table.name,
            notices=dataset.notices,
        )

    def training_for(self, dataset: Dataset, rows: Rows, progress: Progress) -> Training:
        training = Training(dataset, dataset.targets, rows, progress)
        for step in dataset.table.recipe:
            if isinstance(step, Balance):
                training = _balanced(training, step)
        return training

    def cannot_predict(self, target: str, task: Task) -> str | None:
        """Why this learner is no use for the target, if so."""
        if task is Task.REGRESS:
            return f"{self.name} predicts classes, and {quoted(target)} is a number."
        return None

    @property
    def implied_task(self) -> Task | None:
        """The task that the settings only make sense for, if any."""
        return None

    def seeded(self, seed: int | None) -> Self:
        draws_lots = seed is not None and "seed" in self.options()
        return self.with_options(seed=seed) if draws_lots else self

    @abstractmethod
    def learn(self, training: Training) -> Tree: ...


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Learner):
    """Grows one tree greedily, then prunes it."""

    criterion: str = CRITERION.default("entropy")
    max_depth: int | None = MAX_DEPTH.default(None)
    min_split: int = MIN_SPLIT.default(2)
    min_leaf: int = MIN_LEAF.default(1)
    balance: bool = BALANCE.default(False)
    prune: str = PRUNE.default("none")
    confidence: float = CONFIDENCE.default(0.25)
    alpha: float | None = ALPHA.default(None)
    cost: str = COST.default("impurity")
    seed: int = SEED.default(0)

    def learn(self, training: Training) -> Tree:
        training = self.weighted(training)
        if self.prune == "none":
            tree = self.grow(training)
        elif self.prune == "pessimistic":
            tree = self.prune_pessimistically(self.grow(training), training)
        elif self.alpha is None:
            tree = prune_by_cross_validation(self.grow, training, self.cost, self.seed)
        else:
            tree = prune_at(self.grow(training), self.alpha, self.cost)
        return self.finish(self.readable(tree, training), training)

    def weighted(self, training: Training) -> Training:
        return _balanced(training, Balance()) if self.balance else training

    @abstractmethod
    def grower_for(self, training: Training) -> Grower: ...

    def grow(self, training: Training) -> Tree:
        return self.grower_for(training).grow(training.rows)

    def readable(self, tree: Tree, training: Training) -> Tree:
        """With its thresholds as they are to be shown."""
        return tree

    def eligible(self, candidates: Array) -> list[bool]:
        """Which of a node's `CANDIDATE` splits may be chosen."""
        return [True] * len(candidates)

    def prune_pessimistically(self, tree: Tree, training: Training) -> Tree:
        return prune_pessimistically(tree, self.confidence)

    def finish(self, tree: Tree, training: Training) -> Tree:
        """Work that is only worth doing on the pruned tree."""
        return tree

    def grower(self, kernel: GrowthKernel, training: Training, **rules: float) -> Grower:
        n_classes = len(training.dataset.target.classes)
        # The squared error of classes is their Gini impurity.
        criterion = "gini" if self.criterion == "squared-error" else self.criterion
        rules |= {
            "criterion": CRITERIA[criterion] if n_classes else SQUARED_ERROR,
            "max_depth": MAX_ROWS if self.max_depth is None else self.max_depth,
            "min_leaf": self.min_leaf,
        }
        rules.setdefault("min_split", max(self.min_split, 2 * self.min_leaf))
        columns = training.dataset.columns
        return Grower(kernel, columns, training.targets, n_classes, rules, training.progress)


def _balanced(training: Training, balance: Balance) -> Training:
    if not training.dataset.target.classes:
        return training
    targets = balance.reweighted(training.targets, training.rows)
    return replace(training, targets=targets).only(targets.weights[training.rows] > 0)
