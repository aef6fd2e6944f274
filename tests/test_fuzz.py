"""Whatever our own parsers are given, the outcome is a result or an `InputError`."""

import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.core.progress import Progress
from workbench.state.project_file import load_project

FIXTURES = Path(__file__).parent / "fixtures"
fuzzed = settings(max_examples=int(os.environ.get("TREE_WORKBENCH_FUZZ", 150)))
pytestmark = pytest.mark.filterwarnings("ignore::workbench.trees.model.DataWarning")

ARFF = [
    *("@relation", " r", "\n", "@attribute", " 'a b'", " numeric", "\n", "@attribute", " c", " {"),
    *("x", ",", "'y\\'z'", "}", "\n", "@attribute", " d", " date", ' "yyyy-MM-dd"', "\n"),
    *("@attribute", " s", " string", "\n", "@data", "\n", "1.5", ",", "x", ",", "2020-01-02", ","),
    *("'t'", ",", "{2}", "\n", "{", "0", " 2", ",", "3", " u", "}", "\n", "?,?,?,?", "\n"),
]
ARFF_ODDS = [
    *ARFF,
    "",
    "%",
    "'",
    '"',
    "\\",
    "-1",
    "1e999",
    "9" * 30,
    "relational",
    "\0",
    "é",
    "%Q",
    "²",
]
CELL_PARTS = [
    *(
        "0",
        "1",
        "12",
        "31",
        "000",
        "2024",
        "9999",
        "9" * 25,
        "-",
        "+",
        ".",
        ",",
        "/",
        ":",
        " ",
        "'",
    ),
    *(
        "e",
        "E9",
        "%",
        "$",
        "€",
        "(",
        ")",
        "T",
        "Z",
        "+25:00",
        "Jan",
        "Feb",
        "pm",
        "NA",
        "inf",
        "٣",
        "²",
    ),
]
JSON_ODDS = [
    None,
    True,
    -1,
    0,
    2,
    10**12,
    0.5,
    "",
    "x",
    "0.i1",
    [],
    [0],
    [[0, 0]],
    {},
    {"date": "x"},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@fuzzed
@given(st.dictionaries(st.integers(0, len(ARFF) - 1), st.sampled_from(ARFF_ODDS), max_size=4))
def test_arff(folder, changes):
    text = "".join(changes.get(place, token) for place, token in enumerate(ARFF))
    (path := folder / "rows.arff").write_text(text, "utf-8")
    try:
        table = wb.read_table(path)
    except wb.InputError:
        assert changes
    else:
        assert len(table.frame)


@fuzzed
@given(
    st.lists(
        st.lists(st.sampled_from(CELL_PARTS), max_size=7).map("".join), min_size=1, max_size=6
    ),
    st.sampled_from([None, "numeric", "date", "nominal"]),
    st.sampled_from([None, ".", ","]),
)
def test_cell_typing(folder, cells, kind, decimal):
    lines = ["id\tcell", *(f"r{place}\t{cell}" for place, cell in enumerate(cells))]
    (path := folder / "rows.tsv").write_text("\n".join(lines), "utf-8")
    kinds = {"cell": kind} if kind else None
    with suppress(wb.InputError):
        table = wb.read_table(path, header_row=1, delimiter="tab", kinds=kinds, decimal=decimal)
        assert len(table.frame) == len(cells)


def places_in(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def with_a_wrong_value(source, destination, lots):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(destination, "w") as new:
        index = json.loads(old.read("index.json"))
        holder, key = lots.choice(list(places_in(index)))
        holder[key] = lots.choice(JSON_ODDS)
        for name in old.namelist():
            new.writestr(name, json.dumps(index) if name == "index.json" else old.read(name))
    return destination


@fuzzed
@given(st.sampled_from(["tree", "forest"]), st.randoms(use_true_random=True))
def test_model_files(folder, name, lots):
    path = with_a_wrong_value(FIXTURES / f"version-1-{name}.twm", folder / "model.twm", lots)
    with suppress(wb.InputError):
        model = wb.load_model(path)
        assert wb.score_file(model, FIXTURES / "rows.csv", folder / "scored.csv").n_rows == 120
        wb.export(model, folder / "tree.txt")
        wb.export(model, folder / "tree.sql")


@settings(fuzzed, max_examples=fuzzed.max_examples // 2)
@given(st.randoms(use_true_random=True))
def test_project_files(folder, lots):
    path = with_a_wrong_value(FIXTURES / "version-1.twp", folder / "work.twp", lots)
    with suppress(wb.InputError):
        for report in load_project(path, Progress()).history:
            assert report.table.rows
            assert isinstance(report.verdict, str)
