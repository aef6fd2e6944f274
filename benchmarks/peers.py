"""Other tools' trees. Each gives a run whose result is its leaves, or None if it is absent."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
from timing import Run, measure

_RPART = """
library(rpart)
d <- read.csv(commandArgs(TRUE)[1]); d$y <- factor(d$y)
control <- rpart.control(minsplit=20, minbucket=7, cp=0, xval=0, maxcompete=0, maxsurrogate=5)
t <- system.time(m <- rpart(y ~ ., d, control=control))[["elapsed"]]
cat(t, sum(m$frame$var == "<leaf>"))
"""
_CTREE = """
suppressMessages(library(partykit))
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors=TRUE); if (is.integer(d$y)) d$y <- factor(d$y)
invisible(ctree(y ~ ., d[1:50, c(1, ncol(d))]))
t <- system.time(m <- ctree(y ~ ., d))[["elapsed"]]
cat(t, width(m))
"""


def _in_leaves(fit: Callable[[], Any], count: Callable[[Any], int]) -> Run:
    run = measure(fit)
    return run._replace(result=f"{count(run.result):,}")


def scikit_learn(frame: pd.DataFrame) -> Run | None:
    """Categories are given as their codes, which is its quickest form."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    codes = {name: frame[name].cat.codes for name in frame.select_dtypes("category")}
    features, target = frame.assign(**codes).drop(columns="y"), frame["y"]
    learner = DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier
    return _in_leaves(lambda: learner(random_state=0).fit(features, target), learner.get_n_leaves)


def ydf(frame: pd.DataFrame) -> Run | None:
    if not find_spec("ydf"):
        return None
    import ydf

    learner = ydf.CartLearner(label="y", max_depth=-1, min_examples=1, validation_ratio=0.0)
    return _in_leaves(lambda: learner.train(frame, verbose=0), lambda x: (x.num_nodes() + 1) // 2)


def rpart(frame: pd.DataFrame) -> Run | None:
    return _in_r(frame, "rpart", _RPART)


def ctree(frame: pd.DataFrame) -> Run | None:
    return _in_r(frame, "partykit", _CTREE)


def _in_r(frame: pd.DataFrame, package: str, script: str) -> Run | None:
    probe = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    seconds, leaves = _run(frame, lambda file: ["Rscript", "-e", script, file]).split()
    return Run(float(seconds), f"{int(leaves):,}")


def chaid(frame: pd.DataFrame) -> Run | None:
    if not find_spec("CHAID"):
        return None
    from CHAID import Tree

    def grow() -> int:
        kinds = dict.fromkeys(frame.columns[:-1], "nominal")
        limits = {"max_depth": 3, "min_parent_node_size": 19, "min_child_node_size": 1}
        return sum(node.is_terminal for node in Tree.from_pandas_df(frame, kinds, "y", **limits))

    return _in_leaves(grow, int)


def contree(frame: pd.DataFrame) -> Run | None:
    if not find_spec("pycontree"):
        return None
    from pycontree import ConTree

    features, target = frame.drop(columns="y"), frame["y"]
    return _in_leaves(
        lambda: ConTree(max_depth=3).fit(features, target), ConTree.get_num_leaf_nodes
    )


def j48(frame: pd.DataFrame, *, cross_validated: bool = False) -> Run | None:
    """Needs Java, and Weka's jar named in WEKA_JAR. The times are those that Weka reports."""
    if not (shutil.which("java") and os.environ.get("WEKA_JAR")):
        return None
    command = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", os.environ["WEKA_JAR"]]
    command += ["weka.classifiers.trees.J48", "-v", *([] if cross_validated else ["-no-cv"])]
    labelled = frame.assign(y="c" + frame["y"].astype(str))
    report = _run(labelled, lambda file: [*command, "-t", file])
    times = re.findall(r"Time taken to (?:build model|perform cross-validation): ([\d.]+)", report)
    leaves = int(re.findall(r"Number of Leaves\s*:\s*(\d+)", report)[0])
    return Run(sum(map(float, times)), f"{leaves:,}")


def _run(frame: pd.DataFrame, command: Callable[[str], list[str]]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder) / "table.csv")
        frame.to_csv(file, index=False)
        return subprocess.run(command(file), capture_output=True, text=True, check=True).stdout
