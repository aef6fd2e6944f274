import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.progress import Progress
from workbench.data.distribution import distribution_of
from workbench.data.frames import as_table
from workbench.data.profile import profile_columns


@given(
    st.lists(st.floats(-1e18, 1e18) | st.integers(-5, 50).map(float) | st.just(np.nan), min_size=1)
)
def test_every_known_number_falls_in_one_bar(values):
    column = pd.Series(values)
    shown = distribution_of(column, np.arange(len(values)) % 2, 2)
    assert shown.counts.sum() == column.count()
    assert len(shown.counts) <= 32


def test_levels_are_counted_by_class():
    column = pd.Series(["a", "b", "a", None], dtype="category")
    shown = distribution_of(column, np.array([0, 1, 2, 0]), 2)
    assert (shown.labels, shown.counts.tolist()) == (
        ("a", "b", "(missing)"),
        [[1, 0, 1], [0, 1, 0], [1, 0, 0]],
    )


def test_a_profile_agrees_with_hand_calculation():
    (profile,) = profile_columns(as_table(pd.DataFrame({"x": [1, 2, 2, 7, None]})), Progress())
    assert (profile.missing, profile.distinct) == (1, 3)
    assert [value for _, value in profile.statistics] == ["1", "2", "7", "3", "2.708"]
