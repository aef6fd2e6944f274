import numpy as np
import pytest

import workbench as wb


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
