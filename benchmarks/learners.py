"""Single trees beside their peers, from a DataFrame to a model. A result is a count of leaves."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import peers
import tables
from timing import BESIDE, is_chosen, measure, print_beside, print_head

import workbench as wb
from workbench.learners.catalogue import LEARNERS

FULL_CART = wb.CART(prune="none", surrogates=0).fit
RPART_LIKE = wb.CART(min_split=20, min_leaf=7, cost="errors", alpha=0).fit
LIKE_CHAID = wb.CHAID(bonferroni=False, max_depth=3, min_split=20, min_leaf=1).fit
TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "150 × 5": partial(tables.classes, 150, 5),
    "500 × 40": partial(tables.classes, 500, 40),
    "2k × 10": partial(tables.classes, 2_000, 10),
    "2k × 1,000": partial(tables.classes, 2_000, 1_000),
    "10k × 20": partial(tables.classes, 10_000),
    "100k × 20": partial(tables.classes, 100_000),
    "1M × 20": partial(tables.classes, 1_000_000),
    "1k, 7 classes": partial(tables.classes, 1_000, 12, 7),
    "7 classes": partial(tables.classes, 100_000, 20, 7),
    "50 classes": partial(tables.classes, 100_000, 20, 50),
    "10k, few-valued": partial(tables.few_valued, 10_000),
    "few-valued": partial(tables.few_valued, 100_000),
    "150, nominal": partial(tables.nominal, 150),
    "5k, nominal": partial(tables.nominal, 5_000),
    "nominal": partial(tables.nominal, 100_000),
    "30% gaps": partial(tables.with_gaps, 100_000),
    "20k, regression": partial(tables.numbers, 20_000),
    "regression": partial(tables.numbers, 100_000),
}


def compare_all(frame: pd.DataFrame) -> wb.Model:
    for learner in (wb.ID3(), wb.CART(), wb.C45()):
        wb.evaluate(learner, frame)
        model = learner.fit(frame)
    return model


LARGE = ["100k × 20", "1M × 20", "7 classes", "50 classes", "30% gaps"]
SMALL = ["150 × 5", "10k × 20", "2k × 1,000"]
SCIKIT, YDF = ("scikit-learn", peers.scikit_learn), ("YDF", peers.ydf)
# Our job, the peer, the ratios that it must reach and aims for, and the tables.
JOBS = [
    ("Full CART", FULL_CART, SCIKIT, (10, 20), LARGE),
    ("Full CART", FULL_CART, YDF, (3, 6), LARGE),
    ("Full CART", FULL_CART, SCIKIT, (4, 10), ["few-valued", "nominal", "regression"]),
    ("Full CART", FULL_CART, SCIKIT, None, SMALL),
    ("Full CART", FULL_CART, YDF, None, SMALL),
    (
        "CART with surrogates",
        RPART_LIKE,
        ("rpart", peers.rpart),
        (2, 4),
        [*SMALL, "100k × 20", "30% gaps", "nominal"],
    ),
    ("C4.5", wb.C45().fit, ("J48", peers.j48), (15, 40), [*SMALL, "100k × 20", "nominal"]),
    (
        "Three learners, 10 folds",
        compare_all,
        ("J48 alone", partial(peers.j48, cross_validated=True)),
        (2, 5),
        ["10k × 20"],
    ),
    (
        "CHAID",
        LIKE_CHAID,
        ("CHAID", peers.chaid),
        (10, 50),
        ["150, nominal", "5k, nominal", "nominal"],
    ),
    (
        "Conditional tree",
        wb.ConditionalTree().fit,
        ("partykit", peers.ctree),
        (10, 50),
        ["150 × 5", "100k × 20", "2k × 1,000", "nominal", "20k, regression"],
    ),
    (
        "Optimal tree",
        wb.OptimalTree(time_limit=3_600).fit,
        ("ConTree", peers.contree),
        (0.33, 2),
        ["150 × 5", "2k × 10", "500 × 40", "1k, 7 classes", "10k, few-valued"],
    ),
]


def main() -> None:
    for kind in LEARNERS:
        kind().fit(tables.classes(100, 5))  # Loads the kernels.
    compare_all(tables.classes(100))
    print_head(BESIDE)
    for job, fit, (peer, timed), goals, shapes in JOBS:
        for shape in (each for each in shapes if is_chosen(f"{job}, {each}, {peer}")):
            ours = measure(partial(fit, frame := TABLES[shape]()))
            ours = ours._replace(result=f"{ours.result.n_leaves:,}")
            print_beside(f"{job}, {shape}", peer, goals, ours, timed(frame))


if __name__ == "__main__":
    main()
