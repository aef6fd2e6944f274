"""Seconds for each feature in Python, on each shape of table. A dash was refused or not tried."""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd
from shapes import ROWS, SHAPES, mixed
from timing import Run, measure, print_head, print_row

import workbench as wb
from workbench.learners.catalogue import ENSEMBLES, LEARNERS

Features = Iterator[tuple[str, Callable[[], object]]]
steps = wb.steps
STEPS = [
    steps.Remove(columns="x0"),
    steps.Rename(columns="x0", name="amount"),
    steps.Retype(columns="x0"),
    steps.EditLevels(columns="kind", names=(("kind 1", "kind 2"),)),
    steps.GroupRare(columns="kind"),
    steps.FillGaps(columns=("x0", "kind")),
    steps.Bin(columns="x0", method="mdl", target="y"),
    steps.DateParts(columns="day"),
    steps.Compute(name="made", formula='if(x0 > 50, ln(x0), 0) + (kind = "kind 1")'),
    steps.Filter(columns="x0", test=">", value="50"),
    steps.DropDuplicates(),
    steps.Sample(rows=100),
    steps.Balance(),
]
PLANS = {
    "10 folds": {},
    "a split": {"test_percent": 30},
    "groups": {"group": "kind"},
    "time": {"time": "day"},
    "leaving one out": {"plan": "leave-one-out"},
}
MOST_ROWS_IN_A_WORKBOOK = 100_000
MOST_CELLS_TO_LEAVE_ONE_OUT = 20_000
SEARCH_SECONDS = 3


def on_tables(table: wb.Table, folder: Path) -> Features:
    for suffix in ("csv", "parquet", "arff", "xlsx"):
        if suffix != "xlsx" or len(table.frame) <= MOST_ROWS_IN_A_WORKBOOK:
            path = folder / f"table.{suffix}"
            yield f"Save {suffix}", partial(wb.save_table, table, path)
            yield f"Read {suffix}", partial(wb.read_table, path)
    for step in STEPS:
        yield f"Step {type(step).__name__}", partial(table.then, step)


def on_learners(table: wb.Table) -> Features:
    for kind in (*LEARNERS, *ENSEMBLES):
        learner = kind(time_limit=SEARCH_SECONDS) if kind is wb.OptimalTree else kind()
        yield f"Fit {kind.name}", partial(learner.fit, table)
    for name, options in PLANS.items():
        if name != "leaving one out" or table.frame.size <= MOST_CELLS_TO_LEAVE_ONE_OUT:
            yield f"Test C4.5 by {name}", partial(wb.evaluate, wb.C45(), table, **options)
    yield "Test CART by 10 folds", partial(wb.evaluate, wb.CART(), table)
    yield "Pruning path", partial(wb.pruning_path, wb.CART(), table)


def on_models(table: wb.Table, folder: Path) -> Features:
    """With an unpruned tree, which is the most work."""
    learner = wb.CART(prune="none", min_leaf=max(len(table.frame) // ROWS, 1))
    yield "Fit an unpruned tree", (fit := partial(learner.fit, table))
    model = fit()
    saved, rows = wb.save_model(model, folder / "m.twm"), wb.save_table(table, folder / "rows.csv")
    yield "Predict", partial(model.predict, table)
    yield "Save a model", partial(wb.save_model, model, saved)
    yield "Open a model", partial(wb.load_model, saved)
    yield "Score to csv", partial(wb.score_file, model, rows, folder / "scored.csv")
    for suffix in ("png", "svg", "pdf", "txt", "dot", "sql", "py", "xlsx", "html"):
        yield f"Export {suffix}", partial(wb.export, model, folder / f"tree.{suffix}")


def run_all(frame: pd.DataFrame, wanted: Callable[[str], bool]) -> dict[str, Run | None]:
    runs: dict[str, Run | None] = {}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        folder = Path(scratch)
        table = wb.read_table(wb.save_table(frame, folder / "source.parquet"))
        for name, work in chain(
            on_tables(table, folder), on_learners(table), on_models(table, folder)
        ):
            if wanted(name):
                try:
                    runs[name] = measure(work, 0.1)._replace(result=None)
                except wb.InputError:
                    runs[name] = None
                print(name, runs[name], file=sys.stderr, flush=True)
    return runs


def warm_up() -> None:
    run_all(mixed(60, 5), lambda _: True)


def main() -> None:
    """Words choose shapes if they name any, and else features."""
    words = sys.argv[1:]
    shapes = [shape for shape in SHAPES if shape in words] or list(SHAPES)
    parts = [word for word in words if word not in SHAPES] or [""]
    warm_up()
    runs = [
        run_all(make(rows), lambda name: any(part in name for part in parts))
        for make, rows in map(SHAPES.get, shapes)
    ]
    print_head(["Feature", *shapes])
    for name in dict.fromkeys(chain(*runs)):
        print_row(
            name, *(f"{run.seconds:.2g}" if (run := each.get(name)) else "–" for each in runs)
        )


if __name__ == "__main__":
    main()
