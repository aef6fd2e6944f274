import pytest

from tests.data.reading.views import cells
from workbench.core import limits
from workbench.core.errors import Cancelled, InputError
from workbench.core.progress import Progress
from workbench.data.reading import formats, read_table

TEXT = "a,b\n1,x\n2,y\n"


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "It is empty"),
        (" \n,,\n", "a.csv", "It is empty"),
        ("a,b\n", "a.csv", "no data rows"),
        (bytes(range(256)) * 8, "a.csv", "binary data"),
        (TEXT, "a.xlsx", "wrong extension"),
        (b"PAR1\x15 and no more", "a.parquet", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.xls", "damaged"),
        ("<html><table></table></html>", "a.xls", "HTML"),
        ("%PDF-1.7\n", "a.pdf", "PDF document"),
        ("a," * 20_000 + "\n" + "1," * 20_000, "a.csv", "columns; the limit is 16,384"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_refusals_name_the_file_and_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=f"^Cannot read “{name}”.*{cause}.*$"):
        read(content, name)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_limits_count_data_rows_and_bytes(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="rows; the limit is 3"):
        read(TEXT + "3,z\n4,w\n")
    monkeypatch.setattr(formats, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="GB; the limit is"):
        read(TEXT)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"decimal": ";"}, "decimal mark must be"),
        ({"date_order": "ymd"}, "date order must be"),
        ({"delimiter": "::"}, "delimiter must be"),
        ({"encoding": "runes"}, "not a known encoding"),
        ({"encoding": "ascii"}, "Line 4 is not ascii"),
        ({"header_row": -1}, "header row must be"),
        ({"header_row": 9}, "past the last row"),
        ({"sheet": "Data"}, "no sheet"),
        ({"kinds": {"a": "colour"}}, "kind of “a” must be"),
        ({"kinds": {"z": "text"}}, "no such column"),
    ],
)
def test_bad_overrides(read, overrides, cause):
    with pytest.raises(InputError, match=cause):
        read(TEXT + "3,é\n", **overrides)


def test_delimiter_and_encoding_overrides(read):
    table = read("город:n\nОмск:1\n".encode("cp1251"), delimiter=":", encoding="cp1251")
    assert cells(table) == {"город": ["Омск"], "n": [1]}


def test_progress_rises_to_the_end(read):
    seen = []
    read(TEXT, progress=Progress(lambda fraction, _: seen.append(fraction)))
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)


@pytest.mark.parametrize("stage", ["Reading the rows", "Reading the columns"])
def test_cancel(read, stage):
    progress = Progress(lambda _, text: text == stage and progress.cancel())
    with pytest.raises(Cancelled):
        read(TEXT, progress=progress)
