"""Days from their years, months and days of the month, by tables."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Indices

NO_TIME = np.timedelta64("NaT", "us")

_YEARS = np.arange(10_000)
_NEW_YEARS = (_YEARS - 1970).astype("M8[Y]").astype("M8[us]")
_NEW_YEARS[0] = np.datetime64("NaT", "us")
_IS_LEAP = (_YEARS % 4 == 0) & ((_YEARS % 100 != 0) | (_YEARS % 400 == 0))


def _times_into_the_year() -> NDArray[np.timedelta64]:
    """By whether it is a leap year, the month and the day."""
    table = np.full((2, 100, 100), NO_TIME)
    for is_leap, year in enumerate(np.array(["2001", "2004"], "M8[Y]")):
        days = np.arange(year, year + np.timedelta64(1, "Y"), dtype="M8[D]")
        months = days.astype("M8[M]")
        table[is_leap, (months - year).astype(int) + 1, (days - months).astype(int) + 1] = (
            days - year
        )
    return table


_INTO_THE_YEAR = _times_into_the_year().ravel()
_TABLE_OF_YEAR = _IS_LEAP * 10_000


def midnights(year: Indices, month: Indices, day: Indices) -> NDArray[np.datetime64]:
    """NaT where there is no such day. A year has up to four digits, the others up to two."""
    into_the_year = _INTO_THE_YEAR.take(_TABLE_OF_YEAR.take(year) + 100 * month + day)
    days: NDArray[np.datetime64] = _NEW_YEARS.take(year) + into_the_year
    return days
