import json
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.shared import SHARED, needs_shared
from tests.tables import PREDICTORS, fit, frames, nodes_of, random_frame, sample
from workbench.core.progress import Progress
from workbench.evaluation.pruning_path import Ground, path_for
from workbench.export.text import indented
from workbench.trees.kernels.layout import Stop

KINDS = (wb.ID3, wb.C45, wb.CART)
METHODS = ("cost-complexity", "reduced-error", "depth", "leaf-size", "leaves", "pessimistic")


def path_of(learner, frame, **choices):
    dataset = learner.dataset_for(frame, "y", weight="w", predictors=PREDICTORS, **choices)
    ground = Ground.grown(learner, learner.training_for(dataset, dataset.all_rows, Progress()))
    return path_for(learner, ground), ground


def loss(model, frame):
    answers = model.predict(frame)
    wrong = (answers != frame.y) if model.classes else (answers - frame.y) ** 2
    return np.average(wrong, weights=frame.w)


def with_tree(model, tree):
    return replace(model, body=tree)


def splits(model):
    return [(n.get("attribute"), n.get("threshold"), n["rows"]) for n in nodes_of(model.to_dict())]


def test_the_worked_case():
    frame = pd.DataFrame({"x": np.arange(1.0, 9), "y": list("AAAABBBA")})
    path = wb.pruning_path(wb.CART(cost="errors"), frame)[1:]
    assert path[["alpha", "leaves"]].to_numpy().tolist() == [[0, 3], [0.125, 2], [0.25, 1]]


def rpart_tables():
    files = sorted((SHARED / "reference" / "answers").glob("*.cart.json")) if SHARED else []
    answers = [json.loads(file.read_text()) for file in files]
    return [each for each in answers if each["exact"] and each["cp_table_is_weakest_link"]]


@needs_shared
@pytest.mark.parametrize("peer", rpart_tables(), ids=lambda each: each["data"])
def test_the_path_is_rparts_table(peer):
    table = wb.read_table(SHARED / "reference" / "data" / f"{peer['data']}.arff")
    frame = table.frame.dropna(how="all", subset=table.frame.columns[:-1])
    task = "classify" if peer["classes"] else "regress"
    learner = wb.CART(min_split=20, min_leaf=7, cost="errors")
    path = wb.pruning_path(learner, frame, task=task, predictors=frame.columns[:-1])[:0:-1]
    risks = path.training if peer["classes"] else path.training**2
    ours = np.column_stack([path.alpha / risks.iloc[0], path.leaves - 1, risks / risks.iloc[0]])
    theirs = [[line["cp"], line["splits"], line["rel_error"]] for line in peer["cp_table"]]
    assert ours == pytest.approx(np.array(theirs), abs=1e-8)


@settings(max_examples=25)
@given(frames(classes=(2, 3), most_rows=150), st.sampled_from(KINDS), st.sampled_from(METHODS[:-1]))
def test_subtrees_are_nested(frame, kind, method):
    path, _ = path_of(kind(prune=method), frame)
    standing = [path.tree.standing(path.cuts(stop)) for stop in range(len(path))]
    assert all((before | ~after).all() for before, after in pairwise(standing))
    assert list(path.n_leaves) == [path.tree.cut(~each).n_leaves for each in standing]
    assert path.n_leaves[-1] == 1 or method == "reduced-error"


