"""What each card says, and how much room that takes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.wording import counted, percent, shortened
from workbench.drawing.text import Type
from workbench.trees.branches import child_conditions
from workbench.trees.model import Model
from workbench.trees.tree import likeliest
from workbench.trees.words import caption, mean_and_spread

FONT_PIXELS = 11
TITLE, BODY = Type(FONT_PIXELS, bold=True), Type(FONT_PIXELS)
PADDING = 7.0
BAR_HEIGHT, BAR_GAP = 5.0, 3.0
_LEAST_WIDTH = 72.0
_BETWEEN_TEXTS = 8.0
_LONGEST_CLASS = 40
_GLUE = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Cut:
    """The shape that cards are cut to."""

    widest: float
    slim_root: bool = False
    """Stacks the root's lines, which leaves a narrow pane room for one more level."""


WIDE, NARROW, SLIM = Cut(190), Cut(132), Cut(132, slim_root=True)


@dataclass(frozen=True)
class Card:
    title: tuple[str, ...]
    answer: tuple[str, ...]
    rows: str
    rows_below: bool
    """Whether the rows need a line of their own, rather than the end of the answer's."""
    shares: NDArray[np.float64]
    """Of each class; in regression, the mean's place on the tree's scale from 0 to 1."""
    width: float

    @property
    def height(self) -> float:
        lines = len(self.title) + len(self.answer) + self.rows_below
        return lines * BODY.line_height + BAR_GAP + BAR_HEIGHT + 2 * PADDING - 1


class Deck:
    """A model's cards in one cut. Each is made when first asked for."""

    def __init__(self, model: Model, cut: Cut) -> None:
        self.model, self.cut = model, cut
        # 'Group 2 6%' would read as one number.
        self._separator = ":" * any(name[-1:].isdigit() for name in model.target.class_names)
        self._captions: dict[int, list[str]] = {}
        self._cards: dict[int, Card] = {}

    @cached_property
    def scale(self) -> tuple[float, float]:
        """In regression, the lowest and highest mean of any node."""
        return float(self.model.tree.answers.min()), float(self.model.tree.answers.max())

    def card(self, node: int) -> Card:
        if node not in self._cards:
            self._cards[node] = self._make(self.title(node), [node])
        return self._cards[node]

    def remainder(self, nodes: Sequence[int]) -> Card:
        """One card for several small branches of a wide split."""
        return self._make(f"{len(nodes):,} more branches", nodes)

    def title(self, node: int) -> str:
        if node == 0:
            return "All rows"
        tree = self.model.tree
        parent = int(tree.nodes["parent"][node])
        if parent not in self._captions:
            conditions = child_conditions(tree, parent)
            self._captions[parent] = [caption(each, self.model.predictors) for each in conditions]
        return self._captions[parent][node - tree.children(parent).start]

    def _make(self, title: str, nodes: Sequence[int]) -> Card:
        facts = self.model.tree.nodes.take(nodes)
        parts = facts["weight"] / facts["weight"].sum()
        answers = self.model.tree.answers.take(nodes, axis=0)
        shares = parts @ answers
        if self.model.tree.is_regression:
            variance = parts @ (facts["impurity"] + (answers[:, 0] - shares[0]) ** 2)
            answer = mean_and_spread(self.model, shares[0], variance)
            low, high = self.scale
            shares = (shares - low) / (high - low) if high > low else np.array([0.5])
        else:
            best = int(likeliest(shares))
            name = shortened(self.model.target.class_names[best], _LONGEST_CLASS)
            answer = f"{name}{self._separator}{_GLUE}{percent(shares[best])}"
        rows = counted(facts["rows"].sum(), "row")
        return self._set(title, answer, rows, shares, stack=self.cut.slim_root and nodes[0] == 0)

    def _set(
        self, title: str, answer: str, rows: str, shares: NDArray[np.float64], *, stack: bool
    ) -> Card:
        room = self.cut.widest - 2 * PADDING
        titles = TITLE.wrap(title, room)
        answers = BODY.wrap(
            answer if BODY.width(answer) <= room else answer.replace(_GLUE, " "), room
        )
        shared_line = BODY.width(answers[-1]) + _BETWEEN_TEXTS + BODY.width(rows)
        widths = [*map(TITLE.width, titles), *map(BODY.width, [*answers, rows])]
        rows_below = stack or shared_line > room
        if not rows_below:
            widths.append(shared_line)
        width = max(math.ceil(max(widths) + 2 * PADDING), _LEAST_WIDTH)
        return Card(_unglued(titles), _unglued(answers), rows, rows_below, shares, width)


def _unglued(lines: list[str]) -> tuple[str, ...]:
    return tuple(line.replace(_GLUE, " ") for line in lines)
