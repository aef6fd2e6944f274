import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import PREDICTORS, frames, random_frame, sample
from workbench.core.progress import Progress
from workbench.evaluation.comparison import compare
from workbench.evaluation.disagreements import disagreements
from workbench.evaluation.explanation import explain
from workbench.evaluation.planning import make_plan
from workbench.trees.differences import Likeness, mark_differences
from workbench.trees.evidence import Evidence
from workbench.trees.paths import path_of
from workbench.trees.rules import Leaves, class_of_interest, rules_by_class, rules_by_leaf
from workbench.trees.words import fate, rule


def grown(learner, data, *question):
    dataset = learner.dataset_for(data, *(question or [None] * 4))
    model = learner.fit_rows(dataset, dataset.all_rows, Progress())
    return dataset, Evidence(model, dataset.columns, dataset.targets)


def explained(learner, data, node=0):
    dataset, evidence = grown(learner, data)
    return explain(dataset, evidence, node, Progress())


def test_the_weather_tables_root_as_in_the_textbook():
    found = explained(wb.ID3(), sample("weather.csv"))
    assert [(score, remark) for _, remark, score in found.splits] == [
        ("0.247", "chosen"),
        ("0.152", ""),
        ("0.048", ""),
        ("0.029", ""),
    ]
    assert found.arithmetic == [
        "Entropy = −5/14 × log₂(5/14) − 9/14 × log₂(9/14) = 0.940",
        "After the split = 4/14 × 0.000 + 5/14 × 0.971 + 5/14 × 0.971 = 0.694",
        "Gain = 0.940 − 0.694 = 0.247",
    ]
    ratio = explained(wb.C45(), sample("weather.csv"))
    assert ratio.arithmetic[-1] == "Gain ratio = 0.247 / 1.577 (split information) = 0.156"
    assert ratio.splits[2][1] == "gain below average"


def test_gini_of_the_pets():
    found = explained(wb.CART(), sample("pets.csv"))
    assert found.arithmetic[0] == "Gini = 1 − (2/5)² − (3/5)² = 0.480"
    assert [(remark, score) for _, remark, score in found.splits] == [
        ("chosen, tied", "0.213"),
        ("tied", "0.213"),
    ]


@settings(max_examples=30)
@given(
    frames(most_rows=150),
    st.sampled_from(
        [wb.ID3(), wb.C45(prune="none"), wb.CART(prune="none"), wb.CART(prune="none", balance=True)]
    ),
)
def test_the_split_that_was_made_ranks_first_among_those_weighed_again(frame, learner):
    dataset, evidence = grown(learner, frame, "y", None, "w", PREDICTORS)
    for node in np.flatnonzero(evidence.tree.is_split)[:6].tolist():
        assert evidence.rows_of(node)[1].sum() == pytest.approx(evidence.tree.nodes["rows"][node])
        first = explain(dataset, evidence, node, Progress()).splits[0]
        assert first[1].startswith("chosen")


def test_a_nodes_rows_are_followed_into_another_tree():
    table = sample("titanic.csv")
    (_, cart), (_, id3) = grown(wb.CART(), table), grown(wb.ID3(), table)
    node = next(
        n for n in range(len(cart.tree)) if rule(cart.model, n) == "Sex is Male and Age is Adult"
    )
    reached = id3.spread_of(*cart.rows_of(node))
    by_rule = {rule(id3.model, n): count for n, count in enumerate(reached)}
    assert by_rule["Sex is Male and Class is 3rd"] == len(
        table.frame.query("Sex == 'Male' and Age == 'Adult' and Class == '3rd'")
    )
    assert by_rule["Sex is Female"] == 0


def test_histograms_and_test_errors_agree_with_pandas():
    frame = sample("iris.csv").frame
    model = wb.CART(max_depth=1, prune="none").fit(frame[::2])
    evidence = Evidence.of(model, frame[1::2])
    assert evidence.errors[1][0] == pytest.approx(
        np.mean(model.predict(frame[1::2]) != frame.Species[1::2])
    )
    shown, column = evidence.histogram(0), frame["Petal length"][1::2]
    assert shown.heights.sum(axis=0).tolist() == [25, 25, 25]
    assert shown.cuts == pytest.approx(
        [(model.to_dict()["threshold"] - column.min()) / np.ptp(column)]
    )


def marks_by_rule(models):
    marks = mark_differences(models)
    return {
        name: {rule(models[name], node): mark for node, mark in marks[name].items()}
        for name in models
    }


def test_marks_on_the_titanic_trees():
    marks = marks_by_rule(
        {each.name: each.fit(sample("titanic.csv")) for each in (wb.C45(), wb.CART())}
    )["CART"]
    assert {text: mark.likeness for text, mark in marks.items()} == {
        "All rows": Likeness.SAME,
        "Sex is Male": Likeness.DIFFERENT,
        "Sex is Female": Likeness.OTHER_CUT,
    }
    assert marks["Sex is Male"].notes == ("C4.5 asks about “Class” instead.",)


def test_thresholds_that_part_the_same_rows_are_the_same_question():
    frame = pd.DataFrame({"x": np.repeat([1.0, 2.0, 7.0, 9.0], 6), "y": np.repeat(list("aabc"), 6)})
    models = {
        "C4.5": wb.C45().fit(frame),
        "CART": wb.CART().fit(frame),
        "other": wb.CART().fit(frame.assign(y=np.repeat(list("abbb"), 6))),
    }
    marks = mark_differences(models)
    assert [marks[name][0].likeness for name in models] == [
        Likeness.SAME,
        Likeness.SAME,
        Likeness.OTHER_CUT,
    ]


