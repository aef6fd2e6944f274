import json
import threading
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn import ensemble
from sklearn.datasets import make_classification, make_friedman1
from sklearn.tree import DecisionTreeClassifier

import workbench as wb
from tests.learners.test_reference import accuracy_sets, read
from tests.shared import needs_shared
from tests.tables import PREDICTORS, fit, nodes_of, random_frame
from workbench.learners.catalogue import learner_of
from workbench.learners.ensembles import boosted_trees
from workbench.learners.kernels.boosted import grow_boosted

METHODS = [
    wb.RandomForest(n_trees=9),
    wb.RandomForest(n_trees=9, extra=True),
    wb.Bagging(n_trees=5, vote="out-of-bag"),
    wb.Bagging(n_trees=5, vote="validation", base=wb.CART(max_depth=3)),
    wb.AdaBoost(n_trees=9),
    wb.GradientBoosting(n_trees=20, column_share=0.7),
    wb.Vote(voters=[wb.CART(), wb.CART(max_depth=2), wb.CART(max_depth=4)], vote="validation"),
]
each_method = pytest.mark.parametrize(
    "learner", METHODS, ids=lambda x: " ".join([x.command, *x.briefs])
)


def as_frame(features, target):
    return pd.DataFrame(features).add_prefix("x").assign(y=target)


def answers(model, frame):
    return model.predict_proba(frame) if model.classes else model.predict(frame)


@each_method
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_it_learns_and_is_the_same_on_any_number_of_threads(learner, classes, monkeypatch):
    frame = random_frame(0, 2_500, classes, gaps=0.1, weighted=True)
    models = []
    for threads in "13":
        monkeypatch.setenv("TREE_WORKBENCH_THREADS", threads)
        models.append(fit(learner, frame[:2_000]))
    assert np.array_equal(*(answers(each, frame) for each in models))
    said, actual = models[0].predict(frame[2_000:]), frame.y[2_000:]
    if classes:
        assert np.mean(said == actual) > 1 / classes + 0.12
        assert np.allclose(models[0].predict_proba(frame).sum(axis=1), 1)
    else:
        assert np.mean((said - actual) ** 2) < 0.8 * actual.var()
    assert learner_of(models[0]) == learner
    assert len(json.loads(json.dumps(models[0].to_dict()))["trees"]) == len(models[0].trees)


def test_shared_histograms_give_the_same_trees(monkeypatch):
    frame, said = as_frame(*make_classification(30_000, random_state=0)), []
    for threads in ("1", "2", "12"):
        monkeypatch.setenv("TREE_WORKBENCH_THREADS", threads)
        said.append(wb.GradientBoosting(n_trees=3).fit(frame).predict_proba(frame))
    assert all(np.array_equal(said[0], each) for each in said[1:])


def test_an_interrupted_boosting_leaves_no_thread_waiting(monkeypatch):
    def interrupted(bins, tree, bed, hand):
        if not hand:
            raise KeyboardInterrupt
        grow_boosted(bins, tree, bed, hand)

    monkeypatch.setenv("TREE_WORKBENCH_THREADS", "2")
    monkeypatch.setattr(boosted_trees, "grow_boosted", interrupted)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        wb.GradientBoosting().fit(as_frame(*make_classification(2_000, random_state=0)))
    assert threading.active_count() <= before


@pytest.mark.parametrize("seed", range(12))
def test_a_boosted_stump_is_the_best_of_all_cuts_and_sides_for_gaps(seed):
    lots = np.random.default_rng(seed)
    x = pd.DataFrame({f"x{size}": lots.integers(size, size=300) for size in (2, 4, 5, 6, 7, 90)})
    x = x.mask(lots.random(x.shape) < 0.2)
    swaying = x.iloc[:, seed % 6].fillna(lots.integers(2) * 99).to_numpy()
    y = 3 * (swaying > lots.choice(np.unique(swaying)[:-1])) + lots.normal(size=300)
    sides = [
        (x[name] <= cut) | (x[name].isna() & gaps)
        for name in x
        for cut in np.unique(x[name].dropna())[:-1]
        for gaps in (True, False)
    ]
    pull = y - y.mean()
    best = max(sides, key=lambda low: sum(pull[s].sum() ** 2 / (s.sum() + 1) for s in (low, ~low)))
    steps = [pull[side].sum() / (side.sum() + 1) for side in (best, ~best)]
    stump = wb.GradientBoosting(n_trees=1, max_leaves=2, min_leaf=1, row_share=1, learning_rate=1)
    assert np.allclose(stump.fit(x.assign(y=y)).predict(x), y.mean() + np.where(best, *steps))


