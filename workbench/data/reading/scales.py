"""Levels that columns share, as the questions of a survey do. They are slow to work out."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.data.columns import natural_key
from workbench.data.labels import nominal
from workbench.data.reading.bundles import joined
from workbench.data.reading.grid import Texts
from workbench.data.reading.tally import Tally

_MOST_ROWS, _MOST_LABELS = 3_000, 500
_MOST_LEVELS = 20  # So few are never free text.


class Scales:
    """For some columns of words, of one height, by their places."""

    def __init__(self, texts: Mapping[int, Texts]) -> None:
        self._texts = list(texts.values())
        is_worthwhile = len(texts) > 2 and len(self._texts[0]) <= _MOST_ROWS
        self._turns = {place: turn for turn, place in enumerate(texts) if is_worthwhile}
        self._dtypes = dict[tuple[str, ...], pd.CategoricalDtype]()
        self._plain = dict[bytes, tuple[NDArray[np.int8], pd.CategoricalDtype]]()

    def column(self, tally: Tally, codes: list[int], levels: tuple[str, ...]) -> Any:
        """Given the code of each of the tally's labels."""
        by_row: Any = np.array([*codes, -1], np.min_scalar_type(-1 - len(levels))).take(tally.codes)
        if levels in self._dtypes:
            return pd.Categorical.from_codes(by_row, dtype=self._dtypes[levels], validate=False)
        values = nominal(by_row, levels)
        self._dtypes[levels] = values.dtype
        return values

    def note_plain(self, place: int, tally: Tally) -> None:
        """That column's labels are words, and nothing needed saying about them."""
        if len(tally.distinct) > _MOST_LEVELS or place not in self._turns or not self._shared:
            return
        if (levels := tuple(sorted(tally.labels, key=natural_key))) in self._dtypes:
            codes = [levels.index(x) if x in levels else -1 for x in self._shared.labels]
            table = np.array([*codes, -1], np.int8)
            self._plain[self._labels_of(place)[1]] = table, self._dtypes[levels]

    def plain_column(self, place: int) -> Any:
        """None, unless a column with just its labels has been noted."""
        if not self._plain or place not in self._turns:
            return None
        codes, labels = self._labels_of(place)
        if labels not in self._plain:
            return None
        table, dtype = self._plain[labels]
        by_row: Any = table.take(codes)
        return pd.Categorical.from_codes(by_row, dtype=dtype, validate=False)

    @cached_property
    def _shared(self) -> Tally | None:
        tally = Tally.of(joined(self._texts))
        return tally if len(tally.distinct) <= _MOST_LABELS else None

    def _labels_of(self, place: int) -> tuple[NDArray[np.intp], bytes]:
        """Each row's place among the shared labels, and which of them occur."""
        assert self._shared
        height, count = len(self._texts[0]), len(self._shared.labels)
        codes = self._shared.codes.reshape(-1, height)[self._turns[place]].astype(np.intp)
        occur = np.zeros(count + 1, bool)
        occur[codes] = True
        return codes, occur[:count].tobytes()
