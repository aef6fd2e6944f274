"""The tree of one or two levels with the fewest errors, and the bounds that deeper searches use.

Every possible split is a cut in some order of the rows. A side's least cost never falls as rows
join it, and rises by no more than their weight, so each cut that is tried bounds its neighbours
(after Brită, van der Linden and Demirović, 2025). Sixteen cuts are tried in one pass.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array, Kernel, helper, inlined, is_set, unsigned, whole

CUT = np.dtype(
    [
        ("order", np.int32),
        ("rank", np.int32),  # The highest on the low side.
        ("place", np.int32),  # Neighbours' places differ by one.
        ("before", np.int32),  # The weight of the low side.
        ("low", np.float64),  # What the sides cost at least.
        ("high", np.float64),
    ],
    align=True,
)
AT_ONCE = 16
LANES = 2 * AT_ONCE  # A lane for each side of each cut.
TOLERANCE = 1e-6
_HELD, _BEST, _OF_CLASSES = 0, LANES, 2 * LANES


@bundled
class Ground(NamedTuple):
    """The rows of one search."""

    ranks: Array
    """int32 (order, row)."""
    orders: Array
    """uint32 (order, place): the rows by rank."""
    classes: Array
    weights: Array
    """int32, so that eight lanes add in one instruction, and exactly."""
    totals: Array
    """Scratch: each class's weight."""
    stop_flag: Array
    cancel_flag: Array


@bundled
class Desk(NamedTuple):
    """Scratch space about some of those rows."""

    lined: Array
    """uint32 (order, place): twice the row, and one more if the next has another rank."""
    cuts: Array
    picks: Array
    sides: Array
    """uint32 per row: a bit for each lane that holds it."""
    lanes: Array
    scores: Array
    """int32 (2, lane): the most weight that one leaf gets right, and that two do."""


@helper
def _line_up(ground: Ground, desk: Desk, members: Array, price: float) -> tuple[int, int]:
    """Returns the number of members and of their cuts."""
    count, n_cuts = 0, 0
    for order in range(len(ground.orders)):
        lined, ranks, count, before = desk.lined[order], ground.ranks[order], 0, 0
        for row in ground.orders[order]:
            lined[unsigned(count)] = row
            count += members[row]
        for place in range(count):
            row = lined[place]
            before += ground.weights[row]
            is_edge = place + 1 < count and ranks[lined[place + 1]] != ranks[row]
            lined[place] = 2 * row + is_edge
            cut = desk.cuts[unsigned(n_cuts)]
            cut.order, cut.rank, cut.place, cut.before = order, ranks[row], n_cuts + order, before
            cut.low = cut.high = price
            n_cuts += is_edge
    return count, n_cuts


@inlined
def _pass_bounds(cuts: Array, best: float) -> int:
    """Between neighbours. Only the cuts that may still beat `best` stay; returns how many."""
    for index in range(len(cuts) - 2, -1, -1):
        cut, above = cuts[index], cuts[index + 1]
        if cut.order == above.order:
            cut.low = max(cut.low, above.low - (above.before - cut.before))
            cut.high = max(cut.high, above.high)
    count, order, before, low, high = 0, -1, 0, 0.0, 0.0
    for cut in cuts:
        if cut.order == order:
            cut.low, cut.high = max(cut.low, low), max(cut.high, high - (cut.before - before))
        order, before, low, high = cut.order, cut.before, cut.low, cut.high
        cuts[unsigned(count)] = cut
        count += low + high < best - TOLERANCE
    return count


@helper
def _pick(cuts: Array, best: float, picks: Array) -> tuple[int, int]:
    """Spread picks evenly within the runs of open cuts. Each has its index and its reach.

    Returns the number of open cuts and of picks.
    """
    count, n_picks, start = _pass_bounds(cuts, best), 0, 0
    wanted = min(len(picks), count)
    for end in range(1, count + 1):
        if end < count and cuts[end].place == cuts[end - 1].place + 1:
            continue
        share = end * wanted // count - n_picks
        for turn in range(share):
            picks[n_picks, 0] = start + (2 * turn + 1) * (end - start) // (2 * share)
            picks[n_picks, 1] = (cuts[end - 1].before - cuts[start].before) // (2 * share)
            n_picks += 1
        start = end
    return count, n_picks


