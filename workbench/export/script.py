"""A result as the Python script that gives it again."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.options import Configurable
from workbench.data.reading_options import ReadingOptions
from workbench.data.recipe import Step
from workbench.data.steps import AppendRows
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.search import Tuned

_WIDEST = 96


def script_for(
    result: Result,
    comparison: Comparison,
    reading: ReadingOptions,
    task: str | None,
    testing: PlanOptions,
) -> str:
    """`task` is as the user chose it, if at all."""
    dataset, model = comparison.plan.dataset, result.model
    table = dataset.table
    if not (model and result.scores):
        raise InputError("A script repeats the test too, and this tree has not been tested.")
    if not result.learner.can_relearn:
        raise InputError("No script grows a tree that was shaped by hand. Save the model instead.")
    if not table.path or not table.path.is_file():
        raise InputError(
            "A script reads the table’s file, and there is none. Save the table first."
        )
    overrides = reading.with_options(sheet=table.sheet).arguments()
    overrides = {name: value for name, value in overrides.items() if value not in (None, {})}
    targets = [target.name for target, _ in dataset.all_targets]
    question = {
        "target": targets if dataset.others else targets[0],
        "task": task,
        "predictors": [each.name for each in dataset.predictors],
        "weight": dataset.weight,
        "class_weights": dict(model.stakes.class_weights),
        "costs": dict(model.stakes.costs),
    }
    plan = _arguments(testing.changed())
    lines = [
        _call("table = wb.read_table", [_literal(str(table.path)), *_arguments(overrides)]),
        *map(_step, table.recipe),
        f"learner = {_literal(result.learner)}",
        _call("question = dict", _arguments({n: x for n, x in question.items() if x})),
        "",
        _call("scores = wb.evaluate", ["learner", "table", "**question", *plan]),
        "model = scores.model"
        if comparison.plan.refitted
        else "model = learner.fit(table, **question)",
        "print(model, scores)",
    ]
    imports = ["import pandas as pd"] * any("pd.Timestamp(" in line for line in lines)
    return "\n".join([*imports, "import workbench as wb", "", *lines, ""])


def _step(step: Step) -> str:
    if isinstance(step, AppendRows):
        return f"table = table.then(wb.steps.AppendRows.from_file({str(step.other.path)!r}, table))"
    return f"table = table.then({_literal(step)})"


def _call(opening: str, arguments: list[str]) -> str:
    if len(line := f"{opening}({', '.join(arguments)})") <= _WIDEST:
        return line
    return "\n".join([f"{opening}(", *(f"    {each}," for each in arguments), ")"])


def _arguments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: Any) -> str:
    if isinstance(value, Configurable):
        home = "wb.steps" if isinstance(value, Step) else "wb"
        return f"{home}.{type(value).__name__}({', '.join(_given(value))})"
    if isinstance(value, np.datetime64 | datetime) or value is pd.NaT:
        return f"pd.Timestamp({str(pd.Timestamp(value))!r})"
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({repr(value)!r})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return repr(str(value) if isinstance(value, str) else value)


def _given(configured: Configurable) -> Iterator[str]:
    if isinstance(configured, Tuned):
        yield _literal(configured.base)
    for each in fields(configured):
        value = getattr(configured, each.name)
        is_base = isinstance(configured, Tuned) and each.name == "base"
        if each.init and each.repr and not is_base and value != each.default:
            yield f"{each.name}={_literal(value)}"
