import csv
import datetime as dt
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

import workbench as wb
from tests.tables import PREDICTORS, fit, random_frame
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.data import steps
from workbench.export.scored import columns as scored_columns
from workbench.export.scored import score_file
from workbench.export.scored.columns import flag_column

PAINT = "Shade,Tin size,Buy\n" + "red,1,yes\nred,9,no\nblue,1,no\nblue,9,no\nblue,1,no\n" * 4
FULL = wb.CART(prune="none", surrogates=0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(text, name="new.csv"):
    Path(name).write_bytes(text.encode())
    return name


def trained(text, *recipe, learner=FULL, target=None, **reading):
    table = wb.read_table(write(text, "old.csv"), **reading).then(*recipe)
    target = target or table.frame.columns[-1]
    return learner.fit(table, target, predictors=[x for x in table.frame if x != target])


def scored(model, text, **options):
    """The saved columns as text, and the summary."""
    summary = score_file(model, write(text), "out.csv", **options)
    return columns_in("out.csv"), summary


def columns_in(name, delimiter=","):
    if name.endswith(".xlsx"):
        book = CalamineWorkbook.from_path(name)
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    else:
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter=delimiter))
    return {heading: list(cells) for heading, *cells in zip(*rows, strict=True)}


@pytest.fixture
def paint():
    return trained(PAINT)


def test_columns_match_whatever_their_order_case_and_spaces_and_an_extra_is_carried(paint):
    out, summary = scored(paint, "TINSIZE,Note,shade \n1,a,red\n9,b,red\n")
    assert out == {
        "TINSIZE": ["1", "9"],
        "Note": ["a", "b"],
        "shade": ["red", "red"],
        "prediction": ["yes", "no"],
        "probability of no": ["0", "1"],
        "probability of yes": ["1", "0"],
        "rule": ["Shade is red and Tin size ≤ 5", "Shade is red and Tin size > 5"],
        "flag": ["", ""],
    }
    assert not summary.scores


def test_predict_forgives_names_too_even_through_a_recipe():
    model = trained(PAINT, steps.Rename(columns="Tin size", name="Litres"))
    rows = pd.DataFrame({"tin  SIZE": [1, 9], " shade": ["red", "red"]})
    assert list(model.predict(rows)) == ["yes", "no"]


def test_two_lookalike_names_are_not_guessed_between(paint):
    with pytest.raises(wb.InputError, match="needs “Shade”"):
        scored(paint, "SHADE,shade,Tin size\nred,blue,1\n")
    assert scored(paint, "SHADE,Shade,Tin size\nblue,red,1\n")[0]["prediction"] == ["yes"]


def test_unseen_and_missing_values_are_scored_flagged_and_counted(paint):
    out, summary = scored(paint, "Shade,Tin size\nteal,1\nteal,\nred,1\npink,2\n?,big\n")
    assert out["flag"] == [
        "unseen: Shade",
        "unseen: Shade; missing: Tin size",
        "",
        "unseen: Shade",
        "missing: Shade, Tin size",
    ]
    assert all(out["prediction"])
    said = " ".join(summary.lines)
    assert "in “Shade”, so treated as missing: “teal” (2 rows) and “pink” (1 row)" in said
    assert "“big” in “Tin size”" in said
    plain = json.loads(json.dumps(summary.as_dict(), allow_nan=False))
    assert plain["unseen"] == {"Shade": {"teal": 2, "pink": 1}}
    assert (plain["missing"], plain["flagged_rows"]) == ({"Shade": 1, "Tin size": 2}, 4)


def test_a_flag_names_only_the_first_few_columns():
    gaps = {name: np.array([True, name == "g"]) for name in "abcdefg"}
    flags = flag_column({"missing": gaps}, 2, Progress())
    assert flags.text(slice(None)).to_pylist() == ["missing: a, b, c, d, e, …", "missing: g"]


def test_a_lacking_column_is_named_and_can_be_mapped_or_left_unknown(paint, folder):
    text = "Colour,Tin size\nred,1\n"
    with pytest.raises(wb.InputError, match="needs “Shade”, which the file lacks"):
        scored(paint, text)
    assert not (folder / "out.csv").exists()
    assert scored(paint, text, columns={"shade": "colour"})[0]["prediction"] == ["yes"]
    out, summary = scored(paint, text, unknown=["Shade"])
    assert (out["prediction"], out["flag"]) == (["no"], ["missing: Shade"])
    assert "Treated “Shade” as unknown in every row." in summary.lines
    with pytest.raises(wb.InputError, match="The file has no column “Hue”"):
        scored(paint, text, columns={"Shade": "Hue"})
    with pytest.raises(wb.InputError, match="The model has no column “Hue”"):
        scored(paint, text, unknown="Hue")


