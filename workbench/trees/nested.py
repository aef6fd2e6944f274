"""A tree as nested dictionaries of plain data."""

import math
from collections.abc import Sequence
from typing import Any

from workbench.data.columns import Kind
from workbench.data.schema import Predictor, Target
from workbench.trees.branches import Condition, all_branches, conditions_of_test
from workbench.trees.tree import Tree


def as_nested_dict(
    tree: Tree,
    predictors: Sequence[Predictor],
    target: Target,
    others: Sequence[tuple[Tree, Target]],
) -> dict[str, Any]:
    described = _describe_nodes(tree, target)
    for own, its_target in [(tree, target), *others] if others else ():
        for whole, part in zip(described, _describe_nodes(own, its_target), strict=True):
            whole.setdefault("targets", {})[its_target.name] = part
    for node in tree.is_split.nonzero()[0].tolist():
        split = described[node]
        branches = all_branches(tree, node, predictors)
        split |= _describe_test([condition for _, condition in branches], predictors)
        split["missing_rows"] = _plain(tree.nodes["gap_rows"][node])
        first, count = tree.nodes["first_test"][node], tree.nodes["n_tests"][node]
        if (test := tree.arrays.tests[first])["df"]:
            split |= {name: test[name].item() for name in ("statistic", "df")}
            split["p"] = math.exp(test["log_p"])
        if count > 1:
            tests = range(first + 1, first + count)
            split["surrogates"] = [_describe_surrogate(tree, test, predictors) for test in tests]
        split["children"] = [
            _describe_empty(split) if child is None else described[child] for child, _ in branches
        ]
    return described[0]


def _plain(count: float) -> float:
    return int(count) if count == int(count) else float(count)


def _describe_nodes(tree: Tree, target: Target) -> list[dict[str, Any]]:
    facts = tree.nodes[["weight", "rows", "impurity"]].tolist()
    nodes: list[dict[str, Any]] = [
        {"n": _plain(weight), "rows": _plain(rows), "impurity": impurity}
        for weight, rows, impurity in facts
    ]
    if tree.is_regression:
        for node, mean in zip(nodes, tree.answers[:, 0].tolist(), strict=True):
            node["predict"] = mean
        return nodes
    labels = [each if isinstance(each, int | float) else str(each) for each in target.classes]
    per_class = tree.arrays.values.tolist(), tree.arrays.class_rows.tolist()
    for node, weights, rows, best in zip(nodes, *per_class, tree.choices, strict=True):
        node["counts"] = [_plain(weight) for weight in weights]
        node["class_rows"] = [_plain(count) for count in rows]
        node["predict"] = labels[best]
    return nodes


def _describe_empty(parent: dict[str, Any]) -> dict[str, Any]:
    zeros: dict[str, Any] = {
        key: [0] * len(parent[key]) for key in ("counts", "class_rows") if key in parent
    }
    return {"n": 0, "rows": 0, "impurity": 0.0, **zeros, "predict": parent["predict"]}


def _describe_test(conditions: list[Condition], predictors: Sequence[Predictor]) -> dict[str, Any]:
    predictor = predictors[conditions[0].column]
    test: dict[str, Any] = {"attribute": predictor.name}
    if predictor.kind is Kind.NOMINAL:
        test["groups"] = [
            [predictor.levels[x] for x in each.levels or ()] + [None] * (each.is_gap or each.or_gap)
            for each in conditions
        ]
        return test
    limits = [each.high for each in conditions if not each.is_gap][:-1]
    written = (
        [predictor.write(limit) for limit in limits] if predictor.kind is Kind.DATE else limits
    )
    test["op"] = "<="
    if len(conditions) == 2 and limits:
        test["threshold"] = written[0]
    else:
        test["thresholds"] = written
    for place, each in enumerate(conditions):
        if each.is_gap or each.or_gap:
            test["missing_child"] = place
    return test


def _describe_surrogate(tree: Tree, test: int, predictors: Sequence[Predictor]) -> dict[str, Any]:
    branches = conditions_of_test(tree, test)
    described = _describe_test([condition for _, condition in branches], predictors)
    return described | {"low": branches[0][0]} if "op" in described else described
