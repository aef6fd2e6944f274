"""A column's different cells, so that each is judged only once."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.texts import (
    Texts,
    as_list,
    bytes_of,
    is_filled,
    mapped,
    matches,
    taken,
    top_byte,
)

_MOST_EXAMPLES = 1_000
_KERNEL = "workbench.data.kernels.labels"
_CELLS_WORTH_A_KERNEL, _CELLS_WORTH_LOADING_IT = 1_000, 50_000
_FEW_LABELS = 300
_FULL_WIDTH_START = "０".encode()[0]
_NARROW = {code + ord("０") - ord("0"): code for code in range(ord("!"), ord("~") + 1)}


@dataclass(frozen=True)
class Tally:
    distinct: Texts
    codes: NDArray[np.int32]
    """Each row's place in `distinct`; one past the end for a blank."""

    @classmethod
    def of(cls, text: Texts) -> Tally:
        least = _CELLS_WORTH_A_KERNEL if _KERNEL in sys.modules else _CELLS_WORTH_LOADING_IT
        if len(text) >= least and (tally := cls.of_few_labels(text)):
            return tally
        encoded = pc.call_function("dictionary_encode", [text])
        distinct = encoded.dictionary
        codes = np.frombuffer(encoded.buffers()[1] or b"", np.int32, len(text), 4 * encoded.offset)
        if text.null_count:
            codes = np.where(is_filled(text), codes, np.int32(len(distinct)))
        return cls(distinct, codes)

    @classmethod
    def of_few_labels(cls, text: Texts) -> Tally | None:
        """Three times as quick as Arrow, if the labels are few and short."""
        from workbench.data.kernels import labels  # Late, as loading numba takes 0.1 s.

        bounds = bytes_of(text)[0]
        data = np.frombuffer(text.buffers()[2] or b"", np.uint8)
        bounds.flags.writeable = data.flags.writeable = False  # Or numba compiles for both.
        most = min(labels.MOST_LABELS, len(text))
        firsts, codes = np.empty(most, np.intp), np.empty(len(text), np.int32)
        slots = np.zeros(labels.SLOTS, np.int16)
        keys = np.empty(most * labels.LONGEST, np.uint8)
        count = labels.code_labels(data, bounds, is_filled(text), slots, keys, firsts, codes)
        return cls(taken(text, firsts[:count]), codes) if count >= 0 else None

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self.distinct))[: len(self.distinct)]

    @cached_property
    def labels(self) -> list[str]:
        return as_list(self.distinct)

    def narrowed(self) -> Self:
        """With plain digits for full-width ones, which East Asian keyboards type."""
        text = self.distinct
        if top_byte(text) < _FULL_WIDTH_START or not (wide := matches(text, "[０-９]")).any():
            return self
        plain = mapped(text.filter(wide), lambda cell: cell.translate(_NARROW))
        return replace(self, distinct=pc.replace_with_mask(text, wide, plain))

    def some(self, places: Indices) -> list[str]:
        if len(self.distinct) > _FEW_LABELS:
            return as_list(taken(self.distinct, places))
        return list(map(self.labels.__getitem__, places.tolist()))

    def spread(self, values: NDArray[Any], blank: Any) -> NDArray[Any]:
        """From a value for each different cell to a value for each row."""
        return np.concatenate([values, np.array([blank], values.dtype)]).take(self.codes)

    def report(self, topic: Topic, chosen: Mask) -> list[Finding]:
        """A finding about the `chosen` cells, if there are any."""
        if not len(places := chosen.nonzero()[0]):
            return []
        examples = self.some(places[:_MOST_EXAMPLES])
        return [Finding(topic, [excerpt(e) for e in examples], int(self.counts[chosen].sum()))]
