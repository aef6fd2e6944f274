"""The quick way, for columns of a few labels about which there is nothing to say.

They are read together: one by one, the calls for each would cost more than its cells.
"""

from collections.abc import Sequence
from functools import partial
from itertools import compress, filterfalse
from typing import Any
from unicodedata import is_normalized

import numpy as np

from workbench.core.arrays import Mask
from workbench.data.columns import is_free_text, natural_order
from workbench.data.labels import categorical, level_index
from workbench.data.reading import markers
from workbench.data.reading.bundles import joined
from workbench.data.reading.grid import Texts, taken
from workbench.data.reading.labels import spelling_keys
from workbench.data.reading.screening import may_be_value
from workbench.data.reading.tally import Tally

_MOST_COLUMNS, _MOST_LABELS = 64, 1_000
_VARIED = 8  # First cells that all differ, as identifiers do.


def plain_labels(texts: Sequence[Texts], probes: Sequence[list[str]]) -> list[Any]:
    """Read columns of one height as categories, given their first cells. Others give `None`."""
    likely = [place for place, probe in enumerate(probes) if 0 < len(set(probe)) < _VARIED]
    found: list[Any] = [None] * len(texts)
    if len(likely) > 1:
        likely = [place for place in likely if not may_be_value(probes[place][0])]
        for start in range(0, len(likely), _MOST_COLUMNS):
            group = likely[start : start + _MOST_COLUMNS]
            for place, values in zip(group, _read([texts[i] for i in group]), strict=True):
                found[place] = values
    return found


def _read(texts: list[Texts]) -> list[Any]:
    tally = Tally.of(joined(texts))
    width, count = len(texts), len(tally.distinct)
    if count > _MOST_LABELS:
        return [None] * width
    # Each cell's place in a table with a row for each column, and in it each label and the blank.
    places = tally.codes.reshape(width, -1) + np.arange(width)[:, None] * (count + 1)
    occurs = np.zeros((width, count + 1), bool)
    occurs.ravel()[places] = True
    order = natural_order(tally.labels)
    in_order = occurs.take(order, axis=1)
    ranks = in_order.cumsum(axis=1)
    sizes = ranks[:, -1].tolist()
    codes = np.full(occurs.shape, -1, np.min_scalar_type(-1 - max(sizes)))
    codes[:, order] = ranks - 1
    levels = level_index(taken(tally.distinct, order[in_order.nonzero()[1]]))
    doubts = _in_doubt(tally.labels, occurs[:, :count], max(sizes)).tolist()
    columns, start = [], 0
    for by_row, size, in_doubt in zip(codes.take(places), sizes, doubts, strict=True):
        columns.append(None if in_doubt else categorical(by_row, levels[start : start + size]))
        start += size
    return columns


def _in_doubt(labels: list[str], occurs: Mask, most_levels: int) -> Mask:
    """The columns that may hold values, markers, sentences or two spellings of a label."""
    odd = {*markers.MAYBE_AMONG_LABELS.intersection(labels), *filter(may_be_value, labels)}
    odd.update(filterfalse(partial(is_normalized, "NFC"), labels))
    if is_free_text(0, most_levels, np.inf):
        odd.update(label for label in labels if is_free_text(0, most_levels, len(label)))
    doubts: Mask = np.zeros(len(occurs), bool)
    if odd:
        occurs[:, [label in odd for label in labels]].any(axis=1, out=doubts)
    keys = spelling_keys(labels)
    if len(set(keys)) < len(keys):
        for column, own in enumerate(occurs.tolist()):
            doubts[column] |= len(set(compress(keys, own))) < sum(own)
    return doubts
