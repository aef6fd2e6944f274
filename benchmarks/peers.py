"""Other tools' timings. Each returns seconds and leaves, or None where the tool is absent."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

Timing = tuple[float, int] | None

_RPART = """
library(rpart)
d <- read.csv(commandArgs(TRUE)[1]); d$y <- factor(d$y)
control <- rpart.control(minsplit=20, minbucket=7, cp=0, xval=0, maxcompete=0, maxsurrogate=5)
t <- system.time(m <- rpart(y ~ ., d, control=control))[["elapsed"]]
cat(t, sum(m$frame$var == "<leaf>"))
"""


def best_of(work: Callable[[], Any], seconds: float = 3.0) -> tuple[float, Any]:
    """The quickest of as many runs as fit in `seconds`, and the last run's result."""
    times: list[float] = []
    while not times or (sum(times) < seconds and len(times) < 50):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def scikit_learn(frame: pd.DataFrame) -> Timing:
    """Categories are given as their codes, which is its quickest form."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    codes = {name: frame[name].cat.codes for name in frame.select_dtypes("category")}
    features, target = frame.assign(**codes).drop(columns="y"), frame["y"]
    learner = DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier
    seconds, model = best_of(lambda: learner(random_state=0).fit(features, target))
    return seconds, model.get_n_leaves()


def ydf(frame: pd.DataFrame) -> Timing:
    if not find_spec("ydf"):
        return None
    import ydf

    learner = ydf.CartLearner(label="y", max_depth=-1, min_examples=1, validation_ratio=0.0)
    seconds, model = best_of(lambda: learner.train(frame, verbose=0))
    return seconds, (model.num_nodes() + 1) // 2


def rpart(frame: pd.DataFrame) -> Timing:
    if not shutil.which("Rscript"):
        return None
    seconds, leaves = _run(frame, lambda file: ["Rscript", "-e", _RPART, file]).split()
    return float(seconds), int(leaves)


def j48(frame: pd.DataFrame, *, cross_validated: bool = False) -> Timing:
    """Needs Java, and Weka's jar named in WEKA_JAR. The times are those that Weka reports."""
    if not (shutil.which("java") and os.environ.get("WEKA_JAR")):
        return None
    command = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", os.environ["WEKA_JAR"]]
    command += ["weka.classifiers.trees.J48", "-v", *([] if cross_validated else ["-no-cv"])]
    labelled = frame.assign(y="c" + frame["y"].astype(str))
    report = _run(labelled, lambda file: [*command, "-t", file])
    times = re.findall(r"Time taken to (?:build model|perform cross-validation): ([\d.]+)", report)
    return sum(map(float, times)), int(re.findall(r"Number of Leaves\s*:\s*(\d+)", report)[0])


def _run(frame: pd.DataFrame, command: Callable[[str], list[str]]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder) / "table.csv")
        frame.to_csv(file, index=False)
        return subprocess.run(command(file), capture_output=True, text=True, check=True).stdout
