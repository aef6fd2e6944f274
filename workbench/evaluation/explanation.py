"""Why a node is as it is: the splits that were weighed, and the arithmetic."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from workbench.core.progress import Progress
from workbench.core.wording import amount, counted, listed, quoted, rounded, shortened
from workbench.data.dataset import Dataset
from workbench.data.predictors import values_at
from workbench.learners.candidates import Candidate, candidates_at
from workbench.learners.catalogue import learner_of
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Part
from workbench.learners.ranking import Ranking
from workbench.trees.arithmetic import criterion_name, score_text, worked_out
from workbench.trees.branches import child_conditions, path_conditions
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model
from workbench.trees.words import caption, held_out_tally

_MERITS = {Ranking.GAIN_RATIO: "Gain ratio", Ranking.DISTANCE: "Distance", Ranking.P_VALUE: "p"}


@dataclass(frozen=True)
class Explanation:
    score_name: str
    splits: list[tuple[str, str, str]]
    """Each column's best split in words, a remark, and its score; the best first."""
    arithmetic: list[str]
    gaps: str = ""
    """About the node's rows that its rule does not describe."""
    held_out: str = ""


def explain(
    dataset: Dataset,
    evidence: Evidence,
    node: int,
    progress: Progress,
    test: Evidence | None = None,
) -> Explanation:
    model, tree, found = evidence.model, evidence.tree, []
    learner = learner_of(model)
    dataset = replace(dataset, stakes=model.stakes)
    ranking = learner.ranking if isinstance(learner, TreeLearner) else Ranking.GAIN
    ranking = Ranking.WHOLE_TREE if model.others else ranking
    is_weighed = tree.nodes["impurity"][node] > 0 and ranking is not Ranking.WHOLE_TREE
    if isinstance(learner, TreeLearner) and is_weighed:
        rows = dataset.all_rows if evidence.rows is None else evidence.rows
        training = learner.training_for(dataset, rows, progress)
        found = candidates_at(learner, training, Part(*evidence.rows_of(node)))
    asked = -1 if tree.is_split_by_hand[node] else tree.asked[node]
    chosen = next((each for each in found if each.column == asked), None)
    splits = [
        (split_in_words(model, each), _remark(each, chosen), merit_text(model, each, ranking))
        for each in found
    ]
    arithmetic = worked_out(model, node)
    if ranking is Ranking.P_VALUE:
        arithmetic = _test_in_words(model, node, chosen)
    elif model.others:
        arithmetic += [f"That is for {quoted(model.target.name)}; splits serve all the targets."]
    elif ranking is Ranking.WHOLE_TREE and asked >= 0:
        arithmetic += ["It was chosen together with the other splits, not for its own gain."]
    elif chosen and ranking is Ranking.DISTANCE:
        distance = merit_text(model, chosen, ranking)
        arithmetic += [f"Distance = w1 × H(A) + w2 × (H(A|Y) + H(Y|A)) = {distance}; least wins"]
    elif chosen:
        arithmetic += _adjustments(model, node, chosen)
        if chosen.score < found[0].score * (1 - 1e-5):
            arithmetic.append(
                "Pruning raised this split from further down, so it need not rank first here."
            )
    return Explanation(
        merit_name(model, ranking),
        splits,
        arithmetic,
        _gaps(evidence, node),
        held_out_tally(test, node) if test else "",
    )


def merit_name(model: Model, ranking: Ranking) -> str:
    gain = f"{criterion_name(model)} gain".replace("Entropy", "Information")
    return _MERITS.get(ranking, gain)


def merit_text(model: Model, candidate: Candidate, ranking: Ranking) -> str:
    if ranking is Ranking.P_VALUE:
        return _p_text(-candidate.score)
    return score_text(model, -candidate.score if ranking is Ranking.DISTANCE else candidate.score)


def _p_text(log_p: float) -> str:
    """Decimal numbers reach far below the least float."""
    return f"{Decimal(log_p).exp():.2g}" if log_p < 0 else "1"


def _test_in_words(model: Model, node: int, chosen: Candidate | None) -> list[str]:
    tree = model.tree
    level = f"A split needs p ≤ {model.settings['significance']:g}"
    allowance = (
        "after allowing for the number of columns tested"
        if "bonferroni" not in model.settings
        else "after allowing for the ways to group its column" * model.settings["bonferroni"]
    )
    lines = [f"{level} {allowance}".strip() + "."]
    if chosen and (test := tree.arrays.tests[tree.nodes["first_test"][node]])["df"]:
        name = "F" if tree.is_regression and "bonferroni" in model.settings else "χ²"
        freedom = counted(int(test["df"]), "degree")
        statistic = f"{name} = {rounded(test['statistic'], 4)} on {freedom} of freedom"
        lines.append(f"{statistic}, so p = {_p_text(test['log_p'])}")
    return lines


def _gaps(evidence: Evidence, node: int) -> str:
    asked = {
        each.column
        for each in next(path_conditions(evidence.tree, [node]))
        if not (each.is_gap or each.or_gap)
    }
    rows, shares = evidence.rows_of(node)
    lacks = {c: np.isnan(values_at(evidence.columns, c, rows)) for c in sorted(asked)}
    names = [quoted(evidence.model.predictors[c].name) for c in lacks if lacks[c].any()]
    if not names:
        return ""
    count = counted(shares[np.any(list(lacks.values()), axis=0)].sum(), "row")
    return f"Includes {count} with no {listed(names, 3, 'or')}, beyond what the rule describes."


def split_in_words(model: Model, candidate: Candidate) -> str:
    conditions = child_conditions(candidate.stump, 0)
    if len(conditions) == 2:
        return caption(conditions[0], model.predictors)
    name = shortened(model.predictors[candidate.column].name, 60)
    return f"{name}, {counted(len(conditions), 'branch', 'branches')}"


def _remark(candidate: Candidate, chosen: Candidate | None) -> str:
    remarks = {
        "chosen": candidate is chosen,
        "tied": candidate.is_tied,
        "gain below average": not candidate.is_eligible,
    }
    return ", ".join(text for text, applies in remarks.items() if applies)


def _adjustments(model: Model, node: int, chosen: Candidate) -> list[str]:
    """From the plain gain to the score that the learner ranks by."""
    facts = model.tree.nodes[node]
    lines = []
    gain = score_text(model, chosen.gain)
    if abs(model.tree.gains[node] / facts["weight"] - chosen.gain) > 1e-9 * facts["impurity"]:
        has_price = chosen.score != chosen.gain and not model.predictors[chosen.column].levels
        reasons = ["without the rows that lack the column"] * bool(facts["gap_rows"])
        reasons += ["less the price of naming a cut (MDL)"] * bool(has_price)
        if facts["gap_rows"] and not has_price and not model.tree.is_weighted:
            known = facts["rows"] - facts["gap_rows"]
            among = score_text(model, chosen.gain * facts["rows"] / known)
            share = f"{amount(known)}/{amount(facts['rows'])}"
            gain_worked = f"{share} × {among} (the gain among the rest) = {gain}"
        else:
            gain_worked = gain
        lines.append(
            f"Gain, {' and '.join(reasons) or 'of this column’s best split here'} = {gain_worked}"
        )
    if chosen.score != chosen.gain:
        information, ratio = (
            score_text(model, x) for x in (chosen.gain / chosen.score, chosen.score)
        )
        lines.append(f"Gain ratio = {gain} / {information} (split information) = {ratio}")
    return lines
