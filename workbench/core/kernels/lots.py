"""Random numbers inside a kernel, by SplitMix64."""

import numpy as np

from workbench.core.jit import Record, inlined, unsigned

LOTS = np.dtype([("lots", np.uint64)])


@inlined
def draw(state: Record) -> float:
    """From 0 up to 1. It moves `state.lots` on."""
    state.lots += unsigned(0x9E3779B97F4A7C15)
    bits = state.lots
    bits = (bits ^ (bits >> unsigned(30))) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> unsigned(27))) * unsigned(0x94D049BB133111EB)
    return float((bits ^ (bits >> unsigned(31))) >> unsigned(11)) / 2.0**53
