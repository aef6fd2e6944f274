"""What every learner must get right, and the faults that other tools are known for."""

import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import PREDICTORS, fit, frames, nodes_of, random_frame
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.learners import buffers, growth
from workbench.learners.kernels import layout
from workbench.learners.kernels.cart import grow_cart
from workbench.trees.routing import arrivals
from workbench.trees.words import where_gaps_went, why_single_leaf

UNPRUNED = [wb.ID3(), wb.C45(prune="none"), wb.CART(prune="none")]
every_learner = pytest.mark.parametrize("learner", UNPRUNED, ids=lambda learner: learner.name)
any_learner = st.builds(
    lambda kind, **options: kind(**options),
    st.sampled_from([wb.ID3, wb.C45, wb.CART]),
    prune=st.sampled_from(["none", "pessimistic", "cost-complexity"]),
    max_depth=st.sampled_from([None, 0, 2]),
    min_split=st.sampled_from([2, 12]),
)


def shape(model):
    keys = "attribute", "threshold", "thresholds", "groups", "predict"
    return [(round(n["n"], 6), *map(n.get, keys)) for n in nodes_of(model.to_dict())]


@given(frames(), any_learner)
def test_children_add_up_and_limits_hold(frame, learner):
    model = fit(learner, frame)
    root = model.to_dict()
    assert (root["rows"], root["n"]) == pytest.approx((len(frame), frame.w.sum()))
    assert learner.max_depth is None or model.tree.depth <= learner.max_depth
    for node in nodes_of(root):
        if "children" in node:
            assert node["rows"] >= learner.min_split - 1e-6 or learner.min_split == 2
            for key in ("counts", "class_rows"):
                assert np.sum([c[key] for c in node["children"]], 0) == pytest.approx(node[key])


@given(frames(), any_learner)
def test_predicting_sends_training_rows_where_growing_counted_them(frame, learner):
    model = fit(learner, frame)
    columns, _ = model.match(frame)
    reached = np.zeros(len(model.tree))
    for batch in arrivals(model.tree, columns, np.arange(len(frame), dtype=np.uint32)):
        np.add.at(reached, batch["node"], batch["share"])
    assert reached == pytest.approx(np.where(model.tree.is_split, 0, model.tree.nodes["rows"]))
    assert model.predict_proba(frame).sum(axis=1) == pytest.approx(1)


@settings(max_examples=30)
@given(frames(), st.sampled_from(UNPRUNED))
def test_shuffling_rows_changes_nothing(frame, learner):
    assert shape(fit(learner, frame)) == shape(fit(learner, frame.sample(frac=1, random_state=1)))


@settings(max_examples=20)
@given(frames(classes=[2, 3]), st.sampled_from(UNPRUNED[1:]))
def test_a_whole_weight_is_as_many_copies(frame, learner):
    frame = frame.assign(w=np.arange(len(frame)) % 3 + 1.0)
    copies = frame.loc[frame.index.repeat(frame.w)].assign(w=1.0)
    if learner.name == "CART":
        learner = learner.with_options(surrogates=0)
    names = [name for name in PREDICTORS if name != "colour"]  # Its levels may count as many.
    weighted, repeated = (
        learner.fit(f, "y", weight="w", predictors=names) for f in (frame, copies)
    )
    assert shape(weighted) == shape(repeated)


@pytest.mark.parametrize("learner", [*UNPRUNED, wb.C45(), wb.CART()], ids=str)
@pytest.mark.parametrize("gaps", [0, 0.02])
def test_threads_change_nothing(learner, gaps, monkeypatch):
    frame = random_frame(3, 27_000, classes=3, gaps=gaps)
    models = []
    for threads in ("3", "1"):
        monkeypatch.setenv("TREE_WORKBENCH_THREADS", threads)
        models.append(fit(learner, frame))
    monkeypatch.setattr(growth, "_CELLS_WORTH_DIVIDING", 10**9)
    undivided = fit(learner, frame)
    for model in models:
        assert len(model.tree) == len(undivided.tree)
        assert np.array_equal(model.predict_proba(frame), undivided.predict_proba(frame))


