"""The four kinds of column, and the order of a nominal column's levels."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.core.progress import watched

if TYPE_CHECKING:
    Series: TypeAlias = pd.Series[Any]
else:
    Series = pd.Series


class Kind(StrEnum):
    NUMERIC = "numeric"  # float64
    NOMINAL = "nominal"  # category
    DATE = "date"  # datetime64, without a time zone
    TEXT = "text"  # string


KIND_WORDS = {
    Kind.NUMERIC: "number",
    Kind.NOMINAL: "category",
    Kind.DATE: "date",
    Kind.TEXT: "text",
}
_DIGITS, _FEW_LABELS = re.compile("([0-9]+)"), 200
_KINDS = {"f": Kind.NUMERIC, "M": Kind.DATE}


def kind_of(column: Series) -> Kind:
    """The kind of a column of a `Table`."""
    dtype = column.dtype
    return Kind.NOMINAL if type(dtype) is pd.CategoricalDtype else _KINDS.get(dtype.kind, Kind.TEXT)


def codes_of(column: Series) -> NDArray[np.intp]:
    """Each row's place among a nominal column's levels, or -1 for a gap."""
    return narrow_codes_of(column).astype(np.intp)


def narrow_codes_of(column: Series) -> NDArray[np.signedinteger]:
    """The same without a copy, in a type that may be too small to calculate in."""
    return cast("pd.Categorical[Any]", column.values).codes


def levels_of(column: Series) -> list[Any]:
    return cast(pd.CategoricalDtype, column.dtype).categories.tolist()


def rows_by_level(codes: NDArray[np.intp], n_levels: int = 0) -> NDArray[np.intp]:
    """Gaps are not counted."""
    return np.bincount(codes + 1, minlength=n_levels + 1)[1:]


def is_free_text(filled: int, distinct: int, mean_length: float) -> bool:
    """Whether words are sentences rather than labels, from counts of the filled cells."""
    return distinct > max(20, filled / 2) and mean_length > 30


def natural_order(labels: Sequence[object]) -> NDArray[np.intp]:
    """Their places, with 'Week 2' before 'Week 10' whatever the letter case.

    Many are sorted by Arrow, which lets the window go on.
    """
    if len(labels) <= _FEW_LABELS:
        keys = _natural_keys(labels)
        return np.array(sorted(range(len(labels)), key=keys.__getitem__), np.intp)
    runs = (labels[at : at + _FEW_LABELS] for at in watched(range(0, len(labels), _FEW_LABELS)))
    arrays = [pa.array(_natural_keys(run), pa.large_string()) for run in runs]
    return np.asarray(pc.sort_indices(pa.concat_arrays(arrays)), np.intp)


def _natural_keys(labels: Sequence[object]) -> list[str]:
    """Each number goes after its count of digits. A capital parts the folded labels meanwhile."""
    texts = list(map(str, labels))
    parts = _DIGITS.split("A".join([*map(str.casefold, texts), ""]))
    numbers = [digits.lstrip("0") for digits in parts[1::2]]
    parts[1::2] = [f"\0{chr(min(ord('a') + len(each), 0xD000))}{each}" for each in numbers]
    return list(map("\0\0".join, zip("".join(parts).split("A"), texts, strict=False)))
