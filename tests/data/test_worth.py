import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.tables import random_frame, sample
from workbench.core.progress import Progress
from workbench.data.browsing import listed_rows
from workbench.data.frames import as_table
from workbench.data.question import pose_question
from workbench.data.worth import column_worths, suspects


def test_the_weather_tables_gains_ratios_and_chi_square():
    table = sample("weather.csv")
    worths = column_worths(table, pose_question(table), Progress())
    assert [each.gain for each in worths.values()] == pytest.approx(
        [0.247, 0.029, 0.152, 0.048], abs=5e-4
    )
    assert worths["Outlook"].gain_ratio == pytest.approx(0.156, abs=5e-4)
    expected = stats.chi2_contingency(pd.crosstab(table.frame.Outlook, table.frame.Play))
    assert (worths["Outlook"].chi_square, worths["Outlook"].freedom) == pytest.approx(
        (expected.statistic, expected.dof)
    )


@pytest.mark.parametrize("classes", [0, 2])
def test_only_a_column_that_gives_the_answer_away_is_suspected(classes):
    frame = random_frame(0, 400, classes)
    answer = frame.y.cat.codes if classes else frame.y
    table = as_table(frame.assign(refund=answer * 10 + np.random.default_rng(0).random(400)))
    assert suspects(table, pose_question(table, "y")) == ["refund"]


@pytest.mark.parametrize("name", ["iris.csv", "penguins.csv", "churn.xlsx", "house-prices.csv"])
def test_good_predictors_are_not_suspected(name):
    assert suspects(sample(name), pose_question(sample(name))) == []


@pytest.mark.parametrize(
    ("search", "sort_by", "descending", "rows"),
    [
        ("", "n", False, [3, 0, 2, 1]),
        ("", "n", True, [0, 2, 3, 1]),
        ("", "size", False, [1, 0, 3, 2]),
        ("LAR", None, False, [0, 3]),
        ("1,200", "day", True, [2, 0]),
        ("2024-03", None, False, [1, 2]),
    ],
)
def test_searching_and_sorting_rows(search, sort_by, descending, rows):
    frame = pd.DataFrame(
        {
            "n": [1200, np.nan, 1200, 7],
            "size": pd.Categorical(["large", "small", None, "large"], ["small", "large"]),
            "day": pd.to_datetime(["2024-01-01", "2024-03-09", "2024-03-10", None]),
        }
    )
    assert listed_rows(as_table(frame), search, sort_by, descending, Progress()).tolist() == rows