@settings(max_examples=15)
@given(frames())
def test_a_tree_is_the_same_as_itself(frame):
    model = wb.ID3().fit(frame, "y")
    marks = mark_differences({"a": model, "b": model})["a"]
    assert [mark.likeness for mark in marks.values()] == [Likeness.SAME] * int(
        model.tree.is_split.sum()
    )


def test_rules_and_leaves_of_the_weather_table():
    model = wb.ID3().fit(sample("weather.csv"))
    assert (
        rules_by_leaf(model).splitlines()[0] == "If Outlook is overcast, then yes  (100% of 4 rows)"
    )
    assert rules_by_class(model).split("\n\n")[0].splitlines() == [
        "no when",
        "       Outlook is sunny and Humidity is high  (100% of 3 rows)",
        "  or  Outlook is rainy and Windy is yes  (100% of 2 rows)",
    ]
    leaves = Leaves.of(model, class_of_interest(model)).as_frame(Progress())
    assert leaves.Lift.tolist() == pytest.approx([2.8, 2.8, 0, 0, 0])
    assert leaves["Cumulative gain"].tolist() == pytest.approx([0.6, 1, 1, 1, 1])


def test_importance_is_scikit_learns():
    from sklearn.tree import DecisionTreeRegressor

    frame = random_frame(0, 400, classes=0)[["smooth", "tied", "noise", "y"]]
    peer = DecisionTreeRegressor(max_depth=4, min_samples_leaf=10).fit(frame.iloc[:, :3], frame.y)
    ours = wb.CART(prune="none", max_depth=4, min_leaf=10).fit(frame).importances
    assert [ours.get(name, 0) for name in frame.columns[:3]] == pytest.approx(
        peer.feature_importances_
    )


def test_a_blended_row_is_shown_by_its_heaviest_leaf():
    model = wb.C45().fit(pd.DataFrame({"x": list("aaaaaabbbb"), "y": list("ppppppqqqq")}))
    path = path_of(model, np.array([np.nan]))
    assert (path.shares.tolist(), path.node, path.answer) == (
        [1, 0.6, 0.4],
        1,
        "p (60%), blended from 2 leaves",
    )


def test_disagreements_find_where_a_stump_goes_wrong():
    lots = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": lots.choice(["u", "v"], 600), "b": lots.choice(["s", "t", "t"], 600)}
    )
    frame["y"] = (frame.a == "u") & (frame.b == "t")
    dataset = wb.CART().dataset_for(frame, "y", None, None, None)
    *_, done = compare(
        {"stump": wb.CART(max_depth=1), "full": wb.CART()}, make_plan(dataset), Progress()
    )
    whole, segment = disagreements(done.results, Progress())
    expected = np.flatnonzero((frame.a == "u") & (frame.b == "s"))
    assert whole.differing.tolist() == segment.differing.tolist() == expected.tolist()
    assert set(segment.rule.split(" and ")) == {"a is u", "b is s"}
    assert segment.wins == (0, len(expected))


def test_rows_that_came_by_a_gap_are_counted():
    frame = pd.DataFrame({"x": [1.0] * 9 + [2.0] * 6 + [np.nan] * 3, "y": list("a" * 9 + "b" * 9)})
    learner = wb.CART(prune="none", min_leaf=1, min_split=2)
    assert explained(learner, frame, 1).gaps.startswith("Includes 3 rows with no “x”")
    assert explained(learner, frame, 2).gaps == ""
    assert (
        "15/18 × 0.480 (the gain among the rest) = 0.400"
        in explained(learner, frame).arithmetic[-1]
    )


def test_a_rule_of_a_list_is_worded_by_its_own_condition():
    frame = random_frame(0, 900, gaps=0)
    conditions = [frame.tied > 4, frame.colour.isin(["b", "d"])]
    frame["y"] = np.select(conditions, ["first", "second"], "rest")
    model = wb.DecisionList(max_depth=2).fit(frame, target="y")
    rules = sorted(rule(model, node) for node in range(len(model.tree)))
    assert rules[:3] == ["All rows", "No rule applies", "Rule 1 does not apply"]
    assert rules[3] == "Rule 1: tied > 4.5"
    assert rules[4].startswith("Rule 2: colour is ")
    assert rules[4].endswith("(if no earlier rule applies)")
    assert "tied" not in rules[4]


def test_a_choice_of_levels_is_bracketed_beside_other_conditions():
    model = wb.CART().fit(sample("titanic.csv"))
    rules = [rule(model, node) for node in range(len(model.tree))]
    assert "Sex is Female and (Class is 1st, 2nd or Crew)" in rules


def test_a_leaf_says_why_it_gives_the_less_likely_answer():
    frame = pd.DataFrame({"x": ["a"] * 10, "y": ["No"] * 8 + ["Yes"] * 2})
    frame = pd.concat([frame, pd.DataFrame({"x": ["b"] * 10, "y": "No"})])
    plain, eager = (wb.ID3(threshold=x).fit(frame, target="y") for x in (None, 0.15))
    costly = wb.ID3().fit(frame, target="y", costs={("Yes", "No"): 9})
    assert fate(plain, 1, "ID3").startswith("Why it is a leaf")
    assert fate(eager, 1, "ID3").startswith("It answers “Yes” at only 20%, as the threshold is 15%")
    assert fate(costly, 1, "ID3").startswith("It answers “Yes” at only 20%, as that is the cheap")
