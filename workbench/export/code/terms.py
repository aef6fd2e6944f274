"""A column at some point of the recipe, as an expression over the raw row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.data.columns import Kind
from workbench.data.formulas.values import Sort
from workbench.data.labels import loosely
from workbench.data.new_rows import numbers_among
from workbench.export.code.expressions import (
    FALSE,
    GAP,
    Expr,
    Input,
    Op,
    among,
    any_of,
    call,
    case,
    lookup,
    named,
    unless_gaps,
)

SORTS = {
    Kind.NUMERIC: Sort.NUMBER,
    Kind.DATE: Sort.DATE,
    Kind.NOMINAL: Sort.TEXT,
    Kind.TEXT: Sort.TEXT,
}


class Inexpressible(Exception):
    """The message says what code cannot do as the recipe does."""


@dataclass(frozen=True)
class Term:
    value: Expr
    sort: Sort
    levels: frozenset[str] | None = None
    """Every text that it can be, where that is known."""
    source: Input | None = None
    """The raw column, while the values are still its own."""
    may_be_empty: bool = False
    """Whether it can be text of no characters, which a spreadsheet cannot tell from a gap."""

    @property
    def is_infinite(self) -> Expr:
        """An infinite number is read as a gap, but is not one that a step fills."""
        if self.source is None or self.sort is not Sort.NUMBER:
            return FALSE
        text = Expr(Op.READ, detail=Input(self.source.name, Kind.TEXT))
        return among(named(f"{self.source.name} as text", text), ("inf", "-inf", "Inf", "-Inf"))


def read(source: Input, markers: Sequence[str]) -> Term:
    """`markers` are the values that the user said stand for a gap."""
    value = named(source.name, Expr(Op.READ, detail=source))
    sort = SORTS[source.kind]
    tests = [among(value, markers)] if markers and sort is Sort.TEXT else []
    if sort is Sort.NUMBER:
        tests = [call(Op.EQUAL, value, number) for number in numbers_among(markers)]
    if tests:
        value = named(f"{source.name} known", case([(any_of(tests), GAP)], value))
    return Term(value, sort, source=source)


def translated(name: str, term: Term, table: Mapping[str, str | None], otherwise: Expr) -> Expr:
    """Text looked up as `respelt` does: as it is, or else forgiving case and spaces."""
    if term.source:
        term.source.levels.update(table)
    loose = {key: new for old, new in table.items() if (key := loosely(old))}
    exact = {old: new for old, new in table.items() if loose.get(loosely(old), "") != new}
    folded = named(f"{name} folded", Expr(Op.FOLD, (term.value,), tuple(table)))
    return lookup(term.value, exact, lookup(folded, loose, otherwise))


def as_text(name: str, term: Term) -> Term:
    """As `retyped` writes it."""
    if term.sort is Sort.DATE:
        raise Inexpressible("writes dates as text")
    if term.sort is Sort.TRUTH:
        words = case([(call(Op.ABOVE, term.value, 0), "yes")], "no")
        return Term(
            named(name, unless_gaps([term.value], words)), Sort.TEXT, frozenset(("no", "yes"))
        )
    text = call(Op.TRIM if term.sort is Sort.TEXT else Op.WRITTEN, term.value)
    written = named(name, unless_gaps([term.value], text))
    return Term(without_empty(name, written) if term.sort is Sort.TEXT else written, Sort.TEXT)


def without_empty(name: str, text: Expr) -> Expr:
    return named(name, case([(among(text, [""]), GAP)], text))
