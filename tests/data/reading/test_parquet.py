import datetime as dt
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.data.reading.views import cells, told
from workbench.data.columns import kind_of
from workbench.data.reading import read_table


def test_column_types(tmp_path):
    columns = {
        "small": pa.array([1.1, float("inf")], pa.float32()),
        "price": [Decimal("2.50"), None],
        "key": [2**62, 2**62 + 1],
        "flag": [True, None],
        "word": [b"tea", b"milk"],
        "day": [dt.date(2024, 3, 1), None],
        "moment": pa.array([0, None], pa.timestamp("ns", "+02:00")),
        "list": [[1], [2]],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert cells(table) == {
        "small": [1.1, None],
        "price": [2.5, None],
        "key": [str(2**62), str(2**62 + 1)],
        "flag": ["true", None],
        "word": ["tea", "milk"],
        "day": [dt.datetime(2024, 3, 1), None],
        "moment": [dt.datetime(1970, 1, 1, 2), None],
    }
    assert "Left out “list”" in told(table)


def test_declared_levels_keep_their_order(tmp_path):
    sizes = pd.Categorical(["large", None, "small"], ["small", "medium", "large"])
    pd.DataFrame({"size": sizes}, index=[7, 3, 9]).to_parquet(tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert cells(table) == {"size": ["large", None, "small"]}
    assert list(table.frame["size"].cat.categories) == ["small", "medium", "large"]


@pytest.mark.parametrize("kind", ["text", "numeric", "date"])
def test_a_category_that_is_only_an_empty_text_can_take_any_kind(tmp_path, kind):
    pd.DataFrame({"x": pd.Categorical(["", ""]), "y": ["a", "b"]}).to_parquet(
        tmp_path / "t.parquet"
    )
    frame = read_table(tmp_path / "t.parquet", kinds={"x": kind}).frame
    assert kind_of(frame["x"]) == kind
    assert frame["y"].tolist() == ["a", "b"]
