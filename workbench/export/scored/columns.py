"""The columns of a scored file: its own as they were typed, and those that scoring adds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Floats, Indices, Mask
from workbench.core.progress import Progress
from workbench.core.wording import names_apart, percent, rounded, shortened
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Columns
from workbench.data.labels import loosely
from workbench.data.reading.as_typed import TypedFile
from workbench.data.reading.grid import Cells
from workbench.data.schema import write_number
from workbench.data.texts import TEXT, Texts, matches
from workbench.export.xlsx import LONGEST_TEXT, date_form, sheet_numbers
from workbench.trees.model import Model
from workbench.trees.routing import arrivals
from workbench.trees.words import rules_of

BLENDED = " (blended; the heaviest leaf)"
_RULES_A_REPORT = 200
_MOST_FLAGGED = 5
# What a workbook can hold as a value and still show as it was typed: no units, no leading zeros.
_PLAIN = {
    Kind.NUMERIC: r"^-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)*(?:[eE][-+]?\d+)?$",
    Kind.DATE: r"^\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::[\d.]+)?)?$",
}


@dataclass(frozen=True, eq=False)
class Own:
    """One of the file's columns."""

    cells: Cells
    typed: Series | None
    """Its numbers or dates, if it has them."""

    @property
    def is_number(self) -> bool:
        return self.typed is not None and kind_of(self.typed) is Kind.NUMERIC

    @cached_property
    def date_form(self) -> str:
        has_numbers = self.cells.stored is not None and self.cells.stored.any()
        return "" if self.typed is None or has_numbers else date_form(self.typed)

    def text(self, rows: slice, decimal: str = ".") -> Texts:
        text = self.cells.text[rows]
        stored = self.cells.stored
        if stored is None or decimal == ".":
            return text
        return pc.if_else(stored[rows], pc.replace_substring(text, ".", decimal), text)

    def are_numbers(self, rows: slice) -> Mask:
        is_read = self.typed.iloc[rows].notna() if self.typed is not None else False
        is_stored = False if self.cells.stored is None else self.cells.stored[rows]
        return np.broadcast_to(np.asarray(is_read) | is_stored, len(self.cells.text[rows]))

    def values(self, rows: slice) -> Floats:
        """For a workbook; NaN where the cell is to be text."""
        text = self.cells.text[rows]
        stored = self.cells.stored
        values = np.full(len(text), np.nan)
        if stored is not None and not self.date_form:
            values[stored[rows]] = text.filter(stored[rows]).cast(pa.float64())
        elif self.typed is not None:
            is_plain = matches(text, _PLAIN[kind_of(self.typed)])
            values[is_plain] = sheet_numbers(self.typed.iloc[rows])[is_plain]
        return values


@dataclass(frozen=True, eq=False)
class Numbers:
    numbers: Floats
    form: Callable[[float], str]
    """For showing one; files get them in full."""
    is_number = True
    date_form = ""

    def brief(self, row: int) -> str:
        return self.form(float(self.numbers[row]))

    def text(self, rows: slice, decimal: str = ".") -> Texts:
        text = pa.array(self.numbers[rows]).cast(TEXT)
        return text if decimal == "." else pc.replace_substring(text, ".", decimal)

    def are_numbers(self, rows: slice) -> Mask:
        return np.ones(len(self.numbers[rows]), bool)

    def values(self, rows: slice) -> Floats:
        return self.numbers[rows]


@dataclass(frozen=True, eq=False)
class Labels:
    """Each text is held once, however many rows have it."""

    codes: Indices
    labels: Texts
    is_number = False
    date_form = ""

    @classmethod
    def of(cls, codes: Indices, labels: Sequence[str | None]) -> Labels:
        return cls(codes, pa.array(labels, TEXT))

    def text(self, rows: slice, decimal: str = ".") -> Texts:
        return self.labels.take(self.codes[rows])

    def are_numbers(self, rows: slice) -> Mask:
        return np.zeros(len(self.codes[rows]), bool)

    def values(self, rows: slice) -> Floats:
        return np.full(len(self.codes[rows]), np.nan)


