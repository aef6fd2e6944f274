"""The recipe as expressions."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from workbench.core.wording import quoted
from workbench.data.columns import Kind
from workbench.data.formulas.values import Sort, value_of
from workbench.data.recipe import Step
from workbench.data.schema import Predictor, label_text
from workbench.data.steps import (
    Compute,
    CutIntoBands,
    DateParts,
    EditLevels,
    Remove,
    Rename,
    Retype,
)
from workbench.data.steps.gaps import FillWith
from workbench.export.code.dates import parts_of_date
from workbench.export.code.expressions import (
    GAP,
    Expr,
    Input,
    Op,
    call,
    case,
    constant,
    is_gap,
    named,
    unless_gaps,
)
from workbench.export.code.formulas import computed
from workbench.export.code.terms import SORTS, Inexpressible, Term, as_text, read, translated
from workbench.trees.model import Model

_SAMPLE_DAYS = pd.DataFrame({"day": pd.to_datetime(["2001-01-15"])})


def predictor_values(model: Model) -> list[Expr]:
    """What the tree sees of each predictor: a number, one of its levels, or a gap."""
    kinds = {each.name: each.kind for each in model.predictors} | dict(model.source_kinds)
    columns = {name: read(Input(name, kind), model.markers or ()) for name, kind in kinds.items()}
    for step in model.recipe:
        columns |= dict(_made_by(step, columns))
    return [_matched(each, columns[each.name]) for each in model.predictors]


def _matched(predictor: Predictor, term: Term) -> Expr:
    name = predictor.name
    if term.value.op is Op.REFUSED:
        return term.value
    if term.sort is not SORTS[predictor.kind]:
        return Expr(Op.REFUSED, detail=f"the step that makes {quoted(name)} reads text as dates")
    if term.sort is not Sort.TEXT or (term.levels and term.levels <= set(predictor.levels)):
        return term.value
    return named(f"{name} category", translated(name, term, {x: x for x in predictor.levels}, GAP))


def _made_by(step: Step, columns: dict[str, Term]) -> Iterator[tuple[str, Term]]:
    """The columns that a step adds or changes. Those that it removes are just never read."""
    if isinstance(step, Rename):
        yield str(step.name), columns[step.columns[0]]
    elif isinstance(step, DateParts):
        for name in step.columns:
            yield from _date_parts(step, name, columns[name])
    elif not isinstance(step, Remove):
        for name in [str(step.name)] if isinstance(step, Compute) else step.columns:
            yield name, _changed_or_refused(step, name, columns)


def _changed_or_refused(step: Step, name: str, columns: dict[str, Term]) -> Term:
    operands = [columns[each] for each in (step.reads if isinstance(step, Compute) else [name])]
    if refused := [each for each in operands if each.value.op is Op.REFUSED]:
        return refused[0]
    try:
        if isinstance(step, Compute):
            return computed(name, str(step.formula), columns)
        return _changed(step, name, columns[name])
    except Inexpressible as cause:
        return Term(Expr(Op.REFUSED, detail=f"the step {quoted(step)} {cause}"), Sort.TEXT)


def _changed(step: Step, name: str, term: Term) -> Term:
    match step:
        case FillWith():
            return _filled(step, name, term)
        case CutIntoBands():
            limits = (Expr(Op.LIMIT, detail=float(limit)) for limit in step.limits)
            tests = (call(Op.AT_MOST, term.value, limit) for limit in limits)
            band = case(zip(tests, step.labels, strict=False), step.labels[-1])
            value = named(f"{name} band", unless_gaps([term.value], band))
            return Term(value, Sort.TEXT, frozenset(step.labels))
        case EditLevels():
            table = {old: new.strip() or None for old, new in step.names}
            edited = translated(name, term, table, constant(step.rest or term.value))
            return Term(named(f"{name} edited", unless_gaps([term.value], edited)), Sort.TEXT)
        case Retype():
            return _retyped(Kind(step.kind), name, term)
    raise Inexpressible("has no expression")


def _filled(step: FillWith, name: str, term: Term) -> Term:
    levels = term.levels and term.levels | {str(step.value)}
    if term.sort is Sort.TEXT:
        filling = constant(label_text(step.value))
    elif term.sort is Sort.DATE:
        filling = Expr(Op.MOMENT, detail=float(value_of(pd.Series([step.value])).data[0]))
    else:
        filling = constant(float(step.value))
    value = case([(term.is_infinite, GAP), (is_gap(term.value), filling)], term.value)
    return replace(term, value=named(f"{name} filled", value), levels=levels)


def _retyped(kind: Kind, name: str, term: Term) -> Term:
    if SORTS[kind] is Sort.TEXT:
        return as_text(f"{name} as text", term)
    if SORTS[kind] is term.sort:
        return term
    raise Inexpressible("guesses how the cells are written")


def _date_parts(step: DateParts, name: str, term: Term) -> Iterator[tuple[str, Term]]:
    numbers = parts_of_date(name, term.value)
    # The step itself is asked what it calls the months and the rest.
    samples = step.with_options(columns=("day",)).apply(_SAMPLE_DAYS)
    for part in step.parts:
        made = f"{name} ({part})"
        sample = samples[f"day ({part})"]
        if term.value.op is Op.REFUSED:
            yield made, term
        elif isinstance(sample.dtype, pd.CategoricalDtype):
            levels = sample.cat.categories.tolist()
            places = enumerate(levels, start=part != "weekday")
            label = case((call(Op.AT_MOST, numbers[part], int(at)), level) for at, level in places)
            yield made, Term(named(made, label), Sort.TEXT, frozenset(levels))
        else:
            yield made, Term(numbers[part], Sort.NUMBER)
