"""A column's different cells, so that each is judged only once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.texts import Texts, bytes_of, is_filled, taken

_MOST_EXAMPLES, _RUN = 1_000, 20_000
_CELLS_WORTH_A_KERNEL = 10_000


@dataclass(frozen=True)
class Tally:
    distinct: Texts
    codes: NDArray[np.int32]
    """Each row's place in `distinct`; one past the end for a blank."""

    @classmethod
    def of(cls, text: Texts) -> Tally:
        if len(text) >= _CELLS_WORTH_A_KERNEL and (tally := cls.of_few_labels(text)):
            return tally
        encoded = pc.call_function("dictionary_encode", [text])
        distinct = encoded.dictionary
        size = len(distinct)
        places = encoded.indices.fill_null(size) if text.null_count else encoded
        codes = np.frombuffer(places.buffers()[1] or b"", np.int32, len(text), 4 * places.offset)
        return cls(distinct, codes)

    @classmethod
    def of_few_labels(cls, text: Texts) -> Tally | None:
        """Three times as quick as Arrow, if the labels are few and short."""
        from workbench.data.kernels import labels  # Late, as loading numba takes 0.1 s.

        bounds = bytes_of(text)[0]
        data = np.frombuffer(text.buffers()[2] or b"", np.uint8)
        bounds.flags.writeable = data.flags.writeable = False  # Or numba compiles for both.
        firsts, codes = np.empty(labels.MOST_LABELS, np.intp), np.empty(len(text), np.int32)
        slots = np.zeros(labels.SLOTS, np.int16)
        keys = np.empty(labels.MOST_LABELS * labels.LONGEST, np.uint8)
        count = labels.code_labels(data, bounds, is_filled(text), slots, keys, firsts, codes)
        return cls(taken(text, firsts[:count]), codes) if count >= 0 else None

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self.distinct))[: len(self.distinct)]

    @cached_property
    def labels(self) -> list[str]:
        """In runs, between which the window goes on."""
        labels: list[str] = self.distinct.slice(0, _RUN).to_pylist()
        for start in range(_RUN, len(self.distinct), _RUN):
            labels += self.distinct.slice(start, _RUN).to_pylist()
        return labels

    def spread(self, values: NDArray[Any], blank: Any) -> NDArray[Any]:
        """From a value for each different cell to a value for each row."""
        return np.concatenate([values, np.array([blank], values.dtype)]).take(self.codes)

    def report(self, topic: Topic, chosen: Mask) -> list[Finding]:
        """A finding about the `chosen` cells, if there are any."""
        if not len(places := chosen.nonzero()[0]):
            return []
        examples = taken(self.distinct, places[:_MOST_EXAMPLES]).to_pylist()
        return [Finding(topic, [excerpt(e) for e in examples], int(self.counts[chosen].sum()))]
