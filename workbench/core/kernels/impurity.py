"""Impurity formulas, in the form that makes a split's gain a sum.

A group's weight times its impurity is `spread - purity`. The spread is a plain sum over rows
(their weight for Gini and error, their weighted squares for squared error, nothing for entropy),
so it cancels, and a split gains its branches' purities less its parent's. Gini is the squared
error of the class indicators, which is why the two share a formula.
"""

import math

from workbench.core.jit import Array, Kernel, inlined, unsigned

Sums = Array | tuple[float, float]

GINI, ENTROPY, ERROR, SQUARED_ERROR = range(4)
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "error": ERROR, "squared-error": SQUARED_ERROR}
CRITERIA["did"] = ENTROPY


@inlined
def n_log_n(amount: float, known: Array) -> float:
    """`amount * log2(amount)`, looked up in `known` when it is a small whole number."""
    if amount <= 0.0:
        return 0.0
    if amount < len(known) and int(amount) == amount:
        return float(known[unsigned(int(amount))])
    return amount * math.log2(amount)


@inlined
def term_of(criterion: int, amount: float, logs: Array) -> float:
    """What one slot adds towards a purity, by any criterion but error."""
    return n_log_n(amount, logs) if criterion == ENTROPY else amount * amount


@inlined
def from_terms(
    criterion: int, first: float, second: float, part_weight: float, rest_weight: float, logs: Array
) -> tuple[float, float]:
    """The purities of a part and of the rest, from the sums of their terms."""
    if criterion == ENTROPY:
        return first - n_log_n(part_weight, logs), second - n_log_n(rest_weight, logs)
    # An empty side's weight can be a rounding error rather than zero.
    least = 1e-13 * (part_weight + rest_weight)
    return first / max(part_weight, least), second / max(rest_weight, least)


@inlined
def purities(
    criterion: int, part: Sums, total: Sums, part_weight: float, rest_weight: float, logs: Array
) -> tuple[float, float]:
    """The purity of a part and of the rest, from sums per class (or one sum of the target)."""
    first, second = 0.0, 0.0
    if criterion == ERROR:
        for slot in range(len(total)):
            first = max(first, part[slot])
            second = max(second, total[slot] - part[slot])
        return first, second
    for slot in range(len(total)):
        first += term_of(criterion, part[slot], logs)
        second += term_of(criterion, total[slot] - part[slot], logs)
    return from_terms(criterion, first, second, part_weight, rest_weight, logs)


@inlined
def class_impurity(criterion: int, weights: Array, total: float, logs: Array) -> float:
    purity = purities(criterion, weights, weights, total, 0.0, logs)[0] / total
    return max((0.0 if criterion == ENTROPY else 1.0) - purity, 0.0)


@Kernel
def impurities_of(criterion: int, weights: Array, logs: Array, impurities: Array) -> None:
    """Of each line of (node, class) weights."""
    for node in range(len(weights)):
        total = 0.0
        for weight in weights[node]:
            total += weight
        impurities[node] = class_impurity(criterion, weights[node], total, logs)
