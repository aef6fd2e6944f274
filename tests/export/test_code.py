"""Exported code is run, and must answer as the model does."""

import ast
import re
import shutil
import sqlite3
import subprocess
import sys
import warnings
import zipfile
from contextlib import closing
from functools import cache
from itertools import accumulate
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import workbench as wb
from tests.tables import PREDICTORS, random_frame
from workbench.data.frames import as_table
from workbench.data.schema import label_text
from workbench.export.code import sql, workbook
from workbench.export.code.python import python_for
from workbench.export.code.sql import sql_for
from workbench.export.code.workbook import write_workbook
from workbench.trees.model import DataWarning

steps = wb.steps
LEARNERS = {
    "id3": wb.ID3(max_depth=3),
    "c45": wb.C45(max_depth=4, prune="none"),
    "cart": wb.CART(max_depth=4, prune="none"),
    "chaid": wb.CHAID(min_split=6, min_leaf=2, significance=0.5),
    "ctree": wb.ConditionalTree(min_split=6, min_leaf=2, significance=0.5),
    "list": wb.DecisionList(),
    "optimal": wb.OptimalTree(max_depth=2),
}
AWKWARD = [
    *("it's", 'say "hi"', "two\nlines", "=1+1", "a*", "a?", "ab", "~", "50%", "年龄", "Größe"),
    *("Éa", "{0}", "back\\", "-- x", "SORT(x)", "_x0041_", "#N/A", "<b>&", "007", "7", "TRUE"),
    *("twin", "Twin", "ΟΔΟΣ", "long " * 70 + "end"),
]  # fmt: skip


def in_python(model, rows):
    module = {}
    exec(python_for(model), module)
    said = [module["predict"](row) for row in rows.to_dict("records")]
    return [list(each.values()) if model.others else [each] for each in said]


def plain(rows):
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


def in_sqlite(model, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        plain(rows).to_sql("data", database, index=False)
        found = database.execute(sql_for(model)).fetchall()
    return [list(row[rows.shape[1] :]) for row in found]


def in_duckdb(model, rows):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("data", plain(rows).assign(place=range(len(rows))))
        found = database.execute(sql_for(model)).fetchall()
    return [list(row[1:]) for row in sorted(row[rows.shape[1] :] for row in found)]


def answers(model, rows):
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        return model.predict(rows).reshape(len(rows), -1).tolist()


def assert_answers(found, model, rows):
    assert found == [
        [pytest.approx(x, rel=1e-14, abs=0) if isinstance(x, float) else x for x in row]
        for row in answers(model, rows)
    ]


def reloaded(model, rows):
    with TemporaryDirectory() as folder:
        wb.save_model(model, f"{folder}/tree.twm")
        return answers(wb.load_model(f"{folder}/tree.twm"), rows)


def assert_all_agree(model, rows):
    for run in (in_python, in_sqlite, in_duckdb, reloaded):
        assert_answers(run(model, rows), model, rows)


def new_rows(model, seed):
    """With gaps, unseen and respelt levels, infinities, and values on the thresholds."""
    lots, rows = np.random.default_rng(seed), random_frame(seed + 1, 80, gaps=0.3)[PREDICTORS]
    rows["colour"] = lots.choice([*"abcde", "A", " b\t", "\xa0C ", "teal", None], len(rows))
    rows.loc[0] = None
    rows.loc[1, ["smooth", "coarse"]] = np.inf, -np.inf
    tests, entries = model.tree.arrays.tests, model.tree.arrays.entries
    for row, test in enumerate(tests[:40], start=2):
        if not (predictor := model.predictors[test["column"]]).levels:
            rows.loc[row, predictor.name] = entries["key"][test["start"]]
    return as_table(rows).source


def random_case(learner, seed=3, size=150, classes=3, gaps=0.1, stakes=None):
    frame = random_frame(seed, size, classes, gaps, weighted=seed % 2)
    costs = {("c0", "c1"): 4, ("c1", "c0"): 0.5} if stakes == "costs" and classes else None
    model = LEARNERS[learner].fit(frame, "y", weight="w", predictors=PREDICTORS, costs=costs)
    if stakes == "threshold" and classes == 2:
        model = model.with_threshold(0.25, "c0")
    return model, new_rows(model, seed)


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=10)
@given(data=st.data(), seed=st.integers(0, 10_000), size=st.integers(20, 200))
def test_code_agrees_with_predict_on_random_tables(learner, data, seed, size):
    classes = data.draw(st.sampled_from([3, 2, 8] + [0] * LEARNERS[learner].predicts_numbers))
    gaps = data.draw(st.sampled_from([0.1, 0.0, 0.35]))
    stakes = data.draw(st.sampled_from([None, "costs", "threshold"]))
    assert_all_agree(*random_case(learner, seed, size, classes, gaps, stakes))


