"""A table and a question, encoded once for the kernels."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.kernels.layout import Columns, Targets
from workbench.data.labels import as_labels_if_text
from workbench.data.notices import Notice
from workbench.data.predictors import Encoded, encode_predictors, values_at
from workbench.data.question import Question
from workbench.data.recipe import Step, for_new_rows, refit
from workbench.data.schema import Goal, Predictor, Target
from workbench.data.stakes import ClassWeights, Costs, Stakes
from workbench.data.table import Table
from workbench.data.targets import encode_others, encode_target

Rows = NDArray[np.uint32]

_FEWEST_ROWS_OF_A_CLASS = 5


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
        return values_at(self.columns, column, slice(None))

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
                sources[index] = as_labels_if_text(column.iloc[self.positions])
        if not sources:
            return replace(self, fitted=fitted)
        earlier = Encoded(self.predictors, self.columns)
        predictors, columns = encode_predictors(sources, progress, earlier)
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
    predictors, columns = encode_predictors(
        dict(enumerate(map(as_labels_if_text, chosen))), progress or Progress()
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
