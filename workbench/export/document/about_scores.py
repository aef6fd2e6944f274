"""How well the models did: side by side, and class by class."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from PySide6.QtGui import QColor

from workbench.core.wording import amount, counted, quoted
from workbench.drawing.theme import class_colour
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import class_table, measures_for
from workbench.evaluation.remarks import about_results, about_test
from workbench.evaluation.scores import Scores
from workbench.export.document.blocks import (
    THEME,
    Blocks,
    Cell,
    Column,
    Grid,
    Role,
    Text,
    bullets,
    facts,
    short_name,
)

MOST_CLASSES, MOST_IN_MATRIX, MOST_MISTAKES = 30, 8, 15
_MOST_LETTERS_ACROSS = 64  # Beyond it, a matrix's columns get letters for names.


def scores_section(comparison: Comparison) -> Blocks:
    yield Text(Role.SECTION, "Scores")
    for name in comparison.baseline.per_target:
        if comparison.baseline.others:
            yield Text(Role.HEADING, short_name(name))
        yield _side_by_side(comparison, name)
    untested = [f"{x.name} has not been tested." for x in comparison.grown if not x.scores]
    yield from bullets([*about_test(comparison), *about_results(comparison), *untested])


def _side_by_side(comparison: Comparison, target: str) -> Grid:
    measures = measures_for(comparison.baseline.per_target[target].lead)

    def figures(scores: Scores | None) -> list[str]:
        return [each.write(scores.per_target[target]) if scores else "–" for each in measures]

    rows = [
        [Cell(x.name, is_bold=True), *map(Cell, figures(x.scores)), Cell(x.model.size_words)]
        for x in comparison.results
        if x.model
    ]
    baseline = [comparison.baseline_name, *figures(comparison.baseline), ""]
    labels = [*(each.heading_for("")[0] for each in measures), "Size"]
    return Grid(
        [Column("Model"), *(Column(label, is_number=True) for label in labels)],
        [*rows, [Cell(text, is_muted=True) for text in baseline]],
    )


def by_class(scores: Scores) -> Blocks:
    """Nothing for a target that is a number."""
    for name, own in scores.per_target.items():
        if own.target.classes:
            suffix = f" for {quoted(short_name(name))}" * bool(scores.others)
            yield Text(Role.HEADING, f"Scores by class{suffix}")
            yield from _class_figures(own)
            yield Text(Role.HEADING, f"Confusion{suffix}")
            fits = len(own.target.classes) <= MOST_IN_MATRIX
            yield from _matrix(own) if fits else _commonest_mistakes(own)


def _class_cell(scores: Scores, label: int) -> Cell:
    return Cell(short_name(scores.target.class_names[label]), swatch=class_colour(label).name())


def _class_figures(scores: Scores) -> Blocks:
    table = class_table({"": scores})
    labels = {name: label for label, name in enumerate(scores.target.class_names)}
    rows = table.rows
    tested = scores.confusion.sum(axis=1)
    if len(rows) > MOST_CLASSES:
        yield Text(Role.CAPTION, f"The {MOST_CLASSES} commonest of {len(rows):,} classes.")
        rows = sorted(rows, key=lambda row: -tested[labels[row[0]]])[:MOST_CLASSES]
    yield Grid(
        [Column("Class"), *(Column(label, is_number=True) for label, _ in table.headings[2:])],
        [[_class_cell(scores, labels[row[0]]), *map(Cell, row[2:])] for row in rows],
    )


def _matrix(scores: Scores) -> Blocks:
    labels = [short_name(name) for name in scores.target.class_names]
    sides = [_class_cell(scores, label) for label in range(len(labels))]
    if sum(map(len, labels)) > _MOST_LETTERS_ACROSS:
        labels = list(ascii_uppercase[: len(labels)])
        sides = [replace(x, text=f"{key}: {x.text}") for key, x in zip(labels, sides, strict=True)]
    rows = [
        [side, *(_shaded(x, sum(counts), is_right=said == actual) for said, x in enumerate(counts))]
        for actual, (side, counts) in enumerate(zip(sides, scores.confusion.tolist(), strict=True))
    ]
    amounts = "adds the weights of" if scores.plan.tested.weight else "counts"
    yield Text(Role.CAPTION, f"Each column {amounts} the tested rows that got that answer.")
    yield Grid([Column("Actual class"), *(Column(x, is_number=True) for x in labels)], rows)


def _shaded(count: float, total: float, *, is_right: bool) -> Cell:
    if not count:
        return Cell("0", is_muted=True)
    colour = QColor(THEME.accent if is_right else THEME.danger)
    fill = THEME.tint(colour, 0.04 + 0.2 * count / total).name()
    return Cell(amount(count), is_bold=is_right, fill=fill)


def _commonest_mistakes(scores: Scores) -> Blocks:
    mistakes = scores.confusion * (1 - np.eye(len(scores.confusion)))
    pairs = np.argwhere(mistakes)
    if not len(pairs):
        yield Text(Role.BODY, "Every tested row got the right answer.")
        return
    shown = pairs[np.argsort(-mistakes[mistakes > 0], kind="stable")[:MOST_MISTAKES]].tolist()
    yield Text(
        Role.CAPTION,
        f"{len(mistakes):,} classes are too many for a matrix. These are the commonest "
        f"{len(shown)} of {counted(len(pairs), 'kind')} of mistake.",
    )
    yield Grid(
        [Column("Actual class"), Column("Answer"), Column("Rows", is_number=True)],
        [_mistake_row(scores, actual, answered) for actual, answered in shown],
    )


def _mistake_row(scores: Scores, actual: int, answered: int) -> list[Cell]:
    count = Cell(amount(scores.confusion[actual, answered]))
    return [_class_cell(scores, actual), _class_cell(scores, answered), count]


def glossary(comparison: Comparison) -> Blocks:
    meanings: dict[str, str] = {}
    for scores in comparison.baseline.per_target.values():
        meanings |= {each.label: each.help for each in measures_for(scores.lead)}
        if scores.target.classes:
            meanings |= dict(class_table({"": scores}).headings[3:])
    yield Text(Role.SECTION, "What the scores mean")
    yield facts(meanings.items())
