"""Numbers as people write them: 1,200.50  1.200,50  $5  (35)  12%."""

import re
from functools import cache

import numpy as np
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Indices, Mask
from workbench.core.progress import watched
from workbench.data.reading.findings import Finding, Topic, excerpt
from workbench.data.reading.parsed import Parsed, better_of
from workbench.data.reading.shapes import DIGIT, Shapes
from workbench.data.texts import Texts, bytes_of

CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥￥₹₩₽₺₪₫฿₴₦₱元円]|zł|Kč|kr\.?|Fr\.|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
_SPACES = " \xa0\u2009\u202f"
_MAYBE_AMOUNT = re.compile(
    rf"(?:{CURRENCY}|[-+−–({_SPACES}])*+[0-9.,'’{_SPACES}]*+(?:[eE][-+−–]?[0-9]+)?"
    rf"(?:{CURRENCY}|[-−–%){_SPACES}])*+"
)
_UNUSUAL = re.compile(r"[^-+0-9.,%() ]")
_PLAINER = str.maketrans(f"{_SPACES}−–", "    --")
_ACCOUNTING_ZERO, _NO_NUMBER = "zero", "nan"
# An exponent, unlike a division, gives the nearest float: 8.2% is 0.082.
_AS_FORM = {
    decimal: str.maketrans(
        dict.fromkeys(".,'’ ()", "") | {"0": DIGIT, "1": DIGIT, "%": "e-2", decimal: "."}
    )
    for decimal in ".,"
}


def is_number(label: str) -> bool:
    """With either decimal mark."""
    bare = _without_currency(label)
    return bool(bare) and any(_form(bare, decimal) != _NO_NUMBER for decimal in ".,")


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
    shapes = Shapes(text, _MAYBE_AMOUNT.pattern.replace("*+", "*"), first_zeros=True)
    bare = list(map(_without_currency, watched(shapes.all)))
    parsed = Parsed(_values(shapes, bare, decimal))
    if not fixed and any(has_mark := ["." in shape or "," in shape for shape in bare]):
        other_mark = "," if decimal == "." else "."
        other = _values(shapes, bare, other_mark)
        other_wins, tied = better_of(parsed.values, other, counts)
        if other_wins:
            parsed.values, decimal = other, other_mark
        if not tied:
            parsed.proven = decimal
        elif (marked := shapes.spread(has_mark, bool) & ~np.isnan(parsed.values)).any():
            parsed.in_doubt = True
            first = int(marked.argmax())
            example = f"{excerpt(text[first].as_py())} as {parsed.values[first]:.15g}"
            parsed.findings.append(Finding(Topic.GUESSED_DECIMAL, [example]))
    if parsed.proven == ",":
        parsed.findings.append(Finding(Topic.DECIMAL_COMMA))
    parsed.findings += _units(shapes.of_cells(np.abs(parsed.values) > 0))
    return parsed


def _without_currency(shape: str) -> str:
    if not _UNUSUAL.search(shape):
        return shape
    if not _MAYBE_AMOUNT.fullmatch(shape):
        return ""
    shape = shape.translate(_PLAINER)
    if re.fullmatch(f"(?:{CURRENCY}) *-|- *(?:{CURRENCY})", shape):
        return _ACCOUNTING_ZERO
    shape = re.sub(f"^([-+(]?) *(?:{CURRENCY}) *", r"\1", shape)
    return re.sub(rf"(?<! ) *(?:{CURRENCY})(\)?)\Z", r"\1", shape)


def _values(shapes: Shapes, bare: list[str], decimal: str) -> Floats:
    forms = [_form(shape, decimal) for shape in watched(bare)]
    if set(forms) == {_NO_NUMBER}:
        return shapes.spread([np.nan] * len(forms), float)
    values = shapes.numbers(forms)
    return np.where(np.isinf(values), np.nan, values)


def _form(shape: str, decimal: str) -> str:
    """How a program would write a number of that shape."""
    if shape == _ACCOUNTING_ZERO:
        return "0"
    if not _pattern(decimal).fullmatch(shape):
        return _NO_NUMBER
    sign = "-" if shape[0] in "-(" or shape[-1] == "-" else ""
    return sign + shape.strip("-+").translate(_AS_FORM[decimal])


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "," if decimal == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    size = rf"(?:(?:\d+|{grouped})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+| ?%)?"
    return re.compile(rf"[-+]? ?{size}|\( ?{size} ?\)|{size}-", re.ASCII)


def _units(shapes: list[str]) -> list[Finding]:
    percent = ["%" in shape for shape in shapes]
    findings = [Finding(Topic.PERCENT)] if any(percent) else []
    if any(percent) and not all(percent):
        findings.append(Finding(Topic.MIXED_UNITS, ["percentages", "plain numbers"]))
    signs = {sign.rstrip(".") for shape in shapes for sign in re.findall(CURRENCY, shape)}
    if len(signs) > 1:
        findings.append(Finding(Topic.MIXED_UNITS, sorted(signs)))
    return findings
