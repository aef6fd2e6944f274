import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.data.reading.views import cells, told
from workbench.core.errors import InputError
from workbench.data.reading import arff
from workbench.data.reading.arff_syntax import parse_row, plain_columns, without_comment

HEADER = """% Baskets
@RELATION baskets
@attribute 'item count' INTEGER % not always whole
@attribute city{yes, 'São Paulo', "a,b", YES, NA, '?', 'it\\'s 5%'}
@data
"""


def test_declarations_stand(read):
    table = read(
        HEADER + "1.7,YES\n?, 'São Paulo' % far\n\n3 NA\n4,'?'\n5,?\n6,'it\\'s 5%'", "a.arff"
    )
    assert cells(table) == {
        "item count": [1.7, None, 3, 4, 5, 6],
        "city": ["YES", "São Paulo", "NA", "?", None, "it's 5%"],
    }
    assert list(table.frame["city"].cat.categories[:3]) == ["yes", "São Paulo", "a,b"]
    assert (table.declared_numeric, table.notices) == ({"item count"}, ())


def test_sparse_rows_and_weights(read):
    table = read(HEADER + '{1 "a,b"}, {2.5}\n{0 4}\n{}\n7,NA,{3}\n', "a.arff")
    assert cells(table) == {
        "Instance weight": [2.5, 1, 1, 3],
        "item count": [0, 4, 0, 7],
        "city": ["a,b", "yes", "yes", "NA"],
    }
    assert "weights" in told(table)


def test_dates_and_strings(read):
    text = (
        "@relation r\n@attribute a date\n@attribute b date 'dd/MM/yy HH:mm'\n@attribute c string\n"
    )
    table = read(text + "@data\n2024-02-01T03:04:05,'01/02/24 03:04',007\n", "a.arff")
    moments = {"a": [pd.Timestamp("2024-02-01 03:04:05")], "b": [pd.Timestamp("2024-02-01 03:04")]}
    assert cells(table) == moments | {"c": ["007"]}


def test_overrides_apply_to_declared_columns(read):
    table = read(
        HEADER + "1,NA\n2,yes\n", "a.arff", missing=["NA"], kinds={"item count": "nominal"}
    )
    assert cells(table) == {"item count": ["1", "2"], "city": [None, "yes"]}
    assert not table.declared_numeric


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "1,yes\n2,Bonn\n", "Line 7: “Bonn” in “city” is not one of its declared"),
        (HEADER + "many,yes\n", "Line 6: “many” in “item count” is not a number"),
        (HEADER + "1\n", "Line 6: expected 2 values but found 1"),
        (HEADER + "1,'yes\n", "Line 6: a quote is never closed"),
        (HEADER + "{5 1}\n", "Line 6: there is no attribute at position 5"),
        (HEADER, "no data rows"),
        ("@relation r\n@attribute bag relational\n", "Line 2: .*“relational”"),
        ("a,b\n1,2\n", "Line 1: an ARFF file needs"),
    ],
)
def test_faults_name_their_line(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "a.arff")


def test_markers_leave_declared_numbers_a_plain_column(read):
    table = read("@relation r\n@attribute x numeric\n@data\n1\n-9\n", "t.arff", missing=["-9"])
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame({"x": [1, float("nan")]}))


WORDS = st.text("ab1. ?'é\xa0\u200b\u2028\t\x1c%{\\", max_size=3) | st.sampled_from(
    ["a", "a b", "?", " 1 "]
)
VALUES = st.sampled_from(["a", "?", "'a b'"]) | WORDS | WORDS.map("'{}'".format)


@settings(max_examples=400)
@given(st.lists(st.tuples(VALUES, VALUES).map(",".join), min_size=1, max_size=2))
@example(["'a b', ?", "é ,1"])
def test_the_quick_way_reads_rows_as_the_careful_one_does(lines):
    if columns := plain_columns("".join(f"{line}\n" for line in lines).encode(), 2):
        careful = [parse_row(without_comment(line), [None, None])[0] for line in lines]
        assert [list(row) for row in zip(*(x.to_pylist() for x in columns), strict=True)] == careful
    else:
        assert lines != ["'a b', ?", "é ,1"]


def test_lines_are_counted_across_quick_and_careful_blocks(read, monkeypatch):
    monkeypatch.setattr(arff, "_BLOCK", 20)
    rows = "1,yes\n" * 9 + "% aside\n\n{0 2}\n" + "3,'São Paulo'\n" * 9
    assert cells(read(HEADER + rows, "a.arff"))["item count"] == [1] * 9 + [2] + [3] * 9
    with pytest.raises(InputError, match=r"Line 27: .Rio. in"):
        read(HEADER + rows + "4,Rio\n" + rows, "a.arff")
