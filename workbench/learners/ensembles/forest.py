"""Random forests (Breiman, 2001), and extremely randomised trees (Geurts and others, 2006)."""

import math
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.limits import MAX_COLUMNS
from workbench.core.options import Option
from workbench.data.notices import Notice
from workbench.learners import options
from workbench.learners.cart import CART
from workbench.learners.ensembles.bagging import Bag
from workbench.learners.ensembles.base import Assembly, Ensemble
from workbench.learners.growth import Training
from workbench.learners.joint import TARGET_SCALE, Stack, is_evened, notices_about_scale
from workbench.trees.members import Member

COLUMNS_TRIED = Option(
    "Columns tried",
    "Drawn anew at each split: by default the square root of all, or for a number a third.",
    int,
    (1, MAX_COLUMNS),
    none_means="automatic",
    brief="{} columns",
)
EXTRA = Option(
    "Extremely randomised",
    "Cuts are drawn by lot too, and every tree gets all rows, so there is no out-of-bag error.",
    bool,
    brief="extra",
)


@dataclass(frozen=True, kw_only=True)
class RandomForest(Ensemble):
    """Full CART trees. A row that lacks a split's column takes the larger branch."""

    name = "Random forest"
    command = "forest"
    summary = "Full trees on resampled rows and random columns; accurate with no tuning."
    predicts_several = True

    columns_tried: int | None = COLUMNS_TRIED.default(None)
    max_depth: int | None = options.MAX_DEPTH.default(None)
    min_leaf: int = options.MIN_LEAF.default(1)
    extra: bool = EXTRA.default(False)
    target_scale: str = TARGET_SCALE.default("automatic")

    def notices_about(self, training: Training) -> list[Notice]:
        return notices_about_scale(training, self.target_scale)

    def assemble(self, training: Training) -> Assembly:
        count = len(training.dataset.predictors)
        usual = math.isqrt(count) if training.dataset.target.classes else math.ceil(count / 3)
        cart = CART(prune="none", surrogates=0, max_depth=self.max_depth, min_leaf=self.min_leaf)
        rules = {
            "columns_tried": min(self.columns_tried or usual, count),
            "random_cuts": self.extra,
        }

        scale = "equal" if is_evened(training, self.target_scale) else "own"

        def plant(sample: Training, seed: int) -> Member:
            stack = Stack.of(sample, scale, "gini") if sample.dataset.others else None
            own, sample = (cart.on_stack(stack), stack.training) if stack else (cart, sample)
            grower = own.grower_for(sample)
            grower = replace(grower, rules={**grower.rules, **rules, "lots": seed})
            member = grower.grow_member(sample.rows)
            return Member(stack.unstacked(member.tree)) if stack else member

        return Bag(training, plant, self.seed, resamples=not self.extra)

    def variants(self, training: Training) -> list[Self]:
        return [
            self,
            *(self.with_options(min_leaf=size) for size in (3, 10, 30) if size > self.min_leaf),
        ]
