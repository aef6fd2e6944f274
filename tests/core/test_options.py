import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.tables import sample
from workbench.core.progress import Progress


@pytest.mark.parametrize(
    "options",
    [
        {"min_leaf": 0},
        {"min_leaf": 1.5},
        {"min_leaf": True},
        {"confidence": float("nan")},
        {"prune": "hard"},
        {"min_split": None},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(wb.InputError, match=rf"\({next(iter(options))}\) must be"):
        wb.C45(**options)


def test_settings_are_plain_data_that_rebuild_the_learner():
    learner = wb.CART(max_depth=np.int64(3), alpha=0)
    assert type(learner.settings()["max_depth"]) is int
    assert wb.CART(**learner.settings()) == learner


def test_changes_name_only_what_has_an_effect():
    assert wb.CART(max_depth=3, confidence=0.1).changes() == ["greatest depth: 3"]


def test_typed_numbers_may_have_a_decimal_comma():
    assert wb.C45.options()["confidence"].parse(" 0,1") == 0.1


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        (wb.CART(limit=3), "limit"),
        (wb.CART(validation="other.csv"), "validation"),
        (wb.C45(validation=pd.DataFrame({"x": [1.0]})), "validation"),
        (wb.Bagging(base=wb.ID3(alpha=0.1), n_trees=2), "alpha"),
        (wb.Vote(voters=[wb.ID3(), wb.CART(confidence=0.1)]), "confidence"),
    ],
)
def test_fitting_refuses_an_option_that_would_be_passed_over(learner, name):
    table = sample("iris.csv")
    with pytest.raises(wb.InputError, match=f"“{name}” has an effect only when “prune” is"):
        learner.fit(table)
    dataset = learner.dataset_for(table, None)
    as_in_the_window = learner.fit_rows(dataset, dataset.all_rows, Progress())
    assert learner.without_idle().fit(table).to_dict() == as_in_the_window.to_dict()


def test_a_seed_is_accepted_where_no_lots_are_drawn():
    assert wb.ID3(seed=3).fit(sample("iris.csv")).n_leaves > 1