def memorised(frame, *recipe, learner=None, predictors=None):
    """A tree that tells every value of its predictors apart, so that any slip shows."""
    table = as_table(frame.assign(y=np.arange(len(frame)) * 1.5)).then(*recipe)
    names = predictors or [name for name in table.frame if name != "y"]
    learner = learner or wb.CART(prune="none", min_leaf=1, surrogates=0)
    model = learner.fit(table, "y", task="regress", predictors=names)
    assert model.n_leaves > 1
    return model, table.source.drop(columns="y")


def awkward_text(learner):
    name = 'the "name"\n{年龄}\'s'
    frame = pd.DataFrame({name: AWKWARD * 3, "class": (AWKWARD[1:] + AWKWARD[:1]) * 3})
    model = learner.fit(frame.astype("category"), "class", predictors=[name])
    assert model.n_leaves == len(AWKWARD)
    respelt = [f" {text.upper().replace(' ', '   ')}\xa0" for text in AWKWARD]
    texts = [*AWKWARD, *respelt, "two lines", "a%", "abc", "*", " ", "οδος", None]
    return model, pd.DataFrame({name: pd.Categorical(texts)})


def dated_frame():
    lots = np.random.default_rng(0)
    days = ["1850-03-01", "1900-03-01", "1969-12-31", "2000-02-29", "2023-12-31", "2100-03-01"]
    moments = pd.to_datetime(lots.integers(-1e9, 2e9, 30), unit="s").astype(str).tolist()
    return pd.DataFrame({"when": pd.to_datetime([*days, *moments, None], format="ISO8601")})


def mixed_frame():
    lots = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "a": lots.choice([-7.5, -2, 0, 0.1, 1.005, 2.5, 3, 40, np.nan, np.inf], 37),
            "b": lots.choice([-3, 0, 0.2, 0.5, 2, np.nan], 37),
            "town": lots.choice(["Köln", "ÉVRY", "New York", "Oslo", "Oslo", "Rome", None], 37),
        }
    )
    return frame.assign(when=dated_frame()["when"])


def prepared(*recipe, predictors=None):
    model, rows = memorised(mixed_frame(), *recipe, predictors=predictors)
    strangers = rows[:4].assign(town=["Lima", "  oslo", "KÖLN", "new  york"])
    return model, as_table(pd.concat([rows.astype({"town": object}), strangers])).source


def computed(formula):
    return prepared(steps.Compute(name="made", formula=formula), predictors=["made"])


def several_targets():
    frame = random_frame(5, 120, 3, 0.1).assign(z=lambda rows: rows["tied"].fillna(0) * 1.1)
    model = LEARNERS["cart"].fit(frame, ["y", "z"], predictors=PREDICTORS)
    return model, new_rows(model, 5)


