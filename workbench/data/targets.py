"""A question's targets and weights as the arrays that the kernels read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import InputError
from workbench.core.limits import MAX_CLASSES
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Kind, Series, codes_of, kind_of, levels_of
from workbench.data.kernels.layout import Targets
from workbench.data.labels import as_labels_if_text, coded, respelt
from workbench.data.notices import Notice
from workbench.data.question import Question
from workbench.data.schema import Target, Task, as_floats, label_text
from workbench.data.screening import distinct_values
from workbench.data.table import Table

_LARGEST_TARGET = 1e100  # Squares of sums must stay finite.


def encode_others(
    table: Table, question: Question, known: Sequence[Target] = ()
) -> tuple[tuple[Target, Targets], ...]:
    """The further targets, on the same rows as the first."""
    return tuple(
        encode_target(table, question.led_by(index), known[index] if known else None)[:2]
        for index in range(len(question.others))
    )


def encode_target(
    table: Table, question: Question, known: Target | None = None
) -> tuple[Target, Targets, NDArray[np.intp], list[Notice]]:
    """The target of the rows that can be used, their positions, and what was dropped.

    Test rows take the classes that are `known` from training, and then any of their own.
    """
    name = quoted(question.target)
    column = table.columns[question.target]
    if known and known.classes:
        answers, classes = _answers_among(column, known)
    else:
        answers, classes = _answers(column, question.task)
    weights = _weights(table, question.weight)
    answered = ~np.isnan(answers)
    if not np.count_nonzero(answered):
        raise InputError(f"{name} is empty in every row, so there is nothing to predict.")
    for other, task in question.others:
        answered &= ~np.isnan(_answers(table.columns[other], task)[0])
    any_name = listed([quoted(each) for each in question.targets], 4, "or")
    usable = answered & (weights > 0)
    n_answered, n_usable = np.count_nonzero(answered), np.count_nonzero(usable)
    if not n_answered:
        raise InputError(f"Every row lacks {any_name}. Choose fewer targets.")
    if not n_usable:
        raise InputError(f"No row with a value for {name} has a weight above zero.")
    dropped = {
        f"with no value for {any_name}": int(len(answers) - n_answered),
        "whose weight is zero or missing": int(n_answered - n_usable),
    }
    notices = [Notice(f"Left out {counted(n, 'row')} {why}.") for why, n in dropped.items() if n]
    answers = answers[usable]
    lowest, highest = answers.min(), answers.max()
    if not known and lowest == highest:
        only = label_text(classes[int(answers[0])] if classes else float(answers[0]))
        raise InputError(
            f"{name} has only one value, {quoted(only)}, so there is nothing to predict. "
            "Choose another target."
        )
    if max(-lowest, highest) > _LARGEST_TARGET:
        raise InputError(f"{name} holds numbers beyond {_LARGEST_TARGET:g}; rescale it first.")
    zeros = np.zeros(len(answers))
    codes, numbers = (answers, zeros) if classes else (zeros, answers)
    targets = Targets(codes.astype(np.uint32), numbers, weights[usable])
    return Target(question.target, question.task, classes), targets, usable.nonzero()[0], notices


def classes_of_rows(table: Table, question: Question) -> tuple[NDArray[np.intp], list[str]]:
    """For colouring: each row's class, or one past the last if it has none, and their names."""
    try:
        answers, classes = _answers(table.columns[question.target], question.task)
    except InputError:
        classes = ()
    if not classes:
        return np.zeros(len(table.frame), np.intp), []
    codes = np.nan_to_num(answers, nan=len(classes)).astype(np.intp)
    return codes, [label_text(label) for label in classes]


def _answers(column: Series, task: Task) -> tuple[NDArray[np.float64], tuple[Any, ...]]:
    """Each row's number or class index, and the classes."""
    name = quoted(column.name)
    kind = kind_of(column)
    if kind is Kind.DATE:
        raise InputError(
            f"{name} holds dates. Choose a column of categories or numbers to predict."
        )
    if task is Task.REGRESS:
        if kind is not Kind.NUMERIC:
            raise InputError(f"{name} holds categories, so it cannot be predicted as a number.")
        return as_floats(column), ()
    if kind is Kind.NUMERIC:
        numbers = as_floats(column)
        found = distinct_values(numbers)
        codes, classes = found.searchsorted(numbers), found.tolist()
        codes[codes == len(found)] = -1
        if all(each.is_integer() and abs(each) < 2**53 for each in classes):
            classes = list(map(int, classes))
    else:
        labels = as_labels_if_text(column)
        codes = codes_of(labels)
        classes = levels_of(labels)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{name} has {len(classes):,} different values; the limit is {MAX_CLASSES:,} classes."
        )
    return np.where(codes < 0, np.nan, codes), tuple(classes)


def _answers_among(column: Series, known: Target) -> tuple[NDArray[np.float64], tuple[Any, ...]]:
    codes, texts = coded(column)
    texts = respelt(texts, known.class_names)
    met = (texts[code] for code in np.unique(codes[codes >= 0]))
    places = {name: place for place, name in enumerate(dict.fromkeys([*known.class_names, *met]))}
    if len(places) > MAX_CLASSES:
        raise InputError(f"{quoted(known.name)} has over {MAX_CLASSES:,} different values.")
    answers = np.array([*(places.get(text, np.nan) for text in texts), np.nan])[codes]
    return answers, (*known.classes, *list(places)[len(known.classes) :])


def _weights(table: Table, name: str | None) -> NDArray[np.float64]:
    if name is None:
        return np.ones(len(table.frame))
    if kind_of(table.columns[name]) is not Kind.NUMERIC:
        raise InputError(f"The weight column {quoted(name)} must hold numbers.")
    weights = as_floats(table.columns[name])
    if negative := int(np.sum(weights < 0)):
        raise InputError(f"The weight {quoted(name)} is negative in {counted(negative, 'row')}.")
    return weights
