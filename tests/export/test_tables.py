import csv
import zipfile

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.tables import sample
from workbench.data import steps

FORMATS = [".csv", ".xlsx", ".arff", ".parquet"]
LABELS = ["=1+1", "@home", "-a", "'=x", "it's {50%}", 'say "hi", \\ ok', "年龄", "two\nlines"]
AWKWARD = pd.DataFrame(
    {
        "=name, or 'not'": LABELS,
        "n": [0.1, -2, np.nan, 1e-12, 16777217, 1e20, 1 / 4, 7],
        "day": pd.to_datetime(["1850-01-02", None, *["2024-02-29"] * 6]),
        "moment": pd.to_datetime(["2024-02-29 13:05:09"] * 7 + ["2024-03-01 00:00:00"]),
    }
)


def cells(frame):
    return {name: [None if pd.isna(v) else v for v in frame[name]] for name in frame}


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_cells_come_back_the_same(tmp_path, suffix):
    assert cells(wb.read_table(wb.save_table(AWKWARD, tmp_path / f"t{suffix}")).frame) == cells(
        AWKWARD
    )


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_prepared_table_is_what_is_saved(tmp_path, suffix):
    table = sample("churn.xlsx").then(
        steps.Filter(columns="Plan", value="Basic"), steps.Bin(columns="Discount")
    )
    assert cells(wb.read_table(wb.save_table(table, tmp_path / f"t{suffix}")).frame) == cells(
        table.frame
    )


def test_no_cell_can_run_as_a_formula(tmp_path):
    with wb.save_table(AWKWARD, tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [row[0] for row in rows[:4]] == ["'=name, or 'not'", "'=1+1", "'@home", "'-a"]
    assert rows[2][1] == "-2"
    sheet = zipfile.ZipFile(wb.save_table(AWKWARD, tmp_path / "t.xlsx")).read(
        "xl/worksheets/sheet1.xml"
    )
    assert b"<t>=1+1</t>" in sheet
    assert b"<f>" not in sheet


def test_arff_quotes_a_label_that_looks_missing(tmp_path):
    text = wb.save_table(pd.DataFrame({"a b": ["?", None, "x"]}), tmp_path / "t.arff").read_text()
    assert text.splitlines()[2:] == ["@attribute 'a b' {'?',x}", "", "@data", "'?'", "?", "x"]


def test_the_source_file_is_never_overwritten(tmp_path):
    source = tmp_path / "t.csv"
    source.write_text("a,b\n1,x\n2,y\n")
    with pytest.raises(wb.InputError, match="the table was read from it"):
        wb.save_table(wb.read_table(source), tmp_path / "." / "t.csv")
    assert source.read_text() == "a,b\n1,x\n2,y\n"


@pytest.mark.parametrize(
    ("frame", "name", "cause"),
    [
        (AWKWARD, "t.doc", "must end in"),
        (pd.DataFrame({"a": np.zeros(1_048_576)}), "t.xlsx", "holds only 1,048,575 rows"),
        (pd.DataFrame({"a": ["x" * 40_000]}), "t.xlsx", "32,767 characters"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, frame, name, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.save_table(frame, tmp_path / name)
    assert not list(tmp_path.iterdir())