def deep_tree(learner, size):
    """Alternating classes, which a tree can only peel off one by one."""
    frame = pd.DataFrame({"x": np.arange(size) * 1.0, "y": np.resize(["a", "b"], size)})
    model = learner.fit(frame, "y", predictors=["x"])
    assert model.tree.depth > size * 0.9
    return model, frame[["x"]][:: size // 40].reset_index(drop=True).reindex(range(41))


def plain_labels(labels):
    frame = pd.DataFrame({"x": pd.Categorical(labels * 4), "y": labels[::-1] * 4})
    return wb.C45().fit(frame, "y", predictors=["x"]), frame[["x"]]


def many_levels():
    frame = pd.DataFrame({"x": [f"store number {n}" for n in range(400)] * 2})
    frame["y"] = np.resize(list("abcde"), 800)
    return wb.ID3().fit(frame, "y", predictors=["x"]), as_table(frame[["x"]][:400:9]).source


def empty_branches(learner):
    rows = [("p", "r", "A"), ("p", "g", "B"), ("p", "g", "B"), *[("q", x, "C") for x in "rgbb"]]
    frame = pd.DataFrame(rows * 4, columns=["u", "v", "y"])
    model = learner.fit(frame, "y")
    assert model.predict(pd.DataFrame({"u": ["p"], "v": ["b"]})) == ["B"]
    pairs = [(u, v) for u in ("p", "q", None) for v in ("r", "g", "b", None)]
    return model, as_table(pd.DataFrame(pairs, columns=["u", "v"])).source


def with_markers():
    frame = pd.DataFrame({"x": [-999, 5, 1500, 5] * 5, "c": ["none", "red", "red", "none"] * 5})
    with TemporaryDirectory() as folder:
        path = wb.save_table(frame.assign(y=list("babc") * 5), f"{folder}/rows.csv")
        table = wb.read_table(path, missing=["-999", "none"])
    filled = table.then(steps.FillGaps(columns="c", method="value", value="blue"))
    model, rows = wb.ID3().fit(filled, "y"), as_table(frame).source
    assert model.predict(rows[:4]).tolist() == list("babc")
    return model, rows


FORMULAS = [
    "-a * 2 + b / a - (a - b)",
    "a ^ b + abs(b)",
    "if(ismissing(a), exp(b * 400) * 0 + b, round(sqrt(a) + ln(b) + log(a), 3))",
    "round(a, 2) + round(a) * 100 + floor(b) + mod(a, 2) * 7 + mod(a, -3)",
    "max(a, b, 1) + 10 * min(a, b)",
    "(a + b = 0.3) + 2 * (a < b) + 4 * (a >= 2.5) + 8 * (b <> 0) + 16 * (a <= 0) + 32 * (b > 0.2)",
    "if(ismissing(a > 0 and b > 0), 5, 0) + if(not (a > 0 or b > 0), 1, 2)",
    "a > b",
    'if(town = "évry", "", if(contains(town, "Ö"), "x", left(town, 2))) & "-" & b',
    'len(town) + 10 * ("OSLO" <> town)',
    'when - "2000-01-01" + year(when + 400) + month(when) * day(when - 1)',
    'max(when, "1990-05-05") + b',
]
CASES = {
    "blending at a cost": lambda: random_case("c45", stakes="costs", gaps=0.35),
    "blending to a threshold": lambda: random_case("c45", classes=2, stakes="threshold"),
    "regression": lambda: random_case("cart", classes=0),
    "several targets": several_targets,
    "one leaf": lambda: (wb.CART(min_split=99).fit(random_frame(1, 9), "y"), random_frame(2, 3)),
    "awkward text": lambda: awkward_text(wb.C45(prune="none")),
    "awkward groups": lambda: awkward_text(wb.CART(prune="none")),
    "whole numbers as labels": lambda: plain_labels([1, 20]),
    "fractions as labels": lambda: plain_labels([1.0, 2.0, 3.0]),
    "truths as labels": lambda: plain_labels([True, False]),
    "missing markers": with_markers,
    "many levels": many_levels,
    "empty branches": lambda: empty_branches(wb.ID3()),
    "blended empty branches": lambda: empty_branches(wb.C45()),
    "close values": lambda: memorised(
        pd.DataFrame({"x": [16777216, 16777217, 1e-6, 3e-6, -1e20, 1e20, 0.1, 0.1000000001]})
    ),
    "deep": lambda: deep_tree(wb.CART(prune="none"), 1_200),
    "dates": lambda: memorised(dated_frame()),
    **{
        f"the {part}": lambda part=part: prepared(
            steps.DateParts(columns="when", quarter=True, day=True, hour=True),
            predictors=[f"when ({part})"],
        )
        for part in ("year", "quarter", "month", "day", "weekday", "hour")
    },
    "filled": lambda: prepared(steps.FillGaps(columns=("a", "b", "town", "when"))),
    "filled infinity": lambda: prepared(steps.FillGaps(columns="a"), predictors=["a"]),
    "renamed and cut": lambda: prepared(
        steps.Remove(columns=("b", "town", "when")),
        steps.Rename(columns="a", name="b"),
        steps.Bin(columns="b", method="limits", limits="0; 2.5; 3"),
    ),
    "levels edited": lambda: prepared(
        steps.EditLevels(columns="town", names=(("Köln", "Oslo"), ("Rome", ""))),
        steps.GroupRare(columns="town", fewest=6),
        steps.FillGaps(columns="town", method="value", value="nowhere"),
        predictors=["town"],
    ),
    "numbers as categories": lambda: prepared(steps.Retype(columns="b"), predictors=["b"]),
    **{formula: lambda formula=formula: computed(formula) for formula in FORMULAS},
}
IN_WORKBOOKS = CASES | {name: lambda name=name: random_case(name) for name in LEARNERS}


@cache
def case(name):
    return IN_WORKBOOKS[name]()


@pytest.mark.parametrize("name", CASES)
def test_sql_and_python_agree_with_predict(name):
    assert_all_agree(*case(name))


def sheet_rows(path):
    return (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name("Predict", load_merged_cells=False)
        .to_python()
    )


def predictions_in(path):
    headings, *rows = sheet_rows(path)
    places = [at for at, name in enumerate(headings) if name.startswith("prediction")]
    return [[row[at] for at in places] for row in rows]


def as_shown(path):
    """Until it is recalculated, the label “#N/A” is kept as the error that reads the same."""
    with zipfile.ZipFile(path) as archive:
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    errors = (each.text for each in sheet.iterfind(".//{*}c[@t='e']/{*}v"))
    return [[next(errors) if cell == "" else cell for cell in row] for row in predictions_in(path)]


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Each case's workbook, saved with no results in it, after LibreOffice has worked them out."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    paths = {name: folder / f"{place}.xlsx" for place, name in enumerate(IN_WORKBOOKS)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workbook, "_stored", lambda result: "")
        for name, path in paths.items():
            model, rows = case(name)
            write_workbook(model, path, as_table(rows))
    assert not any(any(row) for row in predictions_in(paths["cart"]))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *paths.values()], check=True, capture_output=True, timeout=300)
    return {name: folder / "out" / path.name for name, path in paths.items()}


