"""The calendar as arithmetic, since the formats share no date functions.

Years are counted from March, so that a leap day comes last.
"""

from workbench.data.schema import DAY
from workbench.export.code.expressions import Expr, named, unless_gaps

_DAYS_TO_1970 = 719_468  # From 1 March of the year 0.


def days_since_1970(year: Expr, month: Expr, day: Expr) -> Expr:
    years = year + (month - 3) // 12
    months = month - 3 - (month - 3) // 12 * 12
    return _days_in_years(years) + _days_in_months(months) + day - (_DAYS_TO_1970 + 1)


def parts_of_date(name: str, seconds: Expr) -> dict[str, Expr]:
    """Each as a number. The weekday counts from 0 for Monday."""

    def step(what: str, value: Expr) -> Expr:
        return named(f"{name} {what}", unless_gaps([seconds], value))

    days = step("days", seconds // DAY + _DAYS_TO_1970)
    centuries = step("centuries", (days * 4 + 3) // 146_097)
    years = step("years", ((days + centuries - centuries // 4) * 4 + 3) // 1_461)
    rest = step("days since March", days - _days_in_years(years))
    months = step("months since March", (rest * 5 + 2) // 153)
    month = step("month number", months + 3 - months // 10 * 12)
    return {
        "year": step("year", years + months // 10),
        "quarter": step("quarter number", (month + 2) // 3),
        "month": month,
        "day": step("day", rest - _days_in_months(months) + 1),
        "weekday": step("weekday number", days + 2 - (days + 2) // 7 * 7),
        "hour": step("hour", seconds // 3_600 - seconds // DAY * 24),
    }


def _days_in_years(years: Expr) -> Expr:
    return years * 365 + years // 4 - years // 100 + years // 400


def _days_in_months(months: Expr) -> Expr:
    return (months * 153 + 2) // 5
