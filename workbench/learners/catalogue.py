"""Every learner, in the order in which they are offered."""

from collections.abc import Mapping
from typing import Any

from workbench.learners.base import Learner
from workbench.learners.c45 import C45
from workbench.learners.cart import CART
from workbench.learners.chaid import CHAID
from workbench.learners.conditional import ConditionalTree
from workbench.learners.decision_list import DecisionList
from workbench.learners.ensembles.adaboost import AdaBoost
from workbench.learners.ensembles.bagging import Bagging
from workbench.learners.ensembles.base import Ensemble
from workbench.learners.ensembles.boosting import GradientBoosting
from workbench.learners.ensembles.forest import RandomForest
from workbench.learners.ensembles.vote import Vote
from workbench.learners.id3 import ID3
from workbench.learners.optimal import OptimalTree
from workbench.trees.model import Model

CLASSICS: tuple[type[Learner], ...] = (ID3, C45, CART)
"""Those that are compared unless others are asked for."""
LEARNERS: tuple[type[Learner], ...] = (*CLASSICS, CHAID, ConditionalTree, DecisionList, OptimalTree)
ENSEMBLES: tuple[type[Ensemble], ...] = (RandomForest, GradientBoosting, AdaBoost, Bagging, Vote)


def by_command(command: str) -> type[Learner]:
    return next(each for each in (*LEARNERS, *ENSEMBLES) if each.command == command)


def learner_of(model: Model) -> Learner:
    """With the settings that grew it."""
    return described_by({"learner": model.learner, **model.settings})


def described_by(description: Mapping[str, Any]) -> Learner:
    settings = dict(description)
    name = settings.pop("learner")
    if settings.get("base"):
        settings["base"] = described_by(settings["base"])
    if "voters" in settings:
        settings["voters"] = [described_by(each) for each in settings["voters"]]
    return next(each for each in (*LEARNERS, *ENSEMBLES) if each.name == name)(**settings)
