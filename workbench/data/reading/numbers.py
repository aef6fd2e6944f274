"""Numbers as people write them: 1,200.50  1.200,50  $5  (35)  12%."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Indices, Mask
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.parsed import Parsed, better_of
from workbench.data.texts import Texts, as_numpy, bytes_of, matches

CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥￥₹₩₽₺₪₫฿₴₦₱元円]|zł|Kč|kr\.?|Fr\.|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)


def first_code(text: Texts, values: Floats) -> str | None:
    """A cell that would not survive as a number: leading zeros, or too many digits."""
    suspects = may_be_codes(text, values)
    if not np.count_nonzero(suspects):
        return None
    text = text.filter(suspects)
    codes = text.filter(pc.ascii_is_decimal(text))
    return codes[0].as_py() if len(codes) else None


def may_be_codes(text: Texts, values: Floats) -> Mask:
    bounds, data = bytes_of(text)
    if len(data) <= len(text) - text.null_count:
        return np.zeros(len(text), bool)
    first_bytes = data.take(bounds[:-1] - bounds[0], mode="clip")
    suspects: Mask = (first_bytes == ord("0")) & (bounds[1:] - bounds[:-1] > 1)
    return suspects | (values >= 2.0**53)


def parse_numbers(text: Texts, counts: Indices, decimal: str, *, fixed: bool) -> Parsed:
    """Read each different `text`, with the `decimal` mark unless the other one fits more cells."""
    bare = _without_currency(text)
    parsed = Parsed(_values(bare, decimal))
    if not fixed and (marked := matches(bare, "[.,]")).any():
        other_mark = "," if decimal == "." else "."
        other = _values(bare, other_mark)
        other_wins, tied = better_of(parsed.values, other, counts)
        if other_wins:
            parsed.values, decimal = other, other_mark
        marked = marked & ~np.isnan(parsed.values)
        if not tied:
            parsed.proven = decimal
        elif marked.any():
            parsed.in_doubt = True
            first = int(marked.argmax())
            example = f"{excerpt(text[first].as_py())} as {parsed.values[first]:.15g}"
            parsed.findings.append(Finding(Topic.GUESSED_DECIMAL, [example]))
    if parsed.proven == ",":
        parsed.findings.append(Finding(Topic.DECIMAL_COMMA))
    parsed.findings += _units(text.filter(np.nan_to_num(parsed.values) != 0))
    return parsed


def _without_currency(text: Texts) -> Texts:
    if not matches(text, r"[^-+0-9.,%() ]").any():
        return text
    for pattern, replacement in (
        ("[\xa0\u2009\u202f]", " "),
        ("[−–]", "-"),
        (f"^(?:(?:{CURRENCY}) *-|- *(?:{CURRENCY}))$", "0"),  # Zero in the accounting format.
        (f"^([-+(]?) *(?:{CURRENCY}) *", r"\1"),
        (rf" *(?:{CURRENCY})(\)?)$", r"\1"),
    ):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _values(bare: Texts, decimal: str) -> Floats:
    point = re.escape(decimal)
    group = "," if decimal == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    size = rf"(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+| ?%)?"
    valid = matches(bare, rf"^(?:[-+]? ?{size}|\( ?{size} ?\)|{size}-)$")
    bare = bare.filter(valid)
    digits = pc.replace_substring_regex(bare, rf"^[-+]|-$|[{group} '’()]", "")
    # An exponent, unlike a division, gives the nearest float: 8.2% is 0.082.
    digits = pc.replace_substring(pc.replace_substring(digits, "%", "e-2"), ",", ".")
    values = np.full(len(valid), np.nan)
    values[valid] = as_numpy(digits.cast(pa.float64())) * (1 - 2 * matches(bare, r"^[-(]|-$"))
    values[np.isinf(values)] = np.nan
    return values


def _units(numbers: Texts) -> list[Finding]:
    percent = matches(numbers, "%")
    findings = [Finding(Topic.PERCENT)] if percent.any() else []
    if percent.any() and not percent.all():
        findings.append(Finding(Topic.MIXED_UNITS, ["percentages", "plain numbers"]))
    amounts = numbers.filter(matches(numbers, CURRENCY))
    signs = pc.utf8_trim(amounts, "0123456789.,-+() '’−–\xa0\u2009\u202f").unique().to_pylist()
    if len(signs) > 1:
        findings.append(Finding(Topic.MIXED_UNITS, sorted(signs)))
    return findings
