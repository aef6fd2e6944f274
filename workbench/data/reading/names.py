"""A name of its own for every column."""

from collections.abc import Sequence
from unicodedata import normalize

from workbench.data.notices import Notice
from workbench.data.reading.findings import excerpts


def unique_names(headings: Sequence[str | None]) -> tuple[list[str], list[Notice]]:
    """Keep the headings as typed, on one line, and make up names for blanks and repeats."""
    typed = [" ".join(normalize("NFC", heading or "").split()) for heading in headings]
    taken = set(typed)
    copies: dict[str, int] = {}
    names, made_up = [], []
    for position, heading in enumerate(typed, 1):
        name = stem = heading or f"Column {position}"
        if not heading or heading in copies:
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
            made_up.append(name)
        copies.setdefault(heading, 1)
        taken.add(name)
        names.append(name)
    if made_up and any(typed):
        return names, [Notice(f"Replaced blank or repeated column names by {excerpts(made_up)}.")]
    return names, []
