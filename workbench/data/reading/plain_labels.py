"""The quick way, for columns of a few labels with at most one marker of gaps.

They are read together: one by one, the calls for each would cost more than its cells.
"""

from collections.abc import Sequence
from functools import partial
from itertools import compress, filterfalse
from typing import Any, NamedTuple
from unicodedata import is_normalized

import numpy as np

from workbench.core.arrays import Mask
from workbench.data.columns import is_free_text, natural_order
from workbench.data.labels import categorical, level_index
from workbench.data.reading import markers
from workbench.data.reading.bundles import joined
from workbench.data.reading.labels import spelling_keys
from workbench.data.reading.marked import Counts
from workbench.data.reading.screening import may_be_value
from workbench.data.reading.tally import Tally
from workbench.data.texts import Texts, taken

_MOST_COLUMNS, _MOST_LABELS = 40, 1_000
_VARIED = 8  # First cells that all differ, as identifiers do.


class PlainLabels(NamedTuple):
    values: Any
    markers: Counts


def plain_labels(
    texts: Sequence[Texts], probes: Sequence[list[str]], *, find_markers: bool
) -> list[PlainLabels | None]:
    """Read columns of one height as categories, given their first cells. Others give `None`."""
    likely = [place for place, probe in enumerate(probes) if 0 < len(set(probe)) < _VARIED]
    found: list[PlainLabels | None] = [None] * len(texts)
    if len(likely) > 1:
        likely = [place for place in likely if not may_be_value(probes[place][0])]
        for start in range(0, len(likely), _MOST_COLUMNS):
            group = likely[start : start + _MOST_COLUMNS]
            read = _read([texts[place] for place in group], find_markers)
            for place, plain in zip(group, read, strict=True):
                found[place] = plain
    return found


def _read(texts: list[Texts], find_markers: bool) -> list[PlainLabels | None]:
    tally = Tally.of(joined(texts))
    width, count = len(texts), len(tally.distinct)
    if count > _MOST_LABELS:
        return [None] * width
    # Each cell's place in a table with a row for each column, and in it each label and the blank.
    places = tally.codes.reshape(width, -1) + np.arange(width)[:, None] * (count + 1)
    occurs = np.zeros((width, count + 1), bool)
    occurs.ravel()[places] = True
    occurs = occurs[:, :count]
    marked = _take_out_markers(tally, occurs) if find_markers else {}
    order = natural_order(tally.labels)
    in_order = occurs.take(order, axis=1)
    ranks = in_order.cumsum(axis=1, dtype=np.int16)
    sizes = ranks[:, -1].tolist()
    codes = np.full((width, count + 1), -1, np.min_scalar_type(-1 - max(sizes)))
    codes[:, order] = ranks * in_order - 1
    levels = level_index(taken(tally.distinct, order[in_order.nonzero()[1]]))
    doubts = _in_doubt(tally.labels, occurs, max(sizes)).tolist()
    columns: list[PlainLabels | None] = [None] * width
    start = 0
    for column, (by_row, size) in enumerate(zip(codes.take(places), sizes, strict=True)):
        if not doubts[column] and (own := marked.get(column, {})) is not None:
            columns[column] = PlainLabels(categorical(by_row, levels[start : start + size]), own)
        start += size
    return columns


def _take_out_markers(tally: Tally, occurs: Mask) -> dict[int, Counts | None]:
    """By column, its one marker, which then no longer `occurs`; `None` if it has more to tell."""
    labels = tally.labels
    if markers.MAYBE_AMONG_LABELS.isdisjoint(labels):
        return {}
    marked: dict[int, Counts | None] = {}
    for column, codes in enumerate(tally.codes.reshape(len(occurs), -1)):
        own = {labels[code]: code for code in occurs[column].nonzero()[0].tolist()}
        missing = markers.among_labels(list(own))
        if len(missing) > 1 or ("NA" in own and "NA" not in missing):
            marked[column] = None
        elif missing:
            (word,) = missing
            occurs[column, own[word]] = False
            marked[column] = {word: int(np.count_nonzero(codes == own[word]))}
    return marked


def _in_doubt(labels: list[str], occurs: Mask, most_levels: int) -> Mask:
    """The columns that may hold values, sentences or two spellings of a label."""
    odd = set(filter(may_be_value, labels))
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
