"""Labels that differ in case, spacing or width alone go under the commonest of them."""

from functools import partial
from unicodedata import normalize

import numpy as np

from workbench.core.arrays import Indices
from workbench.core.progress import watched
from workbench.data.texts import Texts, as_arrow_text, bytes_of, holding, mapped, top_byte


def composed(labels: Texts) -> Texts:
    """With each accent on its letter, as a keyboard gives it."""
    return labels if top_byte(labels) < 128 else mapped(labels, partial(normalize, "NFC"))


def may_be_respelt(labels: Texts) -> Indices:
    """The places of those that have more to forgive than case."""
    data = bytes_of(labels)[1].view(np.int8)  # Signed, so that all beyond ASCII is negative.
    is_odd, is_space = data < ord(" "), data == ord(" ")
    is_odd[1:] |= is_space[1:] & is_space[:-1]
    return holding(labels, is_odd).nonzero()[0] if np.count_nonzero(is_odd) else np.arange(0)


def commonest_spellings(labels: list[str], counts: Indices) -> Indices | None:
    """For each label, the place of the one that it goes under, unless all stay apart."""
    keys = [" ".join(normalize("NFKC", label).lower().split()) for label in watched(labels)]
    if len(as_arrow_text(keys).unique()) == len(keys):
        return None
    spellings: dict[str, list[int]] = {}
    for place, key in enumerate(watched(keys)):
        spellings.setdefault(key, []).append(place)
    heads = np.arange(len(labels))
    for group in watched(spellings.values()):
        if len(group) > 1:
            heads[group] = min(group, key=lambda i: (-counts[i], labels[i].isupper(), labels[i]))
    return heads
