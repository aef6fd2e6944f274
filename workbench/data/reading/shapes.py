"""Cells that differ in their digits alone, so that a pattern is tried once for all of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.core.arrays import Floats, Indices, Mask
from workbench.core.progress import watched
from workbench.data.reading.tally import Tally
from workbench.data.texts import (
    Texts,
    are_digits,
    as_arrow_text,
    as_numpy,
    bytes_of,
    cells_of,
    digits_after_digits,
    matches,
    taken,
)

DIGIT = "#"
"""In a form, the place of a cell's next digit."""

_FEW_SHAPES = 500


class Shapes:
    """A cell's shape has a 1 for each digit, or if asked, a 0 for a zero that follows no digit.

    Where there are many, those that do not fit the RE2 pattern `wanted` count as the empty shape.
    """

    def __init__(self, text: Texts, wanted: str, *, first_zeros: bool = False) -> None:
        bounds, self._data = bytes_of(text)
        bounds = bounds - bounds[0]
        self._bounds, self._is_digit = bounds, are_digits(self._data)
        self._digits = (self._data - ord("0")) * self._is_digit
        ones = self._is_digit
        if first_zeros:
            ones = (self._digits > 0) | digits_after_digits(bounds, self._is_digit)[:-1]
        tally = Tally.of(cells_of(bounds, self._data - self._digits + ones))
        if len(tally.distinct) <= _FEW_SHAPES:
            self.all, self._codes = tally.labels, tally.codes.astype(np.intp)
        else:
            fits = matches(tally.distinct, f"^(?:{wanted})$")
            self.all = ["", *tally.some(fits.nonzero()[0])]
            self._codes = (fits.cumsum() * fits).take(tally.codes)

    def spread(self, values: Sequence[Any], kind: type) -> NDArray[Any]:
        """From a value for each shape to a value for each cell."""
        spread: NDArray[Any] = np.array(values, kind).take(self._codes)
        return spread

    def where(self, test: Callable[[str], object]) -> Mask:
        return self.spread([bool(test(shape)) for shape in watched(self.all)], bool)

    def of_cells(self, chosen: Mask) -> list[str]:
        return [self.all[code] for code in np.bincount(self._codes[chosen]).nonzero()[0].tolist()]

    def two_digits(self, ends: Sequence[int]) -> Indices:
        """Each cell's one or two digits before the end given for its shape, unless that is 0."""
        past = len(self._pairs)
        places = self.spread([end or past for end in ends], np.intp) + self._bounds[:-1]
        numbers: Indices = self._pairs.take(places, mode="clip").astype(np.intp)
        return numbers

    @cached_property
    def _pairs(self) -> NDArray[np.uint8]:
        """By where they end, and then a zero."""
        pairs = np.zeros(len(self._digits) + 2, np.uint8)
        np.multiply(self._digits[:-1], 10, out=pairs[2:-1])
        pairs[1:][self._bounds[:-1]] = 0
        pairs[1:-1] += self._digits
        return pairs

    def numbers(self, forms: Sequence[str]) -> Floats:
        """Each cell's digits in the form for its shape, which has places for all or for none."""
        is_digit = self._is_digit
        if not all(has_places := [DIGIT in form for form in forms]):
            is_digit = is_digit & self.spread(has_places, bool).repeat(np.diff(self._bounds))
        bounds, blanks = bytes_of(taken(as_arrow_text(forms), self._codes))
        written = blanks.copy()
        written[blanks == ord(DIGIT)] = self._data[is_digit]
        return as_numpy(cells_of(bounds, written).cast(pa.float64()))
