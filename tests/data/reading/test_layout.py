import pytest

from tests.data.reading.views import cells, told

HEADER = "team,site,hours,cost\n"
ROWS = "Assembly,East,120,3000\nPacking,West,80,1800\nRepairs,East,45,1350\n"
TEAMS = {
    "team": ["Assembly", "Packing", "Repairs"],
    "site": ["East", "West", "East"],
    "hours": [120, 80, 45],
    "cost": [3000, 1800, 1350],
}


@pytest.mark.parametrize(
    "above",
    [
        "Hours by team\n",
        "Hours by team,,,\nExported:,2024-04-02,,\n,,,\n",
        "Hours, costs and sites\n\n",
        "Year,2024\nOwner,Finance\n\n",
        ",,Effort,\n",
        "# made by payroll; do not edit\n",
    ],
)
def test_titles_are_left_out(read, above):
    table = read(above + HEADER + ROWS)
    assert cells(table) == TEAMS
    assert "title row" in told(table)


@pytest.mark.parametrize(
    ("below", "notice"),
    [
        ("Total,,245,6150\n", "1 total row"),
        ("Grand total:,,245,6150\nAverage,,81.7,2050\n", "2 total rows"),
        (",,245,6150\n", "1 total row"),
        ("Total,All sites,245,6150\n", "1 total row"),
        ("Total,,245,6150\n\nNote: no overtime.\nSource: payroll\n", "2 note rows"),
        ("\nConfidential\n", "1 note row"),
        ("Figures are before tax and overtime\n", "1 note row"),
        ("\nExported:,2024-04-02\n", "1 note row"),
        (HEADER, "1 repeated header row"),
    ],
)
def test_totals_and_notes_are_left_out(read, below, notice):
    table = read(HEADER + ROWS + below)
    assert cells(table) == TEAMS
    assert notice in told(table)


@pytest.mark.parametrize(
    "last",
    [
        "Total,West,10,200\n",
        "Total Care,,10,200\n",
        "Stores,,,\n",
        ",,10,200\n",
        "\nStores,West,10,200\n",
        "Stores,,,\n\nNote: no overtime.\n",
        "Stores,West,N/A,N/A\n",
    ],
)
def test_a_last_row_that_may_be_data_stays(read, last):
    assert len(read(HEADER + ROWS + last).frame) == 4


def test_subtotals_go_only_if_they_add_up(read):
    text = (
        "site,n\nEast,1\nEast,2\nEast Total,3\nWest,4\nWest,5\nWest Total,9\nTotal Oil,7\nNorth,2\n"
    )
    table = read(text)
    assert cells(table)["n"] == [1, 2, 4, 5, 7, 2]
    assert "Kept 1 row that may be a total" in told(table)


@pytest.mark.parametrize(
    "rows", ["Good,1\nFair,2\nPoor,3\nAverage,2", "Al,1\nBo,2\nCy,3\nMax,3", "0,x\n1,y\n2,z\n3,"]
)
def test_chance_likeness_to_a_total(read, rows):
    assert len(read("a,b\n" + rows).frame) == 4


def test_units_below_the_header_are_left_out(read):
    table = read(HEADER + ",,h,EUR\n" + ROWS)
    assert cells(table) == TEAMS
    assert "units row" in told(table)


def test_blank_rows_and_unnamed_empty_columns_go(read):
    table = read(",,,,\n,a,,b,c\n,1,,x,\n,,,,\n\n,2,,y,\n")
    assert cells(table) == {"a": [1, 2], "b": ["x", "y"], "c": [None, None]}


@pytest.mark.parametrize(
    "text",
    [
        "5.5,red\n6.1,green\n4.8,red\n",
        "?,1,2\n3,4,5\n6,7,9\n",
        "sunny,hot,no\nsunny,mild,yes\nrainy,hot,no\n",
        "Ash,,yes\nElm,4,no\nOak,5,yes\n",
        "Ash,2019,3\nElm,2020,4\nOak,2019,5\n",
    ],
)
def test_no_header(read, text):
    table = read(text)
    assert len(table.frame) == 3
    assert table.frame.columns[0] == "Column 1"
    assert "no header" in told(table)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("land,2019,2020,2021", ["land", "2019", "2020", "2021"]),
        ("land,size,1,2", ["land", "size", "1", "2"]),
        ("a,a,,a (2)", ["a", "a (3)", "Column 3", "a (2)"]),
        ('a," two\nlines ",None,d', ["a", "two lines", "None", "d"]),
    ],
)
def test_headings(read, header, names):
    table = read(header + "\nx,5,60,7\ny,8,90,1\n")
    assert list(table.frame) == names
    assert len(table.frame) == 2


def test_header_over_unnamed_row_numbers(read):
    assert list(read(",colour\n0,red\n1,blue\n2,red\n").frame) == ["Column 1", "colour"]


def test_header_row_override(read):
    assert cells(read("a,b\n\nc,d\nx,y\n", header_row=3)) == {"c": ["x"], "d": ["y"]}
    assert cells(read("a\nb\n", header_row=0)) == {"Column 1": ["a", "b"]}


@pytest.mark.parametrize("word", ["Итого", "合计", "Gesamt", "Sub-total"])
@pytest.mark.parametrize("name", ["Zürich", "Москва", "Samos"])
@pytest.mark.parametrize("count", [3, 200])
def test_an_inner_total_is_found_among_names_in_any_script(read, word, name, count):
    rows = [f"{name},2"] * count
    table = read("\n".join(["town,sales", *rows, f"{word},{2 * count}", *rows]))
    assert table.frame["sales"].tolist() == [2] * (2 * count)
