"""Each shortcut of the search, at the sizes where it takes over, against the obvious way."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.learners.plain_c45 import plain_c45
from tests.learners.test_brute_force import check_cart
from tests.tables import PREDICTORS, fit, nodes_of, random_frame
from workbench.core.progress import Progress
from workbench.data.kernels.layout import COLUMN
from workbench.data.predictors import encode_like
from workbench.learners import growth
from workbench.learners.kernels import layout
from workbench.learners.kernels.pruning import estimate_each
from workbench.learners.pruning import deviations_for
from workbench.trees.kernels.layout import NODE
from workbench.trees.members import Batch
from workbench.trees.routing import answers_for
from workbench.trees.tree import read_only


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("rows", [layout.MOST_TO_SCREEN, layout.MOST_TO_SCREEN + 1])
def test_small_nodes_are_exact_down_to_the_leaves(classes, rows):
    frame = random_frame(rows, rows, classes, gaps=0.2, weighted=True)
    check_cart(frame, "gini" if classes else "squared-error", 1, max_depth=None)


@pytest.mark.parametrize(
    ("rows", "classes", "criterion"),
    [
        (201, 2, "error"),
        (390, 8, "gini"),
        (390, 9, "gini"),
        (410, 9, "gini"),
        (600, 4, "error"),
        (600, 2, "entropy"),
    ],
)
def test_sorting_and_buckets_are_exact_on_either_side_of_their_limits(rows, classes, criterion):
    check_cart(random_frame(rows, rows, classes, weighted=True), criterion, 1, max_depth=1)


def few_valued(rows, sizes):
    lots = np.random.default_rng(rows)
    frame = pd.DataFrame({f"x{i}": lots.integers(size, size=rows) for i, size in enumerate(sizes)})
    y = (frame % 2 @ lots.normal(size=len(sizes)) + lots.normal(size=rows)) > 0
    frame = frame.mask(lots.random(frame.shape) < 0.1 * (np.arange(len(sizes)) % 2))
    return frame.astype("category").assign(y=pd.Categorical(y), w=1.0)


def assert_is_plain_c45(frame, names, prune=False):
    model = wb.C45(prune="pessimistic" if prune else "none").fit(frame, "y", predictors=names)
    ours, plain = nodes_of(model.to_dict()), nodes_of(plain_c45(frame, names, prune=prune))
    assert len(ours) > 2
    assert [node.get("attribute") for node in ours] == [node.get("attribute") for node in plain]
    assert np.allclose([node["counts"] for node in ours], [node["counts"] for node in plain])


def test_columns_that_are_counted_together_keep_their_own_counts():
    frame = few_valued(900, [2, 2, 3, 2, 9, 4, 2])
    assert_is_plain_c45(frame, list(frame.columns[:-2]))


@pytest.mark.parametrize("rows", [500, 700, 900])
@pytest.mark.parametrize("names", [["x0", "x2", "x4", "x6"], ["x0", "x1", "x2", "x3"]])
def test_giving_up_lost_trials_of_raising_changes_no_tree(rows, names):
    frame = few_valued(rows, [4, 3, 3, 2, 5, 2, 3])
    assert_is_plain_c45(frame[[*names, "y", "w"]], names, prune=True)


@pytest.mark.parametrize("confidence", [0.0001, 0.01, 0.25, 0.5])
def test_more_rows_never_lower_a_leafs_estimated_errors(confidence):
    lots, count = np.random.default_rng(0), 50_000
    weights, added = 10 ** lots.uniform(-2, 4, (2, count)) * [[1], [0.001]]
    errors = weights * lots.random(count) ** 3 * (lots.random(count) < 0.9)
    estimates = errors, errors + added * lots.choice([0, 0.5, 1], count)
    for weight, own in zip((weights, weights + added), estimates, strict=True):
        nodes = np.zeros(count, NODE)
        nodes["weight"] = weight
        estimate_each(read_only(nodes), own, confidence, deviations_for(confidence))
    assert np.all(estimates[1] >= estimates[0] - 1e-9)


def test_c45_cuts_a_large_node_only_between_values_that_are_apart():
    lots = np.random.default_rng(0)
    x = np.arange(400) // 4 + np.arange(400) % 4 * 1e-6
    frame = pd.DataFrame({"x": x, "noise": lots.normal(size=400), "w": 1.0})
    assert_is_plain_c45(frame.assign(y=pd.Categorical(np.arange(400) > 201)), ["noise", "x"])


def test_a_class_of_tiny_weight_is_still_parted_from_the_other():
    frame = pd.DataFrame({"x": list("aabb"), "y": list("nyyy"), "w": [1, 1e8, 1e8, 1e8]})
    model = wb.CART(criterion="entropy", prune="none").fit(frame, "y", weight="w", predictors=["x"])
    assert model.n_leaves == 2


NEIGHBOURS = [np.nextafter(1.0, 2.0), 1.0, 0.0, -0.0, -1.0, np.nextafter(-1.0, 0.0), np.nan]


def assert_ranked(numbers):
    columns = encode_like(np.array([numbers]), np.zeros(1, COLUMN))
    distinct = sorted({each for each in numbers if each == each})
    assert columns.values[0, : columns.facts["size"][0]].tolist() == distinct
    assert np.array_equal(columns.values[0, columns.codes[0]], numbers, equal_nan=True)


@given(st.lists(st.floats(allow_infinity=False) | st.sampled_from(NEIGHBOURS), min_size=1))
def test_numbers_are_ranked_in_their_order(numbers):
    assert_ranked(numbers)


def test_numbers_that_differ_only_in_their_last_bits_are_ranked_too():
    assert_ranked([np.nan, *(2.0**52 + np.random.default_rng(0).permutation(500) // 2)])


@pytest.mark.parametrize(("rows", "classes"), [(100, 3), (3_000, 3), (3_000, 0)])
def test_a_member_taken_from_the_grower_is_the_tree_that_it_grows(rows, classes):
    frame = random_frame(3, rows, classes, gaps=0.1, weighted=True)
    learner = wb.CART(prune="none", surrogates=0)
    dataset = learner.dataset_for(frame, "y", weight="w", predictors=PREDICTORS)
    grower = learner.grower_for(learner.training_for(dataset, dataset.all_rows, Progress()))
    leaves = np.empty(rows, np.uint32)
    member, tree = grower.grow_loose(dataset.all_rows, leaves), grower.grow(dataset.all_rows)
    for own, expected in zip(member.tree.arrays, tree.arrays, strict=True):
        assert own.tolist() == expected.tolist()
    answers = answers_for(tree, dataset.columns, dataset.all_rows)
    assert np.allclose(member.answers(Batch(dataset.columns, dataset.all_rows)), answers)
    assert np.allclose(member.answers_by_node()[leaves], answers)


def test_a_forest_grown_in_parts_does_not_depend_on_the_threads(monkeypatch):
    frame, answers = random_frame(4, 30_000), []
    whole = fit(wb.RandomForest(n_trees=1), frame).predict_proba(frame)
    monkeypatch.setattr(growth, "_ROWS_BEYOND_THE_CACHE", 0)
    monkeypatch.setattr(growth, "_CELLS_WORTH_DIVIDING", 0)
    for threads in ("1", "5"):
        monkeypatch.setenv("TREE_WORKBENCH_THREADS", threads)
        answers.append(fit(wb.RandomForest(n_trees=1), frame).predict_proba(frame))
    assert np.array_equal(*answers)
    assert not np.array_equal(answers[0], whole)
