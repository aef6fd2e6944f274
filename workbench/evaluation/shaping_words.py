"""What pruning did, in words."""

import math
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.wording import amount, counted, percent, quoted, rounded, shortened
from workbench.evaluation.pruning_path import PruningPath, measure_of
from workbench.evaluation.scores import Scores
from workbench.evaluation.shaping import Shaping
from workbench.trees.arithmetic import score_text
from workbench.trees.counterparts import raised_from
from workbench.trees.model import Model
from workbench.trees.tree import Tree
from workbench.trees.words import (
    fate,
    mean_and_spread,
    own_clause,
    rule,
    tally,
    where_gaps_went,
)

_MOST_CHANGES = 300
_GLUE = "\N{NO-BREAK SPACE}"


def loss_name(path: PruningPath) -> str:
    if path.tree.is_regression:
        return "RMSE"
    if measure_of(path.learner) != "errors":
        return "Brier score"
    if path.tree.policy.costs is not None:
        return "Cost a row"
    return "Weighted error" if path.tree.is_weighted else "Error"


def loss_text(path: PruningPath, loss: float) -> str:
    return percent(loss, 1) if loss_name(path).lower().endswith("error") else rounded(loss)


def setting_words(path: PruningPath, stop: int) -> str:
    method = path.learner.prune
    value = path.values[stop]
    if method == "reduced-error":
        return f"{stop:,} of {counted(len(path) - 1, 'cut')} made"
    if not stop:
        return "Not pruned"
    if method == "cost-complexity":
        learner = path.learner_at(stop)
        return f"Leaf price (alpha) {learner and learner.alpha:,.12g}"
    return {
        "pessimistic": f"Confidence {value:g}",
        "depth": f"Depth up to {value:,.0f}",
        "leaf-size": f"At least {counted(value, 'row')} in a leaf",
        "leaves": f"At most {counted(value, 'leaf', 'leaves')}",
    }[method]


def duel_words(path: PruningPath, model: Model, node: int) -> str:
    """How a node does on its validation rows as a leaf, and how its pruned branches do."""
    assert path.duels
    (rows, savings), tree = path.duels, path.tree
    if not (weight := rows.weights[node]):
        return "No validation rows"
    alone = max(path.alone[node], 0)
    losses = [alone, max(alone - savings[node], 0)][: 1 + int(tree.is_split[node])]
    if tree.is_regression:
        figures = [f"±{mean_and_spread(model, math.sqrt(x / weight), 0)}" for x in losses]
    elif tree.policy.costs is not None:
        figures = [f"cost {amount(round(x, 6))}" for x in losses]
    else:
        figures = [f"{amount(round(weight - x, 6))}/{amount(weight)}" for x in losses]
    if len(figures) == 1:
        return f"Validation {figures[0]}"
    return f"Validation {figures[0]}, with{_GLUE}branches {figures[1]}"


@dataclass(frozen=True)
class Change:
    node: int
    """Of the full tree."""
    cells: tuple[str, str, str, str]


CHANGE_HEADINGS = (
    ("Rule", "What is true of the rows."),
    ("Was", "Before pruning."),
    ("Now", "After it."),
    ("Rows", "Training rows there."),
)


def changed_rules(shaping: Shaping) -> list[Change]:
    """Splits made by hand, then branches that became one rule or were lifted; the largest first."""
    tree, model, standing = shaping.tree, shaping.full, shaping.standing
    n_leaves = tree.subtree_sums(~tree.is_split[:, None])[:, 0]
    is_cut = tree.is_split & ~standing & ~shaping.ghosts
    has_heirs = tree.subtree_sums(standing[:, None])[:, 0] > 0
    by_hand = tree.is_split_by_hand & standing
    n_joined = np.zeros(len(tree), np.intp)
    if shaping.merges and not shaping.path.raised:
        origins = raised_from(tree, after := shaping.model.tree)
        splits = np.flatnonzero(after.is_split & (origins >= 0))
        n_joined[origins[splits]] = after.nodes["n_children"][splits]
    is_joined = (n_joined > 0) & (n_joined < tree.nodes["n_children"])
    nodes = np.flatnonzero(is_cut | by_hand | is_joined | (shaping.ghosts & has_heirs))
    nodes = nodes[np.lexsort((-tree.nodes["rows"][nodes], ~by_hand[nodes]))][:_MOST_CHANGES]

    def change(node: int) -> Change:
        was = counted(n_leaves[node], "rule")
        now = _answer(model, node)
        if by_hand[node]:
            was = now
            now = f"split by {shortened(model.predictors[tree.asked[node]].name, 30)}"
        elif is_joined[node]:
            was, now = f"{len(tree.children(node)):,} branches", f"merged into {n_joined[node]:,}"
        elif has_heirs[node]:
            now = "a branch raised"
        return Change(node, (_last_first(model, node), was, now, amount(tree.nodes["rows"][node])))

    return [change(node) for node in nodes.tolist()]


