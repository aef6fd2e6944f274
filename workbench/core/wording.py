"""Numbers and lists as they read in a sentence."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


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


def percent(share: float, decimals: int = 0) -> str:
    """With more decimals near the ends, so that 'almost all' never reads as 100%."""
    if math.isnan(share):
        return "–"
    rest = min(share, 1 - share)
    if 1e-9 < rest < 0.01:
        decimals = max(decimals, -math.floor(math.log10(rest * 100 + 1e-9)))
    return f"{share:.{decimals}%}"


def rounded(value: float, digits: int = 3, *, beside: float | None = None) -> str:
    """To `digits` significant figures, of the value or of a scale that it stands `beside`."""
    scale = abs(value if beside is None else beside)
    if not math.isfinite(value):
        return "–"
    if scale == 0 or not 1e-7 < max(scale, abs(value)) < 1e15:
        return f"{value:.{digits}g}"
    decimals = min(max(0, digits - 1 - math.floor(math.log10(scale))), 15)
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def shortened(text: str, most: int) -> str:
    """On one line, and cut in the middle, since long names tend to differ at their ends."""
    text = _UNPRINTABLE.sub(" ", text)
    if len(text) <= most:
        return text
    return f"{text[: (most - 1) // 2]}…{text[-(most // 2) :]}"


def distinct_names(names: Sequence[str]) -> list[str]:
    """'CART', and 'CART (2)' for a second one."""
    ordinals = [names[: index + 1].count(name) for index, name in enumerate(names)]
    return [n if nth == 1 else f"{n} ({nth})" for n, nth in zip(names, ordinals, strict=True)]


def names_apart(
    wanted: Iterable[str], taken: Iterable[str], key: Callable[[str], str]
) -> list[str]:
    """'prediction (2)' where a name with the same `key` is taken already."""
    used = set(map(key, taken))
    names = []
    for stem in wanted:
        name, ordinal = stem, 1
        while key(name) in used:
            ordinal += 1
            name = f"{stem} ({ordinal})"
        used.add(key(name))
        names.append(name)
    return names
