"""New rows as a model's columns: matched by name, and read as the kinds that it knows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arrays import Mask
from workbench.core.errors import InputError
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.frames import typed_column
from workbench.data.kernels.layout import COLUMN, Columns
from workbench.data.labels import coded, respelt
from workbench.data.notices import Notice
from workbench.data.predictors import KIND_CODES
from workbench.data.schema import Predictor, as_floats, label_text


def match_names(wanted: Collection[str], found: Collection[str]) -> dict[str, str]:
    """The `found` name for each `wanted` one, forgiving case and spaces where that is no guess."""
    exact = set(wanted).intersection(found)
    matched = {name: name for name in exact}
    if len(exact) < len(wanted):
        spare = _by_letters(name for name in found if name not in exact)
        for letters, names in _by_letters(name for name in wanted if name not in exact).items():
            if len(names) == len(spare[letters]) == 1:
                matched[names[0]] = spare[letters][0]
    return {name: matched[name] for name in wanted if name in matched}


def _by_letters(names: Iterable[str]) -> defaultdict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups["".join(normalize("NFKC", str(name)).casefold().split())].append(name)
    return groups


def match_columns(
    frame: pd.DataFrame, predictors: Sequence[Predictor], required: Collection[int]
) -> tuple[Columns, list[Notice]]:
    """Values that cannot be matched become gaps, each column's with a notice."""
    found = match_names([each.name for each in predictors], frame.columns.tolist())
    absent = [p.name for i, p in enumerate(predictors) if i in required and p.name not in found]
    if absent:
        names = listed([quoted(name) for name in absent], 8)
        raise InputError(f"The tree asks about {names}, which the data lacks.")
    values = np.empty((len(predictors), len(frame)))
    notices, given = list[Notice](), dict(frame.items())
    for index, predictor in enumerate(predictors):
        if predictor.name not in found:
            values[index] = np.nan
            continue
        column = given[found[predictor.name]]
        values[index] = _read_as(predictor, typed_column(column))
        if np.count_nonzero(is_gap := np.isnan(values[index])):
            notices += _about_gaps(predictor, column, is_gap)
    codes = np.empty(values.shape, np.uint32)
    codes[:] = np.arange(len(frame), dtype=np.uint32)  # np.tile would hold the GIL.
    facts = np.zeros(len(predictors), COLUMN)
    facts["kind"] = [KIND_CODES[each.kind] for each in predictors]
    return Columns(codes, values, facts), notices


def _about_gaps(predictor: Predictor, column: Series, is_gap: Mask) -> Iterator[Notice]:
    if "NA" in predictor.levels and column.hasnans and not column.isin(["NA"]).any():
        name = quoted(predictor.name)
        text = f"“NA” is a category of {name}; if its gaps were “NA”, read with missing=[]."
        yield Notice(text, predictor.name)
    if (strangers := is_gap & column.notna().to_numpy()).any():
        yield describe_strangers(predictor, rows_by_value(column[strangers]))


def _read_as(predictor: Predictor, column: Series) -> NDArray[np.float64]:
    kind = kind_of(column)
    if kind is predictor.kind and kind is not Kind.NOMINAL:
        return as_floats(column)
    codes, texts = coded(column)
    if predictor.kind is Kind.NOMINAL:
        meanings = _places(texts, predictor.levels)
    elif predictor.kind is Kind.DATE:
        dates = pd.to_datetime(pd.Series(texts, dtype="str"), errors="coerce", format="ISO8601")
        meanings = as_floats(dates.dt.tz_localize(None))
    else:
        numbers = pd.to_numeric(pd.Series(texts, dtype="str"), errors="coerce")
        meanings = as_floats(numbers.astype(np.float64))
    return np.append(meanings, np.nan)[codes]


def _places(texts: Sequence[str], levels: Sequence[str]) -> NDArray[np.float64]:
    """Each text's place among the levels, forgiving case and spaces as the readers do."""
    place_of = {level: place for place, level in enumerate(levels)}
    return np.array([place_of.get(text, np.nan) for text in respelt(texts, levels)], np.float64)


def rows_by_value(cells: Series) -> dict[str, int]:
    """The commonest first."""
    return {label_text(value): n for value, n in cells.astype(object).value_counts().items()}


def describe_strangers(predictor: Predictor, rows: Mapping[str, int]) -> Notice:
    found = [f"{quoted(value)} ({counted(n, 'row')})" for value, n in rows.items()]
    known = {Kind.NOMINAL: "a known category", Kind.DATE: "a date"}.get(predictor.kind, "a number")
    text = f"Not {known} in {quoted(predictor.name)}, so treated as missing: {listed(found, 6)}."
    return Notice(text, predictor.name)