@pytest.mark.parametrize("name", IN_WORKBOOKS)
def test_the_recalculated_workbook_agrees_with_predict(name, recalculated):
    assert_answers(predictions_in(recalculated[name]), *case(name))


@pytest.mark.parametrize(
    "name", ["awkward text", "empty branches", "several targets", "truths as labels"]
)
def test_a_workbook_shows_its_rows_and_answers_before_recalculation(name, tmp_path):
    (model, rows), path = case(name), tmp_path / "tree.xlsx"
    write_workbook(model, path, as_table(rows))
    assert_answers(as_shown(path), model, rows)
    headings, *cells = sheet_rows(path)
    assert headings[: rows.shape[1]] == list(rows.columns)
    last = [label_text(cell).lower() for cell in rows.iloc[:, -1].dropna()]
    assert [cell.lower() for row in cells if (cell := row[rows.shape[1] - 1])] == last


@pytest.mark.parametrize("name", ["deep", "many levels", "awkward text"])
def test_formulas_keep_within_the_limits_of_excel(name, tmp_path):
    write_workbook(case(name)[0], tmp_path / "tree.xlsx")
    with zipfile.ZipFile(tmp_path / "tree.xlsx") as archive:
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    formulas = [each.text for each in sheet.iterfind(".//{*}row[@r='2']//{*}f")]
    assert sum(map(len, formulas)) > 2_000
    for formula in formulas:
        texts = re.compile('"(?:[^"]|"")*"')
        depths = accumulate((x == "(") - (x == ")") for x in texts.sub("", formula))
        assert len(formula) <= 8_192
        assert max(depths) <= 64
        assert max(map(len, texts.findall(formula)), default=0) <= 255


def test_a_workbook_without_data_has_blank_rows_under_the_columns_that_it_reads(tmp_path):
    model, _ = case("renamed and cut")
    write_workbook(model, tmp_path / "tree.xlsx")
    headings, *rows = sheet_rows(tmp_path / "tree.xlsx")
    assert headings[:2] == ["a", "prediction"]
    assert [row[:2] for row in rows] == [["", model.predict(pd.DataFrame({"a": [np.nan]}))[0]]] * 20


def test_sql_reads_truths_kept_as_numbers_and_takes_no_text_for_a_number():
    model, _ = plain_labels(["TRUE", "FALSE"])
    assert in_sqlite(model, pd.DataFrame({"x": [True, False]})) == [["FALSE"], ["TRUE"]]
    model, _ = memorised(pd.DataFrame({"x": [1.0, 1500, 1500, np.nan]}))
    rows = pd.DataFrame({"x": ["1,500", "$1", " 1e0"]})
    for run in (in_python, in_sqlite, in_duckdb):
        assert_answers(run(model, rows), model, rows)


