"""The ensembles beside their peers. A result is the score on 20,000 further rows."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
import tables
from sklearn import ensemble
from timing import BESIDE, is_chosen, measure, print_beside, print_head

import workbench as wb

TESTED = 20_000


def forest(is_number: bool) -> Any:
    if is_number:
        return ensemble.RandomForestRegressor(max_features=7, n_jobs=-1, random_state=0)
    return ensemble.RandomForestClassifier(n_jobs=-1, random_state=0)


def adaboost(is_number: bool) -> Any:
    return (ensemble.AdaBoostRegressor if is_number else ensemble.AdaBoostClassifier)()


def lightgbm(is_number: bool) -> Any:
    if not find_spec("lightgbm"):
        return None
    import lightgbm

    return (lightgbm.LGBMRegressor if is_number else lightgbm.LGBMClassifier)(verbose=-1)


SHAPES: dict[str, tuple[Callable[[int], pd.DataFrame], int]] = {
    "100k × 20": (tables.classes, 100_000),
    "1k × 20": (tables.classes, 1_000),
    "10k × 200": (partial(tables.classes, columns=200), 10_000),
    "7 classes, 30k": (partial(tables.classes, n_classes=7), 30_000),
    "nominal, 30k": (tables.nominal, 30_000),
    "nominal, one-hot, 30k": (tables.nominal, 30_000),
    "30% gaps, 30k": (tables.with_gaps, 30_000),
    "regression, 30k": (tables.numbers, 30_000),
}
PAIRS = {
    "Forest": (wb.RandomForest(), "scikit-learn", forest, (7, 12)),
    "AdaBoost": (wb.AdaBoost(), "scikit-learn", adaboost, (20, 50)),
    "Boosting": (wb.GradientBoosting(), "LightGBM", lightgbm, (0.8, 2)),
}
_NOT_NEEDED = "Boosting", "nominal, one-hot, 30k"  # LightGBM groups levels itself.


def score(predicted: np.ndarray, actual: pd.Series) -> str:
    if actual.dtype == float:
        return f"RMSE {np.sqrt(np.mean((predicted - actual) ** 2)):.1f}"
    return f"{np.mean(predicted == actual):.2%}"


def compare(method: str, shape: str) -> None:
    (learner, peer_name, make_peer, goals), (make, rows) = PAIRS[method], SHAPES[shape]
    frame = make(rows + TESTED)
    peer, features = make_peer(frame.y.dtype == float), frame.drop(columns="y")
    if "one-hot" in shape:
        features = pd.get_dummies(features)
    elif make_peer is not lightgbm:
        features = features.apply(lambda x: x.cat.codes if x.dtype == "category" else x)
    if make_peer is adaboost:
        features = features.fillna(0)
    fits = [measure(partial(learner.fit, frame[:rows], "y"))]
    fits += (
        [measure(partial(peer.fit, features[:rows], frame.y[:rows]))] if peer is not None else []
    )
    asked = [
        measure(partial(fit.result.predict, own[rows:]), 1)
        for fit, own in zip(fits, (frame, features), strict=False)
    ]
    scores = [score(run.result, frame.y[rows:]) for run in asked]
    jobs = [(method, goals, fits), *[("Forest prediction", (2, 5), asked)] * (method == "Forest")]
    for job, wanted, runs in jobs:
        ours, *theirs = (x._replace(result=y) for x, y in zip(runs, scores, strict=True))
        print_beside(f"{job}, {shape}", peer_name, wanted, ours, next(iter(theirs), None))


def main() -> None:
    print_head(BESIDE)
    for method, (learner, *_) in PAIRS.items():
        learner.fit(small := tables.classes(5_000)).predict(small)  # Loads the kernels.
        for shape in SHAPES:
            if is_chosen(f"{method}, {shape}") and (method, shape) != _NOT_NEEDED:
                compare(method, shape)


if __name__ == "__main__":
    main()
