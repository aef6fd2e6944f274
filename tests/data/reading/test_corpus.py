"""Files as people save them, against the reading that a careful analyst would make."""

import json

import pandas as pd
import pytest

from tests.shared import SHARED, needs_shared
from workbench.core.errors import InputError
from workbench.data.columns import kind_of
from workbench.data.reading import read_table

EXPECTED = json.loads((SHARED / "files/expected.json").read_text("utf-8")) if SHARED else {}
CAUSES = {
    "public/ragged-rows.csv": "Line 2 has 4 fields, but the header has 3",
    "public/empty-sheets.xlsx": "No sheet has data rows",
    "public/password-protected.xlsx": "is password protected",
    "made/unclosed-quote.csv": "line 3 is never closed",
}
MEASURES = {
    "missing": lambda column: column.isna().sum(),
    "sum": lambda column: pytest.approx(column.sum(), rel=1e-6),
    "first": lambda column: column.dropna().iloc[0],
    "min": lambda column: column.min(),
    "max": lambda column: column.max(),
    "counts": lambda column: column.value_counts().loc[lambda counts: counts > 0].to_dict(),
    "distinct": lambda column: column.nunique(),
}


@needs_shared
@pytest.mark.parametrize("name", EXPECTED)
def test_file_reads_as_expected(name):
    expected, path = EXPECTED[name], SHARED / "files" / name
    if expected["expect"] == "refuse":
        with pytest.raises(InputError, match=CAUSES[name]):
            read_table(path)
        return
    table = read_table(path)
    assert table.frame.shape == (expected["rows"], len(expected["columns"]))
    assert table.sheet == expected.get("sheet", table.sheets[0] if table.sheets else None)
    assert table.notices or "notice" not in expected
    for heading, facts in zip(table.frame, expected["columns"], strict=True):
        check_column(table.frame[heading], facts)


def check_column(column, facts):
    assert facts["name"] in (None, column.name)
    if "kind" in facts:
        assert kind_of(column) in facts["kind"], column.name
    for measure in MEASURES.keys() & facts.keys():
        is_date = kind_of(column) == "date" and measure in ("first", "min", "max")
        wanted = pd.Timestamp(facts[measure]) if is_date else facts[measure]
        assert MEASURES[measure](column) == wanted, (column.name, measure)