@each_method
def test_costs_bring_more_of_the_dear_answer(learner):
    frame = random_frame(3, 600)
    plain, costly = (
        learner.fit(frame, "y", predictors=PREDICTORS, costs=costs).predict(random_frame(3, 601))
        for costs in (None, {("c1", "c0"): 8})
    )
    assert np.mean(costly == "c1") > np.mean(plain == "c1") + 0.03


@pytest.mark.parametrize("vote", ["probability", "majority", "out-of-bag", "validation"])
def test_bagging_is_the_weighted_sum_of_its_members(vote):
    frame = random_frame(1, 300, 3, gaps=0.1)
    model = fit(wb.Bagging(n_trees=7, base=wb.C45(), vote=vote), frame)
    each = np.array([model.member(index).predict_proba(frame) for index in range(7)])
    each = each if vote == "probability" else np.eye(3)[each.argmax(axis=2)]
    weights = model.to_dict()["weights"]
    assert np.allclose(model.predict_proba(frame), np.average(each, axis=0, weights=weights))
    assert (len(set(weights)) > 1) == (vote in ("out-of-bag", "validation"))


def test_a_vote_is_the_majority_of_the_same_trees_grown_alone():
    frame = random_frame(4, 300)
    said = [fit(each, frame).predict(frame) == "c1" for each in (wb.ID3(), wb.C45(), wb.CART())]
    assert np.array_equal(fit(wb.Vote(), frame).predict(frame) == "c1", sum(said) >= 2)


def test_a_resample_holds_about_two_thirds_of_the_rows_and_all_of_the_weight():
    roots = fit(wb.RandomForest(n_trees=20), random_frame(0, 1_000)).to_dict()["trees"]
    assert {root["n"] for root in roots} == {1_000}
    assert np.mean([root["rows"] for root in roots]) == pytest.approx(632, abs=10)
    assert len({root["attribute"] for root in roots}) > 2


def test_out_of_bag_error_is_honest_about_noise_and_signal():
    frame = random_frame(5, 800)
    noise = frame.assign(y=frame.y.sample(frac=1, random_state=0).to_numpy())
    assert wb.out_of_bag(wb.RandomForest(), noise, "y").accuracy == pytest.approx(0.5, abs=0.06)
    tested = wb.evaluate(wb.RandomForest(), frame, "y", folds=5).accuracy
    assert wb.out_of_bag(wb.RandomForest(), frame, "y").accuracy == pytest.approx(tested, abs=0.04)
    with pytest.raises(wb.InputError, match="out of the bag"):
        wb.out_of_bag(wb.RandomForest(n_trees=2, extra=True), frame, "y")


@pytest.mark.parametrize("classes", [2, 4])
def test_samme_is_scikit_learns(classes):
    features, target = make_classification(
        400, 8, n_informative=5, n_classes=classes, random_state=1
    )
    frame = as_frame(features, target)
    theirs = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=25)
    theirs.fit(features, target)
    ours = wb.AdaBoost(n_trees=25).fit(frame)
    assert np.allclose(ours.to_dict()["weights"], theirs.estimator_weights_)
    assert np.array_equal(ours.predict(frame), theirs.predict(features))


def test_adaboost_r2_follows_druckers_rules():
    frame = as_frame(*make_friedman1(200, random_state=0))
    model, weights = wb.AdaBoost(n_trees=4).fit(frame), np.ones(200)
    base = wb.CART(max_depth=3, prune="none")
    for index, weight in enumerate(model.to_dict()["weights"]):
        said = base.fit(frame.assign(w=weights), "y", weight="w").predict(frame)
        assert np.allclose(model.member(index).predict(frame), said)
        losses = (misses := np.abs(said - frame.y)) / misses.max()
        beta = (error := np.average(losses, weights=weights)) / (1 - error)
        assert weight == pytest.approx(-np.log(beta))
        weights = weights * beta ** (1 - losses)