def test_only_what_the_splits_need_through_the_recipe_is_required():
    rows = [f"2024-0{1 + i % 2}-1{i},{i % 3},5,{'ab'[i % 2]}" for i in range(9)]
    model = trained(
        "\n".join(["When,Spare,Idle,y", *rows]),
        steps.Rename(columns="When", name="Day"),
        steps.DateParts(columns="Day", year=False, weekday=False),
        steps.Remove(columns="Day"),
        steps.Compute(name="Twice", formula="[Spare] * 2"),
    )
    assert scored(model, "When\n13/02/2025\n14/01/2025\n")[0]["prediction"] == ["b", "a"]
    with pytest.raises(wb.InputError, match="needs “When”, which"):
        scored(model, "Day (month),Spare\nJan,1\n")
    assert scored(model, "Idle\n1\n2\n", unknown="When")[0]["flag"] == ["missing: When"] * 2


def test_a_gap_that_a_step_fills_or_makes_is_flagged_and_a_filled_target_is_not_judged():
    model = trained(
        "a,b,y\n1,1,p\n2,2,p\n9,9,p\n9,1,q\n8,1,q\n",
        steps.FillGaps(columns=("a", "y")),
        steps.Compute(name="ratio", formula="[a] / [b]"),
        steps.Remove(columns=("a", "b")),
    )
    out, summary = scored(model, "a,b,y\n,1,q\n1,0,\n1,1,p\n")
    assert out["flag"] == ["missing: a", "missing: ratio", ""]
    assert (out["prediction"][0], summary.scores["y"].n_rows) == ("q", 2)


@pytest.mark.parametrize(
    ("levels", "cell", "flag"),
    [
        (("007", "7", "A1"), "007", ""),
        (("12", "007", "A1"), "12", ""),
        (("12", "007", "A1"), "12.0", ""),
        (("1.50", "1.5", "A1"), "1.50", ""),
        (("NA", "EU", "APAC"), "NA", ""),
        (("red", "blue", "green"), "RED", ""),
        (("z", "12", "A1"), "012", "unseen: x"),
        (("UK", "EU", "APAC"), "NA", "unseen: x"),
        (("red", "blue", "green"), "NA", "missing: x"),
    ],
)
def test_one_row_is_read_as_the_categories_that_the_model_knows(levels, cell, flag):
    model = FULL.fit(pd.DataFrame({"x": levels * 3, "y": ["hit", "miss", "miss"] * 3}), "y")
    out, _ = scored(model, f"x,id\n{cell},k\n")
    assert (out["x"], out["flag"]) == ([cell], [flag])
    assert out["prediction"] == ["miss" if flag else "hit"]


def test_a_marker_that_a_step_renames_is_a_category():
    rename = steps.EditLevels(columns="x", names=(("NA", "north"),))
    model = trained("x,y\nNA,hit\nsouth,miss\nwest,miss\n", rename, missing=[])
    assert scored(model, "x,id\nNA,1\n")[0]["prediction"] == ["hit"]


def test_decimal_commas_are_read_and_the_copy_is_written_the_same_way():
    model = trained("x,y\n-4,0.5\n1,0.5\n4,2.25\n5,2.25\n")
    score_file(model, write("x;note\n-3,5;a,b\n4,25;c\n"), "out.csv")
    out = columns_in("out.csv", ";")
    assert out["x"] + out["note"] + out["prediction"] == ["-3,5", "4,25", "a,b", "c", "0,5", "2,25"]
    score_file(model, "new.csv", "out.xlsx")
    assert columns_in("out.xlsx")["x"] == [-3.5, 4.25]


def test_the_reading_options_are_those_of_read_table(paint):
    out, _ = scored(paint, "Shade,Tin size\nred,-999\nred,1\n", missing=["-999"])
    assert (out["Tin size"], out["flag"]) == (["-999", "1"], ["missing: Tin size", ""])


