import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.tables import PREDICTORS, fit, frames, random_frame, sample
from workbench.data.folds import deal_folds
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.planning import make_plan

PLANS = {
    "repeated": {"folds": 3, "repeats": 2},
    "leave-one-out": {"plan": "leave-one-out"},
    "split": {"test_percent": 25},
    "repeated split": {"test_percent": 25, "repeats": 3},
    "regrown split": {"test_percent": 25, "regrow": True},
    "groups": {"group": "shop", "folds": 4},
    "time": {"time": "day"},
}


def shops(rows=60, **more):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) * 7 % 23, "D")
    return random_frame(1, rows, **more).assign(shop=np.arange(rows) % 11, day=days)


def evaluate(learner, frame, **plan):
    return wb.evaluate(learner, frame, "y", weight="w", predictors=PREDICTORS, **plan)


def plan_for(frame, **options):
    dataset = wb.CART().dataset_for(frame, "y", None, None, PREDICTORS)
    return make_plan(dataset, PlanOptions.implied(**options))


def notices(scores):
    return " ".join(map(str, scores.notices))


@pytest.mark.parametrize("options", PLANS.values(), ids=PLANS)
@pytest.mark.parametrize("learner", [wb.C45(), wb.CART(prune="none")], ids=["C4.5", "CART"])
def test_each_answer_is_that_of_a_tree_fitted_to_the_trials_rows_alone(learner, options):
    frame = shops(30 if "plan" in options else 60, classes=3, gaps=0.1, weighted=True)
    table = wb.Table(frame.assign(shop=frame.shop * 1.0)).then(wb.steps.FillGaps(columns="smooth"))
    scores = evaluate(learner, table, **options)
    plan = scores.plan
    for trial in range(plan.n_trials):
        training, tested = plan.training_rows(trial), plan.rows[plan.trials == trial]
        assert not set(training) & set(tested)
        alone = wb.Table(table.source.iloc[training].reset_index(drop=True)).then(*table.recipe)
        expected = fit(learner, alone).predict_proba(frame.iloc[tested])
        assert scores.answers[plan.trials == trial] == pytest.approx(expected)


@pytest.mark.parametrize("options", PLANS.values(), ids=PLANS)
def test_a_plan_depends_on_its_seed_and_not_on_the_threads(options, monkeypatch):
    frame = shops(320 if "plan" not in options else 20)
    first = evaluate(wb.ID3(), frame, **options)
    monkeypatch.setenv("TREE_WORKBENCH_THREADS", "1")
    assert np.array_equal(first.answers, evaluate(wb.ID3(), frame, **options).answers)
    is_dealt = PlanOptions.implied(**options).applies("seed")
    assert np.array_equal(first.plan.folds, plan_for(frame, **options, seed=5).folds) != is_dealt


@given(frames(), st.integers(1, 99), st.integers(0, 9))
def test_a_split_takes_its_share_of_every_class(frame, percent, seed):
    plan = plan_for(frame, test_percent=percent, seed=seed)
    assert 0 < plan.n_tested < len(frame)
    assert plan.n_tested == pytest.approx(len(frame) * percent / 100, abs=1)
    share, held = plan.n_tested / len(frame), frame.y.iloc[plan.rows].value_counts()
    assert (held - frame.y.value_counts() * share).abs().max() <= 1


def test_repeats_deal_anew_but_do_not_narrow_the_interval():
    once, often = (wb.evaluate(wb.C45(), sample("iris.csv"), repeats=n) for n in (1, 5))
    assert len({each.tobytes() for each in often.plan.folds}) == 5
    assert often.confusion.sum() == pytest.approx(150)
    assert np.ptp(often.accuracy_interval) == pytest.approx(
        np.ptp(once.accuracy_interval), abs=0.01
    )
    assert (often.plan.overlap, str(often.plan)) == (1 / 9, "5 × 10-fold cross-validation")


def test_groups_stop_a_tree_from_scoring_by_memory():
    lots = np.random.default_rng(0)
    patient = np.repeat(np.arange(80), 8)
    frame = pd.DataFrame(lots.normal(size=(80, 3))[patient], columns=list("abc"))
    frame = frame.assign(patient=patient, y=lots.choice(["ill", "well"], 80)[patient])
    plain, grouped = (
        wb.evaluate(wb.CART(), frame, "y", predictors=list("abc"), group=group)
        for group in (None, "patient")
    )
    assert plain.accuracy > 0.95
    assert grouped.accuracy < 0.65
    assert pd.Series(grouped.plan.folds[0]).groupby(patient).nunique().max() == 1
    assert np.ptp(grouped.accuracy_interval) > 0.18  # As for 80 rows, not 640.
    dataset = grouped.plan.dataset
    inner = deal_folds(dataset, dataset.all_rows, 5, 0)
    assert pd.Series(inner).groupby(patient).nunique().max() == 1


