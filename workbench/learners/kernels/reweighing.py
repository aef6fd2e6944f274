"""The weights that each tree of bagging or AdaBoost gets."""

import math

from workbench.core.jit import Array, Kernel, unsigned
from workbench.core.kernels.impurity import greater
from workbench.core.kernels.lots import draw
from workbench.data.kernels.layout import Targets

_LEAST_WEIGHT = 1e-12  # Of a row, beside a mean of one.


@Kernel
def resample(
    lots: Array, rows: Array, weights: Array, times: Array, drawn: Array, heavier: Array
) -> int:
    """Count the `times` that each row is drawn, list those `drawn`, and return their number."""
    count = 0
    for _ in range(len(rows)):
        times[unsigned(int(draw(lots[0]) * len(rows)))] += 1
    for place in range(len(rows)):
        drawn[unsigned(count)] = row = rows[place]
        heavier[row] = weights[row] * times[place]
        count += times[place] > 0
    return count


@Kernel
def note_leaves(nodes: Array, ids: Array, starts: Array, leaves: Array) -> None:
    """Of each row, from the order in which a grower of whole rows has left them."""
    starts[0] = 0
    for index in range(len(nodes)):
        node, start = nodes[index], starts[index]
        for child in range(node.first_child, node.first_child + node.n_children):
            starts[child], start = start, start + int(nodes[child].rows)
        for row in ids[start : start + int(node.rows) * (node.n_children == 0)]:
            leaves[row] = index


@Kernel
def note_misses(
    answers: Array, leaves: Array, targets: Targets, rows: Array, are_numbers: bool, misses: Array
) -> tuple[float, float, float]:
    """For each row, 1 if its leaf's answer is the wrong class, or the size of the error.

    Returns their weighted sum, the rows' weight, and the largest.
    """
    total, weight, largest = 0.0, 0.0, 0.0
    for place in range(len(rows)):
        row, answer = rows[place], answers[leaves[place]]
        miss = abs(answer - (targets.numbers[row] if are_numbers else targets.classes[row]))
        misses[place] = miss = miss if are_numbers or miss < 1.0 else 1.0
        total, weight = total + miss * targets.weights[row], weight + targets.weights[row]
        largest = greater(miss, largest)
    return total, weight, largest


@Kernel
def reweigh(weights: Array, rows: Array, misses: Array, say: float, are_numbers: bool) -> None:
    """Lighten the rows by how far they are from a miss of 1, and keep their total weight."""
    if_right, before, after = math.exp(-say), 0.0, 0.0
    for place in range(len(rows)):
        miss, weight = misses[place], weights[rows[place]]
        factor = math.exp(say * (miss - 1)) if are_numbers else greater(miss, if_right)
        weights[rows[place]] = weight * factor
        before, after = before + weight, after + weight * factor
    for row in rows:
        weights[row] = greater(weights[row] * (before / after), _LEAST_WEIGHT)
