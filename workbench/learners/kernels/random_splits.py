"""What makes a forest's trees differ: columns drawn by lot, and for some, cuts too."""

from workbench.core.jit import Array, Record, helper, inlined, unsigned, whole
from workbench.core.kernels.lots import draw
from workbench.data.kernels.layout import Columns
from workbench.learners.kernels.buckets import bucket_at, fill_by_keys, gather
from workbench.learners.kernels.layout import LOW, ROWS, WEIGHT, Levels, Search
from workbench.learners.kernels.offers import empty_side, move_to, offer_low_side
from workbench.learners.kernels.sorting import code_of, key_of, place_of


@inlined
def draw_column(rules: Record, order: Array, n_drawn: int) -> None:
    """Move one that this node has not drawn yet to the next place."""
    place = n_drawn + int(draw(rules) * (len(order) - n_drawn))
    column = order[unsigned(place)]
    order[unsigned(place)], order[unsigned(n_drawn)] = order[unsigned(n_drawn)], column


@helper
def try_random_cut(
    search: Search, rules: Record, columns: Columns, column: int, rows: Array
) -> None:
    """Anywhere between these rows' lowest and highest value."""
    gather(search, columns.codes[column], columns.facts[column].size, rows)
    state, keys, values = search.state[0], search.keys[0], columns.values[column]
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
        keys[index] = key_of(code > cut, place_of(keys[index]))
    fill_by_keys(search, len(rows), whole(2))
    low = bucket_at(search, 0)
    empty_side(search, LOW)
    move_to(search, LOW, low, 1.0)
    offer_low_side(search, low[ROWS], low[WEIGHT], seen)


@helper
def try_random_groups(search: Search, rules: Record, levels: Levels, n_levels: int) -> None:
    """The last level is always high, and one drawn level always low."""
    if n_levels < 2:
        return
    empty_side(search, LOW)
    low_rows, low_weight, surely_low = 0.0, 0.0, int(draw(rules) * (n_levels - 1))
    for level in range(n_levels):
        is_low = level == surely_low or (level < n_levels - 1 and draw(rules) < 0.5)
        levels.sides[level] = not is_low
        if is_low:
            bucket = bucket_at(search, level)
            move_to(search, LOW, bucket, 1.0)
            low_rows += bucket[ROWS]
            low_weight += bucket[WEIGHT]
    offer_low_side(search, low_rows, low_weight, whole(0))
