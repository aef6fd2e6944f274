"""Conditions, rules and reasons, in plain words."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from workbench.core.wording import amount, counted, listed, percent, quoted, rounded, shortened
from workbench.data.schema import Predictor
from workbench.trees.branches import Condition, child_conditions, path_conditions
from workbench.trees.evidence import Evidence
from workbench.trees.kernels.layout import BLEND, Stop
from workbench.trees.model import Model
from workbench.trees.policy import likeliest
from workbench.trees.tree import Tree

_LONGEST_NAME = 72
_LONGEST_LEVELS = 48
_MOST_CLASSES = 6
_RARE_SHARE = 0.25
_GLUE = "\N{NO-BREAK SPACE}"

_STOPS = {
    Stop.PURE: "all its rows have the same answer",
    Stop.TOO_FEW_ROWS: "it has too few rows to split",
    Stop.DEEP_ENOUGH: "the tree has reached its greatest depth",
    Stop.NO_GAIN: "no allowed split tells its rows apart any better",
    Stop.COLLAPSED: "splitting it corrected no training row",
    Stop.PRUNED: "pruning found that splitting it would not do better on new rows",
    Stop.BY_HAND: "it was left so by hand",
    Stop.MERGED: "its branches all gave the same answer, and were merged",
    Stop.LIMITED: "splitting it would break the limit on the tree’s size",
    Stop.NOT_SIGNIFICANT: "no column’s link to the target is significant among its rows",
    Stop.RULE: "it is a rule of the list, which answers every row that meets it",
    Stop.OPTIMAL: "no other tree within the limits does better on the training rows",
    Stop.OUT_OF_TIME: "the search found nothing better before its time ran out",
    Stop.BEST_TRIED: "no tree of the splits that were tried does better on the training rows",
}


def caption(condition: Condition, predictors: Sequence[Predictor]) -> str:
    """A condition for a card, shortened where it must be: 'Class: 1st, 2nd', 'Age ≤ 28'."""
    predictor = predictors[condition.column]
    name = shortened(predictor.name, _LONGEST_NAME)
    if condition.is_gap:
        return f"{name} is missing"
    or_gap = " or missing" * condition.or_gap
    if condition.levels is None:
        return _comparison(name, condition, predictor, _GLUE) + or_gap
    shown: list[str] = []
    for level in condition.levels:
        text = shortened(predictor.levels[level], _LONGEST_LEVELS)
        if shown and len(", ".join([*shown, text])) > _LONGEST_LEVELS:
            more = len(condition.levels) - len(shown)
            return f"{name}: {', '.join(shown)} and {more:,} more{or_gap}"
        shown.append(text)
    return f"{name}: {', '.join(shown)}{or_gap}"


def clause(condition: Condition, predictors: Sequence[Predictor]) -> str:
    """A condition in full: 'Class is 1st or 2nd', '30 < Age ≤ 50'."""
    predictor = predictors[condition.column]
    if condition.is_gap:
        return f"{predictor.name} is missing"
    if condition.levels is None:
        return (
            _comparison(predictor.name, condition, predictor, " ")
            + " or missing" * condition.or_gap
        )
    levels = [predictor.levels[level] for level in condition.levels] + [
        "missing"
    ] * condition.or_gap
    return f"{predictor.name} is {listed(levels, last='or')}"


def _comparison(name: str, condition: Condition, predictor: Predictor, glue: str) -> str:
    has_low, has_high = condition.low > -math.inf, condition.high < math.inf
    if not has_high:
        return f"{name} >{glue}{predictor.write(condition.low)}" if has_low else f"{name} is known"
    start = f"{predictor.write(condition.low)}{glue}< " if has_low else ""
    return f"{start}{name} ≤{glue}{predictor.write(condition.high)}"


def rule(model: Model, node: int) -> str:
    """What is true of a node's rows, with the conditions on each column merged."""
    return next(rules_of(model, [node]))


def rules_of(model: Model, nodes: Iterable[int]) -> Iterator[str]:
    """`rule` for many nodes, which share most of their clauses."""
    if model.tree.is_list:
        yield from (_place_in_list(model, node) for node in nodes)
        return
    worded = cache(partial(clause, predictors=model.predictors))
    for conditions in path_conditions(model.tree, nodes):
        is_alone = len(conditions) == 1
        clauses = (
            worded(x) if is_alone or not _has_or(x) else f"({worded(x)})" for x in conditions
        )
        yield " and ".join(clauses) or "All rows"