@pytest.mark.parametrize(
    ("labels", "words"), [("aabb", "every training row right"), ("abba", "no better than guessing")]
)
def test_adaboost_ends_cleanly(labels, words):
    frame = pd.DataFrame({"p": list("nnyy" * 5), "q": list("nyny" * 5), "y": list(labels * 5)})
    model = wb.AdaBoost().fit(frame)
    assert len(model.trees) == 1
    assert words in str(model.notices[-1])
    assert np.isfinite(model.predict_proba(frame)).all()


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_on_few_values_is_scikit_learns(classes):
    lots = np.random.default_rng(0)
    features = lots.integers(0, 30, (1_500, 4)).astype(float)
    signal = features @ [1, -2, 0.5, 0] + lots.normal(scale=15, size=1_500)
    target = pd.qcut(signal, classes, labels=False) if classes else signal
    kind = (
        ensemble.HistGradientBoostingClassifier
        if classes
        else ensemble.HistGradientBoostingRegressor
    )
    theirs = kind(max_iter=8, max_leaf_nodes=5, min_samples_leaf=1, l2_regularization=1).fit(
        features, target
    )
    frame = as_frame(features, target)
    ours = wb.GradientBoosting(n_trees=8, max_leaves=5, min_leaf=1, row_share=1).fit(frame)
    expected = theirs.predict_proba(features) if classes else theirs.predict(features)
    assert np.allclose(answers(ours, frame), expected, atol=1e-4)


def test_robust_losses_shrug_off_outliers():
    frame = as_frame(*make_friedman1(1_200, random_state=0))
    dirty = frame[:800].assign(y=frame.y[:800] + 500 * (np.arange(800) % 25 == 0))
    errors = {
        loss: np.abs(wb.GradientBoosting(loss=loss).fit(dirty).predict(frame) - frame.y)[
            800:
        ].mean()
        for loss in ("squared", "absolute", "huber")
    }
    assert max(errors["absolute"], errors["huber"]) < errors["squared"] / 5


def test_boosting_learns_from_gaps_and_levels():
    frame = random_frame(0, 600, gaps=0.3)
    frame["y"] = frame.smooth.isna() ^ frame.colour.isin(["a", "d"])
    assert np.array_equal(fit(wb.GradientBoosting(n_trees=30), frame).predict(frame), frame.y)


def test_stopping_early_keeps_the_best_rounds():
    model = fit(wb.GradientBoosting(n_trees=2_000, patience=5), random_frame(0, 500))
    assert len(model.trees) < 100
    assert f"Stopped early at {len(model.trees)} rounds" in str(model.notices[-1])
    assert max(len(nodes_of(root)) for root in model.to_dict()["trees"]) <= 61


def test_what_would_not_fit_is_refused_with_an_estimate(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e9))
    with pytest.raises(
        wb.InputError, match=r"1,000,000 trees would take about [\d.]+ GB.*1\.0 GB is"
    ):
        fit(wb.RandomForest(n_trees=1_000_000), random_frame(0, 500))


def test_bad_parts_are_named():
    with pytest.raises(wb.InputError, match="must be a tree learner"):
        wb.Bagging(base=wb.RandomForest())
    with pytest.raises(wb.InputError, match="Choose the trees"):
        wb.Vote(voters=[])
    with pytest.raises(wb.InputError, match=r"C4\.5 predicts classes"):
        fit(wb.AdaBoost(base=wb.C45()), random_frame(0, 50, 0))


@needs_shared
@pytest.mark.parametrize(
    ("learner", "peer", "seeds", "margin"),
    [(wb.RandomForest(), "random_forest", 3, -0.01), (wb.AdaBoost(), "adaboost", 1, 0)],
)
def test_mean_accuracy_holds_beside_wekas(learner, peer, seeds, margin):
    gaps = [
        wb.evaluate(learner.seeded(seed), read(name), folds=peers["folds"]).accuracy
        - peers["scores"][peer]
        for name, peers in accuracy_sets().items()
        for seed in range(seeds)
        if peers["metric"] != "rmse" and len(peers["folds"]) >= 100
    ]
    assert np.mean(gaps) >= margin


@pytest.mark.parametrize("learner", [wb.RandomForest(n_trees=30), wb.Bagging(vote="majority")])
def test_class_weights_sway_full_trees(learner):
    frame, unseen = random_frame(3, 1_200)[:600], random_frame(3, 1_200)[600:]
    plain, weighted = (
        learner.fit(frame, "y", predictors=PREDICTORS, class_weights=weights).predict(unseen)
        for weights in (None, {"c1": 5})
    )
    assert np.mean(weighted == "c1") > np.mean(plain == "c1") + 0.15
