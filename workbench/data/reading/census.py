"""The labels of several columns, told apart together.

One by one, the calls for a short column would cost more than its cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Indices
from workbench.data.reading.bundles import joined
from workbench.data.reading.tally import Tally
from workbench.data.texts import Texts, taken

MOST_COLUMNS = 128
"""Taking a census needs a byte for each pair of a column and any column's label."""


@dataclass(frozen=True)
class Census(Tally):
    """The columns end to end. A label is in `distinct` once for each column that has it."""

    texts: Sequence[Texts]
    owners: Indices
    """The column of each label. They ascend."""
    edges: list[int]
    """Where each column's labels start, and where the last one's end."""

    @classmethod
    def of_columns(cls, texts: Sequence[Texts]) -> Census:
        """They are of one height."""
        tally = Tally.of(joined(texts))
        width, count = len(texts), len(tally.distinct)
        if width == 1:
            return cls(tally.distinct, tally.codes, texts, np.zeros(count, np.intp), [0, count])
        # A table with a row for each column, and in it each label and the blank.
        starts = np.arange(0, (width + 1) * (count + 1), count + 1)
        places = (tally.codes.reshape(width, -1) + starts[:-1, None]).ravel()
        occurs = np.zeros(width * (count + 1), bool)
        occurs[places] = True
        occurs[count :: count + 1] = False
        pairs = occurs.nonzero()[0]
        codes = np.empty(len(occurs), np.int32)
        codes[pairs], codes[count :: count + 1] = np.arange(len(pairs)), len(pairs)
        owners = pairs // (count + 1)
        labels = taken(tally.distinct, pairs - starts.take(owners))
        return cls(labels, codes.take(places), texts, owners, pairs.searchsorted(starts).tolist())

    def span(self, column: int) -> slice:
        return slice(self.edges[column], self.edges[column + 1])

    def labels_in(self, column: int, most: int) -> list[str]:
        start = self.edges[column]
        labels: list[str] = self.distinct.slice(
            start, min(self.edges[column + 1] - start, most)
        ).to_pylist()
        return labels

    def codes_in(self, column: int) -> NDArray[np.int32]:
        height = len(self.texts[0])
        return self.codes[column * height : (column + 1) * height]

    def columns_with(self, chosen: Indices) -> list[int]:
        """Those that have any of the `chosen` labels."""
        columns: list[int] = np.bincount(self.owners[chosen]).nonzero()[0].tolist()
        return columns

    def alone(self, column: int) -> Tally:
        """With its labels in the order in which they first appear in it."""
        return self if len(self.texts) == 1 else Tally.of(self.texts[column])

    def as_they_appear(self, column: int, places: dict[str, int]) -> list[str]:
        """A few of its labels, given with their `places`."""
        if len(places) < 2:
            return list(places)
        codes = self.codes_in(column)
        return sorted(places, key=lambda label: (codes == places[label]).argmax())