@inlined
def _sweep(ground: Ground, desk: Desk, lined: Array) -> None:
    """For each lane, the most weight that one class gets right, and one class then another."""
    lanes = desk.lanes
    for cell in range(len(lanes)):
        lanes[cell] = 0
    for entry in lined:
        row = entry >> np.uint32(1)
        sides, weight, is_edge = desk.sides[row], ground.weights[row], np.int32(entry & 1)
        alone = lanes[unsigned(_OF_CLASSES + 2 * LANES * ground.classes[row]) :]
        for lane in range(LANES):
            amount = weight if sides & np.uint32(1 << lane) else np.int32(0)
            held, total = lanes[_HELD + lane], np.int32(alone[lane] + amount)
            best = max(lanes[_BEST + lane], total)
            alone[LANES + lane] = max(alone[LANES + lane], held) + amount
            alone[lane], lanes[_BEST + lane] = total, best
            lanes[_HELD + lane] = best if is_edge else held
    for lane in range(LANES):
        desk.scores[0, lane] = lanes[_BEST + lane]
    for start in range(_OF_CLASSES + LANES, len(lanes), 2 * LANES):
        for lane in range(LANES):
            desk.scores[1, lane] = max(desk.scores[1, lane], lanes[start + lane])


@inlined
def _try_picks(ground: Ground, desk: Desk, n_rows: int, n_picks: int) -> bool:
    """False if it was stopped."""
    rows = desk.lined[0, :n_rows]
    for entry in rows:
        desk.sides[entry >> 1] = 0
    for lane in range(n_picks):
        cut = desk.cuts[desk.picks[lane, 0]]
        ranks, highest = ground.ranks[cut.order], cut.rank
        for entry in rows:
            desk.sides[entry >> 1] |= 1 << (lane + AT_ONCE * (ranks[entry >> 1] > highest))
    for lane in range(LANES):
        desk.scores[1, lane] = 0
    for order in range(len(desk.lined)):
        if is_set(ground.stop_flag) or is_set(ground.cancel_flag):
            return False
        _sweep(ground, desk, desk.lined[order, :n_rows])
    return True


@helper
def _cost_as_leaves(ground: Ground, desk: Desk, n_rows: int, is_low: bool) -> None:
    """Add its errors to one side of every cut."""
    totals, first = ground.totals, 0
    for order in range(len(desk.lined)):
        lined, n_own = desk.lined[order, :n_rows], 0
        for entry in lined:
            n_own += entry & 1
        for label in range(len(totals)):
            totals[label] = 0
        weight, right, done = 0, 0, 0
        for turn in range(n_rows - 1):
            place = turn if is_low else n_rows - 1 - turn
            row = lined[place] >> 1
            totals[ground.classes[row]] += ground.weights[row]
            weight, right = weight + ground.weights[row], max(right, totals[ground.classes[row]])
            if is_low and lined[place] & 1:
                desk.cuts[first + done].low += weight - right
                done += 1
            elif not is_low and lined[place - 1] & 1:
                done += 1
                desk.cuts[first + n_own - done].high += weight - right
        first += n_own


@Kernel
def search_shallow(
    ground: Ground, desk: Desk, members: Array, depth: int, price: float, limit: float
) -> tuple[float, int, int, int]:
    """The least cost under `limit`, with its root's order and rank; for a leaf, the order is -1.

    With no `depth`, it only lists the cuts. Last comes the number that are still open.
    """
    n_rows, n_cuts = _line_up(ground, desk, members, price)
    totals, weight, right = ground.totals, 0, 0
    for label in range(len(totals)):
        totals[label] = 0
    for entry in desk.lined[0, :n_rows]:
        totals[ground.classes[entry >> 1]] += ground.weights[entry >> 1]
    for total in totals:
        weight, right = weight + total, max(right, total)
    best, order, rank = min(weight - right + price, limit), -1, -1
    if depth == 1:
        for side in range(2):
            _cost_as_leaves(ground, desk, n_rows, side == 0)
        for cut in desk.cuts[:n_cuts]:
            if cut.low + cut.high < best - TOLERANCE:
                best, order, rank = cut.low + cut.high, cut.order, cut.rank
    while depth > 1 and n_cuts:
        n_cuts, n_picks = _pick(desk.cuts[:n_cuts], best, desk.picks)
        if not n_picks:
            break
        if not _try_picks(ground, desk, n_rows, n_picks):
            break
        for lane in range(n_picks):
            cut = desk.cuts[desk.picks[lane, 0]]
            cut.low = cut.before + _saving(desk, whole(lane), price)
            cut.high = weight - cut.before + _saving(desk, lane + AT_ONCE, price)
            if cut.low + cut.high < best - TOLERANCE:
                best, order, rank = cut.low + cut.high, cut.order, cut.rank
    return best, order, rank, n_cuts


@inlined
def _saving(desk: Desk, lane: int, price: float) -> float:
    """A side's cost, less its weight."""
    return float(min(price - desk.scores[0, lane], 2 * price - desk.scores[1, lane]))


@Kernel
def pick_cuts(cuts: Array, best: float, picks: Array) -> tuple[int, int]:
    return _pick(cuts, best, picks)
