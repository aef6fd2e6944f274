"""How a file writes numbers and dates."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Habits:
    """What to assume where a cell or column alone could be read two ways."""

    decimal: str | None = None
    date_order: str | None = None


PLAIN_HABITS = Habits()
