import json
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables import PREDICTORS, fit, frames, random_frame, sample
from workbench.export.text import indented
from workbench.learners.catalogue import ENSEMBLES, LEARNERS, learner_of

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "model.twm"


def reloaded(model, path):
    return wb.load_model(wb.save_model(model, path))


def rewritten(source, destination, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(destination, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        change(parts)
        for name, data in parts.items():
            new.writestr(name, data)
    return destination


@pytest.mark.parametrize("kind", LEARNERS, ids=lambda kind: kind.command)
@settings(max_examples=15)
@given(frame=frames((0, 2, 3), 150))
def test_a_reloaded_tree_is_the_same(kind, frame, path):
    frame = (
        frame
        if kind.predicts_numbers or frame.y.dtype == "category"
        else frame.assign(y=frame.y > 0.5)
    )
    if frame.y.nunique() > 1:
        model, new = fit(kind(), frame), random_frame(1, 80, gaps=0.2)
        again = reloaded(model, path)
        assert again.to_dict() == model.to_dict()
        assert np.array_equal(again.predict(new), model.predict(new))
        assert (again.classes, again.notices, again.size_words) == (
            model.classes,
            model.notices,
            model.size_words,
        )


@pytest.mark.parametrize("kind", ENSEMBLES, ids=lambda kind: kind.command)
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_reloaded_ensemble_is_the_same(kind, classes, path):
    frame, learner = random_frame(0, 1_500, classes, gaps=0.1), kind().cut_to(3)
    learner = learner if classes else wb.Vote(voters=[wb.CART()]) if kind is wb.Vote else learner
    stakes = {"costs": {("c1", "c0"): 3}, "class_weights": {"c0": 2}} if classes else {}
    model = learner.fit(frame, "y", predictors=PREDICTORS, **stakes)
    model = model.with_threshold(0.3, "c1") if classes == 2 else model
    again = reloaded(model, path)
    assert np.array_equal(again.predict(frame), model.predict(frame))
    assert not classes or np.array_equal(again.predict_proba(frame), model.predict_proba(frame))
    assert (learner_of(again), again.stakes) == (learner_of(model), model.stakes)


def test_several_targets_come_back(path):
    table = sample("penguins.csv")
    model = wb.CART().fit(table, ["Species", "Body mass (g)"])
    assert reloaded(model, path).predict(table).tolist() == model.predict(table).tolist()


def test_steps_are_replayed_in_a_new_process(path, tmp_path):
    raw, steps = sample("churn.xlsx"), wb.steps
    table = raw.then(
        steps.FillGaps(columns=("Satisfaction", "Signed up")),
        steps.DateParts(columns="Signed up"),
        steps.Compute(name="Net", formula="[Monthly charge] * (1 - [Discount])"),
        steps.Bin(columns="Net"),
        steps.Rename(columns="Contract", name="Term"),
        steps.GroupRare(columns="Term", fewest=250),
    )
    model = wb.C45(prune="none").fit(table, "Churned")
    wb.save_model(model, path)
    code = """
import sys, numpy, workbench as wb
model, rows, out = sys.argv[1:]
numpy.save(out, wb.load_model(model).predict_proba(wb.read_table(rows)))
"""
    subprocess.run([sys.executable, "-c", code, path, raw.path, tmp_path / "p.npy"], check=True)
    assert np.array_equal(np.load(tmp_path / "p.npy"), model.predict_proba(raw))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("whole"), random_frame(0, 120, 3, gaps=0.2)
    learners = (
        wb.C45(),
        wb.CART(prune="none", max_depth=3),
        wb.ID3(max_depth=2),
        wb.RandomForest(n_trees=2),
    )
    return [wb.save_model(fit(x, frame), folder / f"{x.command}.twm") for x in learners]


@settings(max_examples=500)
@given(data=st.data())
def test_any_wrong_number_is_refused_or_harmless(data, whole, path):
    def change(parts):
        name = data.draw(st.sampled_from(sorted(set(parts) - {"index.json"})))
        kind = data.draw(st.sampled_from(["i4", "f8"]))
        values = np.frombuffer(parts.pop(name), name.split(".")[1])
        values = values.astype(kind := "f8" if values.dtype.kind == "f" else kind)
        odd = [np.nan, np.inf, 0.5] if kind == "f8" else [2**31 - 1, -(2**31)]
        values[data.draw(st.integers(0, len(values) - 1))] = data.draw(
            st.sampled_from([-3, -2, -1, 0, 1, 2, 7, *odd])
        )
        parts[f"new.{kind}"] = values.tobytes()
        parts["index.json"] = parts["index.json"].replace(
            f'"{name}"'.encode(), f'"new.{kind}"'.encode()
        )

    try:
        model = wb.load_model(rewritten(data.draw(st.sampled_from(whole)), path, change))
    except wb.InputError as refusal:
        assert "damaged" in str(refusal)
    else:
        assert np.isfinite(model.predict_proba(random_frame(1, 40, gaps=0.3))).all()
        assert indented(model.member(0))


def test_files_that_cannot_be_opened_say_why(whole, path, tmp_path):
    def newer(parts):
        parts["index.json"] = json.dumps(json.loads(parts["index.json"]) | {"version": 2})

    with pytest.raises(wb.InputError, match="A newer Tree Workbench saved it"):
        wb.load_model(rewritten(whole[0], path, newer))
    data = whole[0].read_bytes()
    for broken in (data[: len(data) // 2], data[:200] + bytes(300) + data[500:], b"", b"a,b\n1,2"):
        path.write_bytes(broken)
        with pytest.raises(wb.InputError, match=r"model\.twm.*damaged"):
            wb.load_model(path)
    with pytest.raises(wb.InputError, match="It is a project file"):
        wb.load_model(FIXTURES / "version-1.twp")
    with pytest.raises(wb.InputError, match="No such file"):
        wb.load_model(tmp_path / "absent.twm")
    with pytest.raises(wb.InputError, match=r"must end in \.twm"):
        wb.save_model(wb.load_model(whole[0]), tmp_path / "table.csv")


SLOW_SAVE = """
import sys, time, workbench as wb
from workbench.export.saved.archive import Writer
array = Writer.array
Writer.array = lambda *given: (array(*given), time.sleep(60))[0]
wb.save_model(wb.load_model(sys.argv[1]), sys.argv[2])
"""


def test_a_kill_in_the_middle_of_a_save_leaves_the_old_file(whole, tmp_path):
    (path := tmp_path / "old.twm").write_bytes(before := whole[0].read_bytes())
    with subprocess.Popen([sys.executable, "-c", SLOW_SAVE, whole[1], path]) as child:
        while not list(tmp_path.glob(".*.part")):
            assert child.poll() is None
            time.sleep(0.02)
        child.kill()
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["tree", "forest"])
def test_version_1_still_opens(name):
    rows = wb.read_table(FIXTURES / "rows.csv")
    expected = pd.read_csv(FIXTURES / "version-1-answers.csv")[name]
    model = wb.load_model(FIXTURES / f"version-1-{name}.twm")
    assert np.allclose(model.predict_proba(rows)[:, 0], expected)
