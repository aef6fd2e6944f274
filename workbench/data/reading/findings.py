"""What was decided about single columns, gathered into a few notices."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from workbench.core.wording import counted, listed, quoted, shortened
from workbench.data.notices import Notice

MOST_NAMED = 4
_MOST_SEPARATE = 2
_LONGEST_EXCERPT = 40


class Topic(Enum):
    """In order of importance."""

    NOT_NUMBERS = "Read {examples} in {columns} as missing ({cells}): not a number."
    NOT_DATES = "Read {examples} in {columns} as missing ({cells}): not a date."
    GUESSED_ORDER = "Day and month could be either way round in {columns}; took {examples}."
    GUESSED_DECIMAL = "The numbers in {columns} could be read two ways; took {examples}."
    MIXED = "Read {columns} as categories: most cells are numbers or dates, but not {examples}."
    MIXED_UNITS = "The numbers in {columns} mix {examples}; nothing was converted between them."
    ERRORS = "Read the errors {examples} in {columns} as missing ({cells})."
    MARKERS = "Read {examples} in {columns} as missing ({cells})."
    KEPT_NA = "Kept “NA” in {columns} as a category, as it stands among similar codes."
    SPELLINGS = "Merged spellings in {columns}: {examples}."
    CODES = "Kept {columns} as codes rather than numbers, so that {examples} can stay as written."
    MANY_LABELS = "Read {columns} as text: there are too many different values for categories."
    SHORT_YEARS = "Took the two-digit years in {columns} to lie between {examples}."
    ZONES = "Dropped the time zones in {columns} and kept the clock times."
    DURATIONS = "Read the durations in {columns} as seconds."
    PERCENT = "Read the percentages in {columns} as fractions: 50% is 0.5."
    DECIMAL_COMMA = "Read the comma in {columns} as the decimal mark."
    EMPTY = "Found no values in {columns}."


_TOPICS = list(Topic)


@dataclass(frozen=True)
class Finding:
    topic: Topic
    examples: Sequence[str] = ()
    cells: int = 0


def excerpt(text: str) -> str:
    """A cell's text, quoted and cut to fit in a one-line message."""
    return quoted(shortened(" ".join(text[: 10 * _LONGEST_EXCERPT].split()), _LONGEST_EXCERPT))


def excerpts(texts: Iterable[str]) -> str:
    return listed([excerpt(text) for text in texts], MOST_NAMED)


def gather(findings: Iterable[tuple[str, Finding]]) -> list[Notice]:
    """A notice for each column, or one for all where many share a topic."""
    by_topic = defaultdict(list)
    for column, finding in findings:
        by_topic[finding.topic].append((column, finding))
    notices = []
    for topic in sorted(by_topic, key=_TOPICS.index):
        found = by_topic[topic]
        groups = [found] if len(found) > _MOST_SEPARATE else [[one] for one in found]
        notices += [_notice(topic, group) for group in groups]
    return notices


def _notice(topic: Topic, group: list[tuple[str, Finding]]) -> Notice:
    examples = dict.fromkeys(example for _, finding in group for example in finding.examples)
    text = topic.value.format(
        columns=excerpts(column for column, _ in group),
        examples=listed(list(examples), MOST_NAMED),
        cells=counted(sum(finding.cells for _, finding in group), "cell"),
    )
    return Notice(
        text,
        group[0][0] if len(group) == 1 else None,
        topic in (Topic.GUESSED_ORDER, Topic.GUESSED_DECIMAL),
    )
