"""ARFF values as the kind that their attribute declares."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.labels import as_strings, nominal
from workbench.data.reading.arff_syntax import Attribute
from workbench.data.reading.dates import parse_dates
from workbench.data.reading.findings import excerpt
from workbench.data.reading.kinds import finite_column
from workbench.data.reading.parsed import Column
from workbench.data.reading.tally import Tally
from workbench.data.texts import TEXT, Texts, as_numpy, matches

_NUMBER = r"(?i)^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)$"
# Java's date letters, longest first.
_DIRECTIVES = dict(
    pair.split("=")
    for pair in (
        *("yyyy=%Y", "yy=%y", "MMMM=%B", "MMM=%b", "MM=%m", "M=%m", "dd=%d", "d=%d"),
        *("HH=%H", "H=%H", "hh=%I", "h=%I", "mm=%M", "m=%M", "ss=%S", "s=%S", "SSS=%f"),
        *("a=%p", "EEEE=%A", "EEE=%a", "XXX=%z", "X=%z", "Z=%z", "z=%Z"),
    )
)
_DATE_LETTERS = re.compile("|".join(["'[^']*'", *_DIRECTIVES]))


def declared_column(attribute: Attribute, text: Texts, lines: Indices) -> Column:
    """Refuses a value that does not fit the declaration, naming its place among `lines`."""
    if attribute.kind == Kind.TEXT:
        return Column(as_strings(text))
    if attribute.kind == Kind.NOMINAL:
        codes = as_numpy(pc.index_in(text, pa.array(attribute.levels, TEXT)).fill_null(-1))
        fits = codes >= 0
        column = Column(nominal(codes, attribute.levels))
        expected = "one of its declared values"
    elif attribute.kind == Kind.NUMERIC:
        fits = matches(text, _NUMBER)
        expected = "a number"
        column = finite_column(as_numpy(pc.if_else(fits, text, None).cast(pa.float64())))
    else:
        column = _dates(text, attribute.date_format)
        fits = ~np.isnat(column.values)
        expected = "a date in its declared format"
    if (wrong := ~fits & as_numpy(text.is_valid())).any():
        row = int(wrong.argmax())
        raise InputError(
            f"Line {lines[row]:,}: {excerpt(text[row].as_py())} in {quoted(attribute.name)} "
            f"is not {expected}."
        )
    return column


def _dates(text: Texts, java_format: str) -> Column:
    tally = Tally.of(text)
    if not java_format:
        parsed = parse_dates(tally.distinct, tally.counts, None, fixed=False)
        return Column(tally.spread(parsed.values, None), parsed.findings)
    directives = _DATE_LETTERS.sub(lambda m: _DIRECTIVES.get(m[0], m[0].strip("'")), java_format)
    try:
        moments = pd.to_datetime(
            tally.distinct.to_pylist(), format=directives, errors="coerce", utc=True
        )
    except ValueError, re.error:
        raise InputError(f"The date format {excerpt(java_format)} is not supported.") from None
    return Column(tally.spread(moments.tz_localize(None).to_numpy("datetime64[us]"), None))
