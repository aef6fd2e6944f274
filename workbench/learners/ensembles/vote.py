"""A vote among trees of different learners and settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from workbench.core.errors import InputError
from workbench.core.options import Option
from workbench.core.progress import Progress
from workbench.core.wording import listed
from workbench.data.schema import Goal, Task
from workbench.learners.base import Learner
from workbench.learners.c45 import C45
from workbench.learners.cart import CART
from workbench.learners.chaid import CHAID
from workbench.learners.conditional import ConditionalTree
from workbench.learners.ensembles.base import SEED, Assembly, Ensemble
from workbench.learners.ensembles.merit import VALIDATION_PERCENT, merit_of
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Training
from workbench.learners.id3 import ID3
from workbench.learners.validation import Validation
from workbench.trees.committee import Rule
from workbench.trees.members import Member

VOTE = Option(
    "Combine by",
    "Accuracy is measured on a quarter of the training rows; each tree then gets all.",
    str,
    choices={"majority": "majority vote", "validation": "validation accuracy"},
    brief="{}",
)
_OF_NUMBERS = (CART(), CHAID(), ConditionalTree())


class _Ballot(Assembly):
    def __init__(self, training: Training, vote: Vote) -> None:
        super().__init__(training)
        self._vote = vote
        self.rule = Rule.VOTE if training.dataset.target.classes else Rule.MEAN

    def add_rounds(self, count: int, progress: Progress) -> None:
        voter = self._vote.voters[self.n_rounds]
        weight = 1.0
        training = voter.training_for(self.training.dataset, self.training.rows, progress)
        if self._vote.vote == "validation":
            parts = Validation.split_from(training, VALIDATION_PERCENT, self._vote.seed)
            weight = merit_of(Member(voter.learn(parts.growing)), self.training, parts.judging.rows)
        model = voter.fit_training(training)
        self.members.append(Member(model.tree))
        self.weights.append(weight)
        self.n_rounds += 1


@dataclass(frozen=True, kw_only=True)
class Vote(Ensemble):
    """A tie goes to the first class. Numbers are averaged."""

    name = "Vote"
    command = "vote"
    summary = "Trees that you choose, of any learners and settings, answer together."

    n_trees: int = field(default=0, init=False, repr=False)
    seed: int = SEED.when("vote", "validation").default(0)
    vote: str = VOTE.default("majority")
    voters: Sequence[TreeLearner] = (ID3(), C45(), CART())

    def __post_init__(self) -> None:
        voters: Any = self.voters
        if not isinstance(voters, Sequence) or not all(isinstance(x, TreeLearner) for x in voters):
            raise InputError("The voters must be a list of tree learners, such as wb.C45().")
        if not voters:
            raise InputError("Choose the trees that are to vote.")
        object.__setattr__(self, "voters", tuple(voters))
        object.__setattr__(self, "n_trees", len(voters))
        super().__post_init__()

    @property
    def parts(self) -> Sequence[Learner]:
        return self.voters

    @property
    def briefs(self) -> list[str]:
        return [f"of {listed([each.name for each in self.voters], 3)}", *super().briefs]

    def saved_settings(self) -> dict[str, Any]:
        return self.settings() | {"voters": [each.described() for each in self.voters]}

    def suited_to(self, task: Task) -> Self:
        able = [each for each in self.voters if not each.cannot_predict(Goal("", task))]
        if len(able) == len(self.voters):
            return self
        return self.with_options(voters=able if len(able) > 1 else _OF_NUMBERS)

    def cut_to(self, n_rounds: int) -> Self:
        return self.with_options(voters=self.voters[:n_rounds])

    def assemble(self, training: Training) -> Assembly:
        return _Ballot(training, self)

    def variants(self, training: Training) -> list[Self]:
        return [self.with_options(vote=each) for each in VOTE.choices]
