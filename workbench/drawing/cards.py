"""What each card says, and how much room that takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.wording import amount, counted, listed, percent, quoted, shortened
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look
from workbench.drawing.text import Type
from workbench.trees.branches import child_conditions
from workbench.trees.evidence import SplitHistogram
from workbench.trees.kernels.layout import Stop
from workbench.trees.rules import class_of_interest
from workbench.trees.words import caption, mean_and_spread, p_value_of

FONT_PIXELS = 11
TITLE, BODY = Type(FONT_PIXELS, bold=True), Type(FONT_PIXELS)
PADDING = 7.0
BAR_HEIGHT, BAR_GAP = 5.0, 3.0
HISTOGRAM_HEIGHT = 30.0
_LEAST_WIDTH, _LEAST_HISTOGRAM_WIDTH = 72.0, 120.0
_BETWEEN_TEXTS = 8.0
_LONGEST_CLASS = 40
_CARDS_KEPT = 5_000
_GLUE = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Cut:
    """The shape that cards are cut to."""

    widest: float
    slim_root: bool = False
    """Stacks the root's lines, which leaves a narrow pane room for one more level."""


WIDE, NARROW, SLIM = Cut(190), Cut(132), Cut(132, slim_root=True)


@dataclass(frozen=True, eq=False)
class Card:
    title: tuple[str, ...]
    answer: tuple[str, ...]
    rows: str
    """Stands at the end of the answer's last line; empty if it is among the `notes`."""
    notes: tuple[str, ...]
    shares: Floats
    """Of each class; in regression, the mean's place on the tree's scale from 0 to 1."""
    shade: float | None
    """From 0 to 1, or NaN, when cards are coloured by a rate or by error."""
    has_bar: bool
    histogram: SplitHistogram | None
    width: float

    @property
    def height(self) -> float:
        lines = (len(self.title) + len(self.answer) + len(self.notes)) * BODY.line_height
        histogram = HISTOGRAM_HEIGHT + BAR_GAP if self.histogram else 0
        return lines + (BAR_GAP + BAR_HEIGHT + 1) * self.has_bar + histogram + 2 * PADDING - 2

    def within(self, width: float, height: float) -> Card:
        """Itself, unless its box was estimated too small: then with lines run together."""
        card = self
        for part, style in (("notes", BODY), ("answer", BODY), ("title", TITLE)):
            while card.height > height and len(lines := getattr(card, part)) > (part != "notes"):
                joined = (style.elided(" ".join(lines[-2:]), width - 2 * PADDING),) * (
                    len(lines) > 1
                )
                changes: dict[str, Any] = {part: (*lines[:-2], *joined), "rows": ""}
                card = replace(card, **changes)
        return card


class Content:
    """What a tree's cards say under one look, whatever their shape."""

    def __init__(self, panel: Panel, look: Look) -> None:
        self.model, self.tree, self.look = panel.model, panel.model.tree, look
        self._training = panel.training if look.detail == "histogram" else None
        self._test = panel.test if look.colour == "error" or look.detail != "compact" else None
        self._notes = panel.notes
        names = self.model.target.class_names
        if look.detail == "histogram" and not panel.training:
            raise InputError("Histograms need the rows that the tree was grown on (data=).")
        if look.colour == "error" and not panel.test:
            raise InputError("Colouring by error needs test rows that the tree has not seen.")
        if look.colour == "rate" and look.rate_of not in (None, *names):
            known = listed([quoted(name) for name in names], 8) or "none, as it predicts a number"
            raise InputError(f"There is no class {quoted(look.rate_of)}; the tree has {known}.")
        self.rated = (
            class_of_interest(self.model, look.rate_of) if look.colour == "rate" and names else None
        )
        # 'Group 2 6%' would read as one number.
        self._separator = ":" * any(name[-1:].isdigit() for name in names) + _GLUE
        self._others = [Content(Panel(each, ""), Look()) for each in self.model.others]
        self.histogram = lru_cache(_CARDS_KEPT)(self._histogram)

    @cached_property
    def scale(self) -> tuple[float, float]:
        """In regression, the lowest and highest mean of any node."""
        return float(self.tree.answers.min()), float(self.tree.answers.max())

    @cached_property
    def worst_error(self) -> float:
        """The error that gets the strongest shade."""
        assert self._test
        return 2 * float(self._test.errors[1][0]) or 1.0 if self.tree.is_regression else 0.5

    def place_on_scale(self, means: Floats) -> Floats:
        low, high = self.scale
        return (
            np.clip((means - low) / (high - low), 0, 1) if high > low else np.full_like(means, 0.5)
        )

    def title(self, node: int) -> str:
        if node == 0:
            return "All rows"
        parent = int(self.tree.nodes["parent"][node])
        condition = child_conditions(self.tree, parent)[node - self.tree.children(parent).start]
        words = caption(condition, self.model.predictors)
        if not self.tree.is_list:
            return words
        if self.tree.nodes["stop"][node] == Stop.RULE:
            return f"{'Else if' if parent else 'If'} {words}"
        return "The rest" if self.tree.is_split[node] else "Otherwise"

    def answer(self, nodes: Sequence[int]) -> tuple[str, Floats]:
        """In words, and as the shares of a `Card`."""
        facts, answers = self.tree.nodes.take(nodes), self.tree.shares.take(nodes, axis=0)
        parts = facts["weight"] / facts["weight"].sum()
        shares = self.tree.policy.probabilities(parts @ answers)
        if self.tree.is_regression:
            variance = parts @ (facts["impurity"] + (answers[:, 0] - shares[0]) ** 2)
            return mean_and_spread(self.model, shares[0], variance), self.place_on_scale(shares)
        shown = int(self.tree.policy.choose(shares)) if self.rated is None else self.rated
        name = shortened(self.model.target.class_names[shown], _LONGEST_CLASS)
        return f"{name}{self._separator}{percent(shares[shown])}", shares

    def per_target(self, node: int, first: str) -> list[str]:
        """With several targets, each line names its own."""
        if not self._others:
            return [first]
        said = [first, *(each.answer([node])[0] for each in self._others)]
        names = (shortened(name, _LONGEST_CLASS) for name in self.model.per_target)
        return [f"{name}: {text}" for name, text in zip(names, said, strict=True)]

    def shading(self, nodes: Sequence[int], shares: Floats) -> tuple[float | None, str]:
        """A card's shade, and its line about the test rows."""
        shade = None if self.rated is None else float(shares[self.rated])
        if not self._test:
            return shade, ""
        rows, errors = (each.take(nodes) for each in self._test.errors)
        power = 1 + self.tree.is_regression
        error = math.nan
        note = "no test rows"
        if rows.sum():
            error = float(np.nansum(rows * errors**power) / rows.sum()) ** (1 / power)
            size = mean_and_spread(self.model, error, 0)
            note = (
                f"Test: {counted(rows.sum(), 'row')}, ±{_GLUE}{size}"
                if self.tree.is_regression
                else f"Test: {amount(rows.sum() * (1 - error))} of {amount(rows.sum())} right"
            )
        if self._others:
            note = note.replace("Test:", f"Test of {shortened(self.model.target.name, 20)}:", 1)
        if self.look.colour == "error":
            shade = float(np.minimum(error / self.worst_error, 1))
        return shade, note

    def notes(self, node: int) -> list[str]:
        p_value = p_value_of(self.tree, node)
        by_hand = ["Split by hand"] * bool(self.tree.is_split_by_hand[node])
        return [
            *by_hand,
            *([f"Split: {p_value}"] if p_value else []),
            *([self._notes(node)] if self._notes else []),
        ]

    def _histogram(self, node: int) -> SplitHistogram | None:
        return (
            self._training.histogram(node) if self._training and self.tree.is_split[node] else None
        )