def test_later_rows_are_held_out_and_a_day_is_never_parted():
    frame = shops(200)
    frame.loc[:4, "day"] = pd.NaT
    scores = evaluate(wb.CART(), frame, time="day", test_percent=20)
    earlier, later = (frame.day.iloc[x] for x in (scores.plan.training_rows(0), scores.plan.rows))
    assert earlier.max() < later.min()
    assert (earlier.count(), len(later)) == (195 - len(later), pytest.approx(39, abs=5))
    assert f"from {later.min():%Y-%m-%d} on" in str(scores.plan)
    assert "5 rows with no “day”" in notices(scores)


def test_the_training_rows_are_called_optimistic_by_any_road():
    table = sample("iris.csv")
    for plan in ({"plan": "training"}, {"test": table.frame[::-3]}, {"test": table.path}):
        scores = wb.evaluate(wb.CART(prune="none"), table, **plan)
        assert scores.headline == "100.0% correct (optimistic)"


def test_test_rows_copied_from_training_are_left_out_but_natural_twins_are_not():
    frame = shops(200)
    scores = evaluate(wb.ID3(), frame[:120], test=frame[100:])
    assert np.array_equal(scores.answers, evaluate(wb.ID3(), frame[:120], test=frame[120:]).answers)
    assert "Left out 20 test rows" in notices(scores)
    people = sample("titanic.csv").frame
    assert wb.evaluate(wb.ID3(), people[::2], test=people[1::2]).plan.n_tested == 1100


def test_a_test_file_is_matched_by_name_and_prepared_like_the_training_rows(tmp_path):
    frame = shops(200, classes=3, gaps=0.1)
    table = wb.Table(frame[:120].drop(columns="shop")).then(wb.steps.Bin(columns="smooth"))
    test = frame[120:].iloc[:, ::-1].rename(columns={"tied": " Tied"}).assign(extra=1)
    test.assign(y=test.y.str.upper()).to_csv(tmp_path / "test.csv", index=False)
    scores = evaluate(wb.C45(), table, test=tmp_path / "test.csv")
    assert list(scores.predictions) == list(fit(wb.C45(), table).predict(frame[120:]))
    assert scores.accuracy == np.mean(scores.predictions == frame.y[120:])
    assert not scores.notices


def test_new_classes_and_levels_in_a_test_file_count_and_are_named():
    frame = shops(100)
    test = frame[60:].astype({"y": str, "colour": str})
    test.loc[60:62, "y"], test.loc[70, "colour"], test.loc[99, "y"] = "new", "teal", None
    scores = evaluate(wb.CART(), frame[:60], test=test)
    assert scores.confusion.sum(axis=1)[2] == 3
    assert scores.accuracy == np.mean(scores.predictions == test.y[:-1])
    assert scores.per_class.recall["new"] == 0
    for words in ("“new” (3 rows)", "“teal” (1 row)", "1 row with no value"):
        assert words in notices(scores)


def test_a_class_rarer_than_the_folds_is_named():
    frame = shops().astype({"y": str})
    frame.loc[:2, "y"] = "odd"
    assert "each of 10 folds: “odd” (3 rows)" in notices(evaluate(wb.C45(), frame))


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"test": shops().drop(columns=["tied", "flag"])}, "lack “tied” and “flag”"),
        ({"test": shops().drop(columns="y")}, "lack the target"),
        ({"test": shops().assign(y="other")}, "is “other”, never “c0” or “c1”"),
        ({"test": shops().assign(w=-1)}, "test rows: The weight “w” is negative"),
        ({"test": "absent.csv"}, "absent.csv"),
        ({"test": 5}, "as a table or a file"),
        ({"folds": [None, 1] * 30}, "a fold number for each"),
        ({"plan": "file"}, "Choose the file"),
        ({"plan": "groups"}, "Choose the column"),
        ({"group": "shp"}, "Did you mean “shop”"),
        ({"group": "y"}, "is the target"),
        ({"group": "w"}, "fewer than two values"),
        ({"time": "colour"}, "neither dates nor numbers"),
        ({"test_percent": 100}, "from 1 to 99"),
        ({"time": "day", "folds": 5}, "“folds” has an effect only"),
        ({"fold": 5}, "no option “fold”"),
        ({"folds": [0, 1] * 30, "repeats": 2}, "takes no options"),
    ],
)
def test_impossible_plans_name_their_cause(plan, cause):
    with pytest.raises(wb.InputError, match=cause):
        evaluate(wb.CART(), shops(), **plan)


def test_leaving_one_out_has_a_limit():
    with pytest.raises(wb.InputError, match="limit is 5,000"):
        evaluate(wb.CART(), shops(5001), plan="leave-one-out")


def test_a_large_table_is_sampled_by_its_first_folds():
    frame = pd.DataFrame({"x": np.arange(40_000) % 7, "y": np.arange(40_000) % 2})
    plan = wb.evaluate(wb.CART(max_depth=1, prune="none"), frame).plan
    sampled = plan.sampled
    assert (sampled.n_tested, str(sampled)) == (12_000, "3 folds of 10-fold cross-validation")
    assert np.array_equal(sampled.training_rows(2), plan.training_rows(2))