def _has_or(condition: Condition) -> bool:
    return condition.or_gap or len(condition.levels or ()) > 1


def own_clause(model: Model, node: int) -> str:
    """The condition of the branch that leads into a node, which is not the root."""
    tree, parent = model.tree, int(model.tree.nodes["parent"][node])
    condition = child_conditions(tree, parent)[node - tree.children(parent).start]
    return clause(condition, model.predictors)


def _place_in_list(model: Model, node: int) -> str:
    """The opposites of all the earlier rules would bury a rule's own condition."""
    number, stop = model.tree.nodes[["depth", "stop"]][node]
    if not node:
        return "All rows"
    if stop == Stop.RULE:
        proviso = " (if no earlier rule applies)" if number > 1 else ""
        return f"Rule {number}: {own_clause(model, node)}{proviso}"
    if not model.tree.is_split[node]:
        return "No rule applies"
    return f"No rule up to rule {number} applies" if number > 1 else "Rule 1 does not apply"


def tally(model: Model, node: int) -> str:
    """'196 rows (8.9%) · No 106, Yes 90', and the weights apart where they are not the rows."""
    tree, facts = model.tree, model.tree.nodes[node]
    parts = [
        f"{counted(facts['rows'], 'row')} ({percent(facts['rows'] / tree.nodes['rows'][0], 1)})"
    ]
    rows, weights = tree.arrays.class_rows[node], tree.arrays.values[node]
    if tree.is_regression:
        parts.append(f"mean {mean_and_spread(model, weights[0], facts['impurity'])}")
        if not math.isclose(facts["weight"], facts["rows"]):
            parts.append(f"weight {amount(facts['weight'])}")
    else:
        parts.append(_per_class(model, rows))
        if not np.allclose(rows, weights):
            parts.append(f"weights: {_per_class(model, weights)}")
    return "  ·  ".join([*parts, *other_answers(model, node)])


def other_answers(model: Model, node: int) -> list[str]:
    """'Garage: yes (80%)', for each further target."""
    said = []
    for each in model.others:
        tree, names = each.tree, each.target.class_names
        if names:
            best = int(tree.choices[node])
            answer = f"{shortened(names[best], 40)} ({percent(tree.answers[node, best])})"
        else:
            answer = mean_and_spread(each, tree.answers[node, 0], tree.nodes["impurity"][node])
        said.append(f"{shortened(each.target.name, 40)}: {answer}")
    return said


def held_out_tally(test: Evidence, node: int) -> str:
    """'Test: 45 rows · No 30, Yes 15 · 80% right'."""
    model, (rows, shares), error = test.model, test.rows_of(node), test.errors[1][node]
    if not len(rows):
        return "Test: no row comes here."
    parts = [f"Test: {counted(shares.sum(), 'row')}"]
    if model.tree.is_regression:
        mean = float(np.average(test.targets.numbers[rows], weights=shares))
        parts += [
            f"{name} {mean_and_spread(model, x, 0)}"
            for name, x in (("mean", mean), ("RMSE", error))
        ]
    else:
        counts = np.bincount(test.targets.classes[rows], shares)[: len(model.target.classes)]
        parts += [_per_class(model, np.asarray(counts, np.float64)), f"{percent(1 - error)} right"]
    return "  ·  ".join(parts)


def _per_class(model: Model, amounts: NDArray[np.float64]) -> str:
    largest = np.argsort(-amounts, kind="stable")[: np.count_nonzero(amounts)]
    names = model.target.class_names
    parts = [f"{shortened(names[label], 40)} {amount(amounts[label])}" for label in largest]
    return ", ".join(parts) if len(parts) <= _MOST_CLASSES else listed(parts, _MOST_CLASSES)


def fate(model: Model, node: int, name: str) -> str:
    """What the tree called `name` does with a node: how it splits it, or why it does not."""
    tree = model.tree
    if not tree.is_split[node]:
        reason = f"Why it is a leaf in {name}: {why_leaf(model, node)}."
        return f"{_why_unlikely_answer(model, node)} {reason}".strip()
    column = model.predictors[tree.asked[node]]
    branches = counted(len(tree.children(node)), "branch", "branches")
    who = "It was split by hand," if tree.is_split_by_hand[node] else f"{name} splits it"
    split = f"{who} by {quoted(column.name)} into {branches}."
    split += f" Its test gives {text}." if (text := p_value_of(tree, node)) else ""
    return f"{split} {where_gaps_went(model, node) or ''}".strip()