@every_learner
def test_running_out_of_room_changes_nothing(learner, monkeypatch):
    frame = random_frame(5, 600, gaps=0.2)
    roomy = shape(fit(learner, frame))
    monkeypatch.setattr(buffers, "_FIRST_TREE_CELLS", 4)
    assert shape(fit(learner, frame)) == roomy


@every_learner
def test_the_first_of_two_identical_columns_wins(learner):
    frame = random_frame(2, 200)[["smooth", "y"]]
    model = learner.fit(frame.assign(twin=frame.smooth), "y")
    assert {node.get("attribute") for node in nodes_of(model.to_dict())} == {"smooth", None}


@every_learner
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (16777216, 16777217),
        (1e-6, 3e-6),
        (1e-300, 2e-300),
        (-1e308, 1e308),
        (1, np.nextafter(1, 2)),
    ],
)
def test_close_or_extreme_values_are_separated(learner, low, high):
    frame = pd.DataFrame({"x": [low] * 5 + [high] * 5, "y": list("AAAAABBBBB")})
    model = learner.fit(frame)
    assert low <= model.to_dict()["threshold"] < high
    assert model.predict(frame).tolist() == frame.y.tolist()


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (1.9, 3.0, 2.45),
        (0.1, 0.2, 0.15),
        (-3, 3, 0),
        (0.123456789, 0.987654321, 0.5556),
        (1e-6, 3e-6, 2e-6),
    ],
)
def test_thresholds_are_stored_as_they_print(low, high, threshold):
    frame = pd.DataFrame({"x": [low, high], "y": ["a", "b"]})
    assert wb.CART().fit(frame).to_dict()["threshold"] == threshold


@every_learner
def test_dates_split_as_dates(learner):
    days = pd.to_datetime(["2024-03-01"] * 5 + ["2024-03-04"] * 5)
    frame = pd.DataFrame({"day": days, "y": list("AAAAABBBBB")})
    model = learner.fit(frame)
    assert model.to_dict()["threshold"] in ("2024-03-01", "2024-03-02")
    assert model.predict(pd.DataFrame({"day": ["2020-01-01", "2024-03-03"]})).tolist() == ["A", "B"]


@pytest.mark.parametrize(
    ("learner", "sizes", "words"),
    [
        (wb.ID3(bins=2), [4, 4, 2], "a branch of their own"),
        (wb.C45(), [5, 5], "down every branch"),
        (wb.CART(max_depth=1), [6, 4], "joined the larger branch"),
    ],
)
def test_rows_with_gaps_are_counted_and_explained(learner, sizes, words):
    model = learner.fit(pd.DataFrame({"x": [*range(1, 9), None, None], "y": list("AAAABBBBAB")}))
    assert [child["n"] for child in model.to_dict()["children"]] == sizes
    assert where_gaps_went(model, 0).startswith("2 rows with no “x”")
    assert words in where_gaps_went(model, 0)


def test_rows_and_weights_are_kept_apart():
    frame = pd.DataFrame(
        {"x": [0.5, 1.5] * 5, "w": [1] * 8 + [4] * 2, "y": ["no"] * 8 + ["yes"] * 2}
    )
    root = wb.CART().fit(frame, "y", weight="w").to_dict()
    assert (root["class_rows"], root["counts"]) == ([8, 2], [8, 8])


def test_cart_groups_levels_by_name():
    frame = pd.DataFrame({"colour": ["red", "green", "blue", "grey"] * 3, "y": ["yes", "no"] * 6})
    root = wb.CART().fit(frame).to_dict()
    assert root["groups"] == [["green", "grey"], ["blue", "red"]]
    assert len(nodes_of(root)) == 3


def test_many_levels_and_classes_are_grouped_without_trying_every_subset():
    store = np.arange(1200) % 40
    frame = pd.DataFrame(
        {"id": [f"C{i}" for i in range(1200)], "store": store.astype(str), "y": store % 3}
    )
    model = wb.CART().fit(frame)
    assert model.n_leaves == 3
    assert "“id”" in str(model.notices[0])


