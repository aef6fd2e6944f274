"""Whether labels are worth reading as numbers or dates, which takes milliseconds to try."""

import re

import numpy as np

from workbench.data.columns import Kind
from workbench.data.reading.dates import may_be_date
from workbench.data.reading.numbers import CURRENCY
from workbench.data.reading.tally import Tally
from workbench.data.texts import taken

_PROBED_LABELS = 32
_DIGITS = re.compile("[0-9]")
_AMOUNT = re.compile(
    rf"(?:{CURRENCY}|[-+−–(\s])*+[0-9.,'’\s]++(?:[eE][-+−–]?[0-9]+)?(?:{CURRENCY}|[-−–%)\s])*+"
)


def likely_kinds(tally: Tally) -> set[Kind]:
    """By all labels if they are few, and else by the commonest and a spread of the rest."""
    if (count := len(tally.distinct)) <= 2 * _PROBED_LABELS:
        probe = tally.labels
    else:
        spread = np.arange(_PROBED_LABELS) * count // _PROBED_LABELS
        commonest = (-tally.counts).argsort(kind="stable")[:_PROBED_LABELS]
        probe = taken(tally.distinct, np.concatenate([spread, commonest])).to_pylist()
    probe = list(filter(_DIGITS.search, probe))
    tests = (Kind.NUMERIC, map(_AMOUNT.fullmatch, probe)), (Kind.DATE, map(may_be_date, probe))
    return {kind for kind, outcomes in tests if any(outcomes)}


def may_be_value(label: str) -> bool:
    """True of every number and date that has a digit, and of few other labels."""
    return bool(_DIGITS.search(label)) and (bool(_AMOUNT.fullmatch(label)) or may_be_date(label))
