"""CHAID's choice: merge each column's levels while they are alike, then take the surest column.

Numbers arrive already binned. `levels.order` lists the groups, each by the bucket that holds its
sums, and `levels.sides` gives each level's group.
"""

import math

from workbench.core.jit import Array, Kernel, Record, helper, inlined, is_set, whole
from workbench.core.kernels.impurity import SQUARED_ERROR
from workbench.core.kernels.tails import log_chi_square_tail, log_f_tail
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.association import association, evidence_of, is_surer, note_result
from workbench.learners.kernels.buckets import bucket_at
from workbench.learners.kernels.grower import finish_node, next_node
from workbench.learners.kernels.id3 import tally_with_gaps
from workbench.learners.kernels.layout import FIRST_SLOT, ROWS, WEIGHT, Levels, Search, Work
from workbench.learners.kernels.multipliers import (
    FLOATING,
    FREE,
    ORDERED,
    log_groupings,
    log_groupings_met,
)
from workbench.learners.kernels.sorting import sort_by_score
from workbench.learners.kernels.tasks import add_entry, add_test, current_task
from workbench.trees.kernels.layout import GROUPS, THRESHOLDS, Stop, TreeArrays

MOST_GROUPS = 40


@helper
def _test(search: Search, groups: Array) -> tuple[float, float, int]:
    """That the groups are alike: log p, the statistic, and its degrees of freedom."""
    share, df, weight = association(search, groups)
    df, size = df * (len(groups) - 1), weight * search.state[0].evidence
    if search.state[0].criterion != SQUARED_ERROR:
        return log_chi_square_tail(share * size, float(df)), share * size, df
    within = size - len(groups)
    return log_f_tail(share, float(df), within), share / df * within / max(1 - share, 1e-15), df


@helper
def _pour(search: Search, source: int, target: int) -> None:
    for cell in range(search.state[0].stride):
        bucket_at(search, target)[cell] += bucket_at(search, source)[cell]


@inlined
def _pool(search: Search, levels: Levels, n_levels: int, manner: int) -> int:
    """Too many levels to compare in pairs go into runs of even weight. Returns how many groups."""
    state, count, reached, run = search.state[0], 0, 0.0, -1
    for level in range(n_levels):
        levels.order[level] = levels.sides[level] = level
    if n_levels <= MOST_GROUPS:
        return n_levels
    if manner == FREE:
        for level in range(n_levels):
            bucket, top = bucket_at(search, level), 0
            for slot in range(state.width if state.width > 2 else 0):
                top = slot if bucket[FIRST_SLOT + slot] > bucket[FIRST_SLOT + top] else top
            levels.scores[level] = top + bucket[FIRST_SLOT + top] / bucket[WEIGHT] / 2
        sort_by_score(levels.order, levels.scores, n_levels)
    for place in range(n_levels):
        level = levels.order[place]
        weight = bucket_at(search, level)[WEIGHT]
        own = int((reached + weight / 2) / state.weight * (MOST_GROUPS - 1))
        if manner == FREE and 2 < state.width <= MOST_GROUPS // 2:
            own = own // 2 + int(levels.scores[level])  # No run spans two commonest classes.
        if own > run or (manner == FLOATING and place == n_levels - 1):
            levels.order[count], count, run = level, count + 1, own
        else:
            levels.sides[level] = levels.order[count - 1]
            _pour(search, level, levels.sides[level])
        reached += weight
    return count


@inlined
def _is_small(search: Search, group: int) -> bool:
    state = search.state[0]
    return bool(bucket_at(search, group)[WEIGHT if state.by_weight else ROWS] < state.least)


@helper
def _likest(
    search: Search, groups: Array, manner: int, pair: Array, only_small: bool
) -> tuple[int, int, float]:
    """The places of the two groups that may join and differ least, and their log p."""
    best = whole(0), whole(1), -math.inf
    for first in range(len(groups)):
        for second in range(first + 1, len(groups)):
            pair[0], pair[1] = groups[first], groups[second]
            is_near = second == first + 1 or (manner == FLOATING and second == len(groups) - 1)
            has_small = _is_small(search, pair[0]) or _is_small(search, pair[1])
            if (is_near or manner == FREE) and (has_small or not only_small):
                log_p = _test(search, pair)[0]
                if is_surer(best[2], log_p):
                    best = first, second, log_p
    return best


