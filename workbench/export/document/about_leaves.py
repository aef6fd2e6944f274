"""A tree's leaves, as rules."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.wording import amount, percent, rounded, shortened
from workbench.drawing.theme import class_colour
from workbench.export.document.blocks import Blocks, Cell, Column, Grid, Items, Role, Text
from workbench.trees.model import Model
from workbench.trees.rules import FEWEST_TRUSTED_ROWS, Leaves, class_of_interest, rules_by_leaf
from workbench.trees.words import mean_and_spread, other_answers, rule

MOST_LEAVES = 25
_LONGEST_LABEL = 40
_SIGN = re.compile(" ([<>≤]) ")


def leaves_of(model: Model) -> Blocks:
    if model.tree.is_list:
        yield from _list_rules(model)
        return
    leaves = Leaves.of(model, class_of_interest(model))
    places = np.argsort(-leaves.rows, kind="stable")[:MOST_LEAVES]
    # Among many classes no one rate is worth sorting by.
    if len(model.target.classes) <= 2:
        places.sort()
    yield Text(Role.HEADING, "Leaves")
    yield Text(Role.CAPTION, _caption(leaves, places.tolist()))
    yield Grid(_columns(leaves), [_row(leaves, place) for place in places.tolist()])


def _list_rules(model: Model) -> Blocks:
    cut = f" These are the first {MOST_LEAVES} of {model.n_leaves:,}."
    yield Text(Role.HEADING, "Rules")
    yield Text(
        Role.CAPTION,
        "The first rule that a row meets gives its answer." + cut * (model.n_leaves > MOST_LEAVES),
    )
    yield Items(rules_by_leaf(model).split("\n")[:MOST_LEAVES], is_numbered=True)


def _caption(leaves: Leaves, places: Sequence[int]) -> str:
    sentences = []
    rows = leaves.rows[places]
    if len(places) < len(leaves.nodes):
        sentences.append(
            f"The {len(places)} largest of {len(leaves.nodes):,} leaves, "
            f"with {percent(rows.sum() / leaves.rows.sum())} of the rows."
        )
    sentences.append("Figures are from the training rows.")
    if len(leaves.model.target.classes) == 2:
        sentences.append("Lift is a leaf’s rate over that of all rows.")
    if rows.min() < FEWEST_TRUSTED_ROWS:
        sentences.append(f"Grey leaves have under {FEWEST_TRUSTED_ROWS} rows, and may be luck.")
    return " ".join(sentences)


def _columns(leaves: Leaves) -> list[Column]:
    n_classes = len(leaves.model.target.classes)
    rate_name = shortened(leaves.rate_name, _LONGEST_LABEL)
    figures = {0: ["Mean ± std. deviation"], 2: [rate_name, "Lift"]}.get(n_classes, ["Its share"])
    return [
        Column("Rule", is_wide=True),
        *[Column("Answer")] * bool(n_classes),
        *(Column(label, is_number=True) for label in (*figures, "Rows")),
        *[Column("Other targets")] * bool(leaves.model.others),
    ]


def _row(leaves: Leaves, place: int) -> list[Cell]:
    model = leaves.model
    node = int(leaves.nodes[place])
    is_tiny = bool(leaves.rows[place] < FEWEST_TRUSTED_ROWS)
    # No line breaks in the middle of a comparison.
    conditions = _SIGN.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", rule(model, node))
    texts = [conditions, *_figures(leaves, place), amount(leaves.rows[place])]
    texts += ["; ".join(other_answers(model, node))] * bool(model.others)
    cells = [Cell(text, is_muted=is_tiny) for text in texts]
    if names := model.target.class_names:
        best = int(model.tree.choices[node])
        name = shortened(names[best], _LONGEST_LABEL)
        cells.insert(1, Cell(name, is_muted=is_tiny, swatch=class_colour(best).name()))
    return cells


def _figures(leaves: Leaves, place: int) -> list[str]:
    model = leaves.model
    tree = leaves.model.tree
    node = leaves.nodes[place]
    if tree.is_regression:
        return [mean_and_spread(model, leaves.rates[place], tree.nodes["impurity"][node])]
    if len(model.target.classes) == 2:
        return [percent(leaves.rates[place], 1), rounded(leaves.lifts[place], beside=1)]
    return [percent(tree.answers[node, tree.choices[node]])]
