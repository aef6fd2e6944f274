import json

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.tables import nodes_of, sample
from workbench.trees.words import rule, tally

COLOURS = pd.DataFrame({"colour": ["red"] * 6 + ["blue"] * 4, "y": ["yes"] * 6 + ["no"] * 4})
every_learner = pytest.mark.parametrize(
    "learner", [wb.ID3(), wb.C45(), wb.CART()], ids=lambda each: each.name
)


@every_learner
def test_columns_are_matched_by_name_and_levels_by_text(learner):
    frame = sample("german-credit.csv").frame
    model = learner.fit(frame)
    retyped = frame.iloc[:50, -2::-1].astype(object).assign(extra=1).set_axis(range(50, 0, -1))
    assert np.array_equal(model.predict_proba(retyped), model.predict_proba(frame)[:50])


@every_learner
def test_an_unknown_level_is_scored_as_missing_and_reported(learner):
    model, new = learner.fit(COLOURS), pd.DataFrame({"colour": ["teal", "teal", None, " BLUE"]})
    with pytest.warns(wb.DataWarning, match=r"“colour”.*“teal” \(2 rows\)"):
        assert model.predict(new).tolist() == ["yes", "yes", "yes", "no"]
    assert [notice.column for notice in model.check(new)] == ["colour"]


@pytest.mark.parametrize("learner", [wb.ID3(), wb.C45()], ids=lambda each: each.name)
def test_an_empty_branch_is_listed_and_takes_its_parents_answer(learner):
    model = learner.fit(COLOURS.astype({"colour": pd.CategoricalDtype(["red", "green", "blue"])}))
    assert [child["n"] for child in model.to_dict()["children"]] == [6, 0, 4]
    assert model.predict_proba(pd.DataFrame({"colour": ["green"]})).tolist() == [[0.4, 0.6]]


def test_a_column_that_the_tree_asks_about_must_be_there():
    with pytest.raises(wb.InputError, match="“colour”"):
        wb.CART().fit(COLOURS).predict(pd.DataFrame({"color": ["red"]}))


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["a", "b"], [-3, 2.0]])
def test_predictions_are_the_targets_own_labels(labels):
    frame = pd.DataFrame({"x": [0.5, 1.5] * 3, "y": labels * 3})
    model = wb.CART().fit(frame)
    assert model.classes == labels
    assert model.predict(frame).tolist() == labels * 3
    assert model.predict(frame[:0]).shape == (0,)


@every_learner
def test_to_dict_is_plain_data(learner):
    root = learner.fit(sample("churn.xlsx")).to_dict()
    assert json.loads(json.dumps(root, allow_nan=False)) == root


def test_id3_bins_are_listed_as_thresholds():
    frame = pd.DataFrame({"x": np.arange(8) + 0.5, "y": list("aabbccdd")})
    root = wb.ID3().fit(frame).to_dict()
    assert (root["op"], root["thresholds"], len(nodes_of(root))) == ("<=", [2, 4, 6], 5)


def test_a_rule_merges_the_conditions_on_a_column():
    frame = pd.DataFrame(
        {"age": [15] * 8 + [25] * 4 + [35] * 2 + [65], "y": list("aaaaaaaabbbbccd")}
    )
    model = wb.CART().fit(frame)
    rules = {rule(model, node): tally(model, node) for node in range(len(model.tree))}
    assert rules["30 < age ≤ 50"] == "2 rows (13.3%)  ·  c 2"
