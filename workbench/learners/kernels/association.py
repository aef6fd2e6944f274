"""What the learners that go by tests share: how strongly groups of rows differ in the target."""

from workbench.core.jit import Array, Record, helper, inlined
from workbench.core.kernels.impurity import SQUARED_ERROR
from workbench.learners.kernels.buckets import bucket_at, load_of
from workbench.learners.kernels.layout import FIRST_SLOT, SPREAD, WEIGHT, Search


@helper
def evidence_of(search: Search, n_rows: int, rules: Record) -> float:
    """How many independent rows a unit of weight is worth: Kish's effective size, unless counts."""
    if rules.weights_are_counts or rules.unweighted:
        return 1.0
    squares = 0.0
    for place in range(n_rows):
        squares += search.loads[load_of(place, WEIGHT)] ** 2
    return float(search.state[0].weight / squares)


@helper
def association(search: Search, groups: Array) -> tuple[float, int, float]:
    """Of these buckets: χ² for each row, or the share of the squares that lies between them.

    With it come the target's degrees of freedom, and the buckets' weight.
    """
    state, weight, spread, share, n_classes = search.state[0], 0.0, 0.0, 0.0, 0
    for group in groups:
        weight += bucket_at(search, group)[WEIGHT]
        spread += bucket_at(search, group)[SPREAD]
    for slot in range(state.width):
        total, purity = 0.0, 0.0
        for group in groups:
            bucket = bucket_at(search, group)
            total += bucket[FIRST_SLOT + slot]
            purity += bucket[FIRST_SLOT + slot] * bucket[FIRST_SLOT + slot] / bucket[WEIGHT]
        if state.criterion == SQUARED_ERROR:
            squares = spread - total * total / weight
            is_varied = squares > 1e-12 * spread
            return (purity - total * total / weight) / squares if is_varied else 0.0, 1, weight
        if total > 0.0:
            share, n_classes = share + purity / total, n_classes + 1
    return max(share - 1, 0.0), n_classes - 1, weight


@inlined
def is_surer(log_p: float, best: float) -> bool:
    """Ties go to whatever came first."""
    return log_p < best + 1e-10 * best - 1e-13


@inlined
def note_result(test: Record, candidate: Record, log_p: float) -> None:
    test.statistic, test.df, test.log_p = candidate.statistic, candidate.df, log_p
