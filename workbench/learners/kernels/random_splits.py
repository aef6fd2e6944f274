"""What makes a forest's trees differ: columns drawn by lot, and for some, cuts too."""

from workbench.core.jit import Array, Record, helper, inlined, unsigned, whole
from workbench.core.kernels.lots import draw
from workbench.learners.kernels.buckets import bucket_at, code_of, fill_buckets, place_of
from workbench.learners.kernels.cuts import empty_low_side, move_low, offer_low_side
from workbench.learners.kernels.layout import ROWS, WEIGHT, Levels, Search


@inlined
def draw_column(rules: Record, order: Array, n_drawn: int) -> int:
    """One that this node has not tried yet."""
    place = n_drawn + int(draw(rules) * (len(order) - n_drawn))
    order[n_drawn], order[place] = order[place], order[n_drawn]
    return whole(order[n_drawn])


@helper
def try_random_cut(search: Search, rules: Record, values: Array) -> None:
    """Anywhere between the gathered column's lowest and highest value."""
    state, keys = search.state[0], search.keys[0]
    cut, above = state.lowest, state.highest
    if cut >= above:
        return
    share = draw(rules)
    wanted = values[cut] * (1 - share) + values[above] * share
    while above - cut > 1:
        middle = (cut + above) >> 1
        cut, above = (middle, above) if values[middle] <= wanted else (cut, middle)
    seen = state.lowest
    for index in range(state.n_known):
        code = code_of(keys[index])
        seen = max(seen, code * (code <= cut))
        keys[index] = unsigned(code > cut) << unsigned(32) | place_of(keys[index])
    fill_buckets(search, whole(0), whole(0), whole(2))
    low = bucket_at(search, 0)
    empty_low_side(search)
    move_low(search, low, 1.0)
    offer_low_side(search, low[ROWS], low[WEIGHT], seen)


@helper
def try_random_groups(search: Search, rules: Record, levels: Levels, n_levels: int) -> None:
    """The last level is always high, and one drawn level always low."""
    if n_levels < 2:
        return
    empty_low_side(search)
    low_rows, low_weight, surely_low = 0.0, 0.0, int(draw(rules) * (n_levels - 1))
    for level in range(n_levels):
        is_low = level == surely_low or (level < n_levels - 1 and draw(rules) < 0.5)
        levels.sides[level] = not is_low
        if is_low:
            bucket = bucket_at(search, level)
            move_low(search, bucket, 1.0)
            low_rows += bucket[ROWS]
            low_weight += bucket[WEIGHT]
    offer_low_side(search, low_rows, low_weight, whole(0))
