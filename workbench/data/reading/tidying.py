"""Cells without the spaces around them, and null where that leaves nothing."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Mask
from workbench.data.reading.bundles import bundles, joined, parted
from workbench.data.texts import Texts, blanked, bytes_of, edge_bytes, is_filled

_ROWS_TIDIED_ALONE = 3_000
# Every kind of space, and the invisible marks that pasting leaves behind.
_PADDING = pc.TrimOptions(
    " \t\r\n\v\f\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
)


def tidy(text: Texts, width: int = 1) -> Texts:
    """One column, or `width` of them end to end. Text that is tidy is returned itself."""
    if (padded := _may_be_padded(text)) is not None:
        odd = np.logical_or.reduce(padded.reshape(width, -1), axis=1).tolist()
        columns = zip(parted(text, width), odd, strict=True)
        text = joined([_trimmed(column) if is_odd else column for column, is_odd in columns])
    bounds, _ = bytes_of(text)
    has_text = bounds[1:] != bounds[:-1]
    if text.null_count:
        has_text &= is_filled(text)  # A cell that was made null may have kept its bytes.
    is_tidy = np.count_nonzero(has_text) + text.null_count == len(text)
    return text if is_tidy else blanked(text, has_text)


def _trimmed(text: Texts) -> Texts:
    return pc.call_function("utf8_trim", [text], _PADDING)


def _may_be_padded(text: Texts) -> Mask | None:
    data = bytes_of(text)[1].view(np.int8)  # Signed, so that everything beyond ASCII is negative.
    if not len(data) or data[data.argmin()] > ord(" "):
        return None
    first, last = edge_bytes(text)
    padded: Mask = np.minimum(first.view(np.int8), last.view(np.int8)) <= ord(" ")
    return padded if np.count_nonzero(padded) else None


def tidy_columns(texts: Sequence[Texts]) -> list[Texts]:
    """`tidy` each of these columns of one height."""
    if len(texts[0]) >= _ROWS_TIDIED_ALONE:
        return [tidy(text) for text in texts]
    tidied: list[Texts] = []
    for bundle in bundles(texts, len(texts[0])):
        whole = joined(bundle)
        neat = tidy(whole, len(bundle))
        tidied += bundle if neat is whole else parted(neat, len(bundle))
    return tidied
