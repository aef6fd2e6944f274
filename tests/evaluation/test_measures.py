import numpy as np
import pytest
from hypothesis import given, settings
from sklearn import metrics
from sklearn.calibration import calibration_curve

import workbench as wb
from tests.tables import PREDICTORS, frames, random_frame, sample
from workbench.core.progress import Progress
from workbench.evaluation.comparison import Result
from workbench.evaluation.curves import Curves
from workbench.evaluation.learning_curve import learning_curve
from workbench.evaluation.measures import TextTable
from workbench.evaluation.search import Search
from workbench.evaluation.stability import Stability


@settings(max_examples=15)
@given(frames())
def test_measures_from_the_confusion_matrix_equal_those_from_the_rows(frame):
    scores = wb.evaluate(wb.C45(), frame, "y", weight="w", predictors=PREDICTORS, folds=3)
    pair, weights = (frame.y, scores.predictions), {"sample_weight": frame.w}
    expected = [
        metric(*pair, **weights)
        for metric in (
            metrics.balanced_accuracy_score,
            metrics.cohen_kappa_score,
            metrics.matthews_corrcoef,
        )
    ]
    assert [scores.balanced_accuracy, scores.kappa, scores.mcc] == pytest.approx(expected)
    assert scores.confusion == pytest.approx(metrics.confusion_matrix(*pair, **weights))
    assert scores.log_loss == pytest.approx(
        metrics.log_loss(frame.y, scores.answers.clip(0, 1), **weights)
    )
    by_class = metrics.precision_recall_fscore_support(
        *pair, **weights, average=None, zero_division=np.nan
    )
    assert pytest.approx(np.array(by_class), nan_ok=True) == scores.per_class.to_numpy().T


def test_curves_pass_through_scikit_learns_points():
    frame = random_frame(0, 900)
    scores = wb.evaluate(wb.CART(max_depth=4), frame[:500], "y", test=frame[500:])
    curves, actual, given = (
        Curves.of(scores.forecasts, 1),
        frame.y[500:] == "c1",
        scores.answers[:, 1],
    )
    assert metrics.auc(curves.false_alarms, curves.found) == pytest.approx(scores.auc)
    assert scores.auc == pytest.approx(metrics.roc_auc_score(actual, given))
    for threshold in np.unique(given):
        picked = given >= threshold
        place = np.abs(curves.picked - picked.mean()).argmin()
        assert curves.precision[place] == pytest.approx(metrics.precision_score(actual, picked))
        assert curves.found[place] == pytest.approx(metrics.recall_score(actual, picked))
        assert curves.lift[place] == pytest.approx(actual[picked].mean() / actual.mean())
    delivered, promised = calibration_curve(
        actual, (given + 1e-9).clip(0, 1), n_bins=10, strategy="uniform"
    )
    assert [*curves.delivered, *curves.promised] == pytest.approx([*delivered, *promised], abs=1e-8)


@pytest.mark.parametrize(
    "learner", [wb.ID3(), wb.C45(), wb.CART(), wb.CART(balance=True)], ids=lambda x: x.name
)
@pytest.mark.parametrize("name", ["german-credit.csv", "penguins.csv"])
def test_shuffled_labels_rank_no_better_than_guessing(learner, name):
    frame, lots = sample(name).frame, np.random.default_rng(0)
    shuffled = (frame.assign(y=lots.permutation(frame.iloc[:, -1])) for _ in range(5))
    areas = [wb.evaluate(learner, x.drop(columns=frame.columns[-1]), "y").auc for x in shuffled]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.03)


def scored(learner, data, **plan):
    return Result("", learner, scores=wb.evaluate(learner, data, **plan))


def test_stability_counts_the_top_splits_of_the_folds_own_trees():
    frame, learner = sample("iris.csv").frame, wb.C45()
    result = scored(learner, frame)
    plan = result.scores.plan
    roots = [
        learner.fit(frame.iloc[plan.training_rows(t)]).to_dict()["attribute"] for t in range(10)
    ]
    found = Stability.of(result, Progress())
    assert sorted(found.first.elements()) == sorted(roots)
    assert found.first <= found.top


def test_stability_and_the_learning_curve_leave_a_test_set_alone():
    result = scored(wb.C45(), sample("iris.csv"), test_percent=30)
    inner = Stability.of(result, Progress()).plan
    assert inner.n_trials == 10
    assert not {*inner.rows, *inner.training_rows(0)} & set(result.scores.plan.rows)


def test_the_learning_curve_rises_to_the_reported_score():
    result = scored(wb.C45(), sample("churn.xlsx"))
    stages = list(learning_curve(result, result.scores.judge, Progress()))
    assert [each.n_rows for each in stages] == [45, 90, 180, 315, 450, 675, 900]
    assert stages[0].held_out + 0.1 < stages[-1].held_out == result.scores.accuracy
    assert all(each.training > each.held_out for each in stages)


def test_the_search_cuts_an_overgrown_tree_down_and_gains_by_it():
    table = sample("churn.xlsx")
    plain, tuned = (wb.evaluate(each, table, folds=3) for each in (wb.ID3(), wb.Tuned(wb.ID3())))
    assert tuned.accuracy > plain.accuracy + 0.03
    assert wb.Tuned(wb.ID3()).fit(table).n_leaves < wb.ID3().fit(table).n_leaves / 3


def test_the_search_flatters_noise_but_its_reported_score_does_not():
    inner, outer = [], []
    for seed in range(12):
        frame = random_frame(seed, 60).assign(
            y=np.random.default_rng(seed).permutation(["a", "b"] * 30)
        )
        scores = wb.evaluate(wb.Tuned(wb.ID3()), frame, "y", folds=3)
        search = Search.run(wb.ID3(), scores.judge, scores.judge.all_rows, Progress())
        inner.append(max(each.scores.accuracy for each in search.attempts))
        outer.append(scores.accuracy)
    assert np.mean(outer) == pytest.approx(0.5, abs=0.04)
    assert np.mean(inner) > np.mean(outer) + 0.04


@pytest.mark.parametrize("base", [wb.C45(), wb.CART()], ids=["C4.5", "CART"])
def test_the_search_never_sees_the_outer_test_rows(base):
    frame, folds = random_frame(2, 120), np.arange(120) % 2
    scores = wb.evaluate(wb.Tuned(base), frame, "y", folds=folds)
    alone = wb.Tuned(base).fit(frame[folds == 1], "y")
    assert scores.answers[folds == 0] == pytest.approx(alone.predict_proba(frame[folds == 0]))


def test_copied_cells_are_never_formulas():
    table = TextTable([("=1+1", ""), ("a\tb", "")], [["-0.25", "-cmd"]])
    assert table.as_cells() == "'=1+1\ta b\n-0.25\t'-cmd\n"
