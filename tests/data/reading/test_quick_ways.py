"""Each quick way must give what the thorough one does."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.habits import Habits
from workbench.data.labels import nominal
from workbench.data.reading import kinds, markers
from workbench.data.reading.census import Census
from workbench.data.reading.dates import parse_dates
from workbench.data.reading.grid import Cells
from workbench.data.reading.numbers import parse_numbers
from workbench.data.reading.overrides import Overrides
from workbench.data.reading.screening import kinds_like
from workbench.data.reading.tally import Tally
from workbench.data.reading.tidying import tidy
from workbench.data.texts import TEXT

HEIGHT = 12
USUAL_CELLS = [
    ["1", "22", "-3"],
    ["1.5", "2.25", "1e3", "5."],
    ["2024-03-05", "2023-01-02 10:30"],
    ["Yes", "No", "Week 10", "Week 2"],
    ["EU", "US", "+"],
    ["NA"],
    ["é", "a b", "18-25"],
]
ODD_CELLS = ["", "NA", "n.a.", "?", "-", ".", "#DIV/0!", "none", "oops", "YES", "e\u0301", "a  b"]
COLUMNS = st.tuples(st.sampled_from(USUAL_CELLS), st.lists(st.sampled_from(ODD_CELLS), max_size=2))
CELLS = COLUMNS.flatmap(
    lambda pools: st.lists(st.sampled_from(pools[0] + pools[1]), min_size=HEIGHT, max_size=HEIGHT)
)


@given(st.lists(CELLS.filter(any), min_size=1, max_size=5), st.sampled_from([None, ("?",)]))
def test_columns_read_together_are_as_when_each_cell_is_judged(columns, missing):
    cells, overrides = [Cells(tidy(pa.array(x, TEXT))) for x in columns], Overrides(missing=missing)
    together = kinds.read_columns([(each, None) for each in cells], overrides, Habits())
    for each, quick in zip(cells, together, strict=True):
        ((_, thorough),) = kinds._read_tallied([(each, None)], overrides, Habits())
        pd.testing.assert_series_equal(pd.Series(quick.values), pd.Series(thorough.values))
        assert quick.findings == thorough.findings


LABELS = (
    st.none() | st.text("ab\0é", max_size=3) | st.text("ab", max_size=2).map(("x" * 62).__add__)
)


@given(st.lists(LABELS, max_size=60), st.integers(0, 9))
def test_the_kernel_tells_labels_apart(labels, start):
    tally = Tally.of_few_labels(pa.array(labels, TEXT)[start:])
    distinct = [label for label in dict.fromkeys(labels[start:]) if label is not None]
    assert tally.labels == distinct
    assert [[*distinct, None][code] for code in tally.codes] == labels[start:]


@pytest.mark.parametrize(
    ("count", "width"), [(10_239, 1), (10_240, 1), (10_241, 1), (9, 64), (9, 65)]
)
def test_a_long_column_is_tallied_on_either_side_of_the_kernels_limits(count, width):
    labels = [str(row % count).rjust(width, "x") if row % 10_301 else None for row in range(50_000)]
    tally = Tally.of(pa.array(labels, TEXT))
    assert len(tally.labels) == count
    assert [[*tally.labels, None][code] for code in tally.codes] == labels


AMOUNT_PARTS = ["", "-", "−", "(", " ", "\xa0"], ["", "$", "A$", "kr.", "EUR ", "zł"], ["", "-"]
AMOUNT_PARTS += (
    ["5", "1,200.5", "1’200", "1 200,5", ".5"],
    ["", "e5", "E−2", " %", " €"],
    ["", ")", "-"],
)
DATE_PARTS = (
    ["", "Mon, ", "friday "],
    ["5/3/24", "2024年3月5日", "5. 3. 2024", "1st Mär 24", "2ndJan24", "août 2024"],
)
DATE_PARTS += ["", "T10:30", " at 9:05:01.5 PM"], ["", "Z", " +01:00", " utc"]


@pytest.mark.parametrize("parts", [AMOUNT_PARTS, DATE_PARTS])
def test_screening_lets_every_number_and_date_through(parts):
    labels = list(map("".join, itertools.product(*parts)))
    text, counts = pa.array(labels, TEXT), np.ones(len(labels), int)
    read = [parse_numbers(text, counts, mark, fixed=True).values for mark in ".,"]
    read.append(parse_dates(text, counts, "dmy", fixed=True).values)
    values = list(itertools.compress(labels, ~np.all([np.isnan(each) for each in read], axis=0)))
    assert len(values) > 100
    assert [label for label in values if not kinds_like(label)] == []


@pytest.mark.parametrize(
    "label", ["18-25", "65+", "A1.5", "Week 12", "7590-VHVEG", "3rd", "May", "12 7 255 0"]
)
def test_screening_stops_common_labels(label):
    assert not kinds_like(label)


def test_categories_are_as_pandas_would_make_them():
    ours, theirs = (
        nominal(np.array([1, -1, 0]), ["b", "a"]),
        pd.Categorical(["a", None, "b"], ["b", "a"]),
    )
    assert vars(ours.dtype).keys() == vars(pd.CategoricalDtype(["b"])).keys()
    assert hash(ours.dtype) == hash(theirs.dtype)
    pd.testing.assert_extension_array_equal(pickle.loads(pickle.dumps(ours)), theirs)
    with pytest.raises(ValueError, match="different"):
        nominal(np.array([0]), ["a", "a"])


@given(st.lists(st.lists(LABELS, min_size=5, max_size=5), min_size=1, max_size=4))
def test_a_census_gives_each_column_its_own_labels(columns):
    census = Census.of_columns([pa.array(column, TEXT) for column in columns])
    for place, column in enumerate(columns):
        assert sorted(census.labels[census.span(place)]) == sorted(set(column) - {None})
        assert [[*census.labels, None][code] for code in census.codes_in(place)] == column


@pytest.mark.parametrize("period", [2, 3, 16, 100])
def test_amounts_are_found_among_any_pattern_of_other_cells(read, period):
    rows = [f"${row}" if row % period else "unknown" for row in range(1_600)]
    rows[0] = "ask 2"
    assert read("\n".join(["price", *rows])).frame["price"].dtype == float


@pytest.mark.parametrize("count", [5, 600, 12_000])
def test_a_marker_is_found_among_many_labels_that_start_like_one(read, count):
    table = read("\n".join(["code", *(f"N{row}x" for row in range(count)), "N/A"]))
    assert table.frame["code"].isna().tolist() == [False] * count + [True]


@pytest.mark.parametrize("marker", sorted(markers.AMONG_VALUES))
def test_amounts_are_found_however_many_cells_are_markers(read, marker):
    rows = [f"a;{marker.upper()}"] * 3_000 + [f"a;{row}%" for row in range(40)]
    assert read("\n".join(["key;share", *rows])).frame["share"].max() == 0.39
