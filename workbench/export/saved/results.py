"""Test plans and their results. The folds and held-out answers are kept, not worked out anew."""

from dataclasses import astuple, replace
from datetime import datetime

import numpy as np

from workbench.data.dataset import Dataset, Rows
from workbench.data.new_rows import encode_other
from workbench.evaluation.comparison import Comparison, Milestone, Result
from workbench.evaluation.forecasts import Forecasts, Shape
from workbench.evaluation.plans import UNUSED, Plan
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import score_baseline
from workbench.evaluation.search import Tuned
from workbench.evaluation.shaped import Shaped
from workbench.export.saved.archive import Reader, Record, Writer, require
from workbench.export.saved.models import read_model, read_stakes, write_model, write_stakes
from workbench.export.saved.tables import read_table, read_value, write_table, write_value
from workbench.learners.base import Learner
from workbench.learners.catalogue import described_by
from workbench.learners.greedy import TreeLearner
from workbench.trees.model import Model


def write_learner(writer: Writer, learner: Learner) -> Record:
    if isinstance(learner, Tuned):
        return {"tuned": write_learner(writer, learner.base), "decision": learner.settings()}
    if isinstance(learner, Shaped):
        model, rows = write_model(writer, learner.model), writer.array(learner.rows, "i4")
        return {"by_hand": model, "rows": rows, "decision": learner.settings()}
    given = learner.validation_rows if isinstance(learner, TreeLearner) else None
    settings = write_value(writer, learner.described())
    return {"settings": settings, "validation_rows": given and write_table(writer, given)}


def read_learner(reader: Reader, record: Record, dataset: Dataset | None = None) -> Learner:
    if "tuned" in record:
        return Tuned(read_learner(reader, record["tuned"]), **record["decision"])
    if "by_hand" in record:
        assert dataset
        model = read_model_of(reader, record["by_hand"], dataset)
        return Shaped(model, _read_rows(reader, record["rows"], dataset), **record["decision"])
    learner, given = described_by(read_value(reader, record["settings"])), record["validation_rows"]
    return learner.with_options(validation_rows=read_table(reader, given)) if given else learner


def read_model_of(reader: Reader, record: Record, dataset: Dataset) -> Model:
    """It will be run on the dataset's own columns, without matching them."""
    model = read_model(reader, record)
    targets = [each.target for each in (model, *model.others)]
    fits = model.predictors == dataset.predictors and targets == [x for x, _ in dataset.all_targets]
    require(fits, "a result is not of its table")
    return model


def _read_rows(reader: Reader, name: str, dataset: Dataset) -> Rows:
    rows = reader.array(name, "i4")
    require(len(rows) and rows.min() >= 0 and rows.max() < dataset.n_rows, "a row does not exist")
    return rows.astype(np.uint32)


def write_plan(writer: Writer, plan: Plan) -> Record:
    groups, test = plan.dataset.groups, plan.test
    record = {
        "folds": writer.array(plan.folds, "i4"),
        "n_folds": plan.n_folds,
        "words": plan.words,
        "notices": write_value(writer, plan.notices),
        "groups": None if groups is None else writer.array(groups, "i4"),
        "stakes": write_stakes(plan.dataset.stakes),
        "draws_tested_tree": plan.refitted is not None,
        "is_optimistic": plan.is_optimistic,
        "test": None if test is None else "training rows",
    }
    if test and test.table is not plan.dataset.table:
        positions = writer.array(test.positions, "i4")
        record["test"] = {"table": write_table(writer, test.table), "positions": positions}
    return record


