"""Numbers and lists as they read in a sentence."""

from collections.abc import Sequence


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """'1 row', '2,201 rows', '15.3 rows'."""
    text = amount(count)
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def amount(count: float) -> str:
    """A count that may be fractional, as C4.5's are."""
    if 0 < count < 0.05:
        return f"{count:.1g}"
    return f"{count:,.0f}" if count >= 1000 else f"{count:.1f}".removesuffix(".0")


def listed(items: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """'A, B and C', or 'A, B and 9 more' when there are over `most` items."""
    if most is not None and len(items) > most:
        shown = max(most - 1, 1)
        items = [*items[:shown], f"{len(items) - shown:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def quoted(text: object) -> str:
    return f"“{text}”"
