import pytest

from workbench.core.wording import counted, listed, percent, rounded, shortened


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0.68, "68%"),
        (0.001, "0.1%"),
        (0.004, "0.4%"),
        (0.996, "99.6%"),
        (0.99996, "99.996%"),
        (1, "100%"),
        (0, "0%"),
    ],
)
def test_percent_never_rounds_to_all_or_nothing(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(
    ("value", "text"), [(68121.6, "68,122"), (0.012345, "0.0123"), (2e-9, "2e-09"), (0, "0")]
)
def test_rounded(value, text):
    assert rounded(value) == text


def test_counts_and_lists():
    assert [counted(n, "row") for n in (1, 15.27, 2201)] == ["1 row", "15.3 rows", "2,201 rows"]
    assert listed(list("ABCDE"), 3) == "A, B and 3 more"


def test_shortening_keeps_both_ends_and_drops_controls():
    assert shortened("start\x00" + "x" * 99 + "end", 13) == "start …xxxend"
