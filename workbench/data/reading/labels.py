"""Columns of words: categories or free text."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Indices, Mask
from workbench.core.progress import watched
from workbench.data.columns import Kind, is_free_text
from workbench.data.label_order import order_within
from workbench.data.labels import as_strings, categorical, level_index
from workbench.data.reading import markers
from workbench.data.reading.census import Census
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.spellings import commonest_spellings, composed, may_be_respelt
from workbench.data.texts import (
    NO_TEXT,
    Texts,
    among,
    as_list,
    as_numpy,
    bytes_of,
    edge_bytes,
    taken,
)

MOST_LEVELS = 10_000

_FEW_SUSPECTS = 500
_MAY_START_MARKER = np.isin(range(256), [word.encode()[0] for word in markers.MAYBE_AMONG_LABELS])

Findings = dict[int, list[Finding]]


def read_words(
    census: Census, kinds: Mapping[int, str | None], *, find_markers: bool
) -> Iterator[tuple[int, Any, list[Finding]]]:
    """The columns in `kinds` as categories or as text, whichever that says or else suits each."""
    findings: Findings = {column: [] for column in kinds}
    kept = np.zeros(len(census.distinct), bool)
    for column in kinds:
        kept[census.span(column)] = True
    if find_markers:
        _take_out_markers(census, kept, findings)
    bounds = bytes_of(census.distinct)[0]
    longest = int((bounds[1:] - bounds[:-1]).max(initial=0))
    nominal = []
    for column, kind in kinds.items():
        size = census.edges[column + 1] - census.edges[column]
        if kind is None and is_free_text(0, size, longest) and _is_prose(census, column, kept):
            kind = Kind.TEXT
        elif kind is None and size > MOST_LEVELS:
            kind = Kind.TEXT
            findings[column].append(Finding(Topic.MANY_LABELS))
        if kind == Kind.TEXT:
            yield column, _text(census, column, kept), findings[column]
            kept[census.span(column)] = False
        else:
            nominal.append(column)
    if nominal:
        codes, levels, edges = _levels(census, kept.nonzero()[0], findings)
        for column in nominal:
            own = levels[edges[column] : edges[column + 1]]
            yield column, categorical(codes[column], own), findings[column]


def _take_out_markers(census: Census, kept: Mask, findings: Findings) -> None:
    places = _MAY_START_MARKER.take(edge_bytes(census.distinct)[0]).nonzero()[0]
    if len(places) > _FEW_SUSPECTS:
        places = places[among(taken(census.distinct, places), [*markers.MAYBE_AMONG_LABELS])]
    words = census.some(places)
    if markers.MAYBE_AMONG_LABELS.isdisjoint(words):
        return
    by_column: dict[int, dict[str, int]] = {}
    for column, word, place in zip(
        census.owners[places].tolist(), words, places.tolist(), strict=True
    ):
        if word in markers.MAYBE_AMONG_LABELS and column in findings:
            by_column.setdefault(column, {})[word] = place
    for column, own in by_column.items():
        missing = markers.among_labels([*census.labels_in(column, MOST_LEVELS), *own])
        if "NA" in own and "NA" not in missing:
            findings[column].append(Finding(Topic.KEPT_NA))
        marked = {}
        for word in census.as_they_appear(column, {word: own[word] for word in missing}):
            kept[own[word]], marked[word] = False, int(census.counts[own[word]])
        findings[column] += markers.report(marked)


def _is_prose(census: Census, column: int, kept: Mask) -> bool:
    span = census.span(column)
    counts = census.counts[span][kept[span]]
    filled = int(counts.sum())
    if not is_free_text(filled, len(counts), np.inf):
        return False
    lengths = as_numpy(pc.call_function("utf8_length", [census.distinct[span]]))[kept[span]]
    return is_free_text(filled, len(counts), lengths @ counts / filled)


def _text(census: Census, column: int, kept: Mask) -> Any:
    text = census.texts[column]
    if not kept[census.span(column)].all():
        text = pc.if_else(np.append(kept, False).take(census.codes_in(column)), text, NO_TEXT)
    return as_strings(text)


def _levels(census: Census, kept: Indices, findings: Findings) -> tuple[Any, Any, list[int]]:
    """A row of codes for each column; the levels of all, end to end; and where each one's start."""
    is_all = len(kept) == len(census.distinct)
    labels = composed(census.distinct if is_all else taken(census.distinct, kept))
    owners = census.owners if is_all else census.owners.take(kept)
    order, twins = order_within(labels, owners)
    odd = may_be_respelt(labels)
    heads = None
    if len(twins) or len(odd):
        suspects = census.columns_with(kept[np.concatenate([twins, odd])])
        heads = _merge(labels, owners, census.counts[kept], order, suspects, findings)
        order = order[heads[order] == order]
        owners = owners.take(order)
    edges = owners.searchsorted(np.arange(len(census.edges)))
    own_places = np.arange(len(order)) - edges.take(owners)
    most = max(end - start for start, end in pairwise(census.edges))
    table = np.full(len(census.distinct) + 1, -1, np.min_scalar_type(-1 - most))
    table[order if is_all else kept.take(order)] = own_places
    if heads is not None:
        table[kept] = table[kept[heads]]
    codes = table.take(census.codes).reshape(len(census.texts), -1)
    return codes, level_index(taken(labels, order)), edges.tolist()


def _merge(
    labels: Texts,
    owners: Indices,
    counts: Indices,
    order: Indices,
    columns: list[int],
    findings: Findings,
) -> Indices:
    """For each label, the place of the one that it goes under."""
    heads, ranks = np.arange(len(labels)), order.argsort()
    for column in columns:
        start, end = owners.searchsorted([column, column + 1]).tolist()
        names = as_list(labels[start:end])
        if (own := commonest_spellings(names, counts[start:end])) is None:
            continue
        heads[start:end] = own + start
        by_level = np.lexsort((ranks[start:end], ranks[own + start]))
        merged = [
            f"{excerpt(names[place])} into {excerpt(names[own[place]])}"
            for place in watched(by_level[own[by_level] != by_level].tolist())
            if names[place] != names[own[place]]
        ]
        findings[column] += [Finding(Topic.SPELLINGS, merged)] if merged else []
    return heads
