"""The best next rule of a decision list: one condition, whose rows then get their answer.

Rules are judged in bits: those that name the rule, those that then tell its rows' classes, and a
share of those that the other rows' classes would take. That share is the `doubt` that later rules
will do better. With little doubt, small pure rules win; with much, the most telling split does.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array, Kernel, Record, helper, inlined, is_set, unsigned, whole
from workbench.core.kernels.impurity import n_log_n
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.multipliers import log_choose
from workbench.learners.kernels.sorting import sort_by_score
from workbench.learners.kernels.subsets import MOST_ORDERINGS

RULE = np.dtype(
    [
        ("doubt", np.float64),
        ("score", np.float64),
        ("naming", np.float64),
        ("own", np.float64),  # The bits of its rows' classes.
        ("rest", np.float64),
        ("column", np.int64),
        ("cut", np.int64),  # Within the order being scanned, or -1.
        ("is_low", np.bool_),
    ],
    align=True,
)
TERMS = np.dtype(
    [
        ("price", np.float64),
        ("min_leaf", np.float64),
        ("class_price", np.float64),
        ("column", np.int64),
    ],
    align=True,
)
_ALL, _TAKEN, _LEFT = range(3)


@bundled
class Bench(NamedTuple):
    terms: Array
    logs: Array
    table: Array
    """(code, class) weights, with the rows last."""
    sums: Array
    order: Array
    scores: Array
    rules: Array
    """The best `RULE` at each doubt."""
    taken: Array
    """(doubt, code): whether that rule holds for the code."""


@inlined
def bits_of(sums: Array, logs: Array, terms: Record) -> float:
    """The classes' entropy, and a price for each share that must be stated."""
    total, bits, n_present = 0.0, 0.0, 0
    for label in range(len(sums) - 1):
        if sums[label] > 1e-9:
            total, n_present = total + sums[label], n_present + 1
            bits -= n_log_n(sums[label], logs)
    stated = terms.class_price * n_present * (n_log_n(sums[-1] + 1, logs) / (sums[-1] + 1))
    return float(bits + n_log_n(total, logs) + stated)


@Kernel
def bits_of_each(counts: Array, terms: Array, logs: Array, bits: Array) -> None:
    for line in range(len(counts)):
        bits[line] = bits_of(counts[line], logs, terms[0])


@helper
def _scan(bench: Bench, count: int, gap: int, naming: float, has_levels: bool) -> None:
    """Each cut in the order, with either side as the rule. A `gap` code goes with the low side."""
    sums, order, terms = bench.sums, bench.order, bench.terms[0]
    for cell in range(sums.shape[1]):
        sums[_TAKEN, cell] = bench.table[gap, cell] if gap >= 0 else 0.0
    for place in range(count - 1):
        for cell in range(sums.shape[1]):
            sums[_TAKEN, cell] += bench.table[unsigned(order[place]), cell]
            sums[_LEFT, cell] = sums[_ALL, cell] - sums[_TAKEN, cell]
        if min(sums[_TAKEN, -1], sums[_LEFT, -1]) < terms.min_leaf:
            continue
        low, high = (
            bits_of(sums[_TAKEN], bench.logs, terms),
            bits_of(sums[_LEFT], bench.logs, terms),
        )
        # At a discount, the best of all the groupings of many levels would pay even on noise.
        grouping = log_choose(count, place + 1) / math.log(2) - 1 if has_levels else 0.0
        price = terms.price * naming + max(terms.price, 1) * grouping
        own, rest = min(low, high), max(low, high)
        for rule in bench.rules:
            score = price + own + rule.doubt * rest
            if score < rule.score - 1e-9:
                rule.score, rule.naming, rule.own, rule.rest = score, price, own, rest
                rule.cut, rule.is_low = place, low <= high
    for index in range(len(bench.rules)):
        rule, taken = bench.rules[index], bench.taken[index]
        if rule.cut < 0:
            continue
        # A range holds its absent values too, as rows of a dropped rule may bring them.
        for code in range(len(taken)):
            taken[code] = not has_levels and (code <= order[rule.cut] or code == gap) == rule.is_low
        for place in range(count):
            taken[order[place]] = (place <= rule.cut) == rule.is_low
        rule.column, rule.cut = terms.column, -1


@inlined
def _try_column(columns: Columns, bench: Bench, column: int) -> None:
    table, size, count = bench.table, columns.facts[column].size, 0
    for code in range(size + 1):
        bench.order[count] = code
        count += table[code, -1] > 0.0
    naming, totals = math.log2(2 * len(columns.facts)), bench.sums[_ALL, :-1]
    if count < 2:
        return
    if columns.facts[column].kind != LEVELS or columns.facts[column].is_ordered:
        naming += math.log2(count - 1)
        _scan(bench, count, whole(-1), naming, count < 0)
        if table[size, -1] > 0.0:
            _scan(bench, count - 1, size, naming, count < 0)
        return
    for label in range(len(totals)):
        heavier = 0
        for other in range(len(totals)):
            heavier += (totals[other], label) > (totals[label], other)
        if totals[label] > 0.0 and heavier < (
            MOST_ORDERINGS if len(totals) > 2 and count > 2 else 1
        ):
            for code in bench.order[:count]:
                weight = 0.0
                for other in range(len(totals)):
                    weight += table[code, other]
                bench.scores[code] = table[code, label] / weight
            sort_by_score(bench.order, bench.scores, count)
            _scan(bench, count, whole(-1), naming, count > 0)


@Kernel
def find_rules(
    columns: Columns, targets: Targets, rows: Array, bench: Bench, cancel_flag: Array
) -> None:
    """The targets' `numbers` are how many rows each row stands for."""
    table, totals = bench.table, bench.sums[_ALL]
    for rule in bench.rules:
        rule.score, rule.column, rule.cut = math.inf, -1, -1
    for cell in range(len(totals)):
        totals[cell] = 0.0
    for row in rows:
        totals[targets.classes[row]] += targets.weights[row]
        totals[-1] += targets.numbers[row]
    last = unsigned(len(totals) - 1)
    for column in range(len(columns.facts)):
        if is_set(cancel_flag):
            return
        codes = columns.codes[column]
        for code in range(columns.facts[column].size + 1):
            for cell in range(len(totals)):
                table[code, cell] = 0.0
        for row in rows:
            table[codes[row], targets.classes[row]] += targets.weights[row]
            table[codes[row], last] += targets.numbers[row]
        bench.terms[0].column = column
        _try_column(columns, bench, column)
