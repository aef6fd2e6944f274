"""Columns that are handled together must read as each would alone."""

import pandas as pd
import pytest

from tests.data.reading.views import cells, told
from workbench.core.errors import InputError
from workbench.data.reading import bundles
from workbench.data.reading.grid import text_of
from workbench.data.reading.tidying import tidy

HEIGHT, WIDTH = 300, 12
ODD_CELLS = [
    ("7", "007", "007"),
    ("7", "12345678901234567890", "12345678901234567890"),
    ("7", "7.5", 7.5),
    ("7", "", None),
    ("7", " 8", 8),
    ("7", "8\xa0", 8),
    ("7", "inf", None),
    ("7", "nan", None),
    ("7", "oops", None),
    ("7", "$8", 8),
    ("", "8", 8),
    ("", "word", "word"),
    ("", "2024-03-05", pd.Timestamp("2024-03-05")),
    ("2024-03-05", "6 March 2024", pd.Timestamp("2024-03-06")),
    ("a", "b ", "b"),
]


def text_with(columns, mark=","):
    """Plain numbers, but for the `columns` given by position."""
    rows = [[f"column {place}" for place in range(WIDTH)]]
    rows += [
        [columns[p][row] if p in columns else str(row + p) for p in range(WIDTH)]
        for row in range(HEIGHT)
    ]
    return "".join(mark.join(row) + "\n" for row in rows)


@pytest.mark.parametrize(("row", "place"), [(1, 0), (150, 5), (HEIGHT - 1, WIDTH - 1)])
@pytest.mark.parametrize(("usual", "odd", "expected"), ODD_CELLS)
def test_one_odd_cell_affects_only_its_column(read, monkeypatch, usual, odd, expected, row, place):
    text = text_with({place: [odd if each == row else usual for each in range(HEIGHT)]})
    table = read(text)
    found = cells(table)
    value = found.pop(f"column {place}")[row]
    assert (pd.Timestamp(value) if isinstance(expected, pd.Timestamp) else value) == expected
    others = (p for p in range(WIDTH) if p != place)
    assert found == {f"column {p}": list(range(p, p + HEIGHT)) for p in others}
    monkeypatch.setattr(bundles, "_CELLS_PER_BUNDLE", 1)
    alone = read(text)
    pd.testing.assert_frame_equal(table.frame, alone.frame)
    assert table.notices == alone.notices


def test_each_column_has_its_own_doubt_about_thousands(read):
    doubtful = ["1.250"] * HEIGHT
    columns = {1: [*doubtful[1:], "1.25"], 2: doubtful, 3: ["0.5"] * HEIGHT, 4: doubtful}
    found = cells(read(text_with(columns, ";")))
    assert [found[f"column {place}"][0] for place in columns] == [1.25, 1.25, 0.5, 1.25]
    columns[5] = ["1,5"] * HEIGHT
    found = cells(read(text_with(columns, ";")))
    assert [found[f"column {place}"][0] for place in columns] == [1.25, 1250, 0.5, 1250, 1.5]


def test_a_blank_column_asked_for_as_numbers_takes_nothing_from_its_neighbours(read):
    columns = {0: [""] * HEIGHT, 1: ["007"] * HEIGHT, 2: [".5"] * HEIGHT, 11: [""] * HEIGHT}
    kinds = {"column 0": "numeric", "column 11": "numeric", "column 3": "nominal"}
    found = cells(read(text_with(columns), kinds=kinds))
    assert [column[0] for column in found.values()][:5] == [None, "007", 0.5, "3", 4]


def test_columns_with_like_labels_keep_their_own_levels(read):
    words = [("a", "b"), ("b", "a"), ("A", "b"), ("a", "N/A"), ("a", "c")]
    table = read(text_with({p: pair * (HEIGHT // 2) for p, pair in enumerate(words)}))
    levels = ["".join(table.frame.iloc[:, p].cat.categories) for p in range(len(words))]
    assert levels == ["ab", "ab", "Ab", "a", "ac"]
    assert cells(table)["column 1"][:2] == ["b", "a"]
    assert "column 3" in told(table)


@pytest.mark.parametrize("place", [0, 100, 199])
@pytest.mark.parametrize("odd", [" a", "a ", " ", "\ufeffa", "a\u3000", "a b", "é"])
def test_a_lone_space_is_found_in_a_slice(odd, place):
    words = ["x"] * 200
    words[place] = odd
    text = text_of([" before", "", *words, "after "]).text.slice(2, 200)
    words[place] = odd.strip(" \ufeff\u3000") or None
    assert tidy(text).to_pylist() == words


def test_bytes_that_are_all_ascii_may_still_be_binary(read):
    with pytest.raises(InputError, match="binary"):
        read(b"a,b\n" + b"\x01\x02,\x03\n" * 50)