def test_sql_keeps_every_row_and_column_of_a_table_of_any_name():
    model, _ = case("empty branches")
    rows = [(1, "p", "r"), (1, "p", "r"), (None, "q", "")]
    for database in (sqlite3.connect(":memory:"), duckdb.connect()):
        with closing(database):
            database.execute('CREATE TABLE "my ""rows""" (id INTEGER, u TEXT, v TEXT)')
            database.executemany('INSERT INTO "my ""rows""" VALUES (?, ?, ?)', rows)
            found = database.execute(sql_for(model, 'my "rows"'))
            assert [each[0] for each in found.description] == ["id", "u", "v", "prediction"]
            expected = [(*row, label) for row, label in zip(rows, "AAC", strict=True)]
            assert sorted(found.fetchall(), key=str) == expected


@pytest.mark.parametrize(
    "form", [lambda x: x.date(), lambda x: x.date().isoformat(), pd.Timestamp.isoformat]
)
def test_dates_may_be_days_or_iso_text(form):
    model, rows = case("dates")
    days = pd.DataFrame({"when": rows["when"].dropna().dt.normalize()})
    for run in (in_python, in_sqlite, in_duckdb):
        assert_answers(run(model, days.map(form)), model, days)


def test_python_needs_only_the_standard_library_and_the_columns_that_splits_ask_about():
    frame = dated_frame().assign(twin=lambda rows: rows["when"].rank())
    model, rows = memorised(frame, learner=wb.CART(max_depth=1, prune="none"))
    source, module = python_for(model), {}
    imports = [x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.Import | ast.ImportFrom)]
    assert {x.names[0].name for x in imports} <= sys.stdlib_module_names
    assert "twin" in source
    assert_answers(in_python(model, rows[["when"]]), model, rows[["when"]])
    exec(source, module)
    with pytest.raises(KeyError, match="when"):
        module["predict"]({"twin": 1})


@pytest.fixture(params=["sql", "python", "workbook"])
def export(request, tmp_path):
    path = tmp_path / "tree.xlsx"
    writers = {"sql": sql_for, "python": python_for, "workbook": lambda x: write_workbook(x, path)}
    yield writers[request.param]
    assert not path.exists()


def test_an_ensemble_is_refused(export):
    with pytest.raises(wb.InputError, match=r"Only a single tree .* 3 trees"):
        export(wb.RandomForest(n_trees=3).fit(random_frame(1, 40), "y"))


def test_a_step_without_an_expression_is_named(export):
    with pytest.raises(wb.InputError, match=r"Compute “made” as town < .* puts text in order"):
        export(computed('town < "P"')[0])
    frame = pd.DataFrame({"size": ["1,5", "2,5", "n/a", "7,25"]})
    with pytest.raises(wb.InputError, match="Read “size” as number"):
        export(memorised(frame, steps.Retype(columns="size", kind="numeric"))[0])


def test_a_step_that_the_tree_does_not_need_is_no_obstacle():
    assert_all_agree(*prepared(steps.Compute(name="z", formula='town < "P"'), predictors=["b"]))


def test_a_cut_too_fine_for_a_spreadsheet_is_refused_there_alone(tmp_path):
    model, rows = memorised(pd.DataFrame({"x": 1 + np.arange(1, 5) * 2.0**-52}))
    with pytest.raises(wb.InputError, match="only 15 digits"):
        write_workbook(model, tmp_path / "tree.xlsx")
    assert not list(tmp_path.iterdir())
    assert_all_agree(model, rows)


def test_sql_runs_up_to_its_limit_of_nesting_and_is_refused_beyond():
    assert_all_agree(*computed("b" + " + 1" * 56))
    model, rows = computed("b" + " + 1" * 400)
    with pytest.raises(wb.InputError, match="nested queries"):
        sql_for(model)
    assert_answers(in_python(model, rows), model, rows)


def test_sql_refuses_columns_that_differ_only_in_case():
    model, _ = memorised(pd.DataFrame({"x": [1.0, 1, 2, 2], "X": [1.0, 2, 1, 2]}))
    with pytest.raises(wb.InputError, match="cannot tell the column “X” from “x”"):
        sql_for(model)


def test_a_blending_tree_too_large_for_sql_is_refused_before_it_is_written(monkeypatch):
    model = wb.C45(prune="none").fit(random_frame(0, 400), "y", predictors=PREDICTORS)
    n_below_root = int(model.tree.is_split.sum()) - 1
    assert sql_for(model).count(' AS "share_at_node') == n_below_root
    monkeypatch.setattr(sql, "_MOST_COLUMNS", n_below_root - 1)
    with pytest.raises(wb.InputError, match=f"needs over {n_below_root} working columns"):
        sql_for(model)
