import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.data.binning import equal_frequency_cuts
from workbench.data.frames import as_table
from workbench.data.question import pose_question
from workbench.data.screening import Reason
from workbench.data.steps import CutIntoBands

LOTS = np.random.default_rng(0)
BASE = pd.DataFrame({"x": LOTS.normal(size=60), "y": LOTS.choice(["no", "yes"], 60)})
SENTENCES = [f"Rang on day {day} and asked a rather long question" for day in range(60)]


def ask(frame, *target, **choices):
    return pose_question(as_table(frame), *target, **choices)


@pytest.mark.parametrize(
    "trailing",
    [
        pd.date_range("2024-01-01", periods=60),
        SENTENCES,
        [f"K{i}" for i in range(60)],
        range(1, 61),
        ["a", "b"] * 5 + [None] * 50,
        [None] * 60,
    ],
)
def test_the_target_is_the_last_column_that_could_be_one(trailing):
    assert ask(BASE.assign(last=trailing)).target == "y"


@pytest.mark.parametrize(
    ("values", "task"),
    [([0, 1], "classify"), (range(10), "classify"), (range(12), "regress"), ([0.5, 1], "regress")],
)
def test_few_whole_numbers_are_classes(values, task):
    assert ask(BASE.assign(y=np.resize(values, 60))).task == task


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("notes", SENTENCES, Reason.TEXT),
        ("who", [f"K{i}" for i in range(60)], Reason.IDENTIFIER),
        ("n", LOTS.permutation(60), Reason.COUNTER),
        ("CustomerID", np.arange(60) * 7 + 1000, Reason.IDENTIFIER),
        ("left", (BASE.y == "yes") * 1, Reason.COPY),
        ("same", "a", Reason.CONSTANT),
        ("paid", np.arange(60) * 7 + 1000, None),
        ("year", np.arange(1960, 2020), None),
        ("almost", BASE.y.where(BASE.index > 0, "maybe"), None),
    ],
)
def test_misleading_columns_are_left_out_until_asked_for(name, values, reason):
    frame = BASE.assign(**{name: values})
    question = ask(frame, "y")
    assert question.left_out.get(name) is reason
    assert [notice.column for notice in question.notices] == ([name] if reason else [])
    assert name in ask(frame, "y", keep=[name]).predictors


def test_a_numeric_target_in_other_units_is_left_out():
    frame = BASE.assign(euros=BASE.x * 0.9 + 2, z=BASE.x**2)
    assert dict(ask(frame, "x").left_out) == {"euros": Reason.COPY}


def test_a_copy_is_kept_in_a_small_table_or_as_the_last_predictor():
    frame = BASE.assign(copy=BASE.y)
    assert "copy" in ask(frame[:49], "y").predictors
    assert ask(frame[["copy", "y"]]).predictors == ("copy",)


@pytest.mark.parametrize(
    ("frame", "choices", "cause"),
    [
        (BASE.assign(y="no"), {}, "only one value, “no”"),
        (BASE.assign(y=None), {"target": "y"}, "empty in every row"),
        (BASE.assign(x=1.0), {}, "No column is left.*“x”: the same on every row"),
        (BASE[["y"]], {}, "No column is left"),
        (BASE[:0], {}, "no rows"),
        (BASE, {"target": "Y"}, "Did you mean “y”"),
        (BASE, {"task": "regress"}, "holds categories"),
        (BASE, {"task": "guess"}, "task must be"),
        (BASE.assign(w=-1), {"target": "y", "weight": "w"}, "negative in 60 rows"),
        (BASE.assign(y=pd.date_range("2024-01-01", periods=60)), {"target": "y"}, "holds dates"),
        (
            pd.DataFrame({"x": 0.5, "y": np.arange(1001).astype(str)}),
            {"target": "y"},
            "limit is 1,000 classes",
        ),
        (BASE.set_axis(["a", "a"], axis=1), {}, "2 columns are named “a”"),
    ],
)
def test_an_unanswerable_question_names_its_cause(frame, choices, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.CART().fit(frame, **choices)


def test_rows_without_a_target_are_counted():
    model = wb.CART().fit(BASE.assign(y=BASE.y.mask(BASE.index < 3)))
    assert model.to_dict()["n"] == 57
    assert [str(each) for each in model.notices] == ["Left out 3 rows with no value for “y”."]


def test_the_callers_frame_is_left_alone():
    frame = BASE.assign(x=range(60))
    before = frame.copy()
    wb.CART().fit(frame).predict(frame)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("counts", "cuts"),
    [
        ([1] * 8, [1, 3, 5]),
        ([90] + [1] * 9, [0, 3, 6]),
        ([1, 1, 1, 1, 96], [1, 2, 3]),
        ([5, 5], [0]),
    ],
)
def test_equal_frequency_cuts(counts, cuts):
    assert equal_frequency_cuts(np.array(counts), 4).tolist() == cuts


def test_bands_have_short_limits_and_travel_with_the_model():
    table = as_table(
        pd.DataFrame({"x": list("aabbcc"), "y": [1.5, 9.13, 11.7, 19.2, 20.9, np.nan]})
    )
    banded = table.with_recipe(CutIntoBands.of_equal_size(table.frame, "y", 3))
    assert banded.frame.y.cat.categories.tolist() == ["up to 10", "10 to 20", "over 20"]
    assert wb.ID3().fit(banded).predict(pd.DataFrame({"x": ["b"]})) == ["10 to 20"]
