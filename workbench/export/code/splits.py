"""Which rows take each way out of a split: `branch_for` as conditions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.data.columns import Kind
from workbench.export.code.expressions import (
    FALSE,
    TRUE,
    Expr,
    Op,
    all_of,
    among,
    any_of,
    call,
    case,
    is_gap,
)
from workbench.trees.branches import Condition, conditions_of_test
from workbench.trees.kernels.layout import EACH_LEVEL, EMPTY, UNKNOWN
from workbench.trees.model import Model


@dataclass(frozen=True)
class _Test:
    value: Expr
    ways: dict[int, Expr]
    can_tell: Expr


def ways_out(model: Model, values: Sequence[Expr], node: int) -> dict[int, Expr]:
    """The condition of each branch, `EMPTY` and `BLEND` included. Every row meets just one."""
    record = model.tree.nodes[node]
    first, gap_branch = int(record["first_test"]), int(record["gap_branch"])
    tests = [_test(model, values, first + place) for place in range(record["n_tests"])]
    branches = sorted({gap_branch, *(branch for test in tests for branch in test.ways)})
    return {branch: _leads_to(branch, tests, gap_branch) for branch in branches}


def _leads_to(branch: int, tests: Sequence[_Test], gap_branch: int) -> Expr:
    condition = TRUE if branch == gap_branch else FALSE
    for test in reversed(tests):
        own = test.ways.get(branch, FALSE)
        if condition is FALSE:
            condition = own
        elif condition is TRUE and test.can_tell.op is Op.IS_KNOWN:
            condition = any_of([own, is_gap(test.value)])
        else:
            condition = case([(test.can_tell, own)], condition)
    return condition


def _test(model: Model, values: Sequence[Expr], index: int) -> _Test:
    column, kind, *_ = model.tree.arrays.tests[index].tolist()
    value = values[column]
    levels = model.predictors[column].levels
    limit = Op.MOMENT if model.predictors[column].kind is Kind.DATE else Op.LIMIT
    conditions = [pair for pair in conditions_of_test(model.tree, index) if pair[0] != UNKNOWN]
    ways: dict[int, Expr] = {}
    for branch, each in conditions:
        if each.levels is None:
            ways[branch] = any_of([ways.get(branch, FALSE), _in_range(value, each, limit)])
        else:
            ways[branch] = among(value, [levels[level] for level in each.levels])
    listed = [levels[level] for _, each in conditions for level in each.levels or ()]
    can_tell = call(Op.IS_KNOWN, value)
    if len(listed) < len(levels) and kind == EACH_LEVEL:
        is_unlisted = all_of([can_tell, call(Op.NOT, among(value, listed))])
        ways[EMPTY] = any_of([ways.get(EMPTY, FALSE), is_unlisted])
    elif len(listed) < len(levels):
        can_tell = among(value, listed)
    return _Test(value, ways, can_tell)


def _in_range(value: Expr, condition: Condition, limit: Op) -> Expr:
    sides = ((Op.ABOVE, condition.low), (Op.AT_MOST, condition.high))
    tests = [call(op, value, Expr(limit, detail=end)) for op, end in sides if math.isfinite(end)]
    return all_of(tests or [call(Op.IS_KNOWN, value)])