def test_a_saved_model_remembers_how_its_file_wrote_gaps_and_dates():
    rows = "".join(f"{day}/{month}/2024,-999,{month < 6}\n" for day in (13, 20) for month in (2, 9))
    text = "Due,Size,Early\n" + rows.replace("-999", "1", 2) * 5
    model = wb.load_model(wb.save_model(trained(text, missing=["-999"]), "m.twm"))
    out, _ = scored(model, "Due\n09/02/2024\n02/09/2024\n-999\n")
    assert out["prediction"][:2] == ["True", "False"]
    american = trained(re.sub(r"(\d+)/(\d+)/", r"\2/\1/", text))
    assert scored(american, "Due\n09/02/2024\n")[0]["prediction"] == ["False"]
    out, _ = scored(trained(PAINT, missing=["-999"]), "Shade,Tin size\nred,-999\nred,1\n")
    assert out["flag"] == ["missing: Tin size", ""]


MESSY = (
    "Shade,Tin size,Code,Price,When,Note,Prediction,flag\n"
    'red,1.50,007,$5,2024-03-01,=1+1,a,x\nRED,n/a,010,-$6,2024-03-02,"say ""hi"",\nbye",b,y\n'
    "Red,-2,12345678901234567890,<r>7%&</r>,2024-03-03,http://a.b 年龄,c,z\n"
)


def test_a_csv_keeps_every_cell_as_typed_and_added_names_keep_clear(paint):
    out, summary = scored(paint, MESSY)
    original = columns_in("new.csv")
    original["Note"][0] = "'=1+1"
    assert dict(list(out.items())[:8]) == original
    assert (summary.added[0], summary.added[-1]) == ("prediction (2)", "flag (2)")
    assert wb.read_table("out.csv").frame["Note"][0] == "=1+1"


def test_in_a_workbook_text_stays_text_and_plain_values_are_values(paint):
    score_file(paint, write(MESSY), "out.xlsx")
    out, original = columns_in("out.xlsx"), columns_in("new.csv")
    for name in ("Shade", "Code", "Price", "Note"):
        assert out[name] == original[name]
    assert out["Tin size"] == [1.5, "n/a", -2]
    assert out["When"][0] == dt.date(2024, 3, 1)
    assert out["probability of yes"][0] == 1


