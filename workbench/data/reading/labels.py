"""Columns of words: categories or free text."""

from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Indices, Mask
from workbench.core.progress import watched
from workbench.core.wording import quoted
from workbench.data.columns import Kind, is_free_text, natural_order
from workbench.data.labels import as_strings, categorical, level_index
from workbench.data.reading import markers
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.marked import Counts
from workbench.data.reading.tally import Tally
from workbench.data.texts import NO_TEXT, Texts, among, as_arrow_text, as_numpy, taken

MOST_LEVELS = 10_000


def read_words(
    text: Texts, tally: Tally, kind: str | None, *, find_markers: bool
) -> tuple[Any, list[Finding]]:
    """The column as categories or as text, whichever `kind` says or else suits it."""
    missing, findings = (
        _markers(tally) if find_markers else (np.zeros(len(tally.distinct), bool), [])
    )
    if kind is None and _is_prose(tally, missing):
        kind = Kind.TEXT
    elif kind is None and len(tally.distinct) > MOST_LEVELS:
        kind = Kind.TEXT
        findings.append(Finding(Topic.MANY_LABELS))
    if kind == Kind.TEXT:
        if missing.any():
            text = pc.if_else(tally.spread(missing, False), NO_TEXT, text)
        return as_strings(text), findings
    values, merged = _categories(tally, missing)
    return values, findings + ([Finding(Topic.SPELLINGS, merged)] if merged else [])


def _markers(tally: Tally) -> tuple[Mask, list[Finding]]:
    labels = tally.distinct
    if len(labels) <= MOST_LEVELS:
        words = tally.labels
    else:
        short = pc.less_equal(pc.binary_length(labels), pa.scalar(markers.LONGEST))
        suspects = labels.filter(short)
        suspects = suspects.filter(among(pc.utf8_lower(suspects), list(markers.AMONG_VALUES)))
        words = pa.concat_arrays([labels.slice(0, MOST_LEVELS), suspects]).to_pylist()
    found = markers.among_labels(words)
    kept = [Finding(Topic.KEPT_NA)] if "NA" in words and "NA" not in found else []
    if not found:
        return np.zeros(len(tally.distinct), bool), kept
    missing = among(tally.distinct, list(found))
    return missing, kept + report_missing(tally, missing)


def report_missing(tally: Tally, missing: Mask) -> list[Finding]:
    places = missing.nonzero()[0]
    words = taken(tally.distinct, places).to_pylist()
    return report_markers(dict(zip(words, tally.counts[places].tolist(), strict=True)))


def report_markers(marked: Counts) -> list[Finding]:
    if not marked:
        return []
    errors = [word for word in marked if word in markers.ERRORS]
    others = [word for word in marked if word not in errors]
    return [
        Finding(topic, list(map(quoted, words)), sum(map(marked.__getitem__, words)))
        for topic, words in ((Topic.ERRORS, errors), (Topic.MARKERS, others))
        if words
    ]


def _is_prose(tally: Tally, missing: Mask) -> bool:
    if not is_free_text(0, len(tally.distinct), np.inf):  # Too few labels, however long.
        return False
    counts = tally.counts[~missing]
    lengths = as_numpy(pc.utf8_length(tally.distinct))[~missing]
    filled = int(counts.sum())
    return filled > 0 and is_free_text(filled, len(counts), (lengths * counts).sum() / filled)


def spelling_keys(labels: list[str]) -> list[str]:
    """Equal for spellings that differ in case, spacing or width alone."""
    return [" ".join(normalize("NFKC", label).lower().split()) for label in watched(labels)]


def _categories(tally: Tally, missing: Mask) -> tuple[Any, list[str]]:
    """The spellings of a label go under the commonest of them."""
    labels = [normalize("NFC", label) for label in watched(tally.labels)]
    kept = (~missing).nonzero()[0]
    heads = _commonest_spellings(tally, labels, kept)
    chosen = kept[heads[kept] == kept]
    names = labels if len(chosen) == len(labels) else [labels[i] for i in watched(chosen.tolist())]
    order = natural_order(names)
    codes = np.full(len(labels) + 1, -1, np.min_scalar_type(-1 - len(names)))
    codes[chosen[order]] = np.arange(len(names))
    merged = []
    if len(chosen) < len(kept):
        codes[kept] = codes[heads[kept]]
        for index in watched(kept[codes[kept].argsort(kind="stable")].tolist()):
            if labels[index] != (level := labels[heads[index]]):
                merged.append(f"{excerpt(labels[index])} into {excerpt(level)}")
    levels = level_index(taken(as_arrow_text(names), order))
    return categorical(codes.take(tally.codes), levels), merged


def _commonest_spellings(tally: Tally, labels: list[str], kept: Indices) -> Indices:
    """For each of the `kept` labels, the place of the one that it goes under."""
    heads, keys = np.arange(len(labels)), spelling_keys(labels)
    if len(as_arrow_text(keys).unique()) == len(keys):
        return heads
    spellings: dict[str, list[int]] = {}
    for index in watched(kept.tolist()):
        spellings.setdefault(keys[index], []).append(index)
    for group in watched(spellings.values()):
        if len(group) > 1:
            heads[group] = min(
                group, key=lambda i: (-tally.counts[i], labels[i].isupper(), labels[i])
            )
    return heads
