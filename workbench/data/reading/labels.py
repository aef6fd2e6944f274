"""Columns of words: categories or free text."""

from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Mask
from workbench.data.columns import Kind, is_free_text, natural_key
from workbench.data.labels import as_strings, nominal
from workbench.data.reading import markers
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.grid import NO_TEXT, Texts, among, as_numpy
from workbench.data.reading.tally import Tally

MOST_LEVELS = 10_000

Dtypes = dict[tuple[str, ...], pd.CategoricalDtype]
"""Slow to make, so columns with the same levels share one, as the questions of a survey can."""


def read_words(
    text: Texts, tally: Tally, kind: str | None, dtypes: Dtypes, *, find_markers: bool
) -> tuple[Any, list[Finding]]:
    """The column as categories or as text, whichever `kind` says or else suits it."""
    missing = np.zeros(len(tally.counts), bool)
    findings = list[Finding]()
    if find_markers:
        missing, findings = _markers(tally)
    if kind is None and _is_prose(tally, ~missing):
        kind = Kind.TEXT
    elif kind is None and len(tally.counts) > MOST_LEVELS:
        kind = Kind.TEXT
        findings.append(Finding(Topic.MANY_LABELS))
    if kind == Kind.TEXT:
        if missing.any():
            text = pc.if_else(tally.spread(missing, False), NO_TEXT, text)
        return as_strings(text), findings
    values, merged = _categories(tally, missing, dtypes)
    return values, findings + ([Finding(Topic.SPELLINGS, merged)] if merged else [])


def _markers(tally: Tally) -> tuple[Mask, list[Finding]]:
    labels = tally.distinct
    if len(labels) > MOST_LEVELS:
        short = pc.less_equal(pc.binary_length(labels), pa.scalar(markers.LONGEST))
        suspects = labels.filter(short)
        suspects = suspects.filter(among(pc.utf8_lower(suspects), list(markers.AMONG_VALUES)))
        labels = pa.concat_arrays([labels.slice(0, MOST_LEVELS), suspects])
    words = labels.to_pylist()
    found = markers.among_labels(words)
    kept = [Finding(Topic.KEPT_NA)] if "NA" in words and "NA" not in found else []
    if not found:
        return np.zeros(len(tally.counts), bool), kept
    missing = among(tally.distinct, list(found))
    return missing, kept + report_missing(tally, missing)


def report_missing(tally: Tally, missing: Mask) -> list[Finding]:
    if not missing.any():
        return []
    errors = missing & among(tally.distinct, markers.ERRORS)
    return tally.report(Topic.ERRORS, errors) + tally.report(Topic.MARKERS, missing & ~errors)


def _is_prose(tally: Tally, kept: Mask) -> bool:
    if not is_free_text(0, len(tally.counts), np.inf):  # Too few labels, however long.
        return False
    counts = tally.counts[kept]
    lengths = as_numpy(pc.utf8_length(tally.distinct))[kept]
    filled = int(counts.sum())
    return filled > 0 and is_free_text(filled, len(counts), (lengths * counts).sum() / filled)


def _categories(tally: Tally, missing: Mask, dtypes: Dtypes) -> tuple[Any, list[str]]:
    """Spellings that differ in case, spacing or width alone go under the commonest of them."""
    labels = [normalize("NFC", label) for label in tally.distinct.to_pylist()]
    counts = tally.counts.tolist()
    spellings: dict[str, list[int]] = {}
    for index in (~missing).nonzero()[0].tolist():
        key = " ".join(normalize("NFKC", labels[index]).lower().split())
        spellings.setdefault(key, []).append(index)
    groups = {
        labels[min(group, key=lambda i: (-counts[i], labels[i].isupper(), labels[i]))]: group
        for group in spellings.values()
    }
    levels = tuple(sorted(groups, key=natural_key))
    codes = [-1] * len(labels)
    merged = []
    for code, level in enumerate(levels):
        for index in groups[level]:
            codes[index] = code
            if labels[index] != level:
                merged.append(f"{excerpt(labels[index])} into {excerpt(level)}")
    row_codes: Any = tally.spread(np.array(codes, np.min_scalar_type(-1 - len(levels))), -1)
    if levels in dtypes:
        return pd.Categorical.from_codes(row_codes, dtype=dtypes[levels], validate=False), merged
    values = nominal(row_codes, levels)
    dtypes[levels] = values.dtype
    return values, merged
