"""Words that stand for a missing value."""

import re
from collections.abc import Sequence

from workbench.core.wording import quoted
from workbench.data.reading.findings import Finding, Topic

Counts = dict[str, int]
"""How many cells hold each word, in the order in which the words first appear."""

ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA", "#ERROR!"),
)
# Letter case matters among labels: Nan is a name and Na an element.
_AMONG_LABELS = (
    *("N/A", "n/a", "N/a", "n.a.", "N.A.", "<NA>", "NaN", "nan"),
    *("NULL", "null", "(null)", "\\N", "?"),
)
_ALWAYS = frozenset((*ERRORS, *_AMONG_LABELS))
_DASHES = ("-", "--", "---", "–", "—")
MAYBE_AMONG_LABELS = _ALWAYS | {*_DASHES, "NA"}
AMONG_VALUES = frozenset(
    marker.lower()
    for marker in (
        *ERRORS,
        *_AMONG_LABELS,
        *_DASHES,
        *("k.a.", "k. a.", "n.v.", "n.v.t.", "n/d", "n.d.", "s/d", "s.o."),
        *("na", "n.a", "nat", "none", "nil", "missing", "unknown", "(blank)", ".", "..", "..."),
    )
)
"""In lower case: what is missing in a column of numbers or dates."""

_MOST_CATEGORIES = 100
_CODE = re.compile(r"[A-Z]{2,5}")
_ANSWERS = {"YES", "NO", "TRUE", "FALSE", "MALE", "LOW", "HIGH", "GOOD", "BAD", "PASS", "FAIL"}
_REGIONS = {"europe", "asia", "emea", "apac", "latam"}


def among_labels(labels: Sequence[str]) -> set[str]:
    """Those of a column's different `labels` that mean missing."""
    present = set(labels)
    missing = present & _ALWAYS
    # A dash may be the opposite of +, and among names it is just one more.
    if "+" not in present and len(present) <= _MOST_CATEGORIES:
        missing |= present.intersection(_DASHES)
    if "NA" in present and not _na_belongs(present - missing - {"NA"}):
        missing.add("NA")
    return missing


def _na_belongs(others: set[str]) -> bool:
    """Whether NA is North America or Namibia. Row counts play no part, so size cannot sway it."""
    codes = sum(_CODE.fullmatch(label) is not None for label in others - _ANSWERS)
    return 2 * codes > len(others) or any(label.lower() in _REGIONS for label in others)


def report(marked: Counts) -> list[Finding]:
    if not marked:
        return []
    errors = [word for word in marked if word in ERRORS]
    others = [word for word in marked if word not in errors]
    return [
        Finding(topic, list(map(quoted, words)), sum(map(marked.__getitem__, words)))
        for topic, words in ((Topic.ERRORS, errors), (Topic.MARKERS, others))
        if words
    ]
