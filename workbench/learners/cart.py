"""CART (Breiman, Friedman, Olshen and Stone, 1984)."""

from dataclasses import dataclass, replace
from typing import Self

from workbench.core.limits import MAX_ROWS
from workbench.core.options import Option
from workbench.data.schema import Goal, Task
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Grower, Part, Training
from workbench.learners.joint import TARGET_SCALE, Stack, for_each_target, notices_about_scale
from workbench.learners.kernels.cart import grow_cart
from workbench.learners.options import CRITERION, PRUNE
from workbench.learners.pruning import LIMITS
from workbench.learners.trials import FEWEST_ROWS_TO_PRUNE
from workbench.trees.model import Model
from workbench.trees.tree import Tree

ANY_CRITERION = replace(
    CRITERION,
    help="How the mix of classes in a node is measured; a numeric target uses squared error.",
    choices={**CRITERION.choices, "squared-error": "squared error"},
)
SURROGATES = Option(
    "Stand-ins for gaps",
    "How many other columns may place a row that lacks the split's own (surrogate splits).",
    int,
    (0, 100),
    brief="{} stand-ins",
)
_JOINT_PRUNING = ("none", "cost-complexity", *LIMITS)


@dataclass(frozen=True, kw_only=True)
class CART(TreeLearner):
    """Two-way splits for classes or numbers, pruned by cross-validation."""

    name = "CART"
    command = "cart"
    summary = "Yes-or-no questions, pruned by cross-validation; predicts numbers too."
    predicts_numbers = predicts_several = True

    criterion: str = ANY_CRITERION.default("gini")
    prune: str = PRUNE.default("cost-complexity")
    surrogates: int = SURROGATES.default(5)
    target_scale: str = TARGET_SCALE.default("automatic")

    def cannot_predict(self, goal: Goal) -> str | None:
        given = self.changed()
        is_by_answers = {"cost", "within_se", "merge"} & set(given) or self.criterion == "error"
        if goal.has_others and (is_by_answers or self.prune not in _JOINT_PRUNING):
            return (
                "With several targets, CART splits and prunes by impurity: by cost-complexity "
                "without the one-standard-error rule, by a limit, or not at all."
            )
        return super().cannot_predict(goal)

    def learn(self, training: Training) -> Tree:
        if not training.dataset.others:
            return super().learn(training)
        stack = Stack.of(training, self.target_scale, self.criterion)
        is_few = len(training.rows) < FEWEST_ROWS_TO_PRUNE and self.alpha is None
        learner = replace(
            self.on_stack(stack),
            alpha=self.alpha and self.alpha * stack.unit,
            limit=self.limit * (stack.n_layers if self.prune == "leaf-size" else 1),
            prune="none" if is_few and self.prune == "cost-complexity" else self.prune,
        )
        return stack.unstacked(learner.learn(stack.training))

    @property
    def is_as_grown(self) -> bool:
        return self.prune == "none" and not self.merge

    def on_stack(self, stack: Stack) -> Self:
        """A row counts once in each layer."""
        sizes = (min(size * stack.n_layers, MAX_ROWS) for size in (self.min_leaf, self.min_split))
        return replace(self, criterion=stack.criterion, min_leaf=next(sizes), min_split=next(sizes))

    def fit_training(self, training: Training) -> Model:
        if not training.dataset.others:
            return super().fit_training(training)
        criterion = "entropy" if self.criterion == "entropy" else "gini"
        first, *others = for_each_target(self.learn(training), training, criterion)
        notices = notices_about_scale(training, self.target_scale)
        return self.model_of(first, training.dataset, notices, others)

    @property
    def implied_task(self) -> Task | None:
        return Task.REGRESS if self.criterion == "squared-error" else None

    def grower_for(self, training: Training) -> Grower:
        return self._grower(training, all_surrogates=self.prune == "none")

    def finish(self, tree: Tree, training: Training, part: Part | None) -> Tree:
        """Find the surrogates that growing did not need, for new rows with gaps."""
        if self.prune == "none" or not self.surrogates:
            return tree
        grower = self._grower(training, all_surrogates=True)
        return grower.grow_part(part, tree) if part else grower.grow(training.rows, tree)

    def _grower(self, training: Training, *, all_surrogates: bool) -> Grower:
        rules = {"surrogates": self.surrogates, "all_surrogates": all_surrogates}
        return self.grower(grow_cart, training, **rules)
