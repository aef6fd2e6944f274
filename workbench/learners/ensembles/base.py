"""What every ensemble shares: it grows round by round, and can stop or go on at any of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.memory import require_memory
from workbench.core.options import Option
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.data.dataset import Dataset, Rows
from workbench.data.notices import Notice
from workbench.data.schema import Goal, Task
from workbench.learners import options
from workbench.learners.base import Learner
from workbench.learners.buffers import Buffers
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Training
from workbench.trees.committee import Committee, Rule
from workbench.trees.members import Member
from workbench.trees.model import Model
from workbench.trees.policy import Policy

N_TREES = Option("Trees", "How many are grown.", int, (1, 1_000_000), brief="{} trees")
SEED = replace(options.SEED, help="Decides which rows and columns each tree gets.", only_when=())
RATE = Option(
    "Learning rate",
    "Smaller steps need more trees, and often do better.",
    float,
    (0.001, 1),
    brief="rate {}",
)
_MOST_ROWS_TO_KEEP_BUFFERS, _MOST_ROWS_FOR_LONG_STEPS = 5_000, 50_000


class Assembly(ABC):
    """An ensemble as it grows. A round that is cancelled leaves it as it was."""

    rule = Rule.MEAN
    rounds_at_once = 1

    def __init__(self, training: Training) -> None:
        self.training = training
        self.members: list[Member] = []
        self.weights: list[float] = []
        self.start = np.zeros(len(training.dataset.target.classes) or 1)
        self.n_rounds = 0
        self.shelf = list[Buffers]()
        self.ending: str | None = None
        """Why no more rounds can be added."""

    @abstractmethod
    def add_rounds(self, count: int, progress: Progress) -> None:
        """At least one, unless it ends."""

    @property
    def committee(self) -> Committee:
        """A vote is won by the most votes; costs have had their say in each tree."""
        policy = Policy() if self.rule is Rule.VOTE else self.training.policy
        has_classes = bool(self.training.dataset.target.classes)
        return Committee(
            self.rule, tuple(self.members), tuple(self.weights), self.start, policy, has_classes
        )

    @property
    def other_committees(self) -> list[Committee]:
        """For the dataset's further targets."""
        return []

    @property
    def out_of_bag(self) -> tuple[Rows, Floats] | None:
        """Training rows, and the answers of the trees that lacked them."""
        return None

    def grow_to(self, n_rounds: int, progress: Progress) -> None:
        try:
            while self.n_rounds < n_rounds and not self.ending:
                progress.check()
                self.add_rounds(n_rounds - self.n_rounds, progress)
        finally:
            if len(self.training.rows) > _MOST_ROWS_TO_KEEP_BUFFERS:
                self.shelf.clear()

    def require_room_for(self, n_rounds: int, progress: Progress) -> None:
        """Judged by the first rounds, as the size of a tree depends on the noise in its rows."""
        self.grow_to(min(self.rounds_at_once, n_rounds), progress)
        each = sum(member.n_bytes for member in self.members) / max(self.n_rounds, 1)
        each *= len(self.training.dataset.all_targets)
        advice = "Grow fewer trees, or limit their depth or leaf size."
        require_memory(each * (n_rounds - self.n_rounds), counted(n_rounds, "tree"), advice)

    def let_go(self) -> None:  # noqa: B027
        """Its trees so far will not be asked again."""

    def lots(self, seed: int, index: int) -> np.random.Generator:
        """A round's own, so that neither threads nor pauses change it."""
        return np.random.default_rng([seed, index])


@dataclass(frozen=True, kw_only=True)
class Ensemble(Learner):
    predicts_numbers = True

    n_trees: int = N_TREES.default(100)
    seed: int = SEED.default(0)

    @abstractmethod
    def assemble(self, training: Training) -> Assembly: ...

    def cannot_predict(self, goal: Goal) -> str | None:
        refusals = (each.cannot_predict(goal) for each in self.parts)
        return super().cannot_predict(goal) or next(filter(None, refusals), None)

    @property
    def briefs(self) -> list[str]:
        return ["1 tree" if each == "1 trees" else each for each in super().briefs]

    @property
    def parts(self) -> Sequence[Learner]:
        """The learners that it was given."""
        return ()

    def suited_to(self, task: Task) -> Self:
        """Without the settings that were meant for the other kind of target."""
        return self

    def notices_about(self, training: Training) -> list[Notice]:
        return []

    def working_bytes(self, dataset: Dataset) -> int:
        """What one assembly needs, besides its trees."""
        return dataset.n_rows * 8 * (4 + len(dataset.target.classes))

    def fit_training(self, training: Training) -> Model:
        require_memory(self.working_bytes(training.dataset), self.name, "Use fewer rows or leaves.")
        assembly = self.assemble(training)
        assembly.require_room_for(self.n_trees, training.progress)
        # Folds grow side by side, so only the fit of all the rows tells how far it is.
        is_whole = len(training.rows) == training.dataset.n_rows
        step = max(self.n_trees // 10, 20 if len(training.rows) > _MOST_ROWS_FOR_LONG_STEPS else 50)
        for done in range(0, self.n_trees, step):
            if is_whole:
                training.progress.report(done / self.n_trees, f"Growing {self.name}")
            assembly.grow_to(min(done + step, self.n_trees), training.progress)
        return self.model_from(assembly)

    def model_from(self, assembly: Assembly) -> Model:
        notices = [Notice(assembly.ending)] if assembly.ending else []
        training, others = assembly.training, assembly.other_committees
        notices += self.notices_about(training)
        return self.model_of(assembly.committee, training.dataset, notices, others)

    def cut_to(self, n_rounds: int) -> Self:
        """The learner that stops there."""
        return self.with_options(n_trees=n_rounds)

    def variants(self, training: Training) -> list[Self]:
        counts = {max(self.n_trees // share, 1) for share in (1, 3, 10)}
        return [self.with_options(n_trees=count) for count in sorted(counts, reverse=True)]


@dataclass(frozen=True, kw_only=True)
class OnBase(Ensemble):
    """Of any tree learner."""

    base: TreeLearner | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.base, TreeLearner | None):
            raise InputError(
                f"The base must be a tree learner such as wb.C45(), not {self.base!r}."
            )
        super().__post_init__()

    @property
    def parts(self) -> Sequence[Learner]:
        return [self.base] if self.base else []

    @property
    def briefs(self) -> list[str]:
        return [
            *(f"of {each.name} {' '.join(each.briefs)}".strip() for each in self.parts),
            *super().briefs,
        ]

    @property
    def balancing(self) -> Any:
        return self.base.balancing if self.base else []

    def saved_settings(self) -> dict[str, Any]:
        return self.settings() | {"base": self.base and self.base.described()}
