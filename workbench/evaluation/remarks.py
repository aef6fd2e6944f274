"""What to know about a comparison, beyond its scores and its verdict."""

from collections.abc import Iterator

from workbench.core.wording import quoted, rounded, shortened
from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.leads import Lead, imbalance
from workbench.evaluation.significance import clear_wins
from workbench.learners.catalogue import learner_of

_UNITS = {Lead.AUC: "AUC", Lead.COST: "cost", Lead.RMSE: "RMSE"}


def about_test(comparison: Comparison) -> list[str]:
    plan = comparison.plan
    method = f"The test is by {plan}."
    if plan.refitted:
        method += f" The other {len(plan.drawn_rows):,} are for training."
    costs = Stakes(costs=plan.dataset.stakes.costs)
    notices = (*imbalance(plan.dataset, plan), *plan.notices)
    return [*map(str, notices), *[f"Judged by cost: {costs}."] * bool(costs), method]


def about_results(chosen: Comparison, everyone: Comparison | None = None) -> list[str]:
    """Results that share a remark share its line."""
    subjects: dict[str, list[str]] = {}
    for result in chosen.grown:
        for text in _about(result, everyone or chosen):
            subjects.setdefault(text, []).append(result.name)
    own = [f"{', '.join(names)}: {text}" for text, names in subjects.items()]
    return [*_price_of_reading(chosen), *own]


def _price_of_reading(comparison: Comparison) -> Iterator[str]:
    """The best single tree beside the best ensemble."""
    scored = sorted(((x, x.scores) for x in comparison.grown if x.scores), key=lambda x: x[1].loss)
    many = next((x for x in scored if not x[0].is_tree), None)
    one = next((x for x in scored if many and x[0].is_tree and x[0].stakes == many[0].stakes), None)
    if not one or not many or comparison.plan.is_optimistic:
        return
    gap = one[1].loss - many[1].loss
    lead = one[1].lead
    if lead.is_share:
        amount = f"{100 * gap:.1f} points"
    else:
        amount = f"{rounded(gap, beside=one[1].leading)} in {_UNITS[lead]}"
    subject = f"One readable tree, {one[0].name}, gives up"
    if gap <= 0 and one[0].model and one[0].model.n_leaves == 1:
        yield f"{many[0].name} does no better than a single leaf in this test."
    elif gap <= 0:
        yield f"{subject} nothing to {many[0].name} in this test."
    else:
        is_clear = (0, 1) in clear_wins([many[1], one[1]], [(0, 1)])
        yield f"{subject} {amount} to {many[0].name}{'' if is_clear else ', which may be chance'}."


def _about(result: Result, everyone: Comparison) -> Iterator[str]:
    dataset, scores = everyone.plan.dataset, result.scores
    assert result.model
    yield from (str(each) for each in result.model.notices if each not in dataset.notices)
    is_for_rare = scores and scores.lead in (Lead.AUC, Lead.BALANCED)
    if scores and is_for_rare and not scores.confusion[:, dataset.rarest].any():
        name = quoted(shortened(dataset.target.class_names[dataset.rarest], 40))
        yield f"Never answers {name}. To act on its ranking, set a threshold or costs."
    for other in everyone.grown:
        is_search = other.learner.can_relearn and other.learner.origin is not other.learner
        if (
            is_search
            and other.model
            and other.learner.origin != result.learner == learner_of(other.model)
        ):
            yield f"A search chose its settings on these rows, so trust the score of {other.name}."