def test_a_perfect_nominal_surrogate_is_used():
    frame = pd.DataFrame(
        {"x": np.arange(20) / 3, "twin": ["lo"] * 8 + ["hi"] * 12, "y": ["a"] * 8 + ["b"] * 12}
    )
    assert wb.CART().fit(frame).predict(pd.DataFrame({"x": [np.nan], "twin": ["lo"]})) == ["a"]


def rare_event():
    lots = np.random.default_rng(0)
    segment = lots.choice(3, 5000, p=[0.8, 0.12, 0.08])
    happened = lots.random(5000) < np.array([0.02, 0.2, 0.4])[segment]
    return pd.DataFrame(
        {"noise": lots.normal(size=5000), "segment": np.array(list("abc"))[segment], "y": happened}
    )


def test_cart_finds_the_segments_of_a_rare_event():
    model = wb.CART().fit(rare_event())
    rates = model.predict_proba(pd.DataFrame({"noise": 0.0, "segment": list("abc")}))[:, 1]
    assert rates == pytest.approx([0.02, 0.2, 0.4], abs=0.04)
    assert model.n_leaves <= 5


def test_c45_says_why_it_ignores_a_rare_class_and_balancing_helps():
    assert "“True” is rare" in why_single_leaf(wb.C45().fit(rare_event()))
    balanced = wb.C45(balance=True).fit(rare_event()).to_dict()
    assert balanced["attribute"] == "segment"
    assert balanced["counts"] == pytest.approx([2500, 2500])


def test_a_tree_that_cannot_split_says_why():
    model = wb.CART(min_split=20).fit(random_frame(0, 12), "y")
    assert "too few rows to split (20 are needed)" in why_single_leaf(model)


def test_a_chain_thousands_of_levels_deep():
    frame = pd.DataFrame({"x": np.arange(4000) / 2, "y": np.arange(4000) % 2})
    model = wb.CART(alpha=0).fit(frame)
    assert model.tree.depth == 3999
    assert len(nodes_of(model.to_dict())) == 7999
    assert np.array_equal(model.predict(frame), frame.y)


def test_two_columns_of_many_levels_cost_only_their_rows():
    lots = np.random.default_rng(0)
    frame = pd.DataFrame(lots.integers(0, [3000, 3000, 2], (20_000, 3)).astype(str))
    assert len(wb.ID3().fit(frame).tree) < 25_000


@pytest.mark.parametrize("learner", [wb.ID3(), wb.C45(), wb.CART(prune="pessimistic")], ids=str)
def test_a_numeric_target_is_refused_with_the_reason(learner):
    with pytest.raises(wb.InputError, match="“y” is a number"):
        learner.fit(random_frame(0, 50, classes=0), "y")


def test_regression_far_from_zero_keeps_its_precision():
    frame = pd.DataFrame({"x": np.arange(10) / 3, "y": 1e12 + np.repeat([0.25, 0.5], 5)})
    model = wb.CART().fit(frame)
    assert model.n_leaves == 2
    assert np.array_equal(model.predict(frame), frame.y)


def test_cancel_stops_a_running_kernel():
    learner, progress, outcomes = wb.CART(prune="none"), Progress(), []
    # A chain, whose growth would take minutes.
    frame = pd.DataFrame({"x": np.arange(140_000) / 2, "y": np.arange(140_000) % 2})
    dataset = learner.dataset_for(frame, "y", None, None, None)

    def kernel(columns, targets, tree, work, search, levels):
        threading.Timer(0.05, progress.cancel).start()
        grow_cart(columns, targets, tree, work, search, levels)
        outcomes.append(work.cursor[0].copy())

    training = growth.Training(dataset, dataset.targets, dataset.all_rows, progress)
    with pytest.raises(Cancelled):
        learner.grower(kernel, training).grow(dataset.all_rows)
    assert outcomes[0]["status"] == layout.CANCELLED
    assert outcomes[0]["n_nodes"] < 140_000
