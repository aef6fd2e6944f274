"""A decision list as a ladder: the rows left over run down a rail, with a rule on each rung."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.jit import Array

_RUNG, _BETWEEN_RUNGS = 26.0, 12.0
_MOST_SPARE_GAP = 8.0


def ladder_boxes(places: Array, sizes: Floats, ends_in_leaf: bool, spare_gap: float) -> Floats:
    """(place, 4) boxes. A rung's two cards become one level; the default stands among the rules."""
    turns = np.arange(len(places))
    places["level"] = levels = turns // 2
    is_rule = (turns % 2 == 1) | ((turns == turns[-1]) & ends_in_leaf)
    rail, rules = (sizes[side, 0].max(initial=0) for side in (~is_rule, is_rule))
    heights = np.maximum.reduceat(sizes[:, 1], turns[::2])
    pitches = heights + _BETWEEN_RUNGS + min(spare_gap, _MOST_SPARE_GAP)
    lefts, tops = is_rule * (rail + _RUNG) * bool(rail), np.cumsum(pitches) - pitches
    return np.column_stack([lefts, tops[levels], np.where(is_rule, rules, rail), heights[levels]])


def ladder_edges(parents: Floats, children: Floats) -> Floats:
    """(edge, point, x and y): down the rail, along a rung, or round the last corner."""
    start, end = (boxes[:, :2] + boxes[:, 2:] / 2 for boxes in (parents, children))
    corner = np.column_stack([start[:, 0], end[:, 1]])
    turn = np.minimum(np.abs(end - start).min(axis=1, keepdims=True), _BETWEEN_RUNGS)
    return np.stack([start, corner - turn * (0, 1), corner, corner, corner + turn * (1, 0), end], 1)
