"""Finding the best splits of boosting's two newest leaves, with the columns shared among threads.

A share takes microseconds, so the threads, or hands, watch a flag instead of sleeping. The first
does any share that its hand has not begun, so it never waits for one that has no core to run on.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array, Record, helper, inlined, whole
from workbench.core.kernels.signals import read_flag, set_flag, swap_flag
from workbench.learners.kernels.histograms import (
    RIDGE,
    TIE,
    Bins,
    fill_histogram,
    note_cut,
    score_column,
    take_away,
)
from workbench.trees.kernels.layout import TreeArrays

STATE = np.dtype(
    [
        ("max_leaves", np.int64),
        ("max_depth", np.int64),
        ("min_leaf", np.float64),
        ("n_eligible", np.int64),  # Rows are sampled from the first so many.
        ("share", np.float64),
        ("lots", np.uint64),
        ("n_nodes", np.int64),
        ("n_tests", np.int64),
        ("n_entries", np.int64),
        ("waiting", np.int64),  # The node whose histogram is to be filled.
    ],
    align=True,
)
IDLE, _OFFERED, _BEGUN, DISMISSED = range(4)
FLAG_ROOM = 16  # So that no two flags share a cache line.


@bundled
class Bed(NamedTuple):
    """Room for growing one tree."""

    state: Array
    pairs: Array
    """(row, 2): gradients and curvatures."""
    columns: Array
    """Those that this tree may use."""
    buds: Array
    histograms: Array
    """(slot, column, bin, 2)."""
    tops: Array
    """(column, 2): the best scores of the waiting node and of its sibling."""
    ids: Array
    """uint32: the rows that were sampled, then the others. Each node has a run of both."""
    spare: Array
    sides: Array
    flags: Array
    """This and the rest have a line for each hand."""
    orders: Array
    sheets: Array


@inlined
def can_split(tree: TreeArrays, state: Record, index: int) -> bool:
    node = tree.nodes[max(index, 0)]
    return bool(index >= 0 and node.depth < state.max_depth and node.rows >= 2 * state.min_leaf)


@inlined
def _newest(state: Record) -> tuple[int, int]:
    """The waiting node and its sibling, which for the root is -1."""
    return state.waiting, state.waiting + 2 * (state.waiting & 1) - 1


@helper
def _do_share(bins: Bins, tree: TreeArrays, bed: Bed, hand: int) -> None:
    state, count, n_hands = bed.state[0], len(bed.columns), len(bed.flags)
    columns = bed.columns[count * hand // n_hands : count * (hand + 1) // n_hands]
    nodes, order, sheet = _newest(state), bed.orders[hand], bed.sheets[hand]
    waiting = bed.buds[nodes[0]]
    own = bed.histograms[waiting.slot]
    fill_histogram(bins.codes, bed.pairs, bed.ids[waiting.start : waiting.end], columns, own)
    for column in columns:
        for turn in range(2):
            if can_split(tree, state, nodes[turn]):
                bud = bed.buds[nodes[turn]]
                sums = bed.histograms[bud.slot, column]
                if turn:  # It has held the parent's.
                    take_away(sums, own[column])
                top = score_column(bins, whole(column), sums, order, sheet, bud, state.min_leaf)
                bed.tops[column, turn] = top


@inlined
def _take_offer(bins: Bins, tree: TreeArrays, bed: Bed, hand: int) -> None:
    if swap_flag(bed.flags[hand], 0, _OFFERED, _BEGUN) == _OFFERED:
        _do_share(bins, tree, bed, hand)
        set_flag(bed.flags[hand], 0, IDLE)


@inlined
def lend_a_hand(bins: Bins, tree: TreeArrays, bed: Bed, hand: int) -> None:
    flag = IDLE
    while flag != DISMISSED:
        flag = read_flag(bed.flags[hand], 0)
        if flag == _OFFERED:
            _take_offer(bins, tree, bed, hand)


@inlined
def dismiss_hands(bed: Bed) -> None:
    for hand in range(len(bed.flags)):
        set_flag(bed.flags[hand], 0, DISMISSED)


@inlined
def weigh_waiting(bins: Bins, tree: TreeArrays, bed: Bed) -> None:
    """Give it and its sibling their best splits. Ties go to the first column."""
    state = bed.state[0]
    for hand in range(len(bed.flags)):
        set_flag(bed.flags[hand], 0, _OFFERED)
    for hand in range(len(bed.flags)):
        _take_offer(bins, tree, bed, hand)
    for hand in range(len(bed.flags)):
        while read_flag(bed.flags[hand], 0) != IDLE:
            pass
    for turn, index in enumerate(_newest(state)):
        if not can_split(tree, state, index):
            continue
        bud, chosen = bed.buds[index], whole(-1)
        best = unsplit = bud.gradient * bud.gradient / (bud.curvature + RIDGE) * (1 + 1e-9)
        for column in bed.columns:
            if bed.tops[column, turn] > best * (1 + TIE):
                best, chosen = bed.tops[column, turn], whole(column)
        if chosen >= 0:
            sums, bud.gain = bed.histograms[bud.slot, chosen], best - unsplit
            note_cut(bins, chosen, sums, bed.orders[0], bed.sheets[0], bud, state.min_leaf)
