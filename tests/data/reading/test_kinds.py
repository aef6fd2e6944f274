import pandas as pd
import pytest

from tests.data.reading.views import cells, told
from workbench.data.columns import Kind, kind_of
from workbench.data.reading.retyping import retyped


@pytest.fixture
def column(read):
    """Read cells as the column x of a tab-separated file."""

    def read_cells(texts, **overrides):
        rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
        return read("id\tx\n" + rows, **overrides)

    return read_cells


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,200", "950", "1,002,300.5"], [1200, 950, 1002300.5]),
        (["1.234,50", "987,00", "-3"], [1234.5, 987, -3]),
        (["1\xa0234,5", "1'000", "2"], [1234.5, 1000, 2]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["$1,249.00", "-$39.99", "$-5", "($2.50)"], [1249, -39.99, -5, -2.5]),
        (["12,50 €", "EUR 3"], [12.5, 3]),
        (["8.2%", "100 %", "-1%"], [0.082, 1, -0.01]),
        (["(35.50)", "12-", "−4", "+1e3"], [-35.5, -12, -4, 1000]),
        (["1", "NA", "-", "?", "n/a", "#DIV/0!", " ", "2"], [1, *[None] * 6, 2]),
        (["16777216", "16777217", "0.000001"], [16777216, 16777217, 0.000001]),
        (["1", "2", "inf", "4"], [1, 2, None, 4]),
    ],
)
def test_numbers(column, texts, values):
    assert cells(column(texts))["x"] == values


@pytest.mark.parametrize(
    "texts",
    [
        ["02134", "10001", "00501"],
        ["12345678901234567890", "12345678901234567891"],
        ["1", "2", "3", "4", "5+"],
        ["2", "4", "4", "2", "more", "more", "2", "4"],
        ["None", "Attached", "None"],
        ["+", "-", "+"],
        ["1.2.10", "1.3.11", "2.1.12"],
        ["2010-11", "2011-12"],
        ["<10", "R&D", "<b>x</b>", "=1+1", "年龄"],
    ],
)
def test_labels_stay_as_written(column, texts):
    assert cells(column(texts))["x"] == texts


def test_a_stray_word_is_missing_and_named(column):
    table = column([*map(str, range(5000)), "pending"])
    assert cells(table)["x"] == [*range(5000), None]
    assert [(n.column, "“pending”" in n.text) for n in table.notices] == [("x", True)]


def test_a_doubtful_mark_follows_the_other_columns(read):
    assert cells(read("a\tb\n1.250\t0,5\n2.000\t1,25\n"))["a"] == [1250, 2000]
    assert cells(read("a;b\n1.250;0.5\n2.000;1.25\n"))["a"] == [1.25, 2]
    assert "“1,250” as 1.25" in told(read("a;b\n1,250;x\n2,000;y\n"))
    assert cells(read("a,b\n1.250,x\n2.000,y\n", decimal=","))["a"] == [1250, 2000]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-03-15", "2024-03-15"),
        ("2024/3/15", "2024-03-15"),
        ("15/03/2024", "2024-03-15"),
        ("3/15/24", "2024-03-15"),
        ("15.03.2024 14:30", "2024-03-15 14:30"),
        ("3/15/2024 12:05:09 AM", "2024-03-15 00:05:09"),
        ("15-Mar-85", "1985-03-15"),
        ("Friday, March 15th, 2024", "2024-03-15"),
        ("15. März 2024", "2024-03-15"),
        ("Mar 2024", "2024-03-01"),
        ("2024年3月15日", "2024-03-15"),
        ("2024-03-15T14:30:00.25+02:00", "2024-03-15 14:30:00.25"),
        ("9999-12-31", "9999-12-31"),
    ],
)
def test_dates(column, text, moment):
    assert cells(column([text, "N/A", text]))["x"] == [
        pd.Timestamp(moment),
        None,
        pd.Timestamp(moment),
    ]


