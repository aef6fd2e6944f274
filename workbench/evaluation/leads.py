"""The one measure by which trees are judged, and why."""

from enum import StrEnum

from workbench.core.wording import percent, quoted, shortened
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.evaluation.plans import Plan

_DOMINANT_SHARE, _DOMINANT_TIMES = 0.6, 4


class Lead(StrEnum):
    """Each is the name of a measure of `Scores`."""

    ACCURACY = "accuracy"
    AUC = "auc"
    BALANCED = "balanced_accuracy"
    COST = "cost"
    RMSE = "rmse"

    @property
    def is_share(self) -> bool:
        return self in (Lead.ACCURACY, Lead.BALANCED)


_FOR_RARE_CLASSES = {
    Lead.AUC: "AUC, which shows how well they rank the rows",
    Lead.BALANCED: "balanced accuracy, as this test cannot rank rows for AUC",
}


def is_imbalanced(dataset: Dataset) -> bool:
    """Of two classes, whether one has a fifth of the rows or less."""
    shares = dataset.class_shares
    return bool(
        dataset.target.classes
        and shares.max() >= max(_DOMINANT_SHARE, _DOMINANT_TIMES * shares[dataset.rarest]) - 1e-9
    )


def lead_for(dataset: Dataset, plan: Plan) -> Lead:
    if not dataset.target.classes:
        return Lead.RMSE
    if dataset.stakes.costs:
        return Lead.COST
    if not is_imbalanced(dataset):
        return Lead.ACCURACY
    return Lead.AUC if plan.has_rival_rows else Lead.BALANCED


def imbalance(dataset: Dataset, plan: Plan) -> list[Notice]:
    if (lead := lead_for(dataset, plan)) not in _FOR_RARE_CLASSES:
        return []
    name = quoted(shortened(dataset.target.class_names[dataset.rarest], 40))
    share = percent(dataset.class_shares[dataset.rarest], 1)
    text = f"{name} is rare ({share}), so accuracy would flatter a tree that never answers it."
    return [Notice(f"{text} Trees are judged by {_FOR_RARE_CLASSES[lead]}.")]
