"""A tree as rules, and its leaves as a table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.progress import Progress
from workbench.core.wording import counted, percent
from workbench.trees.kernels.layout import Stop
from workbench.trees.model import Model
from workbench.trees.words import mean_and_spread, other_answers, own_clause, rules_of

FEWEST_TRUSTED_ROWS = 10


def class_of_interest(model: Model, name: str | None = None) -> int:
    """The named class; else the rarer of two, or the commonest of many."""
    names, weights = model.target.class_names, model.tree.arrays.class_rows[0]
    if name in names:
        return names.index(name)
    present = np.flatnonzero(weights)[::-1]
    return int(present[weights[present].argmin()] if len(present) == 2 else weights.argmax())


@dataclass(frozen=True, eq=False)
class Leaves:
    """From the highest rate of one class, or the highest mean, down. On the training rows."""

    model: Model
    label: int
    nodes: NDArray[np.intp]
    rows: NDArray[np.float64]
    rates: NDArray[np.float64]
    lifts: NDArray[np.float64]
    covered: NDArray[np.float64]
    """The share of all rows in this leaf and those above it."""
    gains: NDArray[np.float64]
    """The share of the class, or of the target's total, in this leaf and those above it."""

    @classmethod
    def of(cls, model: Model, label: int) -> Leaves:
        tree = model.tree
        nodes = np.flatnonzero(~tree.is_split)
        nodes = nodes[
            np.lexsort((-tree.nodes["rows"][nodes], -tree.answers[nodes, label].round(12)))
        ]
        rates = tree.answers[nodes, label]
        weights = tree.nodes["weight"][nodes]
        if tree.policy.costs is not None:
            weights = tree.arrays.values[nodes] @ (1 / tree.policy.emphasis)
        overall = tree.answers[0, label] if rates.min() >= 0 and rates.max() > 0 else np.nan
        covered, gains = (
            np.cumsum(weights) / weights.sum(),
            np.cumsum(weights * rates) / weights.sum(),
        )
        return cls(
            model,
            label,
            nodes,
            tree.nodes["rows"][nodes],
            rates,
            rates / overall,
            covered,
            gains / overall,
        )

    @property
    def rate_name(self) -> str:
        names = self.model.target.class_names
        return f"Rate of {names[self.label]}" if names else "Mean"

    def as_frame(self, progress: Progress) -> pd.DataFrame:
        rules = []
        for done, text in enumerate(rules_of(self.model, self.nodes.tolist())):
            progress.report(done / len(self.nodes), "Writing the rules")
            rules.append(text)
        figures = {"Rows": self.rows, self.rate_name: self.rates, "Lift": self.lifts}
        figures |= {"Cumulative rows": self.covered, "Cumulative gain": self.gains}
        tiny = np.where(self.rows < FEWEST_TRUSTED_ROWS, "yes", "no")
        return pd.DataFrame({"Rule": rules, **figures, "Too few rows": tiny})


def rules_by_leaf(model: Model, most: int | None = None) -> str:
    """A line for each leaf, the largest first; or a list's rules, in their order."""
    tree, names = model.tree, model.target.class_names
    leaves = _largest_first(model, ~tree.is_split)
    if tree.is_list:
        leaves.sort(key=lambda x: (tree.nodes["depth"][x], tree.nodes["stop"][x] != Stop.RULE))
    lines = []
    for node, text in zip(leaves[:most], rules_of(model, leaves[:most]), strict=True):
        rows = counted(tree.nodes["rows"][node], "row")
        if names:
            best = int(tree.choices[node])
            outcome = f"{names[best]}  ({_support(model, node, best)})"
        else:
            mean = mean_and_spread(model, tree.answers[node, 0], tree.nodes["impurity"][node])
            outcome = f"{mean}  ({rows})"
        lines.append(
            "; ".join([f"{_opening(model, node, text)} {outcome}", *other_answers(model, node)])
        )
    return "\n".join([*lines, *_left_unsaid(leaves, most)])


def _opening(model: Model, node: int, rule: str) -> str:
    tree, parent = model.tree, int(model.tree.nodes["parent"][node])
    if not tree.is_list:
        return f"If {rule}, then" if node else "Always"
    if tree.nodes["stop"][node] != Stop.RULE:
        return "Otherwise"
    return f"{'Else if' if parent else 'If'} {own_clause(model, node)}, then"


def rules_by_class(model: Model, most: int | None = None) -> str:
    """'Yes when A or B or C'. A branch whose leaves all give one answer is one rule."""
    tree, best, parts = model.tree, model.tree.choices, []
    for label, name in enumerate(model.target.class_names):
        is_all = tree.subtree_sums((~tree.is_split & (best != label))[:, None])[:, 0] == 0
        if is_all[0]:
            return f"Always {name}  ({_support(model, 0, label)})"
        if nodes := _largest_first(model, is_all & ~is_all[tree.nodes["parent"].clip(0)]):
            lines = [
                f"{text}  ({_support(model, node, label)})"
                for node, text in zip(nodes, rules_of(model, nodes[:most]), strict=False)
            ]
            parts.append(
                f"{name} when\n       " + "\n  or  ".join([*lines, *_left_unsaid(nodes, most)])
            )
    return "\n\n".join(parts)


def _largest_first(model: Model, chosen: NDArray[np.bool_]) -> list[int]:
    nodes = np.flatnonzero(chosen)
    return [
        int(node) for node in nodes[np.argsort(-model.tree.nodes["rows"][nodes], kind="stable")]
    ]


def _support(model: Model, node: int, label: int) -> str:
    rows = counted(model.tree.nodes["rows"][node], "row")
    return f"{percent(model.tree.answers[node, label])} of {rows}"


def _left_unsaid(nodes: list[int], most: int | None) -> list[str]:
    return [f"… {counted(len(nodes) - most, 'smaller rule')}"] if most and len(nodes) > most else []
