"""Model files (.twm)."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.columns import Kind
from workbench.data.habits import Habits
from workbench.data.reading.overrides import Overrides
from workbench.data.schema import Predictor, Target, Task
from workbench.data.stakes import Stakes
from workbench.export.code.steps import predictor_values
from workbench.export.files import check_export_path
from workbench.export.saved.archive import Reader, Record, Writer, reading, require, writing
from workbench.export.saved.tables import read_steps, read_value, write_steps, write_value
from workbench.export.saved.trees import read_policy, read_trees, write_policy, write_trees
from workbench.learners.catalogue import learner_of
from workbench.trees.committee import Committee, Rule
from workbench.trees.members import Member
from workbench.trees.model import Model
from workbench.trees.tree import Tree

MODEL_SUFFIX = ".twm"
_BLANKS = {Kind.NUMERIC: "float64", Kind.DATE: "datetime64[us]"}


def save_model(
    model: Model, path: str | PathLike[str], *, progress: Progress | None = None
) -> Path:
    """With its steps, and no rows."""
    if not isinstance(model, Model):
        raise InputError(f"Only a fitted model can be saved, not {type(model).__name__}.")
    check_export_path(destination := Path(path).expanduser(), [MODEL_SUFFIX])
    with writing(destination, "model", progress or Progress()) as writer:
        writer.index["model"] = write_model(writer, model)
    return destination


def load_model(path: str | PathLike[str], *, progress: Progress | None = None) -> Model:
    """It runs no code from the file. Raises `InputError` if that is damaged or too new."""
    with reading(Path(path).expanduser(), "model", progress or Progress()) as reader:
        return read_model(reader, reader.index["model"])


def write_stakes(stakes: Stakes) -> Record:
    costs = [[*pair, cost] for pair, cost in stakes.costs.items()]
    return {"class_weights": dict(stakes.class_weights), "costs": costs}


def read_stakes(record: Record) -> Stakes:
    costs = {(str(actual), str(said)): float(cost) for actual, said, cost in record["costs"]}
    return Stakes({name: float(x) for name, x in record["class_weights"].items()}, costs)


def write_model(writer: Writer, model: Model) -> Record:
    return {
        "learner": model.learner,
        "settings": write_value(writer, dict(model.settings)),
        "changes": model.changes,
        "predictors": [
            {"name": x.name, "kind": x.kind, "levels": x.levels, "has_times": x.has_times}
            for x in model.predictors
        ],
        "recipe": write_steps(writer, model.recipe),
        "steps": model.steps,
        "source_kinds": dict(model.source_kinds),
        "source_name": model.source_name,
        "habits": asdict(model.habits),
        "markers": model.markers,
        "notices": write_value(writer, model.notices),
        "stakes": write_stakes(model.stakes),
        "targets": [_write_target(writer, each) for each in (model, *model.others)],
    }


def _write_target(writer: Writer, model: Model) -> Record:
    record = {
        "name": model.target.name,
        "classes": write_value(writer, model.target.classes),
        "trees": write_trees(writer, model.trees),
    }
    if committee := model.committee:
        record["committee"] = {
            "rule": committee.rule,
            "weights": list(map(float, committee.weights)),
            "start": committee.start.tolist(),
            "policy": write_policy(committee.policy),
            "tilt": None if committee.tilt is None else committee.tilt.tolist(),
        }
    return record


def read_model(reader: Reader, record: Record) -> Model:
    predictors = tuple(
        Predictor(str(x["name"]), Kind(x["kind"]), _texts(x["levels"]), bool(x["has_times"]))
        for x in record["predictors"]
    )
    (target, body), *others = (_read_target(reader, x, predictors) for x in record["targets"])
    model = Model(
        body,
        predictors,
        target,
        record["learner"],
        read_value(reader, record["settings"]),
        _texts(record["changes"]),
        read_steps(reader, record["recipe"]),
        _texts(record["steps"]),
        {name: Kind(kind) for name, kind in record["source_kinds"].items()},
        str(record["source_name"]),
        _read_habits(record["habits"]),
        None if record["markers"] is None else _texts(record["markers"]),
        read_value(reader, record["notices"]),
        read_stakes(record["stakes"]),
    )
    model = replace(model, others=tuple(replace(model, target=x, body=own) for x, own in others))
    for each in model.others:
        is_alike = len(each.trees) == len(model.trees) and each.n_leaves == model.n_leaves
        require(is_alike, "its targets have different trees")
    _try_out(model)
    return model


def _texts(values: Sequence[object]) -> tuple[str, ...]:
    return tuple(map(str, values))


def _read_habits(record: Record) -> Habits:
    checked = Overrides(**record)
    return Habits(checked.decimal, checked.date_order)


def _read_target(
    reader: Reader, record: Record, predictors: Sequence[Predictor]
) -> tuple[Target, Tree | Committee]:
    classes = read_value(reader, record["classes"])
    target = Target(str(record["name"]), Task.CLASSIFY if classes else Task.REGRESS, tuple(classes))
    if "committee" not in record:
        (tree,) = read_trees(reader, record["trees"], predictors, len(classes))
        return target, tree
    facts = record["committee"]
    rule, start = Rule(facts["rule"]), np.array(facts["start"], np.float64)
    is_sum, weights = rule is Rule.SUM, tuple(map(float, facts["weights"]))
    trees = read_trees(reader, record["trees"], predictors, 0 if is_sum else len(classes))
    members = tuple(map(Member, trees))
    width = 1 if is_sum and len(classes) == 2 else max(len(classes), 1)
    tilt = (
        None if facts["tilt"] is None else np.array(facts["tilt"], np.float64).reshape(len(classes))
    )
    fits = start.shape == (width,) and rule is not (Rule.MEDIAN if classes else Rule.VOTE)
    require(fits and len(weights) == len(members), "its trees do not fit together")
    require(min(weights) > 0 and np.isfinite([*weights, *start]).all(), "a weight is impossible")
    require(tilt is None or (not is_sum and tilt.min() > 0), "a weight is impossible")
    policy = read_policy(facts["policy"], len(classes))
    return target, Committee(rule, members, weights, start, policy, bool(classes), tilt)


def _try_out(model: Model) -> None:
    """So that a fault in its settings or steps shows now, and not when rows are scored."""
    learner_of(model)
    priced = {name for pair in model.stakes.costs for name in pair}
    require(priced <= set(model.target.class_names), "a cost is of no class")
    blanks = {
        name: pd.Series([None], dtype=_BLANKS.get(kind, "str"))
        for name, kind in model.source_kinds.items()
    }
    if blanks:
        model.prepared(pd.DataFrame(blanks))
    if model.recipe:
        predictor_values(model)