def _last_first(model: Model, node: int) -> str:
    """Neighbouring rules differ in their last condition."""
    parent = int(model.tree.nodes["parent"][node])
    if parent <= 0 or model.tree.is_list:
        return rule(model, node)
    return f"{own_clause(model, node)}, where {rule(model, parent)}"


def _answer(model: Model, node: int) -> str:
    tree = model.tree
    if tree.is_regression:
        return mean_and_spread(model, tree.answers[node, 0], 0)
    name = shortened(model.target.class_names[tree.choices[node]], 30)
    return f"{name} ({percent(tree.answers[node, tree.choices[node]])})"


def held_out_name(path: PruningPath) -> str:
    return "Validation rows, ± 1 SE" if path.duels else "Cross-validation, ± 1 SE"


def readout(shaping: Shaping) -> str:
    """The curve's figures where it stands. They chose the pruning, and say so."""
    path, stop = shaping.path, shaping.stop
    setting = setting_words(path, stop)
    if shaping.pins.any():
        return f"{setting}, and changed by hand.\nThe curve shows the method alone."
    setting += f"  ·  training error {loss_text(path, path.training[stop])}"
    if not path.held_out:
        return setting + "\nNo fold can repeat work done by hand." * shaping.is_reshaped
    source = "Validation" if path.duels else "Cross-validated"
    figure = loss_text(path, path.held_out.means[stop])
    return f"{setting}\n{source} {figure}, on rows that choose the pruning"


def curve_note(shaping: Shaping) -> str:
    model = shaping.full
    where = readout(shaping).replace("\n", "  ·  ").rstrip(".")
    return f"{model.learner} for {quoted(model.target.name)}. The upright line: {where}."


def conclusion(shaping: Shaping, before: Scores | None, after: Scores | None) -> str:
    """The headline, which only rows held out from the start may give."""
    full, left = (counted(x.n_leaves, "leaf", "leaves") for x in (shaping.original, shaping.model))
    is_pruned = shaping.is_reshaped or shaping.model.n_leaves < shaping.original.n_leaves
    if not before or not after:
        return f"From {full} to " * is_pruned + f"{left}. With no rows held out, there is no score."
    rows = f"On {counted(after.plan.n_tested, 'row')} held out from the start"
    rows += ", weighted" * bool(shaping.plan.dataset.weight)
    against = f", against {before.headline} for the full tree of {full}" * is_pruned
    return f"{rows}: {after.headline} with {left}{against}."


def status_of(shaping: Shaping, node: int) -> str:
    if shaping.ghosts[node]:
        state = "It has been cut away with a split above it."
    elif shaping.standing[node] or not shaping.tree.is_split[node]:
        state = fate(shaping.full, node, shaping.full.learner)
    else:
        n_below = counted(shaping.tree.sizes[node] - 1, "node")
        cutter = "hand" if shaping.pins[node] < 0 else "the pruning"
        state = f"Cut by {cutter}, with {n_below} below it."
    return (
        f"{state} {duel_words(shaping.path, shaping.full, node)}." if shaping.path.duels else state
    )


def branches_in_words(model: Model, stump: Tree) -> str:
    """A split that is being tried."""
    trial = replace(model, body=stump)
    lines = [
        f"{shortened(rule(trial, child), 120)}\n{tally(trial, child)}"
        for child in stump.children(0)
    ]
    gain = score_text(model, stump.gains[0] / stump.nodes["weight"][0])
    return "\n\n".join([*lines, f"Gain {gain}. {where_gaps_went(trial, 0) or ''}"])
