"""Generated tables for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import workbench as wb
from workbench.core.resources import SAMPLES


def random_frame(seed, rows, classes=2, gaps=0.0, weighted=False):
    """Continuous, tied and nominal columns, a target `y` that follows them, and a weight `w`."""
    lots = np.random.default_rng(seed)
    smooth, tied = lots.normal(size=rows), lots.integers(0, 6, rows)
    levels = lots.integers(0, 5, rows)
    signal = smooth + 0.4 * tied + lots.normal(size=5)[levels] + lots.normal(size=rows)
    frame = pd.DataFrame(
        {
            "smooth": smooth,
            "tied": tied.astype(float),
            "colour": pd.Categorical.from_codes(levels, list("abcde")),
            "coarse": np.round(lots.normal(size=rows) + smooth, 1),
            "noise": lots.exponential(size=rows),
            "flag": pd.Categorical.from_codes(lots.integers(0, 2, rows), ["no", "yes"]),
        }
    )
    frame = frame.mask(lots.random(frame.shape) < gaps)
    ranks = signal.argsort().argsort()
    labels = [f"c{label}" for label in range(classes)]
    frame["y"] = pd.Categorical.from_codes(ranks * classes // rows, labels) if classes else signal
    frame["w"] = lots.choice([0.25, 1.0, 1.7, 4.0], rows) if weighted else 1.0
    return frame


PREDICTORS = ["smooth", "tied", "colour", "coarse", "noise", "flag"]


def frames(classes=(2, 3, 5), most_rows=300):
    return st.builds(
        random_frame,
        seed=st.integers(0, 10_000),
        rows=st.integers(8, most_rows),
        classes=st.sampled_from(classes),
        gaps=st.sampled_from([0.0, 0.1, 0.35]),
        weighted=st.booleans(),
    )


def fit(learner, frame):
    return learner.fit(frame, "y", weight="w", predictors=PREDICTORS)


def nodes_of(root):
    nodes = [root]
    for node in nodes:
        nodes += node.get("children", [])
    return nodes


def sample(name):
    return wb.read_table(SAMPLES / name)