def test_day_and_month_order(column, read):
    assert cells(column(["01/02/2024"] * 3000 + ["23/05/2024"]))["x"][0].month == 2
    assert "took the month first" in told(column(["01/02/2024"]))
    chosen = column(["01/02/2024"], date_order="dmy")
    assert (cells(chosen)["x"][0].month, chosen.notices) == (2, ())
    assert cells(read("a,b\n01/02/2024,25/02/2024\n"))["a"][0].month == 2


def test_an_impossible_date_is_missing(column):
    table = column([f"{day}/02/2023" for day in range(10, 30)])
    assert cells(table)["x"][-2:] == [pd.Timestamp("2023-02-28"), None]
    assert "“29/02/2023”" in told(table)


@pytest.mark.parametrize("copies", [1, 1000])
def test_na_is_a_region_at_any_size(column, copies):
    table = column(["EU", "NA", "APAC", ""] * copies)
    assert cells(table)["x"][:4] == ["EU", "NA", "APAC", None]
    assert "Kept “NA”" in told(table)


def test_na_among_words_is_missing(column):
    assert cells(column(["YES", "NA", "NO", "?"]))["x"] == ["YES", None, "NO", None]


def test_given_markers_replace_the_usual_ones(column):
    assert cells(column(["EU", "NA", "?"], missing=["NA"]))["x"] == ["EU", None, "?"]
    assert cells(column(["1", "-999", "3"], missing=["-999"]))["x"] == [1, None, 3]


def test_spellings_merge_under_the_commonest(column):
    table = column(["yes ", "Yes", "YES", "Yes", "Cafe\u0301", "Café"])
    assert cells(table)["x"] == ["Yes"] * 4 + ["Café"] * 2
    assert "“YES” into “Yes”" in told(table)


def test_levels_sort_naturally(column):
    levels = column(["Week 10", "Week 2", "autumn"]).frame["x"].cat.categories
    assert list(levels) == ["autumn", "Week 2", "Week 10"]


def test_sentences_and_endless_labels_are_text(column):
    sentences = [f"The customer rang about invoice number {n} again" for n in range(30)]
    assert kind_of(column(sentences).frame["x"]) == "text"
    assert cells(column([f"C{n}" for n in range(10_001)] + ["N/A"]))["x"][-2:] == ["C10000", None]


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        (["1", "2.50"], "nominal", ["1", "2.50"]),
        (["007", "x"], "numeric", [7, None]),
        (["a", "A"], "text", ["a", "A"]),
        (["20240315", "45366"], "date", [pd.Timestamp("2024-03-15")] * 2),
    ],
)
def test_kind_override(column, texts, kind, values):
    table = column(texts, kinds={"x": kind})
    assert (kind_of(table.frame["x"]), cells(table)["x"]) == (kind, values)


def test_fifty_columns_share_one_notice(read):
    rows = [[f"c{n}" for n in range(50)], *([cell] * 50 for cell in ("1", "N/A", "3"))]
    (notice,) = read("\n".join(map(",".join, rows))).notices
    assert "47 more" in notice.text
    assert "50 cells" in notice.text


def test_columns_with_the_same_labels_each_keep_their_own_cells_and_notices(read):
    table = read("q1,q2,q3,q4\nyes,no,yes,no\nno,,N/A,N/A\nyes,yes,no,yes\nno,no,no,yes\n")
    cells = table.frame.astype(object).fillna("").T.to_numpy().tolist()
    assert cells[:2] == [["yes", "no", "yes", "no"], ["no", "", "yes", "no"]]
    assert cells[2:] == [["yes", "", "no", "no"], ["no", "", "yes", "yes"]]
    assert all(name in " ".join(map(str, table.notices)) for name in ("q3", "q4"))


@pytest.mark.parametrize("words", [["red", "blue"], ["dark red", "pale blue"]])
def test_markers_in_text_stay_missing_when_it_becomes_categories(read, words):
    lines = "".join(f"{n},{word}\n" for n, word in enumerate([*words, "N/A", "NULL"]))
    text = read(f"n,t\n{lines}", kinds={"t": "text"}).frame["t"]
    levels = retyped(text, Kind.NOMINAL)
    assert sorted(levels.categories) == sorted(words)
    assert levels.isna().tolist() == [False, False, True, True]
