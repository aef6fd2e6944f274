"""Impurity formulas, in the form that makes a split's gain a sum.

A group's weight times its impurity is `spread - purity`. The spread is a plain sum over rows
(their weight for Gini and error, their weighted squares for squared error, nothing for entropy),
so it cancels, and a split gains its branches' purities less its parent's. Gini is the squared
error of the class indicators, which is why the two share a formula.
"""

import math

from workbench.core.jit import Array, Kernel, inlined, unsigned, whole

Sums = Array | tuple[float, ...]

GINI, ENTROPY, ERROR, SQUARED_ERROR = range(4)
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "error": ERROR, "squared-error": SQUARED_ERROR}
CRITERIA["did"] = ENTROPY


@inlined
def greater(first: float, second: float) -> float:
    """One instruction, which `max` is not. If the first is NaN, it gives the second."""
    return first if first > second else second


@inlined
def n_log_n(amount: float, known: Array) -> float:
    """`amount * log2(amount)`, looked up in `known` when it is a small whole number."""
    place = unsigned(int(amount))
    if place < unsigned(len(known)) and whole(place) == amount:
        return float(known[place])
    return amount * math.log2(amount) if amount > 0.0 else 0.0


@inlined
def with_term(criterion: int, terms: float, amount: float, logs: Array) -> float:
    """A purity comes from one term for each slot. This takes in a slot that holds `amount`."""
    if criterion == ERROR:
        return greater(terms, amount)
    return terms + (n_log_n(amount, logs) if criterion == ENTROPY else amount * amount)


@inlined
def with_more(criterion: int, terms: float, held: float, amount: float, logs: Array) -> float:
    """The terms, once a slot that `held` so much has `amount` more."""
    if criterion == ERROR:
        return greater(terms, held + amount)
    return terms + (
        with_term(criterion, 0.0, held + amount, logs) - with_term(criterion, 0.0, held, logs)
    )


@inlined
def from_terms(
    criterion: int, terms: float, weight: float, whole_weight: float, logs: Array
) -> float:
    """The purity of a part of the whole."""
    if criterion == ERROR:
        return terms
    if criterion == ENTROPY:
        return terms - n_log_n(weight, logs)
    # An empty side's weight can be a rounding error rather than zero.
    return terms / greater(weight, 1e-13 * whole_weight)


@inlined
def purities(
    criterion: int, part: Sums, total: Sums, part_weight: float, rest_weight: float, logs: Array
) -> tuple[float, float]:
    """The purity of a part and of the rest, from sums per class (or one sum of the target)."""
    first, second, weight = 0.0, 0.0, part_weight + rest_weight
    for slot in range(len(total)):
        first = with_term(criterion, first, part[slot], logs)
        second = with_term(criterion, second, total[slot] - part[slot], logs)
    first = from_terms(criterion, first, part_weight, weight, logs)
    return first, from_terms(criterion, second, rest_weight, weight, logs)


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
