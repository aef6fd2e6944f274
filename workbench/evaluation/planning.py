"""From options to a plan, or to the reason that the data allows none."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.core.arrays import Indices
from workbench.core.errors import InputError
from workbench.core.limits import MAX_CELLS, MAX_ROWS_LEFT_OUT_IN_TURN
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, quoted, shortened
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.dataset import Dataset
from workbench.data.folds import deal_folds, hold_out
from workbench.data.new_rows import encode_other
from workbench.data.notices import Notice
from workbench.data.overlap import repeated_rows
from workbench.data.question import existing_column
from workbench.data.reading import read_table
from workbench.data.schema import Predictor, as_floats, has_times
from workbench.data.table import Table
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.plans import TRAINING, UNUSED, Plan


def make_plan(
    dataset: Dataset, options: PlanOptions | None = None, progress: Progress | None = None
) -> Plan:
    options, progress = options or PlanOptions(), progress or Progress()
    if options.plan == "file":
        return plan_on(dataset, _read_test(options, progress))
    if options.plan == "training":
        return replace(
            _without_folds(dataset, dataset, "the training rows (optimistic)"), is_optimistic=True
        )
    _check_size(dataset, options.repeats if options.applies("repeats") else 1)
    makers = {
        "folds": _in_folds,
        "leave-one-out": _leaving_one_out,
        "groups": _in_groups,
        "split": _split,
        "time": _by_time,
    }
    plan = makers[options.plan](dataset, options)
    if plan.n_trials == 1 and not options.regrow:
        plan = replace(plan, refitted=dataset.refitted(plan.training_rows(0), progress))
    return replace(plan, notices=(*plan.notices, *_scarce_classes(plan)))


def plan_on(dataset: Dataset, rows: Table | pd.DataFrame) -> Plan:
    """Testing on other rows."""
    test = encode_other(dataset, rows, "test")
    repeated = repeated_rows(test, dataset)
    notices = list(test.notices)
    if is_same := bool(repeated.all()):
        notices.append(Notice("The test rows are training rows, so the scores are optimistic."))
    elif repeated.any():
        count = counted(int(repeated.sum()), "test row")
        test = test.only(~repeated)
        notices.append(Notice(f"Left out {count}, found among the training rows too."))
    words = f"{counted(test.n_rows, 'row')} of {shortened(test.table.name, 60) or 'test data'}"
    plan = _without_folds(dataset, test, words)
    return replace(plan, notices=tuple(notices), is_optimistic=is_same)


def plan_given(dataset: Dataset, folds: ArrayLike) -> Plan:
    """From a fold label for each row of the table."""
    labels = np.asarray(folds)
    if labels.shape != (len(dataset.table.frame),) or pd.isna(labels).any():
        raise InputError(
            "The folds must be a whole number, or a fold number for each of the table’s "
            f"{counted(len(dataset.table.frame), 'row')}."
        )
    distinct, numbers = np.unique(labels[dataset.positions], return_inverse=True)
    if len(distinct) < 2:
        raise InputError("Cross-validation needs at least 2 folds, and all rows are in one.")
    return Plan(dataset, numbers[None], len(distinct), f"{len(distinct)} given folds")


def _check_size(dataset: Dataset, repeats: int) -> None:
    if (cells := dataset.n_rows * repeats * max(len(dataset.target.classes), 1)) > MAX_CELLS:
        raise InputError(
            f"This test would keep {cells:,} answers (rows × repeats × classes); the limit is "
            f"{MAX_CELLS:,}."
        )


def _without_folds(dataset: Dataset, test: Dataset, words: str) -> Plan:
    return Plan(dataset, np.full((1, dataset.n_rows), TRAINING), 1, words, test=test)


def _read_test(options: PlanOptions, progress: Progress) -> Table:
    if options.test is None:
        raise InputError("Choose the file to test on.")
    return read_table(Path(options.test).expanduser(), sheet=options.test_sheet, progress=progress)


def _dealt(dataset: Dataset, options: PlanOptions, units: int, unit: str) -> Plan:
    n_folds = min(options.folds, units)
    notices = []
    if n_folds < options.folds:
        text = f"{units:,} {unit} cannot fill {options.folds} folds, so each is held out in turn."
        notices.append(Notice(text))
    repeats = 1 if n_folds == units else options.repeats  # Dealing again would change nothing.
    seeds = range(options.seed, options.seed + repeats)
    folds = np.array([deal_folds(dataset, dataset.all_rows, n_folds, seed) for seed in seeds])
    words = str(PlanOptions(folds=n_folds, repeats=repeats))
    return Plan(dataset, folds, n_folds, words, tuple(notices))


def _in_folds(dataset: Dataset, options: PlanOptions) -> Plan:
    return _dealt(dataset, options, dataset.n_rows, "rows")


def _leaving_one_out(dataset: Dataset, options: PlanOptions) -> Plan:
    if dataset.n_rows > MAX_ROWS_LEFT_OUT_IN_TURN:
        raise InputError(
            f"Leaving one out would grow {dataset.n_rows:,} trees for each learner; the limit is "
            f"{MAX_ROWS_LEFT_OUT_IN_TURN:,} rows. Cross-validation does as well at this size."
        )
    return Plan(dataset, np.arange(dataset.n_rows)[None], dataset.n_rows, str(options))


def _column(dataset: Dataset, name: str | None, purpose: str) -> Series:
    if name is None:
        raise InputError(f"Choose the column that {purpose}.")
    name = existing_column(dataset.table, name)
    if name == dataset.target.name:
        raise InputError(f"{quoted(name)} is the target; choose another column that {purpose}.")
    return dataset.table.columns[name].iloc[dataset.positions]


def _in_groups(dataset: Dataset, options: PlanOptions) -> Plan:
    column = _column(dataset, options.group, "says which rows belong together")
    groups, found = pd.factorize(column)
    name = quoted(column.name)
    if len(found) < 2:
        raise InputError(f"{name} has fewer than two values, so no group can be held out.")
    n_alone = int(np.count_nonzero(groups < 0))
    notices = []
    groups[groups < 0] = len(found) + np.arange(n_alone)
    if n_alone:
        notices.append(f"With no {name}, {counted(n_alone, 'row')} count as a group each.")
    if any(each.name == column.name for each in dataset.predictors):
        notices.append(f"{name} is a predictor too, but tells nothing about a group never seen.")
    plan = _dealt(replace(dataset, groups=groups), options, len(found) + n_alone, "groups")
    words = f"{plan.words} that keeps each {name} together"
    return replace(plan, words=words, notices=(*plan.notices, *map(Notice, notices)))


def _split(dataset: Dataset, options: PlanOptions) -> Plan:
    if options.group is not None:
        dataset = _in_groups(dataset, options).dataset
    seeds = range(options.seed, options.seed + options.repeats)
    share = options.test_percent / 100
    held = np.array([hold_out(dataset, dataset.all_rows, share, seed) for seed in seeds])
    words = f"holding out {counted(held[0].sum(), 'row')} ({options.test_percent:g}%)"
    words += f" in whole groups of {quoted(options.group)}" * (options.group is not None)
    words += f", {options.repeats} times" * (options.repeats > 1)
    return Plan(dataset, np.where(held, 0, TRAINING), 1, words)


def _by_time(dataset: Dataset, options: PlanOptions) -> Plan:
    column = _column(dataset, options.time, "puts the rows in order of time")
    name = quoted(column.name)
    kind = kind_of(column)
    if kind not in (Kind.DATE, Kind.NUMERIC):
        raise InputError(f"{name} holds neither dates nor numbers, so it cannot order the rows.")
    times = as_floats(column)
    moments, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    if len(moments) < 2:
        raise InputError(f"{name} has fewer than two values, so no row is later than another.")
    # Rows of one moment stay on one side.
    later = 1 - np.cumsum(counts[:-1]) / counts.sum()
    first = moments[1 + np.abs(later - options.test_percent / 100).argmin()]
    folds: Indices = np.select([times >= first, times < first], [0, TRAINING], UNUSED)
    start = Predictor("", kind, has_times=kind is Kind.DATE and has_times(moments)).write(first)
    words = f"holding out the {counted(np.sum(folds == 0), 'row')} with {name} from {start} on"
    undated = int(np.sum(folds == UNUSED))
    notices = [Notice(f"The test leaves out {counted(undated, 'row')} with no {name}.")]
    return Plan(dataset, folds[None], 1, words, tuple(notices[: bool(undated)]))


def _scarce_classes(plan: Plan) -> list[Notice]:
    names, classes = plan.dataset.target.class_names, plan.dataset.targets.classes
    if not names or plan.leaves_one_out:
        return []
    counts = np.bincount(classes, minlength=len(names))
    if plan.n_folds > 1:
        kinds = {f"Too few rows to be in each of {plan.n_folds} folds": counts < plan.n_folds}
    else:
        kinds = {
            f"Not among the {side} rows": np.bincount(classes[rows], minlength=len(names)) == 0
            for side, rows in (("training", plan.training_rows(0)), ("test", plan.rows))
        }
    return [
        Notice(f"{what}: {listed(found, 4)}.")
        for what, applies in kinds.items()
        if (
            found := [
                f"{quoted(shortened(names[label], 40))} ({counted(counts[label], 'row')})"
                for label in np.flatnonzero(applies & (counts > 0))
            ]
        )
    ]
