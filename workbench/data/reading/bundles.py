"""Short columns handled end to end, as a call into Arrow costs as much as a thousand cells."""

from collections.abc import Sequence

import pyarrow as pa

from workbench.data.texts import Texts

_CELLS_PER_BUNDLE = 100_000


def bundles[Item](columns: Sequence[Item], height: int) -> list[Sequence[Item]]:
    """Runs of neighbours, small enough for the processor's cache. A long column stands alone."""
    size = max(_CELLS_PER_BUNDLE // max(height, 1), 1)
    return [columns[start : start + size] for start in range(0, len(columns), size)]


def joined(texts: Sequence[Texts]) -> Texts:
    return pa.concat_arrays(texts) if len(texts) > 1 else texts[0]


def parted(whole: Texts, width: int) -> list[Texts]:
    """The columns that were `joined`."""
    height = len(whole) // width
    return [whole.slice(place * height, height) for place in range(width)]
