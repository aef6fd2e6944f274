"""Numbers or dates as programs write them, among which words such as NA mark the gaps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.reading import markers
from workbench.data.reading.grid import (
    Texts,
    blanked,
    cast_all,
    edge_bytes,
    is_filled,
    taken,
    top_byte,
)
from workbench.data.reading.tally import Tally

_MOST_MARKERS = 20


def is_marker(cell: str) -> bool:
    return cell.lower() in markers.AMONG_VALUES


def cast_beside_words(
    whole: Texts, texts: Sequence[Texts], options: Any
) -> tuple[NDArray[Any] | None, list[Tally | None]]:
    """The joined `texts` as another type, if all that end in a digit cast; and their words."""
    none: list[Tally | None] = [None] * len(texts)
    if top_byte(whole) <= ord(":") and (values := cast_all(whole, options)) is not None:
        return values, none
    filled = is_filled(whole)
    first, last = edge_bytes(whole)
    ending = np.where(last == ord("."), first, last)  # So that 5. is a number, and n.a. is not.
    is_value = filled & (ending - ord("0") < 10)  # What is below zero wraps around.
    if (values := cast_all(blanked(whole, is_value), options)) is None:
        return None, none
    rows = (row.nonzero()[0] for row in (filled ^ is_value).reshape(len(texts), -1))
    return values, [
        Tally.of(taken(text, places)) if len(places) else None
        for text, places in zip(texts, rows, strict=True)
    ]


def are_markers(words: Tally, text: Texts) -> bool:
    """Whether the `words` of a column only mark gaps, and it holds something else too."""
    is_all = len(words.codes) + text.null_count == len(text)
    return not is_all and len(words.distinct) <= _MOST_MARKERS and all(map(is_marker, words.labels))