@pytest.mark.parametrize(("kind", "method"), list(product(KINDS, METHODS)))
def test_each_stop_is_what_the_learner_gives_with_its_options(kind, method):
    frame = random_frame(3, 140, classes=3, gaps=0.1, weighted=True)
    path, ground = path_of(kind(prune=method), frame)
    for stop in {0, 1, len(path) // 2, len(path) - 2, len(path) - 1}:
        if learner := path.learner_at(stop):
            model = fit(learner, frame)
            tree = path.raised[stop] if path.raised else ground.tree.cut(path.cuts(stop))
            assert with_tree(model, tree).to_dict() == model.to_dict()


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("cost", ["errors", "impurity"])
def test_the_curve_is_that_of_trees_pruned_and_tested_one_by_one(classes, cost):
    frame, learner = (
        random_frame(1, 90, classes=classes),
        wb.CART(cost=cost, max_depth=3, surrogates=0),
    )
    path, ground = path_of(learner, frame)
    for stop in range(1, len(path)):
        price = np.sqrt(path.values[stop] * path.values[stop + 1]) if stop + 1 < len(path) else 1e9
        losses = []
        for trial in ground.trials:
            model = fit(learner.with_options(alpha=price), frame.iloc[trial.training.rows])
            held = frame.iloc[trial.held_out.rows]
            if classes and cost == "impurity":
                losses += [*((model.predict_proba(held) - pd.get_dummies(held.y)) ** 2).sum(axis=1)]
            else:
                losses += [loss(model, held[row : row + 1]) for row in range(len(held))]
        power, curve = 1 if classes else 2, path.held_out
        assert curve.means[stop] ** power == pytest.approx(np.mean(losses))
        assert curve.high[stop] ** power == pytest.approx(
            np.mean(losses) + np.std(losses) / 90**0.5
        )
    sizes = [fit(learner.with_options(within_se=each), frame).n_leaves for each in (False, True)]
    assert sizes == [path.n_leaves[path.marks[name]] for name in ("minimum", "1 SE")]
    assert curve.means[path.marks["1 SE"]] <= curve.high[path.marks["minimum"]]


@settings(max_examples=30)
@given(
    st.integers(0, 999),
    st.sampled_from([(wb.ID3, 2), (wb.C45, 3), (wb.CART, 2), (wb.CART, 0)]),
    st.booleans(),
)
def test_reduced_error_is_the_smallest_of_the_best_subtrees(seed, task, weighted):
    kind, classes = task
    frame = random_frame(seed, 90, classes, gaps=0.1 * (kind is not wb.C45), weighted=weighted)
    training, validation = frame[:60], frame[60:]
    learner = kind(
        max_depth=3 if kind is wb.CART else 2, prune="reduced-error", validation=validation
    )
    full, pruned = fit(learner.with_options(prune="none"), training), fit(learner, training)
    tree, subtrees = full.tree, {}
    for choice in product([False, True], repeat=int(tree.is_split.sum())):
        cuts = np.zeros(len(tree), bool)
        cuts[tree.is_split] = choice
        subtrees[tree.standing(cuts).tobytes()] = cuts
    models = [with_tree(full, tree.cut(cuts)) for cuts in subtrees.values()]
    best = min(models, key=lambda model: (round(loss(model, validation), 9), len(model.tree)))
    assert splits(pruned) == splits(best)


@settings(max_examples=15)
@given(frames(classes=(0, 2, 3)))
def test_no_cut_of_reduced_error_raises_the_validation_error(frame):
    path, ground = path_of(wb.CART(prune="reduced-error"), frame)
    assert not set(ground.training.rows) & set(ground.validation.rows)
    assert (np.diff(path.held_out.means) <= 1e-9).all()
    model = fit(wb.CART(prune="reduced-error"), frame)
    expected = loss(model, frame.iloc[ground.validation.rows])
    assert path.held_out.means[-1] == pytest.approx(
        expected if model.classes else expected**0.5, abs=1e-7
    )


def test_a_split_that_no_validation_row_reaches_is_cut_and_that_is_said():
    frame = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuvvuuvv"), "y": list("xxxxyyzz")})
    model = wb.ID3(prune="reduced-error", validation=frame[[True] * 4 + [False] * 4]).fit(frame)
    assert (wb.ID3().fit(frame).n_leaves, model.n_leaves) == (3, 1)
    said = " ".join(map(str, model.notices))
    assert "Only 4 validation rows" in said
    assert "No validation row is “y” or “z”" in said


def test_unusable_validation_rows_are_refused():
    frame = random_frame(0, 80)
    for validation, cause in (
        (frame[40:].drop(columns="tied"), "validation rows lack “tied”"),
        (frame[:40], "are training rows"),
        (frame[:0], "validation rows: “y” is empty"),
        ("absent.csv", "absent.csv"),
    ):
        with pytest.raises(wb.InputError, match=cause):
            fit(wb.CART(prune="reduced-error", validation=validation), frame[:40])
    with pytest.raises(wb.InputError, match="among the test rows"):
        wb.evaluate(
            wb.C45(prune="reduced-error", validation=frame[40:]), frame[:40], "y", test=frame[40:]
        )


@pytest.mark.parametrize("kind", KINDS)
def test_limits_hold(kind):
    table = sample("churn.xlsx")
    deep, large, few = (
        kind(prune=method, limit=limit).fit(table).tree
        for method, limit in (("depth", 2), ("leaf-size", 25), ("leaves", 7))
    )
    assert deep.depth == 2
    assert large.nodes["rows"].min() >= 25 < len(large) * 10
    assert 4 <= few.n_leaves <= 7
    assert few.n_leaves == 7 or kind is not wb.CART


@settings(max_examples=30)
@given(frames(classes=(2, 3)), st.sampled_from(KINDS))
def test_merging_changes_no_answer_and_keeps_the_counts(frame, kind):
    plain, joined = (fit(kind(prune=each, max_depth=3), frame) for each in ("none", "merge"))
    rows = random_frame(0, 200, gaps=0.1 * (kind is not wb.C45))
    assert np.array_equal(plain.predict(rows), joined.predict(rows))
    for node in nodes_of(joined.to_dict()):
        if children := [child for child in node.get("children", []) if child["n"]]:
            assert np.sum([child["counts"] for child in children], axis=0) == pytest.approx(
                node["counts"]
            )
            assert len({child["predict"] for child in children}) > 1 or any(
                "children" in x for x in children
            )


def test_like_leaves_of_a_wide_split_become_one_branch():
    frame = pd.DataFrame({"x": list("aaabbbcccddd"), "y": list("ppqqqqpppqqp")})
    model = wb.ID3(merge=True).fit(frame)
    assert indented(model).splitlines()[:2] == ["x = a | c: p (6.0/1.0)", "x = b | d: q (6.0/1.0)"]
    assert model.tree.nodes["impurity"][1] == pytest.approx(0.650022, abs=1e-6)
    assert model.tree.nodes["stop"][1] == Stop.MERGED
    numbers = frame.assign(x=np.arange(12) / 2, y=list("pppppqqqqppp"))
    assert wb.ID3(merge=True).fit(numbers, predictors=["x"]).to_dict()["thresholds"] == [2.75, 4.25]