@helper
def _group(
    columns: Columns, work: Work, search: Search, levels: Levels, column: int, wanted: int
) -> int:
    """Merge down to the `wanted` groups; or for 0, leave the best count in the candidate's `cut`.

    Returns the number of levels.
    """
    rules, facts, candidate = work.rules[0], columns.facts[column], work.candidates[column]
    n_levels = tally_with_gaps(columns, work, search, levels, column)
    manner = FLOATING if levels.codes[n_levels - 1] == facts.size else ORDERED
    now = manner = FREE if facts.kind == LEVELS and not facts.is_ordered else manner
    count, pair = _pool(search, levels, n_levels, manner), work.offsets[:2]
    if not wanted:
        candidate.cut, candidate.log_p = 0, 1.0
    while count > max(wanted, 1):
        groups, has_small = levels.order[:count], False
        for group in groups:
            has_small |= _is_small(search, group)
        first, second, log_p = _likest(search, groups, now, pair, count < 0)
        are_apart = count == 2 or (log_p <= math.log(rules.merging) and not rules.exhaustive)
        if has_small and are_apart:
            first, second, _ = _likest(search, groups, now, pair, has_small)
        elif not has_small and not wanted and (are_apart or rules.exhaustive):
            _offer(candidate, count, _test(search, groups))
            if are_apart:
                break
        _pour(search, groups[second], groups[first])
        for level in range(n_levels):
            if levels.sides[level] == groups[second]:
                levels.sides[level] = groups[first]
        for place in range(second, count - 1):
            groups[place] = groups[place + 1]
        count -= 1
        now = ORDERED if now == FLOATING and second == count else now
    if not wanted and candidate.cut and rules.bonferroni:
        ways = log_groupings(manner, n_levels, candidate.cut, work.branch_weights)
        candidate.log_p += max(ways, log_groupings_met(manner, n_levels) * rules.exhaustive)
    return n_levels


@inlined
def _offer(candidate: Record, count: int, result: tuple[float, float, int]) -> None:
    if not candidate.cut or is_surer(result[0], candidate.log_p):
        candidate.cut = count
        candidate.log_p, candidate.statistic, candidate.df = result


@inlined
def _write_split(
    columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels, column: int
) -> None:
    """Branches come in the order of their first levels."""
    cursor, node = work.cursor[0], tree.nodes[current_task(work).node]
    facts, branches, heaviest = columns.facts[column], levels.order, 0.0
    n_levels = _group(columns, work, search, levels, column, work.candidates[column].cut)
    n_known = n_levels - (levels.codes[n_levels - 1] == facts.size)
    add_test(tree, cursor, node, column, GROUPS if facts.kind == LEVELS else THRESHOLDS)
    for level in range(n_levels):
        branches[level] = -1
    for level in range(n_levels):
        group = levels.sides[level]
        if branches[group] < 0:
            branches[group], node.n_children = node.n_children, node.n_children + 1
        if bucket_at(search, group)[WEIGHT] > heaviest or level == n_known:
            node.gap_branch, heaviest = branches[group], bucket_at(search, group)[WEIGHT]
        key, is_last = columns.values[column, levels.codes[level]], level == n_known - 1
        if level < n_known and facts.kind == LEVELS:
            add_entry(tree, cursor, key, branches[group])
        elif is_last or (level < n_known and levels.sides[level + 1] != group):
            add_entry(tree, cursor, math.inf if is_last else key, branches[group])
    tree.tests[node.first_test].lists_gaps = n_known < n_levels


@Kernel
def grow_chaid(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    rules = work.rules[0]
    while next_node(targets, tree, work, search):
        task, best = current_task(work), whole(-1)
        node = tree.nodes[task.node]
        search.state[0].evidence = evidence_of(search, task.end - task.start, rules)
        for column in range(len(columns.facts)):
            if is_set(work.cancel_flag):
                break
            _group(columns, work, search, levels, column, whole(0))
            candidate = work.candidates[column]
            candidate.log_p = min(candidate.log_p, 0.0)
            if candidate.cut and (
                best < 0 or is_surer(candidate.log_p, work.candidates[best].log_p)
            ):
                best = column
        if best >= 0 and work.candidates[best].log_p <= math.log(rules.significance):
            _write_split(columns, tree, work, search, levels, best)
            chosen = work.candidates[best]
            note_result(tree.tests[node.first_test], chosen, chosen.log_p)
        elif best >= 0:
            node.stop = Stop.NOT_SIGNIFICANT.value
        finish_node(columns, tree, work, search)