def _why_unlikely_answer(model: Model, node: int) -> str:
    """'Yes 15%' on a card looks like a mistake, until the costs or the threshold explain it."""
    tree = model.tree
    if tree.is_regression or (chosen := int(tree.choices[node])) == likeliest(tree.answers[node]):
        return ""
    name = quoted(shortened(model.target.class_names[chosen], 40))
    threshold = tree.policy.threshold
    reason = (
        "that is the cheapest answer"
        if threshold is None
        else f"the threshold is {percent(tree.policy.threshold_for(chosen))}"
    )
    return f"It answers {name} at only {percent(tree.answers[node, chosen])}, as {reason}."


def p_value_of(tree: Tree, node: int) -> str:
    """'p = 0.012', for a split that a test chose."""
    if not tree.is_split[node] or tree.is_split_by_hand[node]:
        return ""
    test = tree.arrays.tests[tree.nodes["first_test"][node]]
    if not test["df"]:
        return ""
    p_value = math.exp(test["log_p"])
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def mean_and_spread(model: Model, mean: float, variance: float) -> str:
    """To the same decimals throughout a tree."""
    scale = 3 * math.sqrt(model.tree.nodes["impurity"][0])
    spread = f" ± {rounded(math.sqrt(variance), beside=scale)}" if variance else ""
    return rounded(mean, beside=scale) + spread


def why_leaf(model: Model, node: int) -> str:
    stop = Stop(model.tree.nodes["stop"][node])
    if stop is Stop.TOO_FEW_ROWS:
        needed = max(model.settings.get("min_split", 2), 2 * (model.settings.get("min_leaf") or 1))
        rows, weight = model.tree.nodes[["rows", "weight"]][node]
        if rows >= needed:
            return f"its rows weigh only {amount(weight)} in all, and {needed:,} is needed to split"
        return f"{_STOPS[stop]} ({needed:,} are needed)"
    return _STOPS[stop]


def where_gaps_went(model: Model, node: int) -> str | None:
    """About the training rows that lacked the column of a node's split."""
    facts, tests = model.tree.nodes[node], model.tree.arrays.tests
    if not facts["gap_rows"]:
        return None
    asked = tests["column"][facts["first_test"] : facts["first_test"] + facts["n_tests"]]
    name, *stand_ins = [quoted(model.predictors[column].name) for column in asked]
    rows = f"{counted(facts['gap_rows'], 'row')} with no {name}"
    if facts["gap_branch"] == BLEND:
        return f"{rows} went down every branch, in proportion to the branches’ sizes."
    branch = child_conditions(model.tree, node)[facts["gap_branch"]]
    if branch.is_gap:
        return f"{rows} took a branch of their own."
    if branch.or_gap:
        return f"{rows} joined the branch that suits them best."
    larger = f"the larger branch ({clause(branch, model.predictors)})"
    if stand_ins:
        return f"{rows} were placed by {listed(stand_ins, 3, 'or')}, or else joined {larger}."
    return f"{rows} joined {larger}."


def swamped_class(model: Model) -> str | None:
    """The rare class for whose sake a tree was left as one leaf, if that is what happened."""
    tree = model.tree
    if (
        len(tree) > 1
        or tree.is_regression
        or model.stakes
        or not Stop.NO_GAIN <= tree.nodes["stop"][0] <= Stop.PRUNED
    ):
        return None
    shares = tree.arrays.class_rows[0] / tree.nodes["rows"][0]
    shares[shares == 0] = 1
    return model.target.class_names[shares.argmin()] if shares.min() < _RARE_SHARE else None


def why_single_leaf(model: Model) -> str | None:
    """A sentence or two for a tree that never split."""
    if model.committee or len(model.tree) > 1:
        return None
    reason = f"This tree is one leaf: {why_leaf(model, 0)}."
    if model.stakes:
        return f"{reason} The weights or costs may make one answer best everywhere."
    if (rare := swamped_class(model)) and not model.settings.get("balance"):
        return f"{reason} {quoted(rare)} is rare, so balancing the classes may show a pattern."
    return reason
