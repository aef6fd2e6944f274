"""Tables like an analyst's, in the shapes that strain a tree learner. The target is `y`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

ROWS = 20_000


def mixed(rows: int, columns: int = 12, n_classes: int = 3, levels: int = 9) -> pd.DataFrame:
    """Amounts `x0`…, a `day` and a `kind`. Three amounts and the kind sway the target."""
    lots = np.random.default_rng(1)
    amounts, kinds = lots.gamma(2, 40, (rows, columns - 2)), lots.integers(levels, size=rows)
    pull = np.log(amounts[:, 0]) * (amounts[:, 1] > 50) + np.sin(amounts[:, 2] / 30)
    pull += lots.normal(size=levels)[kinds] + lots.normal(0, 0.6, rows)
    return (
        pd.DataFrame(amounts.round(3))
        .add_prefix("x")
        .assign(
            day=np.datetime64("2021-01-01", "s") + lots.integers(1_500, size=rows) * 86_400,
            kind=pd.Categorical.from_codes(kinds, [f"kind {n}" for n in range(levels)]),
            y=pd.qcut(pull, n_classes, [f"class {n}" for n in range(n_classes)]).as_unordered(),
        )
    )


def mostly_nominal(rows: int) -> pd.DataFrame:
    frame, answers = mixed(rows, 22), ["never", "seldom", "sometimes", "often", "always"]
    cut = {
        name: pd.qcut(frame[name], 5, answers).cat.as_unordered() for name in frame.columns[2:20]
    }
    return frame.assign(**cut)


def with_gaps(rows: int) -> pd.DataFrame:
    frame = mixed(rows)
    return frame.mask(np.random.default_rng(2).random(frame.shape) < 0.3).assign(y=frame["y"])


def tied(rows: int) -> pd.DataFrame:
    frame = mixed(rows)
    return frame.assign(**{name: frame[name] // 60 for name in frame.columns[:10]})


def chain(rows: int) -> pd.DataFrame:
    """Classes that alternate in pairs, which a tree can only peel off one pair at a time."""
    return pd.DataFrame({"x0": np.arange(rows) / 8, "y": np.resize(list("aabb"), rows)})


def number(rows: int) -> pd.DataFrame:
    return mixed(rows, n_classes=200).assign(y=lambda frame: frame["y"].cat.codes * 1.5)


# Each with its usual number of rows.
SHAPES: dict[str, tuple[Callable[[int], pd.DataFrame], int]] = {
    "150 rows": (partial(mixed, columns=5), 150),
    "plain": (mixed, ROWS),
    "1,000 columns": (partial(mixed, columns=1_000), 1_000),
    "50 classes": (partial(mixed, n_classes=50), ROWS),
    "nominal": (mostly_nominal, ROWS),
    "30% gaps": (with_gaps, ROWS),
    "5,000 levels": (partial(mixed, levels=5_000), ROWS),
    "ties": (tied, ROWS),
    "sorted": (lambda rows: mixed(rows).sort_values(["y", "x0"], ignore_index=True), ROWS),
    "chain": (chain, 8_000),
    "a number": (number, ROWS),
    "a million": (mixed, 1_000_000),
}
