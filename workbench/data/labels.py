"""Making and remaking nominal columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.progress import watched
from workbench.data.columns import Kind, Series, codes_of, kind_of
from workbench.data.label_order import natural_order
from workbench.data.schema import label_text
from workbench.data.texts import as_arrow_text

_STRING = pd.StringDtype("pyarrow", na_value=np.nan)


def as_strings(text: Any) -> Any:
    """An Arrow array of large strings as a pandas array."""
    return pd.arrays.ArrowStringArray(text, dtype=_STRING)  # type: ignore[call-arg]


def text_index(texts: Sequence[str]) -> Any:
    """Through Arrow, which spares pandas a look at each text."""
    return level_index(as_arrow_text(texts))


def level_index(text: Any) -> Any:
    """An Arrow array of large strings as a pandas index."""
    return pd.Index(as_strings(text), copy=False)


def nominal(codes: NDArray[Any], levels: Sequence[str]) -> Any:
    """Code -1 is a missing value."""
    text = as_arrow_text(levels)
    if text.null_count or len(text.unique()) < len(text):
        raise ValueError("Levels must be different texts.")
    return categorical(codes, level_index(text))


def categorical(codes: NDArray[Any], levels: Any) -> Any:
    """From an index of `levels` that are known to differ.

    The type is made as pickle makes it. Its constructor would check the levels again, which costs
    more than reading a short column, and for a million of them stalls the window.
    """
    dtype: Any = pd.CategoricalDtype.__new__(pd.CategoricalDtype)
    dtype.__setstate__({"categories": levels, "ordered": False})
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def coded(column: Series) -> tuple[NDArray[np.intp], list[str]]:
    """Any column as codes and the texts that they stand for."""
    if kind_of(column) is Kind.NOMINAL:
        codes = codes_of(column)
        found = column.cat.categories
    else:
        codes, found = pd.factorize(column)
    return codes, [label_text(label) for label in watched(found.tolist())]


def relabelled(codes: NDArray[np.intp], names: Sequence[str | None], order: Sequence[str]) -> Any:
    """Code `i` becomes `names[i]`, or a gap. Levels come in `order`, then as they are met."""
    places = {name: None for name in (*order, *names) if name is not None}
    place_of: dict[str | None, int] = {name: place for place, name in enumerate(places)}
    new_codes = np.array([*(place_of.get(name, -1) for name in names), -1], np.int32)
    return nominal(new_codes[codes], list(places))


def loosely(text: str) -> str:
    """What is left of a name or label when case and stray spaces are forgiven."""
    return " ".join(text.casefold().split())


def respelt(texts: Sequence[str], known: Sequence[str]) -> list[str]:
    """Each text in the spelling of the `known` one that it matches, if any."""
    exact = set(known)
    loose = {loosely(name): name for name in known}
    return [text if text in exact else loose.get(loosely(text), text) for text in texts]


def as_labels_if_text(column: Series) -> Series:
    if kind_of(column) is not Kind.TEXT:
        return column
    return in_natural_order(column, *pd.factorize(column))


def in_natural_order(column: Series, codes: NDArray[np.intp], found: Any) -> Series:
    """The column as categories, from what `pd.factorize` made of it."""
    order = natural_order(as_arrow_text(list(map(str, found.tolist()))))
    places = np.append(np.argsort(order), -1)
    values = categorical(places[codes], found.take(order))
    return pd.Series(values, column.index, name=column.name)
