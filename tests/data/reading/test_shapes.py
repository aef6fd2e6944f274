"""Dates and amounts, read by their shapes, against what the standard library wrote."""

import calendar
import datetime as dt
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.reading.views import cells
from workbench.data.reading.dates import parse_dates
from workbench.data.reading.days import midnights
from workbench.data.reading.numbers import parse_numbers
from workbench.data.texts import as_arrow_text

WRITERS = [
    lambda t: (f"{t.month}/{t.day}/{t.year}", t.date()),
    lambda t: (f"{t:%m-%d-%Y %I:%M:%S %p}", t.replace(microsecond=0)),
    lambda t: (f"{t:%a, %d %b %Y} {t.hour}:{t:%M}", t.replace(second=0, microsecond=0)),
    lambda t: (f"{t:%B} {t.day}th, {t.year} at {t:%H:%M:%S.%f}", t),
    lambda t: (
        f"{t:%Y/%m/%dT%H:%M:%S.%f}"[:-3],
        t.replace(microsecond=t.microsecond // 1000 * 1000),
    ),
    lambda t: (f"{t.year}年{t.month}月{t.day}日", t.date()),
    lambda t: (f"{t:%b %Y}", t.date().replace(day=1)),
    lambda t: (f"week {t:%W %Y}", None),
]
MANNERS = [
    lambda x: (f"{x:,}", x),
    lambda x: (f"${x:,}".replace("$-", "-$"), x),
    lambda x: (f"({abs(x):,} kr.)", -abs(x)),
    lambda x: (f"{x:,} €".replace(",", "\u202f").replace("-", "−"), x),
    lambda x: (f"{x}%", x / 100),
    lambda x: (f"{x:E}", x),
    lambda x: (f"0{abs(x):,.0f},000", None),
    lambda x: (f"lot {x}", None),
]
# Each has a shape of its own, and so many are first sifted.
STRAYS = [f"{n:b}".replace("0", "x") + "y" for n in range(1, 600)]


def parsed(parse, texts, way):
    return parse(as_arrow_text(texts), np.ones(len(texts), int), way, fixed=True).values


@given(
    st.lists(st.tuples(st.sampled_from(WRITERS), st.datetimes(dt.datetime(1000, 1, 1)))),
    st.sampled_from([[], STRAYS]),
)
def test_dates_of_many_shapes_in_one_column(written, strays):
    pairs = [write(moment) for write, moment in written] + [(text, None) for text in strays]
    values = parsed(parse_dates, [text for text, _ in pairs], "mdy")
    np.testing.assert_array_equal(values, np.array([value for _, value in pairs], "M8[us]"))


@given(
    st.lists(
        st.tuples(st.sampled_from(MANNERS), st.integers(-(10**12), 10**12), st.integers(0, 4))
    ),
    st.sampled_from([[], STRAYS]),
)
def test_amounts_of_many_shapes_in_one_column(written, strays):
    pairs = [write(Decimal(digits).scaleb(-places)) for write, digits, places in written]
    pairs += [(text, None) for text in strays]
    values = parsed(parse_numbers, [text for text, _ in pairs], ".")
    np.testing.assert_array_equal(values, np.array([value for _, value in pairs], float))


@pytest.mark.parametrize("year", [1, 1900, 2000, 2023, 2024, 9998])
def test_only_the_days_of_the_calendar_exist(year):
    months, days = np.divmod(np.arange(10_000), 100)
    found = midnights(np.full(10_000, year), months, days)
    real = [dt.date(year, 1, 1) + dt.timedelta(n) for n in range(365 + calendar.isleap(year))]
    assert np.flatnonzero(~np.isnat(found)).tolist() == [100 * x.month + x.day for x in real]
    assert found[~np.isnat(found)].astype("M8[D]").tolist() == real


@pytest.mark.parametrize(("odd", "month"), [("12.5", 3), ("05.06.2024", 4), ("Mon 5.6.2024", 4)])
def test_a_point_puts_the_day_first_only_in_a_date(read, odd, month):
    table = read("\n".join(["day,n", *["3/4/2024,1"] * 20, f"{odd},2"]), kinds={"day": "date"})
    assert table.frame["day"][0].month == month


def test_a_part_number_that_starts_like_a_date_is_a_label(read):
    assert (
        cells(read("part,n\n1005-01-07-9421,1\n1005-01-07-9422,2\n"))["part"][0]
        == "1005-01-07-9421"
    )


def test_only_a_year_of_two_digits_is_given_a_century():
    values = parsed(parse_dates, ["1/1/00", "1/1/39", "1/1/40", "1/1/0001", "1/1/0000"], "mdy")
    assert values.astype("M8[Y]").astype(str).tolist() == ["2000", "2039", "1940", "0001", "NaT"]


def test_full_width_digits_count_in_values_and_stay_in_labels(read):
    rows = ["３９．１,１２,２０２４年３月５日,Ａ１,００７", "40.5,１３,2024年3月6日,Ａ２,００８"]
    frame = read("\n".join(["length,count,day,block,code", *rows])).frame
    assert frame.iloc[0].tolist() == [39.1, 12, dt.datetime(2024, 3, 5), "Ａ１", "００７"]
