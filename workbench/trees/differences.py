"""Where trees that were grown on the same rows ask the same question, and where they part."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations

from workbench.core.wording import quoted
from workbench.trees.branches import Condition, child_conditions
from workbench.trees.model import Model


class Likeness(IntEnum):
    SAME = 0
    OTHER_CUT = 1
    DIFFERENT = 2


@dataclass(frozen=True)
class Mark:
    likeness: Likeness
    """To the tree that is most like this one here, so that the odd one out stands out."""
    notes: tuple[str, ...]


def mark_differences(models: Mapping[str, Model]) -> dict[str, dict[int, Mark]]:
    """Marks each split that another tree reaches by the same conditions."""
    marks: dict[str, dict[int, Mark]] = {name: {} for name in models}
    for names in combinations(models, 2):
        for nodes, likeness in _counterparts(models[names[0]], models[names[1]]):
            for ours, theirs in ((0, 1), (1, 0)):
                name, node, other = names[ours], nodes[ours], names[theirs]
                if models[name].tree.is_split[node]:
                    old = marks[name].get(node, Mark(likeness, ()))
                    note = _note(other, models[other], nodes[theirs], likeness)
                    marks[name][node] = Mark(min(old.likeness, likeness), (*old.notes, note))
    return marks


def _asked(model: Model, node: int) -> str | None:
    return model.predictors[model.tree.asked[node]].name if model.tree.is_split[node] else None


def _note(name: str, model: Model, node: int, likeness: Likeness) -> str:
    if likeness is Likeness.SAME:
        return f"{name} asks the same question here."
    if (column := _asked(model, node)) is None:
        return f"{name} stops here."
    how = ", but divides it differently" if likeness is Likeness.OTHER_CUT else " instead"
    return f"{name} asks about {quoted(column)}{how}."


def _counterparts(first: Model, second: Model) -> Iterator[tuple[tuple[int, int], Likeness]]:
    # With each pair of nodes, how many rows with gaps the two trees may have placed differently.
    waiting = [((0, 0), 1e-6)]
    while waiting:
        nodes, slack = waiting.pop()
        asked = _asked(first, nodes[0])
        if asked is None or asked != _asked(second, nodes[1]):
            yield nodes, Likeness.DIFFERENT
            continue
        slack += max(
            model.tree.nodes["gap_rows"][n] for model, n in zip((first, second), nodes, strict=True)
        )
        ours, theirs = _branches(first, nodes[0]), _branches(second, nodes[1])
        pairs = _paired(ours, theirs, slack)
        yield nodes, Likeness.SAME if len(pairs) == len(ours) == len(theirs) else Likeness.OTHER_CUT
        gaps = zip(_gap_children(first, nodes[0]), _gap_children(second, nodes[1]), strict=False)
        waiting += [(pair, slack) for pair in (*pairs, *gaps)]


def _gap_children(model: Model, node: int) -> list[int]:
    conditions = zip(model.tree.children(node), child_conditions(model.tree, node), strict=True)
    return [child for child, condition in conditions if condition.is_gap]


@dataclass(frozen=True)
class _Branch:
    node: int
    condition: Condition
    levels: frozenset[str] | None
    rows_before: float
    rows_up_to: float


def _branches(model: Model, node: int) -> list[_Branch]:
    """Without a branch for gaps, which is a learner's habit rather than its question."""
    branches, reached = [], 0.0
    for child, condition in zip(
        model.tree.children(node), child_conditions(model.tree, node), strict=True
    ):
        if not condition.is_gap:
            names = model.predictors[condition.column].levels
            levels = (
                None
                if condition.levels is None
                else frozenset(names[each] for each in condition.levels)
            )
            before = reached
            reached += model.tree.nodes["rows"][child]
            branches.append(_Branch(child, condition, levels, before, reached))
    return branches


def _paired(ours: list[_Branch], theirs: list[_Branch], slack: float) -> list[tuple[int, int]]:
    """Ranges are the same if they take the same rows: '≤ 2' and '≤ 2.5' may well do."""
    if ours[0].levels is not None:
        by_levels = {branch.levels: branch.node for branch in theirs}
        return [(each.node, by_levels[each.levels]) for each in ours if each.levels in by_levels]

    def agree(one: _Branch, other: _Branch) -> bool:
        low, high = one.rows_before - other.rows_before, one.rows_up_to - other.rows_up_to
        return _same_limit(one.condition.low, other.condition.low, low, slack) and _same_limit(
            one.condition.high, other.condition.high, high, slack
        )

    return [(one.node, other.node) for one in ours for other in theirs if agree(one, other)]


def _same_limit(first: float, second: float, rows_between: float, slack: float) -> bool:
    """Rows with gaps blur the counts, so then only a whole number and its half are the same."""
    is_half_apart = abs(first - second) == 0.5 and min(first, second) % 1 == 0
    return first == second or abs(rows_between) <= (slack if is_half_apart else 1e-6)
