import csv
import io
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.data.reading.views import cells
from workbench.core.errors import InputError

reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

PIECES = [
    *",,,;\t\n\n\n\"' ?%-.{}é",
    *(
        "1",
        "0",
        "2.5",
        "1,000",
        "a",
        "b",
        "NA",
        "Total",
        "Note: ",
        "1/2/2024",
        "2024-01-31",
        "$",
        "1e9",
    ),
]
scraps = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
ARFF_HEADER = "@relation r\n@attribute a numeric\n@attribute b {a,b}\n@attribute c date\n@data\n"


@reusing_folder
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.dates(),
            st.text("ab,;\"'|\t\n é", max_size=6).map(lambda text: f"<{text}>"),
        ),
        min_size=1,
        max_size=12,
    ),
    delimiter=st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_reads_back(read, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("x", "day", "words"), *rows])
    found = cells(read(text.getvalue(), decimal=".", kinds={"words": "text"}))
    days = [moment.date() for moment in found["day"]]
    assert list(zip(found["x"], days, found["words"], strict=True)) == rows


@reusing_folder
@given(cents=st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=10), swap=st.booleans())
def test_formatted_amounts_read_back(read, cents, swap):
    text = "x\tn\n" + "".join(f"{amount / 100:,.2f} €\tz\n" for amount in cents)
    table = read(text.translate(str.maketrans(",.", ".,")) if swap else text)
    assert cells(table)["x"] == [amount / 100 for amount in cents]


@reusing_folder
@given(content=st.one_of(scraps, scraps.map(ARFF_HEADER.__add__), st.binary(max_size=60)))
def test_any_file_gives_a_table_or_an_input_error(read, content):
    with suppress(InputError):
        frame = read(content).frame
        assert frame.size
        assert frame.columns.is_unique
        assert set(map(str, frame.dtypes)) <= {"float64", "category", "datetime64[us]", "str"}


@reusing_folder
@given(position=st.integers(0, 5000), byte=st.integers(0, 255))
def test_a_changed_byte_in_a_workbook_never_crashes(read, workbook, position, byte):
    content = bytearray(workbook(Data=[["a", "b"], [1, "x"]]).read_bytes())
    content[-1 - position % len(content)] = byte
    with suppress(InputError):
        assert cells(read(content, "changed.xlsx")) == {"a": [1], "b": ["x"]}