def test_a_workbook_s_cells_keep_their_types(paint):
    rows = [
        ["Shade", "Tin size", "Code", "When"],
        ["red", 1.25, "12", dt.datetime(2024, 3, 1, 9, 30)],
        ["blue", "9", 13, dt.datetime(2024, 3, 2, 18, 0)],
    ]
    with Workbook("new.xlsx", {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        sheet = book.add_worksheet()
        for place, cells in enumerate(rows):
            sheet.write_row(place, 0, cells)
    score_file(paint, "new.xlsx", "out.xlsx")
    assert dict(list(columns_in("out.xlsx").items())[:4]) == columns_in("new.xlsx")


def test_declared_columns_of_parquet_are_carried(paint):
    rows = {"Shade": pd.Categorical(["red", None]), "Tin size": [1, None], "Id": [10**15 + 1, 2]}
    pd.DataFrame(rows).to_parquet("new.parquet")
    score_file(paint, "new.parquet", "out.csv")
    out = columns_in("out.csv")
    assert out["Id"] + out["Tin size"] == ["1000000000000001", "2", "1", ""]
    assert out["flag"] == ["", "missing: Shade, Tin size"]


@pytest.mark.parametrize(
    ("learner", "classes"),
    [
        *((x, 3) for x in (wb.ID3(), wb.C45(), wb.CART(), wb.CHAID(), wb.ConditionalTree())),
        *((x, 2) for x in (wb.OptimalTree(max_depth=2), wb.DecisionList(), wb.AdaBoost(n_trees=3))),
        *((x, 0) for x in (wb.CART(), wb.RandomForest(n_trees=3), wb.GradientBoosting(n_trees=3))),
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_every_learner_saves_the_answers_of_predict(learner, classes):
    model = fit(learner, random_frame(1, 200, classes, gaps=0.1))
    rows = random_frame(2, 80, classes, gaps=0.2)
    summary = score_file(model, write(rows[rows.columns[::-1]].to_csv(index=False)), "out.csv")
    out, expected = pd.read_csv("out.csv"), model.predict(rows)
    assert ("rule" in out) == (model.committee is None)
    figures = summary.as_dict()["scores"]["y"]
    if classes:
        assert list(out["prediction"]) == list(expected)
        np.testing.assert_allclose(out.filter(like="probability"), model.predict_proba(rows))
        assert figures["accuracy"] == pytest.approx(np.mean(expected == rows["y"]))
    else:
        np.testing.assert_allclose(out["prediction"], expected)
        assert figures["mae"] == pytest.approx(np.mean(abs(expected - rows["y"])))


def test_several_targets_each_get_their_columns_and_scores():
    rows = random_frame(1, 120)
    rows["z"] = np.where(rows["smooth"] > 0, "up", "down")
    model = wb.CART().fit(rows, ["y", "z"], predictors=PREDICTORS)
    summary = score_file(model, write(rows.drop(columns="y").to_csv(index=False)), "out.csv")
    out = pd.read_csv("out.csv")
    assert (out[["prediction of y", "prediction of z"]] == model.predict(rows)).all(axis=None)
    assert "probability that z is up" in out
    assert list(summary.scores) == ["z"]


def test_a_blended_row_gets_its_heaviest_leaf_and_each_rule_is_written_once(monkeypatch):
    model = trained("x,y\n" + "1,a\n" * 3 + "2,b\n" * 7, learner=wb.C45())
    asked, rules_of = [], scored_columns.rules_of
    monkeypatch.setattr(
        scored_columns, "rules_of", lambda x, nodes: asked.extend(nodes) or rules_of(x, nodes)
    )
    out, _ = scored(model, "x,id\n" + "1,k\n,k\n2,k\n" * 20)
    assert out["rule"][:3] == ["x ≤ 1", "x > 1 (blended; the heaviest leaf)", "x > 1"]
    assert float(out["probability of b"][1]) == pytest.approx(0.7)
    assert len(asked) == 2


def test_a_single_leaf_needs_no_column():
    model = trained(PAINT, learner=wb.CART(min_split=100))
    out, _ = scored(model, "Other,More\na,1\n")
    assert (out["prediction"], out["rule"]) == (["no"], ["All rows"])


def test_scores_skip_rows_without_a_target_and_count_new_classes_as_wrong(paint):
    _, summary = scored(paint, "Shade,Tin size,BUY\nred,1,YES\nred,9,no\nred,1,\nred,1,maybe\n")
    assert "Against “Buy” in 3 rows: Accuracy 66.7%" in " ".join(summary.lines)
    assert any("never saw “maybe”" in line for line in summary.lines)
    _, summary = scored(paint, "Shade,Tin size,Buy\nred,1,ja\n")
    assert not summary.scores
    assert any("“Buy” is “ja”, never “no” or “yes”" in line for line in summary.lines)


@pytest.mark.filterwarnings("error")
def test_one_row_with_a_numeric_class_has_the_scores_that_can_be_told():
    model = trained("x,y\n1,0\n2,0\n8,1\n9,1\n")
    summary = score_file(model, write("x,y\n9,1.0\n"), "out.xlsx")
    figures = summary.as_dict()["scores"]["y"]
    assert (figures["accuracy"], "auc" in figures) == (1, False)
    assert columns_in("out.xlsx")["prediction"] == [1]


@pytest.mark.parametrize(
    ("out", "cause"),
    [("./new.csv", "read from it"), ("out.txt", ".xlsx or .csv"), ("no/out.csv", "no folder")],
)
def test_a_bad_destination_is_refused_and_the_source_stays(paint, folder, out, cause):
    with pytest.raises(wb.InputError, match=cause):
        score_file(paint, write(PAINT), out)
    assert (folder / "new.csv").read_text() == PAINT


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_cancelling_in_mid_save_leaves_the_old_file(paint, folder, out):
    progress = Progress(lambda _, text: text.startswith("Saving") and progress.cancel())
    write("old", out)
    with pytest.raises(Cancelled):
        score_file(paint, write(PAINT), out, progress=progress)
    assert (folder / out).read_text() == "old"
    assert {each.name for each in folder.iterdir()} == {"old.csv", "new.csv", out}


def test_rows_stay_in_step_across_batches(paint):
    sizes = np.random.default_rng(0).choice([1, 9], 120_000)
    out, _ = scored(paint, "Shade,Tin size\n" + "".join(f"red,{size}\n" for size in sizes))
    assert out["Tin size"] == list(map(str, sizes))
    assert out["prediction"] == np.where(sizes == 1, "yes", "no").tolist()
