"""The four kinds of column."""

from enum import StrEnum
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type Series = pd.Series[Any]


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
