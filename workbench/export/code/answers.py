"""A tree's answer as an expression: by one path, or blended over several."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.core.progress import watched
from workbench.data.schema import label_text
from workbench.export.code.expressions import (
    GAP,
    Expr,
    Op,
    call,
    case,
    constant,
    extreme,
    named,
    total,
)
from workbench.trees.kernels.layout import BLEND, EMPTY
from workbench.trees.model import Model
from workbench.trees.policy import TIE
from workbench.trees.tree import Tree

Splits = Mapping[int, Mapping[int, Expr]]
"""The ways out of each split, in the order of the nodes."""


def answer_of(model: Model, splits: Splits) -> Expr:
    labels = [_label(each) for each in model.target.classes]
    tree = model.tree
    answers = (
        [labels[choice] for choice in tree.choices]
        if labels
        else [constant(number) for number in tree.answers[:, 0].tolist()]
    )
    direct = _by_one_path(tree, splits, answers)
    if not any(BLEND in ways for ways in splits.values()):
        return direct
    direct = named("leaf", direct)
    return case([(call(Op.IS_KNOWN, direct), direct)], _blended(model, splits, labels))


def _label(label: object) -> Expr:
    plain = label.item() if isinstance(label, np.generic) else label
    return constant(plain if isinstance(plain, int | float) else label_text(plain))


def _by_one_path(tree: Tree, splits: Splits, answers: Sequence[Expr]) -> Expr:
    """A gap for a row that is blended.

    The most deeply nested branch comes last, where it continues its parent's list of cases. So
    nesting grows with the logarithm of the leaves, however deep the tree is.
    """
    nested = {node: (0, answer) for node, answer in enumerate(answers)}
    for node, ways in watched(reversed(list(splits.items()))):
        below = {BLEND: (0, GAP), EMPTY: nested[node]}
        below |= {branch: nested.pop(child) for branch, child in enumerate(tree.children(node))}
        gap_branch = tree.nodes["gap_branch"][node]
        last = max(ways, key=lambda way: (below[way][0], way >= 0, way == gap_branch, way))
        others = [way for way in ways if way != last]
        depth = max([below[last][0], *(below[way][0] + 1 for way in others)])
        nested[node] = depth, case(((ways[way], below[way][1]) for way in others), below[last][1])
    return nested[0][1]


def _arrivals(tree: Tree, splits: Splits) -> dict[int, Expr]:
    """The share of the row that each node answers for."""
    weights = tree.nodes["weight"].tolist()
    reaching: dict[int, Expr] = {}
    ending: dict[int, Expr] = {}
    for node, ways in watched(splits.items()):
        for way, condition in ways.items():
            if way == BLEND:
                continue
            child = node if way == EMPTY else tree.children(node)[way]
            parts = [(condition, 1.0)]
            if BLEND in ways and way != EMPTY:
                parts.append((ways[BLEND], weights[child] / weights[node]))
            share = reaching[node] * case(parts, 0.0) if node else case(parts, 0.0)
            if way != EMPTY and child in splits:
                reaching[child] = named(f"share at node {child}", share)
            else:
                ending[child] = share
    return ending


def _blended(model: Model, splits: Splits, labels: Sequence[Expr]) -> Expr:
    tree = model.tree
    arrivals = _arrivals(model.tree, splits)
    amounts = (tree.shares / tree.policy.emphasis).T.tolist()
    sums = [
        total(share * own[node] for node, share in watched(arrivals.items()) if own[node])
        for own in amounts
    ]
    if not labels:
        return sums[0]
    names = model.target.class_names
    weights = [named(f"weight of {name}", each) for name, each in zip(names, sums, strict=True)]
    return _chosen(model, weights, labels)


def _chosen(model: Model, weights: Sequence[Expr], labels: Sequence[Expr]) -> Expr:
    """`Policy.choose`. With costs, the weights do not add up to one."""
    policy, merits = model.policy, weights
    whole = named("total weight", total(weights))
    if policy.threshold is not None:
        chance = weights[policy.positive] / whole
        is_positive = call(Op.AT_LEAST, chance, float(policy.threshold) - TIE)
        return case([(is_positive, labels[policy.positive])], labels[1 - policy.positive])
    if policy.costs is not None:
        gains = (-policy.costs / policy.costs.max()).T.tolist()
        merits = [
            named(
                f"merit of {name}",
                total(w * x for w, x in zip(weights, own, strict=True) if x) / whole,
            )
            for name, own in zip(model.target.class_names, gains, strict=True)
        ]
    enough = extreme("best", merits) - TIE
    tests = (call(Op.AT_LEAST, merit, enough) for merit in merits[:-1])
    return case(zip(tests, labels, strict=False), labels[-1])