class Deck:
    """A tree's cards in one cut. Each is made when first asked for."""

    def __init__(self, content: Content, cut: Cut) -> None:
        self._content = content
        self._cut = cut
        self._room = cut.widest - 2 * PADDING
        self.card = lru_cache(_CARDS_KEPT)(lambda node: self._make(content.title(node), [node]))

    def remainder(self, nodes: Sequence[int]) -> Card:
        """One card for several small branches of a wide split."""
        return self._make(
            counted(len(nodes), "more branch", "more branches"), nodes, is_remainder=True
        )

    def _make(self, title: str, nodes: Sequence[int], *, is_remainder: bool = False) -> Card:
        content = self._content
        answer, shares = content.answer(nodes)
        shade, note = content.shading(nodes, shares)
        is_compact = content.look.detail == "compact"
        is_inner = not is_remainder and bool(content.tree.is_split[nodes[0]])
        titles = self._lines(TITLE, title)
        said = [answer] if is_remainder else content.per_target(nodes[0], answer)
        lines = [line for text in said for line in self._lines(BODY, text)]
        # A ladder's rail stays slim, which leaves the width to its rules.
        is_rail = is_inner and content.tree.is_list
        answers = [] if is_inner and (is_compact or is_rail) else lines
        rows = "" if is_compact else counted(content.tree.nodes.take(nodes)["rows"].sum(), "row")
        others = [] if is_remainder else content.notes(nodes[0])
        notes = [line for text in (note, *others) for line in self._lines(BODY, text)]
        shared_line = sum(map(BODY.width, [*answers[-1:], rows])) + _BETWEEN_TEXTS if rows else 0
        is_stacked = is_rail or len(said) > 1 or (self._cut.slim_root and nodes[0] == 0)
        if rows and (shared_line > self._room or is_stacked):
            rows, shared_line, notes = "", 0, [rows, *notes]
        if histogram := content.histogram(nodes[0]) if is_inner else None:
            notes.append(
                BODY.elided(f"by {content.model.predictors[histogram.column].name}", self._room)
            )
        widest = max(shared_line, *map(TITLE.width, titles), *map(BODY.width, [*answers, *notes]))
        width = max(
            math.ceil(widest + 2 * PADDING), _LEAST_HISTOGRAM_WIDTH if histogram else _LEAST_WIDTH
        )
        has_bar = is_inner or not is_compact
        return Card(
            tuple(titles),
            tuple(answers),
            rows,
            tuple(notes),
            shares,
            shade,
            has_bar,
            histogram,
            width,
        )

    def _lines(self, style: Type, text: str) -> list[str]:
        """Glued words part only if they cannot stay together."""
        if any(style.width(part) > self._room for part in text.split(" ") if _GLUE in part):
            text = text.replace(_GLUE, " ")
        return [line.replace(_GLUE, " ") for line in style.wrap(text, self._room)] if text else []
