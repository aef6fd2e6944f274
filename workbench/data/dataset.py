"""A table and a question, encoded once for the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from workbench.core.errors import InputError
from workbench.core.jit import Array
from workbench.core.limits import MAX_CLASSES
from workbench.core.parallel import map_in_threads
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Kind, Series, codes_of, kind_of, natural_key
from workbench.data.kernels.layout import COLUMN, DATES, LEVELS, NUMBERS, Columns, Targets
from workbench.data.labels import coded, respelt
from workbench.data.notices import Notice
from workbench.data.question import Question
from workbench.data.recipe import Step, for_new_rows, refit
from workbench.data.schema import Goal, Predictor, Target, Task, as_floats, has_times, label_text
from workbench.data.stakes import ClassWeights, Costs, Stakes
from workbench.data.table import Table

Rows = NDArray[np.uint32]

KIND_CODES = {Kind.NUMERIC: NUMBERS, Kind.DATE: DATES, Kind.NOMINAL: LEVELS}
_CELLS_WORTH_THREADS = 200_000
_FEWEST_ROWS_OF_A_CLASS = 5
_LARGEST_TARGET = 1e100  # Squares of sums must stay finite.


@dataclass(frozen=True, eq=False)
class Dataset:
    predictors: tuple[Predictor, ...]
    target: Target
    columns: Columns
    targets: Targets
    positions: NDArray[np.intp]
    """Where each row stands in the table; rows without a target are not here."""
    table: Table
    fitted: tuple[Step, ...]
    """The steps that made these columns, for new rows to go through."""
    notices: tuple[Notice, ...]
    weight: str | None = None
    stakes: Stakes = field(default_factory=Stakes)
    groups: NDArray[np.intp] | None = None
    """Rows of one group are alike, so no test may part them."""
    others: tuple[tuple[Target, Targets], ...] = ()
    """Further targets, which the same trees predict."""

    @property
    def goal(self) -> Goal:
        return Goal(self.target.name, self.target.task, bool(self.others))

    @property
    def all_targets(self) -> list[tuple[Target, Targets]]:
        return [(self.target, self.targets), *self.others]

    def for_other(self, index: int) -> Dataset:
        """With one of the `others` as its only target."""
        target, targets = self.others[index]
        return replace(self, target=target, targets=targets, others=(), stakes=Stakes())

    @cached_property
    def class_shares(self) -> NDArray[np.float64]:
        totals = np.bincount(self.targets.classes, self.targets.weights, len(self.target.classes))
        return np.asarray(totals / totals.sum())

    @cached_property
    def rarest(self) -> int:
        """The last among equals. Beside two real classes, one of a few rows is a stray label."""
        counts = np.bincount(self.targets.classes)
        real = np.flatnonzero(counts >= _FEWEST_ROWS_OF_A_CLASS)
        present = (real if len(real) > 1 else np.flatnonzero(counts))[::-1]
        return int(present[self.class_shares[present].argmin()])

    @property
    def usual_class(self) -> int:
        """The one to show first: the rarer of two, or the commonest of many."""
        return self.rarest if len(self.target.classes) == 2 else int(self.class_shares.argmax())

    @property
    def row_numbers(self) -> NDArray[np.intp]:
        """As the user sees them."""
        return self.table.row_numbers[self.positions] + 1

    def row_numbered(self, text: str) -> int | None:
        text = text.strip().replace(",", "")
        found = np.flatnonzero(
            self.row_numbers == (int(text) if text.isdecimal() and len(text) < 12 else 0)
        )
        return int(found[0]) if len(found) else None

    def values_of(self, column: int) -> NDArray[np.float64]:
        return np.asarray(self.columns.values[column].take(self.columns.codes[column]))

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """The same for rows whose predictors are the same."""
        prints = np.zeros(self.n_rows, np.uint64)
        for column in range(len(self.predictors)):
            values = np.nan_to_num(self.values_of(column), nan=np.inf) + 0.0
            prints = hash_array(prints ^ values.view(np.uint64))
        return prints

    def only(self, chosen: NDArray[np.bool_]) -> Dataset:
        return replace(
            self,
            columns=self.columns._replace(
                codes=np.ascontiguousarray(self.columns.codes[:, chosen])
            ),
            targets=Targets(*(array[chosen] for array in self.targets)),
            positions=self.positions[chosen],
            others=tuple((x, Targets(*(each[chosen] for each in own))) for x, own in self.others),
        )

    def at_stake(
        self, class_weights: ClassWeights | None = None, costs: Costs | None = None
    ) -> Dataset:
        return replace(self, stakes=Stakes.of(self.target, class_weights, costs))

    @property
    def n_rows(self) -> int:
        return len(self.positions)

    @property
    def all_rows(self) -> Rows:
        return np.arange(self.n_rows, dtype=np.uint32)

    def refitted(self, training: Rows, progress: Progress) -> Dataset:
        """With the learning steps fitted to these rows alone. The target stays as it is."""
        if not self.table.learns:
            return self
        frame, fitted = refit(self.table.source, self.table.stages, self.positions[training])
        sources = {}
        for index, predictor in enumerate(self.predictors):
            column = frame[predictor.name].reset_index(drop=True)
            if not _is_same(column, self.table.columns[predictor.name]):
                sources[index] = _as_labels_if_text(column.iloc[self.positions])
        if not sources:
            return replace(self, fitted=fitted)
        predictors, columns = _encode_predictors(sources, progress, self)
        return replace(self, predictors=predictors, columns=columns, fitted=fitted)


def _is_same(first: Series, second: Series) -> bool:
    """pandas overlooks the order of levels."""
    is_nominal = kind_of(first) is Kind.NOMINAL
    return first.equals(second) and (
        not is_nominal or first.cat.categories.equals(second.cat.categories)
    )


def encode(table: Table, question: Question, progress: Progress | None = None) -> Dataset:
    """Raises `InputError` if no tree can answer the question."""
    frame = table.frame
    target, targets, positions, notices = encode_target(table, question)
    _require_predictors(question)
    chosen = [table.columns[name] for name in question.predictors]
    if len(positions) < len(frame):
        chosen = [column.iloc[positions] for column in chosen]
    predictors, columns = _encode_predictors(
        dict(enumerate(map(_as_labels_if_text, chosen))), progress or Progress()
    )
    return Dataset(
        predictors,
        target,
        columns,
        targets,
        positions,
        table,
        for_new_rows([step for stage in table.stages for step in stage.fitted]),
        (*question.notices, *notices),
        question.weight,
        others=encode_others(table, question),
    )


def encode_others(
    table: Table, question: Question, known: Sequence[Target] = ()
) -> tuple[tuple[Target, Targets], ...]:
    """The further targets, on the same rows as the first."""
    return tuple(
        encode_target(table, question.led_by(index), known[index] if known else None)[:2]
        for index in range(len(question.others))
    )


def check_answerable(table: Table, question: Question) -> list[Notice]:
    """Raises as `encode` would, at a fraction of the cost; else says which rows it would drop."""
    notices = encode_target(table, question)[-1]
    encode_others(table, question)
    _require_predictors(question)
    return notices


def _require_predictors(question: Question) -> None:
    if not question.predictors:
        opening = f"No column is left to predict {quoted(question.target)} from."
        raise InputError(" ".join([opening, *map(str, question.notices)]))


def encode_target(
    table: Table, question: Question, known: Target | None = None
) -> tuple[Target, Targets, NDArray[np.intp], list[Notice]]:
    """The target of the rows that can be used, their positions, and what was dropped.

    Test rows take the classes that are `known` from training, and then any of their own.
    """
    name, column = quoted(question.target), table.columns[question.target]
    if known and known.classes:
        answers, classes = _answers_among(column, known)
    else:
        answers, classes = _answers(column, question.task)
    weights = _weights(table, question.weight)
    answered = ~np.isnan(answers)
    if not answered.any():
        raise InputError(f"{name} is empty in every row, so there is nothing to predict.")
    for other, task in question.others:
        answered &= ~np.isnan(_answers(table.columns[other], task)[0])
    any_name = listed([quoted(each) for each in question.targets], 4, "or")
    if not answered.any():
        raise InputError(f"Every row lacks {any_name}. Choose fewer targets.")
    usable = answered & (weights > 0)
    if not usable.any():
        raise InputError(f"No row with a value for {name} has a weight above zero.")
    dropped = {
        f"with no value for {any_name}": int(np.sum(~answered)),
        "whose weight is zero or missing": int(np.sum(answered & ~usable)),
    }
    notices = [Notice(f"Left out {counted(n, 'row')} {why}.") for why, n in dropped.items() if n]
    answers = answers[usable]
    if not known and answers.min() == answers.max():
        only = label_text(classes[int(answers[0])] if classes else float(answers[0]))
        raise InputError(
            f"{name} has only one value, {quoted(only)}, so there is nothing to predict. "
            "Choose another target."
        )
    if np.abs(answers).max() > _LARGEST_TARGET:
        raise InputError(f"{name} holds numbers beyond {_LARGEST_TARGET:g}; rescale it first.")
    zeros = np.zeros(len(answers))
    codes, numbers = (answers, zeros) if classes else (zeros, answers)
    targets = Targets(codes.astype(np.uint32), numbers, weights[usable])
    return Target(question.target, question.task, classes), targets, np.flatnonzero(usable), notices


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
    name, kind = quoted(column.name), kind_of(column)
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
        found = np.unique(numbers[~np.isnan(numbers)])
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(found, numbers))
        are_whole = np.all(np.abs(found) < 2**53) and not np.any(found % 1)
        classes = (found.astype(np.int64) if are_whole else found).tolist()
    else:
        labels = _as_labels_if_text(column)
        codes, classes = codes_of(labels), labels.cat.categories.tolist()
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


def _as_labels_if_text(column: Series) -> Series:
    if kind_of(column) is not Kind.TEXT:
        return column
    labels = column.astype("category")
    return labels.cat.reorder_categories(sorted(labels.cat.categories, key=natural_key))


def _encode_predictors(
    sources: dict[int, Series], progress: Progress, others: Dataset | None = None
) -> tuple[tuple[Predictor, ...], Columns]:
    """The columns at these places; those at the remaining places are copied from `others`."""
    n_rows, n_columns = (
        len(next(iter(sources.values()))),
        len(others.predictors if others else sources),
    )
    sizes = [
        len(c.cat.categories) if kind_of(c) is Kind.NOMINAL else n_rows for c in sources.values()
    ]
    widest = max(*sizes, int(others.columns.facts["size"].max()) if others else 0)
    # Only the part of `values` that is written takes memory.
    columns = Columns(
        np.empty((n_columns, n_rows), np.uint32),
        np.empty((n_columns, widest + 1)),
        np.zeros(n_columns, COLUMN),
    )

    def encode_one(index: int) -> Predictor:
        progress.check()
        if others and index not in sources:
            end = others.columns.facts["size"][index] + 1
            columns.codes[index], columns.facts[index] = (
                others.columns.codes[index],
                others.columns.facts[index],
            )
            columns.values[index, :end] = others.columns.values[index, :end]
            return others.predictors[index]
        source, codes = sources[index], columns.codes[index]
        kind = kind_of(source)
        if kind is Kind.NOMINAL:
            levels = tuple(label_text(label) for label in source.cat.categories.tolist())
            places = codes_of(source)
            codes[:] = places
            codes[places < 0] = len(levels)
            distinct = np.arange(len(levels), dtype=np.float64)
            columns.facts["is_ordered"][index] = source.cat.ordered
        else:
            levels, distinct = (), _rank(as_floats(source), codes)
        _finish_column(columns, index, distinct, KIND_CODES[kind])
        return Predictor(str(source.name), kind, levels, kind is Kind.DATE and has_times(distinct))

    many_cells = columns.codes.size > _CELLS_WORTH_THREADS
    return tuple(map_in_threads(encode_one, range(n_columns), worthwhile=many_cells)), columns


def encode_like(values: NDArray[np.float64], facts: Array) -> Columns:
    """From (column, row) numbers, or places among the levels, with NaN for gaps."""
    facts = facts.copy()
    widest = int(facts["size"][facts["kind"] == LEVELS].max(initial=values.shape[1]))
    columns = Columns(np.empty(values.shape, np.uint32), np.empty((len(facts), widest + 1)), facts)
    for index, (size, kind) in enumerate(facts[["size", "kind"]].tolist()):
        if kind == LEVELS:
            columns.codes[index] = np.nan_to_num(values[index], nan=size)
            _finish_column(columns, index, np.arange(size, dtype=np.float64), kind)
        else:
            _finish_column(columns, index, _rank(values[index], columns.codes[index]), kind)
    return columns


def _finish_column(columns: Columns, index: int, distinct: NDArray[np.float64], kind: int) -> None:
    size = len(distinct)
    columns.values[index, :size] = distinct
    columns.values[index, size] = np.nan
    facts = columns.facts[index]
    facts["size"], facts["kind"], facts["has_gaps"] = size, kind, columns.codes[index].max() == size


def _rank(values: NDArray[np.float64], ranks: Rows) -> NDArray[np.float64]:
    """Write each value's rank among the distinct values, and return those."""
    # numpy's fast sort gives way to a slow one at a NaN; infinity sorts gaps last as well.
    has_gaps = np.count_nonzero(gaps := np.isnan(values))
    values = np.where(gaps, np.inf, values) if has_gaps else np.ascontiguousarray(values)
    order = values.argsort()
    ordered = values.take(order)
    is_new = np.empty(len(values), np.bool_)
    is_new[:1] = False
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    ranks[order] = is_new.cumsum(dtype=np.uint32)
    is_new[:1] = True
    distinct = ordered[is_new]
    return distinct[:-1] if has_gaps else distinct
