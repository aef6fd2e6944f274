import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.reading.views import cells, told
from workbench.core.errors import InputError
from workbench.data.reading import decoding, delimited, records

SHOPS = {"shop": ["Café", "Bœuf"], "sales": [3, 12]}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ",;\t|")
def test_delimiters_and_line_ends(read, mark, line_end):
    table = read("shop,sales\nCafé,3\nBœuf,12".replace(",", mark).replace("\n", line_end))
    assert cells(table) == SHOPS
    assert not table.notices


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(read, encoding):
    table = read("shop,sales\nCafé,3\nBœuf,12\n".encode(encoding))
    assert cells(table) == SHOPS
    assert ("1252" in told(table)) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("block", range(20, 26))
def test_line_ends_across_blocks(read, monkeypatch, block, encoding):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    table = read(("é,b\r\n" + "x,1\r\n" * 20 + "y,2\rz,3\n" * 5 + "short").encode(encoding))
    assert cells(table)["é"] == [*"x" * 20, *"yz" * 5, "short"]
    assert "line 32" in told(table)


@pytest.mark.parametrize(("odd", "cause"), [(b"\xe9", "Line 400,002 is not"), (b"\0", "binary")])
def test_a_bad_byte_far_into_utf8(read, odd, cause):
    with pytest.raises(InputError, match=cause):
        read(("é,b\r\n" + "plain,1\r\n" * 400_000).encode() + odd + b",2\r\n")


def test_one_accent_far_into_a_legacy_file(read):
    table = read(("a,b\n" + "plain,1\n" * 300_000 + "café,2\n").encode("cp1252"))
    assert list(table.frame["a"].cat.categories) == ["café", "plain"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price;buy\n3,5;y\n12,25;n\n", {"price": [3.5, 12.25], "buy": ["y", "n"]}),
        ("3,5;y\n12,25;n\n", {"Column 1": [3.5, 12.25], "Column 2": ["y", "n"]}),
        ("price\n3,5\n12,25\n7\n", {"price": [3.5, 12.25, 7]}),
        (
            'a,b\nBaker\'s,y\n"Nuts, 5% off",n\n',
            {"a": ["Baker's", "Nuts, 5% off"], "b": ["y", "n"]},
        ),
        ("Visit #1\tCall #1\n1\t2\n", {"Visit #1": [1], "Call #1": [2]}),
        ("sep=;\na;b,c\nx;y,z\n", {"a": ["x"], "b,c": ["y,z"]}),
        ('a, b\n1, "x, y"\n2, z\n', {"a": [1, 2], "b": ["x, y", "z"]}),
        ('a,b\n5" pipe,1\n6" pipe,2\n', {"a": ['5" pipe', '6" pipe'], "b": [1, 2]}),
        ('a,b\n"say ""hi""\nagain",1\n', {"a": ['say "hi"\nagain'], "b": [1]}),
        ("a,b\n1,x,\n2,y,\n", {"a": [1, 2], "b": ["x", "y"]}),
    ],
)
def test_fields(read, text, expected):
    assert cells(read(text)) == expected


def test_short_rows_are_padded_and_reported(read):
    table = read("a,b,c\n1,x,2\n3,y\n4,z,5\n")
    assert cells(table)["c"] == [2, None, 5]
    assert "line 3" in told(table)


def test_rows_between_two_stray_quotes_are_reported(read):
    assert "line 2 runs over several lines" in told(read('a,b,c\nx,",1\ny,",2\nz,w,3\n'))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('a,b\n"two\nlines",1\nx,2,3\ny,4\n', "Line 4 has 3 fields, but the header has 2"),
        ('a,b\nx,1\n"y,2\nz,3\n', "line 3 is never closed"),
        ('a,b\n"x,1\n"y",2\nz,3\n', "line 2 is never closed"),
        ('a,b\nx,1\ny,"2', "line 3 is never closed"),
    ],
)
def test_broken_lines_are_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("odd", ["", '7" nail,1\n', "short\n", '"Big" Joe,1\n'])
def test_no_row_is_lost_between_blocks(read, monkeypatch, odd):
    monkeypatch.setattr(delimited, "_is_long", lambda *_: True)
    monkeypatch.setattr(delimited, "_block_size", lambda *_: 100)
    rows = [f'"first\nsecond {number}",{number + 2}\n' for number in range(200)]
    table = read("".join(["a,b\n", *rows[:90], odd, *rows[90:]]))
    assert len(table.frame) == 200 + bool(odd)
    assert [value for value in table.frame["b"] if value > 1] == list(range(2, 202))


FIELDS = st.text("a1 é", max_size=3)
QUOTED_FIELDS = st.text("a1 é;\n", max_size=3).map('"{}"'.format)


@given(st.lists(st.lists(FIELDS | QUOTED_FIELDS, min_size=2, max_size=3), min_size=1))
def test_numpy_cuts_a_block_as_arrow_does(rows):
    block = memoryview("".join(f"{';'.join(row)}\n" for row in rows).encode())
    ours = records.simple_batch(block, ";", has_quotes=b'"' in block.obj)
    arrows = records.regular_batch(block, ";", len(rows[0]), has_quotes=True)
    assert (ours and ours.columns) == (arrows and arrows.columns)


@given(st.text('a;" \n', max_size=12))
def test_whatever_numpy_cuts_is_as_the_csv_module_has_it(text):
    block = memoryview(f"{text}\n".encode())
    if batch := records.simple_batch(block, ";", has_quotes='"' in text):
        (theirs,) = records.irregular_batches(iter([block]), ";", 1)
        assert batch.columns == theirs.columns
    else:
        assert '"' in text or len({line.count(";") for line in text.split("\n")}) > 1


@pytest.mark.parametrize("line", ['"a"";""b"', '"a""b";c', ' "a";b', '"a" ;b', 'a";b"', '";b'])
def test_quotes_that_do_more_than_enclose_a_field_are_not_cut_quickly(line):
    assert records.simple_batch(memoryview(f"{line}\n".encode()), ";", has_quotes=True) is None