def read_plan(reader: Reader, record: Record, dataset: Dataset) -> Plan:
    stakes, n_folds = read_stakes(record["stakes"]), int(record["n_folds"])
    dataset = dataset.at_stake(stakes.class_weights, stakes.costs or None)
    if record["groups"]:
        groups = reader.array(record["groups"], "i4").astype(np.intp).reshape(dataset.n_rows)
        require((groups >= 0) & (groups < dataset.n_rows), "a group does not exist")
        dataset = replace(dataset, groups=groups)
    folds = reader.array(record["folds"], "i4").astype(np.intp).reshape(-1, dataset.n_rows)
    is_sound = 1 <= n_folds <= dataset.n_rows and folds.min() >= UNUSED and folds.max() < n_folds
    require(is_sound, "a fold does not exist")
    test = dataset if record["test"] else None
    if isinstance(record["test"], dict):
        # The rows were saved as the steps had prepared them.
        table = read_table(reader, record["test"]["table"])
        test = replace(
            encode_other(replace(dataset, fitted=()), table, "test"), fitted=dataset.fitted
        )
        test = test.only(np.isin(test.positions, reader.array(record["test"]["positions"], "i4")))
    notices, is_optimistic = read_value(reader, record["notices"]), bool(record["is_optimistic"])
    plan = Plan(dataset, folds, n_folds, str(record["words"]), notices, test, None, is_optimistic)
    if record["draws_tested_tree"]:
        return replace(plan, refitted=dataset.refitted(plan.training_rows(0), reader.progress))
    return plan


def write_comparison(writer: Writer, comparison: Comparison) -> Record:
    """Without the results that were never finished."""
    finished = [each for each in comparison.results if each.scores or each.refusal]
    results = [_write_result(writer, each) for each in finished]
    return {"plan": write_plan(writer, comparison.plan), "results": results}


def read_comparison(reader: Reader, record: Record, dataset: Dataset) -> Comparison:
    plan = read_plan(reader, record["plan"], dataset)
    results = tuple(_read_result(reader, each, plan) for each in record["results"])
    return Comparison(plan, score_baseline(plan), results)


def _write_result(writer: Writer, result: Result) -> Record:
    record = {"name": result.name, "learner": write_learner(writer, result.learner)}
    if not result.model or not result.scores:
        return record | {"refusal": result.refusal}
    return record | {
        "model": write_model(writer, result.model),
        "seconds": result.seconds,
        "is_renamed": result.is_renamed,
        "begun": result.begun.isoformat(),
        "rows": None if result.rows is None else writer.array(result.rows, "i4"),
        "milestones": write_value(writer, [astuple(each) for each in result.milestones]),
        "forecasts": [
            _write_forecasts(writer, each.forecasts) for each in result.scores.per_target.values()
        ],
    }


def _write_forecasts(writer: Writer, forecasts: Forecasts) -> Record:
    trials = [
        [each.n_leaves, each.root.tolist(), [sorted(level) for level in each.top_columns]]
        for each in forecasts.shapes
    ]
    return {"answers": writer.array(forecasts.answers, "f8"), "trials": trials}


def _read_result(reader: Reader, record: Record, judged: Plan) -> Result:
    name, learner = str(record["name"]), read_learner(reader, record["learner"], judged.drawn)
    if "refusal" in record:
        return Result(name, learner, str(record["refusal"]))
    model = read_model_of(reader, record["model"], judged.drawn)
    plan = judged.at_stake(model.stakes)
    parts = zip((model, *model.others), (plan, *plan.others), record["forecasts"], strict=True)
    first, *others = (
        Scores(_read_forecasts(reader, saved, own), each.policy, own.dataset)
        for each, own, saved in parts
    )
    return Result(
        name,
        learner,
        None,
        model,
        float(record["seconds"]),
        replace(first, others=tuple(others)).judged_by(judged.dataset),
        bool(record["is_renamed"]),
        datetime.fromisoformat(record["begun"]),
        record["rows"] and _read_rows(reader, record["rows"], judged.drawn),
        tuple(Milestone(*each) for each in read_value(reader, record["milestones"])),
    )


def _read_forecasts(reader: Reader, record: Record, plan: Plan) -> Forecasts:
    width = len(plan.tested.target.classes) or 1
    answers = reader.array(record["answers"], "f8").reshape(len(plan.rows), width)
    shapes = tuple(
        Shape(int(n_leaves), np.array(root, float).reshape(width), tuple(map(frozenset, levels)))
        for n_leaves, root, levels in record["trials"]
    )
    require(len(shapes) == plan.n_trials and np.isfinite(answers).all(), "answers are missing")
    return Forecasts(plan, answers, shapes)
