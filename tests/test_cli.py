import io
import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

import workbench as wb
from workbench.cli import main
from workbench.core.resources import SAMPLES
from workbench.learners.catalogue import ENSEMBLES, LEARNERS

CHURN, HOUSES = str(SAMPLES / "churn.xlsx"), str(SAMPLES / "house-prices.csv")


def without_a_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8"
    )


def test_inspect(capsys):
    assert main(["inspect", CHURN]) == 0
    printed = capsys.readouterr().out
    for part in (
        "1,000 rows, 12 columns",
        "left out: identifier",
        "title rows",
        "“Churned” as classes",
    ):
        assert part in printed


def test_compare_saves_a_picture_with_no_display(tmp_path):
    done = without_a_display(
        "-m", "workbench", "compare", CHURN, "--image", tmp_path / "t.png", "--dpi", "96"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "All three beat" in done.stdout
    assert QImage(str(tmp_path / "t.png")).width() == 1280


def test_compare_takes_a_plan_and_costs_and_prints_reports(capsys):
    plan = ["--time", "Signed up", "--test-percent", "20", "--mistake", "Yes", "No", "5"]
    assert main(["compare", CHURN, *plan, "--report", "--tune"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("=== Confusion Matrix ===") == 3
    for part in ("with “Signed up” from", "By cost, ", "ID3 (tuned) chose"):
        assert part in printed


def test_one_way_of_pruning_serves_every_learner(capsys):
    assert main(["compare", CHURN, "--prune", "depth", "--limit", "1"]) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.endswith(" ms")]
    assert [line.split()[-3] for line in lines] == ["3", "3", "2"]
    assert lines[0].startswith("ID3 (pruned to depth 1)")


def test_a_numeric_target_offers_bands(capsys):
    assert main(["compare", HOUSES]) == 0
    assert "can predict it. Add --bands" in capsys.readouterr().out
    assert main(["compare", HOUSES, "--bands", "3"]) == 0
    assert "Accuracy" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "absent.csv"], "absent.csv"),
        (["compare", CHURN, "--target", "churn"], "Did you mean “Churned”"),
        (["compare", CHURN, "--image", "nowhere/t.png"], "there is no folder"),
        (["compare", CHURN, "--folds", "1"], "from 2 to 1,000"),
        (["compare", CHURN, "--bands", "3"], "not a number column"),
        (["compare", CHURN, "--dpi", "0"], "Dots per inch"),
        (["compare", CHURN, "--mistake", "Yes", "No", "-5"], "cannot be negative"),
        (["compare", CHURN, "--time", "Region"], "neither dates nor numbers"),
        (["compare", CHURN, "--limit", "3"], "“limit” has an effect only"),
        (["inspect"], "required: file"),
    ],
)
def test_bad_input_is_one_line_and_status_two(capsys, arguments, cause):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.skipif(sys.platform != "linux", reason="others always have a display")
def test_the_window_says_when_there_is_no_display():
    done = without_a_display("-m", "workbench")
    assert done.returncode == 2
    assert "no display" in done.stderr


def test_importing_is_light_and_learning_needs_no_qt():
    script = (
        "import sys, workbench as wb; assert 'numpy' not in sys.modules;"
        f"wb.evaluate(wb.CART(), wb.read_table({CHURN!r})).accuracy;"
        "assert not {'PySide6', 'sklearn'} & set(sys.modules)"
    )
    assert without_a_display("-c", script).stderr == ""


def test_the_readers_overrides_are_flags(capsys, tmp_path):
    (tmp_path / "t.txt").write_text("made today\nstore n y\n12 -999 a\n13 4,5 b\n12 5,5 a\n")
    flags = ["--delimiter", " ", "--header-row", "2", "--missing=-999", "--decimal", ","]
    assert main(["inspect", str(tmp_path / "t.txt"), *flags, "--kind", "store=nominal"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert rows[3][:2] == ["store", "nominal"]
    assert rows[4][:7] == ["n", "numeric", "predictor", "1", "2", "lowest", "4.5;"]


def test_compare_with_an_ensemble(capsys, tmp_path):
    flags = ["--with", "adaboost", "--folds", "3", "--report", "--image", str(tmp_path / "t.txt")]
    assert main(["compare", HOUSES, *flags]) == 0
    assert "One readable tree, CART, gives up" in capsys.readouterr().out
    assert "AdaBoost" not in (tmp_path / "t.txt").read_text("utf-8")


def as_json(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("kind", [*LEARNERS, *ENSEMBLES], ids=lambda kind: kind.command)
def test_train_predict_and_export(kind, capsys, tmp_path):
    source, model, out = SAMPLES / "penguins.csv", tmp_path / "m.twm", tmp_path / "out.csv"
    name = next(name for name in ("n_trees", "max_depth", "seed") if name in kind.options())
    flags = ["--learner", kind.command, f"--{name.replace('_', '-')}", 2]
    expected = kind(**{name: 2}).fit(wb.read_table(source))
    assert as_json(capsys, "train", source, *flags, "--out", model)["leaves"] == expected.n_leaves
    assert as_json(capsys, "predict", model, source, "--out", out)["saved"] == str(out)
    scored = wb.read_table(out).frame
    assert scored["prediction"].tolist() == expected.predict(scored).tolist()
    for ending in ("html", *(("svg", "sql", "py") if kind in LEARNERS else ())):
        as_json(capsys, "export", model, saved := tmp_path / f"m.{ending}")
        assert "Adelie" in saved.read_text("utf-8")
    with pytest.raises(SystemExit):
        main(["train", "--learner", kind.command, "--help"])
    printed = capsys.readouterr().out
    assert all(f"--{each.replace('_', '-')}" in printed for each in kind.options())


def test_json_holds_the_scores_and_the_columns(capsys):
    table = wb.read_table(HOUSES)
    (result,) = as_json(capsys, "compare", HOUSES, "--folds", 3)["results"]
    assert result["scores"]["Price"]["rmse"] == wb.evaluate(wb.CART(), table, folds=3).rmse
    assert [x["name"] for x in as_json(capsys, "inspect", HOUSES)["columns"]] == list(table.frame)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", HOUSES, "--learner", "c45", "--out", "m.twm"], "is a number"),
        (["train", HOUSES, "--confidence", "0.1", "--out", "m.twm"], "has an effect only"),
        (["train", HOUSES, "--out", "m.csv"], "must end in .twm"),
        (["predict", HOUSES, HOUSES, "--out", "m.csv"], "not a model file"),
    ],
)
def test_a_refused_command_writes_nothing(arguments, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_no_command_saves_over_the_file_that_it_read(tmp_path, capsys):
    (path := tmp_path / "rows.txt").write_text(text := "x,y\n" + "1,a\n2,b\n" * 9)
    assert main(["compare", str(path), "--image", str(path)]) == 2
    assert "read from it" in capsys.readouterr().err
    assert path.read_text() == text


def test_output_survives_a_code_page_that_lacks_its_letters(tmp_path, monkeypatch):
    (path := tmp_path / "ages.csv").write_text("年龄,y\n1,a\n2,b\n", "utf-8")
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["inspect", str(path)]) == 0
    output.flush()
    assert rb"\u5e74\u9f84" in output.buffer.getvalue()
