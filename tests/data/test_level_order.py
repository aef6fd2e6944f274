import re

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.frames import typed_column
from workbench.data.label_order import natural_order, order_within
from workbench.data.texts import as_arrow_text


def by_parts(label):
    parts = re.split("([0-9]+)", label.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], label


@given(st.lists(st.text("aB b0019-éßẞ😀", max_size=6), min_size=1), st.sampled_from([1, 1_001]))
def test_few_or_many_labels_go_by_their_words_and_numbers(labels, copies):
    labels = (labels * copies)[:1_200]
    assert [labels[place] for place in natural_order(as_arrow_text(labels))] == sorted(
        labels, key=by_parts
    )


def test_ordering_the_levels_leaves_each_row_its_own():
    cells = pd.Series([f"lot {n * 7 % 1_500}" if n % 9 else None for n in range(4_000)])
    column = typed_column(cells)
    assert column.astype("str").equals(cells)
    assert list(column.cat.categories) == sorted(set(cells.dropna()), key=by_parts)


def test_each_group_is_put_in_order_and_its_twins_are_named():
    labels = ["b", "A7", "a07", "a10", "B", "a007", "0", "00"]
    order, twins = order_within(as_arrow_text(labels), np.array([0, 0, 0, 0, 1, 1, 1, 1]))
    assert [labels[place] for place in order] == ["A7", "a07", "a10", "b", "0", "00", "a007", "B"]
    assert [labels[place] for place in twins] == ["a07", "00"]
