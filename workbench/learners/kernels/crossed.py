"""Several few-valued columns counted in one pass, as a table of their combinations.

Adding a row to a bucket takes longer than reading its codes. `fill_buckets` finds each column's
margin of the table waiting for it.
"""

from workbench.core.jit import Array, helper, inlined, unsigned, whole
from workbench.core.kernels.quads import put_quad, quad_at, quad_of
from workbench.core.kernels.vectors import add_four
from workbench.data.kernels.layout import Columns
from workbench.learners.kernels.layout import LOAD, MOST_BUCKETS, MOST_CROSSED, Search

_FEWEST_ROWS = 48
_ROWS_A_COMBINATION = 3


@inlined
def count_ahead(search: Search, columns: Columns, listed: Array, place: int, rows: Array) -> None:
    """To call before the `listed` column at that place is searched."""
    state = search.state[0]
    if len(rows) >= _FEWEST_ROWS and state.width <= 2 and place >= state.crossed_to:
        state.crossed_to = place + _cross(search, columns, listed[unsigned(place) :], rows)


@helper
def _cross(search: Search, columns: Columns, listed: Array, rows: Array) -> int:
    """As many of the first `listed` columns as is worthwhile. Returns how many."""
    crossed, room, count, n_cells = search.crossed, len(rows) // _ROWS_A_COMBINATION, 0, 1
    search.state[0].n_crossed = 0
    for column in listed[:MOST_CROSSED]:
        size = columns.facts[column].size + columns.facts[column].has_gaps
        if n_cells * size > min(room, MOST_BUCKETS):
            break
        crossed[count].step, crossed[count].size = n_cells, size
        count, n_cells = count + 1, n_cells * size
    if count < 2:
        return 0
    table, last, start = search.buckets, count - 1, 0
    first, second = columns.codes[listed[0]], columns.codes[listed[1]]
    third, fourth = columns.codes[listed[min(2, last)]], columns.codes[listed[last]]
    steps = crossed[1].step, crossed[2].step * (count > 2), crossed[3].step * (count > 3)
    for cell in range(n_cells):
        put_quad(table, LOAD * cell, quad_of(0.0))
    for place in range(len(rows)):
        row = rows[place]
        cell = whole(first[row]) + whole(second[row]) * steps[0]
        if count > 2:
            cell += whole(third[row]) * steps[1] + whole(fourth[row]) * steps[2]
        add_four(table, LOAD * cell, search.loads, LOAD * place)
    for index in range(count):
        own, step = crossed[index], LOAD * crossed[index].step
        own.address, own.start = columns.codes[listed[unsigned(index)]].ctypes.data, start
        for code in range(own.size):
            total, run = quad_of(0.0), code * step
            while run < LOAD * n_cells:
                for cell in range(run, run + step, LOAD):
                    total = total + quad_at(table, cell)
                run += own.size * step
            put_quad(search.margins, start, total)
            start += LOAD
    search.state[0].n_crossed = count
    return count
