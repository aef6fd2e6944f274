"""What holds for every learner of one tree, and the dual information distance."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.stats import entropy

import workbench as wb
from tests.tables import fit, frames, nodes_of, random_frame
from workbench.learners.catalogue import CLASSICS, LEARNERS, learner_of
from workbench.learners.options import PRUNE

NEWER = [kind() for kind in LEARNERS if kind not in CLASSICS]


@pytest.mark.parametrize("learner", NEWER, ids=lambda x: x.command)
@pytest.mark.parametrize("prune", PRUNE.choices)
def test_each_can_be_pruned_in_every_way_and_written_out(learner, prune, tmp_path):
    frame = random_frame(2, 150, 3, gaps=0.1)
    whole, model = fit(learner, frame), fit(learner.with_options(prune=prune, limit=2), frame)
    assert model.n_leaves <= whole.n_leaves or prune == "reduced-error"
    assert np.allclose(model.predict_proba(frame).sum(axis=1), 1)
    for node in nodes_of(model.to_dict()):
        assert sum(each["rows"] for each in node.get("children", [node])) == node["rows"]
    assert fit(learner_of(model), frame).to_dict() == model.to_dict()
    wb.export(model, tmp_path / "tree.txt")
    assert f"Leaves  : \t{model.n_leaves}" in (tmp_path / "tree.txt").read_text("utf-8")


@pytest.mark.parametrize("learner", NEWER, ids=lambda x: x.command)
def test_shuffling_the_rows_changes_nothing(learner):
    frame = random_frame(4, 200, 3, gaps=0.1)
    first, second = (fit(learner, x) for x in (frame, frame.sample(frac=1, random_state=0)))
    assert np.allclose(first.predict_proba(frame), second.predict_proba(frame))


def test_a_refusal_names_the_learners_that_can():
    able = [kind.name for kind in LEARNERS if kind.predicts_numbers]
    for kind in (kind for kind in LEARNERS if kind.name not in able):
        with pytest.raises(wb.InputError, match="is a number") as refusal:
            fit(kind(), random_frame(0, 40, 0))
        assert all(name.lower() in str(refusal.value).lower() for name in able)


@given(frames())
def test_did_with_opposite_weights_is_information_gain(frame):
    assert (
        fit(wb.ID3(criterion="did", w1=-3, w2=3), frame).to_dict() == fit(wb.ID3(), frame).to_dict()
    )


@pytest.mark.parametrize(("w1", "w2"), [(-2, 1), (-5, 1), (-1, 4)])
@pytest.mark.parametrize("seed", range(5))
def test_did_takes_the_informative_column_of_least_distance(seed, w1, w2):
    frame = random_frame(seed, 80, 3)[["tied", "colour", "flag", "y"]].astype("category")
    frame.insert(0, "useless", pd.Categorical(frame.groupby("y").cumcount() % 13))
    frame = frame[frame.groupby("y").cumcount() < 26]

    def bits(*names):
        return entropy(frame.value_counts(list(names)), base=2)

    distances = {
        name: w1 * bits(name) + w2 * (2 * bits(name, "y") - bits(name) - bits("y"))
        for name in ("tied", "colour", "flag")
    }
    root = wb.ID3(criterion="did", w1=w1, w2=w2).fit(frame).to_dict()
    assert root["attribute"] == min(distances, key=distances.get)
