"""A conditional inference tree's choice: first the column, by a test, and only then its split."""

import math

from workbench.core.jit import Array, Kernel, helper, inlined, is_set, whole
from workbench.core.kernels.impurity import SQUARED_ERROR
from workbench.core.kernels.tails import log_chi_square_tail
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels.association import association, evidence_of, is_surer, note_result
from workbench.learners.kernels.buckets import gather, load_of, tally_levels
from workbench.learners.kernels.cuts import find_cut
from workbench.learners.kernels.grower import finish_node, next_node
from workbench.learners.kernels.layout import (
    ALL,
    FIRST_SLOT,
    KNOWN,
    LOW,
    SPREAD,
    WEIGHT,
    Levels,
    Search,
    Work,
)
from workbench.learners.kernels.loading import open_node
from workbench.learners.kernels.offers import beats, empty_side
from workbench.learners.kernels.sorting import code_of, place_of
from workbench.learners.kernels.subsets import find_subset
from workbench.learners.kernels.surrogates import add_binary_test, settle_thresholds
from workbench.learners.kernels.tasks import current_task
from workbench.trees.kernels.layout import Stop, TreeArrays

_LEAST_SHARE_A_SIDE = 0.01
_COLUMNS_TRIED = 2


@inlined
def _correlation(search: Search, values: Array, scaled: Array) -> tuple[float, int]:
    """Of the gathered numbers with the target: r² or η², and its degrees of freedom."""
    state, keys, loads, sums = search.state[0], search.keys[0], search.loads, search.sums
    low, mean = values[state.lowest] / 2, 0.0
    scale = 1 / max(values[state.highest] / 2 - low, 1e-300)
    for index in range(state.n_known):
        scaled[index] = (values[code_of(keys[index])] / 2 - low) * scale
        mean += loads[load_of(place_of(keys[index]), WEIGHT)] * scaled[index]
    mean, squares, spread = mean / state.known_weight, 0.0, 0.0
    first, second, is_wide = 0.0, 0.0, state.width > 2
    empty_side(search, LOW)
    for index in range(state.n_known):
        row, deviation = place_of(keys[index]), scaled[index] - mean
        squares += loads[load_of(row, WEIGHT)] * deviation * deviation
        first += loads[load_of(row, FIRST_SLOT)] * deviation
        second += loads[load_of(row, FIRST_SLOT + 1)] * deviation
        spread += loads[load_of(row, SPREAD)]
        if is_wide:
            sums[LOW, search.slots[row]] += loads[load_of(row, FIRST_SLOT)] * deviation
    if not is_wide:
        sums[LOW, 0], sums[LOW, 1] = first, second
    if state.criterion == SQUARED_ERROR:
        varied = spread - state.purity
        return sums[LOW, 0] * sums[LOW, 0] / (squares * varied) if varied > state.margin else 0.0, 1
    between, n_classes = 0.0, 0
    for slot in range(state.width):
        if sums[KNOWN, slot] > 0.0:
            between += sums[LOW, slot] * sums[LOW, slot] / sums[KNOWN, slot]
            n_classes += 1
    return between / squares, n_classes - 1


@helper
def _test_columns(columns: Columns, work: Work, search: Search, levels: Levels) -> int:
    """Leaves each one's test among the candidates, and returns how many are not constant."""
    task, state, n_tested = current_task(work), search.state[0], 0
    rows = work.ids[task.start : task.end]
    evidence = evidence_of(search, len(rows), work.rules[0])
    for column in range(len(columns.facts)):
        candidate = work.candidates[column]
        candidate.log_p = math.inf
        if is_set(work.cancel_flag):
            continue
        codes, size = columns.codes[column], columns.facts[column].size
        if columns.facts[column].kind == LEVELS:
            n_levels = tally_levels(search, levels, codes, size, rows)
            if n_levels < 2:
                continue
            for level in range(n_levels):
                levels.order[level] = level
            share, df, _ = association(search, levels.order[:n_levels])
            df *= n_levels - 1
        else:
            gather(search, codes, size, rows)
            if state.highest <= state.lowest:
                continue
            share, df = _correlation(search, columns.values[column], work.spare_shares)
        candidate.statistic, candidate.df = (state.known_weight * evidence - 1) * share, df
        candidate.log_p = log_chi_square_tail(candidate.statistic, float(df))
        n_tested += 1
    return n_tested


@inlined
def _of_the_least(log_p: float, n_tested: int) -> float:
    """Šidák's adjustment, 1 − (1 − p)ᵐ."""
    if log_p < -100:
        return log_p + math.log(n_tested)
    return math.log(-math.expm1(n_tested * math.log1p(-math.exp(log_p))))


@inlined
def _standardise_classes(search: Search, n_rows: int) -> None:
    """Then the squared error that a split saves is its χ²; with two classes, Gini's is too."""
    state, scales = search.state[0], search.sums[LOW]
    for slot in range(state.width):
        scales[slot] = math.sqrt(state.known_weight / (search.sums[KNOWN, slot] or state.weight))
        search.sums[ALL, slot] *= scales[slot]
        state.most_scale = max(state.most_scale, scales[slot])
    for place in range(n_rows):
        search.loads[load_of(place, FIRST_SLOT)] *= scales[search.slots[place]]
    state.criterion, state.is_whole = SQUARED_ERROR, False


@helper
def _split_by(
    columns: Columns, tree: TreeArrays, work: Work, search: Search, levels: Levels, column: int
) -> None:
    task, state, facts = current_task(work), search.state[0], columns.facts[column]
    node, rows, n_levels = tree.nodes[task.node], work.ids[task.start : task.end], whole(0)
    size = node.weight if state.by_weight else node.rows
    state.least = max(state.least, math.ceil(_LEAST_SHARE_A_SIDE * size))
    codes = columns.codes[column]
    if state.width > 2:
        gather(search, codes, facts.size, rows)
        _standardise_classes(search, len(rows))
    if facts.kind == LEVELS:
        n_levels = tally_levels(search, levels, codes, facts.size, rows)
        # All groupings, since a cut in the levels' order may leave a side too small.
        find_subset(search, levels, n_levels, n_levels > 1, 0.0)
    else:
        find_cut(search, codes, facts.size, rows, 0.0)
    if state.cut >= 0:
        work.candidates[column].cut, work.candidates[column].flipped = state.cut, False
        add_binary_test(columns, tree, work, levels, column, n_levels)
        settle_thresholds(columns, tree, whole(node.first_test), work.cursor[0].n_tests)
        node.n_children, node.gap_branch = 2, beats(state.known_weight, 2 * state.low_weight, 0.0)


@Kernel
def grow_conditional(
    columns: Columns, targets: Targets, tree: TreeArrays, work: Work, search: Search, levels: Levels
) -> None:
    while next_node(targets, tree, work, search):
        node = tree.nodes[current_task(work).node]
        n_tested = _test_columns(columns, work, search, levels)
        for turn in range(min(_COLUMNS_TRIED, n_tested)):
            best, least = whole(0), 1.0
            for column in range(len(columns.facts)):
                if is_surer(work.candidates[column].log_p, least):
                    best, least = column, work.candidates[column].log_p
            log_p = _of_the_least(least, n_tested)
            if log_p > math.log(work.rules[0].significance):
                node.stop = node.stop if turn else Stop.NOT_SIGNIFICANT.value
                break
            _split_by(columns, tree, work, search, levels, best)
            if node.n_children:
                note_result(tree.tests[node.first_test], work.candidates[best], log_p)
                break
            work.candidates[best].log_p = math.inf
            open_node(targets, tree, work, search)
        finish_node(columns, tree, work, search)