Output = Own | Numbers | Labels


def own_columns(file: TypedFile, categories: Iterable[str]) -> dict[str, Output]:
    """The `categories` are labels to the model, even if they look like numbers."""
    valued = {
        name: column for name, column in file.table.columns.items() if kind_of(column) in _PLAIN
    }
    for name in categories:
        valued.pop(name, None)
    return {name: Own(cells, valued.get(name)) for name, cells in file.cells.items()}


def answer_columns(model: Model, answers: Floats, *, is_alone: bool) -> list[tuple[str, Output]]:
    """For one target. Among several, the names say which."""
    target = model.target
    name = "prediction" if is_alone else f"prediction of {target.name}"
    if not target.classes:
        return [
            (name, Numbers(answers[:, 0], partial(rounded, digits=4, beside=np.abs(answers).max())))
        ]
    choices = model.policy.choose(answers)
    prediction: Output = Labels.of(choices, target.class_names)
    if all(type(label) in (int, float) and abs(label) < 1e10 for label in target.classes):
        prediction = Numbers(np.array(target.classes, np.float64)[choices], write_number)
    opening = "probability of" if is_alone else f"probability that {target.name} is"
    return [(name, prediction)] + [
        (f"{opening} {label}", Numbers(shares, partial(percent, decimals=1)))
        for label, shares in zip(target.class_names, answers.T, strict=True)
    ]


def rule_column(model: Model, columns: Columns, rows: Rows, progress: Progress) -> Labels:
    """Each rule is worked out once, and only for the leaves that are reached."""
    nodes, is_blended = _heaviest_leaves(model, columns, rows, progress)
    reached, places = np.unique(nodes, return_inverse=True)
    rules = []
    for done, text in enumerate(rules_of(model, reached.tolist())):
        if done % _RULES_A_REPORT == 0:
            progress.report(done / len(reached), "Writing the rules")
        rules.append(shortened(text, LONGEST_TEXT - len(BLENDED)))
    marked = [each + BLENDED for each in rules] if is_blended.any() else []
    return Labels.of(places + len(rules) * is_blended, rules + marked)


def _heaviest_leaves(
    model: Model, columns: Columns, rows: Rows, progress: Progress
) -> tuple[Indices, Mask]:
    """Where most of each row ends, and whether some of it ends elsewhere."""
    nodes, is_blended = np.empty(len(rows), np.intp), np.empty(len(rows), bool)
    for batch in arrivals(model.tree, columns, rows, progress):
        here, starts, counts = np.unique(batch["row"], return_index=True, return_counts=True)
        order = np.lexsort((-batch["share"], batch["row"]))
        nodes[here] = batch["node"][order[starts]]
        is_blended[here] = counts > 1
    return nodes, is_blended


def flag_column(
    faults: Mapping[str, Mapping[str, Mask]], n_rows: int, progress: Progress
) -> Labels:
    """'unseen: Colour; missing: Age, Fare', from each fault's rows by column. Code 0 is none."""
    codes = np.zeros(n_rows, np.intp)
    n_named = np.zeros(n_rows, np.intp)
    labels = [""]
    for fault, by_column in faults.items():
        first_of_fault = len(labels)
        for name, is_hit in by_column.items():
            progress.check()
            n_named += is_hit
            for chosen, words in (
                (is_hit & (n_named <= _MOST_FLAGGED), name),
                (is_hit & (n_named == _MOST_FLAGGED + 1), "…"),
            ):
                before, places = np.unique(codes[chosen], return_inverse=True)
                codes[chosen] = len(labels) + places
                for code in before.tolist():
                    joint = ", " if code >= first_of_fault else f"{'; ' * bool(code)}{fault}: "
                    labels.append(f"{labels[code]}{joint}{words}")
    return Labels.of(codes, [label or None for label in labels])


def named_apart(added: Sequence[tuple[str, Output]], own: Iterable[str]) -> dict[str, Output]:
    """'prediction (2)' where the file has a 'Prediction' already."""
    names = names_apart((name for name, _ in added), own, loosely)
    return {name: column for name, (_, column) in zip(names, added, strict=True)}
