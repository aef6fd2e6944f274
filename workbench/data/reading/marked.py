"""Numbers or dates as programs write them, among which words such as NA mark the gaps."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.reading import markers
from workbench.data.reading.markers import Counts
from workbench.data.reading.tally import Tally
from workbench.data.texts import (
    Texts,
    are_digits,
    blanked,
    cast_all,
    edge_bytes,
    is_filled,
    taken,
    top_byte,
)

_MOST_MARKERS = 20


def is_marker(cell: str) -> bool:
    return cell.lower() in markers.AMONG_VALUES


def cast_beside_markers(
    whole: Texts, width: int, options: Any
) -> tuple[NDArray[Any] | None, list[Counts | None]]:
    """Joined columns as another type, if all cells cast that end in a digit; and their markers.

    A column has `None` for those if it holds other words, or nothing else.
    """
    if top_byte(whole) <= ord(":") and (values := cast_all(whole, options)) is not None:
        return values, [{}] * width
    filled = is_filled(whole)
    first, last = edge_bytes(whole)
    ending = np.where(last == ord("."), first, last)  # So that 5. is a number, and n.a. is not.
    is_value = filled & are_digits(ending)
    if (values := cast_all(blanked(whole, is_value), options)) is None:
        return None, []
    places = (filled ^ is_value).nonzero()[0]
    words = Tally.of(taken(whole, places))
    edges = places.searchsorted(np.arange(width + 1) * (len(whole) // width)).tolist()
    has_values = np.logical_or.reduce(is_value.reshape(width, -1), axis=1).tolist()
    return values, [
        _markers_among(words, words.codes[start:end]) if has_some or start == end else None
        for has_some, (start, end) in zip(has_values, pairwise(edges), strict=True)
    ]


def _markers_among(words: Tally, codes: NDArray[np.int32]) -> Counts | None:
    counts = np.bincount(codes)
    if len(present := counts.nonzero()[0]) > _MOST_MARKERS:
        return None
    order = present.tolist()
    if len(order) > 1:
        order.sort(key=lambda code: (codes == code).argmax())
    found = {words.labels[code]: int(counts[code]) for code in order}
    return found if all(map(is_marker, found)) else None
