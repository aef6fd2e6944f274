"""Forgiving case and spaces where only replacing and ASCII lower case can be relied on."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from workbench.data.labels import loosely

_COMMON_SPACES = "\t\n\r\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"
_LAST_CASED = 0x1E943


def replacements(known: Sequence[str], *, is_loose: bool) -> list[tuple[str, str]]:
    """What to replace before lowering and trimming, so that a text can meet the `known` ones.

    Other letters need no folding: a text that has one matches nothing either way.
    """
    fold = str.casefold if is_loose else str.lower
    written = "\n".join(known)
    folded = fold(written)
    letters = sorted({*_cased_letters(), *written})
    pairs = [
        (x, fold(x)) for x in letters if not x.isascii() and x != fold(x) and fold(x) in folded
    ]
    if not is_loose:
        return pairs
    spaces = sorted({*_COMMON_SPACES, *filter(str.isspace, written)} - {" "})
    pairs += [(space, " ") for space in spaces]
    if any(" " in loosely(text) for text in known):
        # Mark the end of each space, and drop the spaces that follow a mark.
        mark = next(chr(code) for code in range(0x2423, 0xD800) if chr(code) not in written)
        pairs += [(" ", f" {mark}"), (f"{mark} ", ""), (mark, "")]
    return pairs


@cache
def _cased_letters() -> list[str]:
    """Without look-alikes such as the Kelvin sign, which would clutter every column."""
    letters = (chr(code) for code in range(0x80, _LAST_CASED + 1))
    return [x for x in letters if x != x.casefold() and unicodedata.is_normalized("NFKC", x)]
