import pytest

import workbench as wb


def read(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    return wb.read_table(tmp_path / "t.csv")


@pytest.mark.parametrize("groups", [",Q1,,Q2,", ",Q1,Q1,Q2,Q2", "shop,Q1,Q1,Q2,Q2"])
def test_group_names_join_the_headings_below_them(tmp_path, groups):
    table = read(tmp_path, f"{groups}\nshop,sales,cost,sales,cost\n" + "A,1,2,3,4\nB,5,6,7,8\n" * 3)
    assert list(table.frame) == ["shop", "Q1 sales", "Q1 cost", "Q2 sales", "Q2 cost"]
    assert table.frame["Q2 sales"].sum() == 30


def test_a_title_is_not_taken_for_a_group(tmp_path):
    table = read(tmp_path, "Report,,\nshop,n,n\n" + "A,1,2\nB,5,6\n" * 3)
    assert list(table.frame) == ["shop", "n", "n (2)"]


def test_a_dash_beside_a_currency_sign_is_zero(tmp_path):
    table = read(tmp_path, "item,cost\na,$5.50\nb, $-   \nc,- €\nd,-\ne,k.A.\n")
    assert table.frame.cost.fillna(-1).tolist() == [5.5, 0, 0, -1, -1]
