import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import workbench as wb
from tests.tables import random_frame, sample
from workbench.core.progress import Progress
from workbench.data import steps
from workbench.data.binning import mdl_cuts
from workbench.data.frames import as_table

FRAME = pd.DataFrame(
    {
        "size": [1.0, 2.0, np.nan, 4.0, 13.0, 2.0],
        "plan": ["basic", "gold", "basic", None, "silver", "gold"],
        "day": pd.to_datetime(
            ["2024-03-01", "2024-12-30", None, "2023-01-08", "2024-03-04", "2024-12-30"]
        ),
        "y": list("ababab"),
    }
)


def cells(column):
    return [None if pd.isna(value) else value for value in column]


def after(*recipe):
    return as_table(FRAME).then(*recipe).frame


@pytest.mark.parametrize(
    ("step", "name", "expected"),
    [
        (steps.Rename(columns="size", name=" area "), "area", [1, 2, None, 4, 13, 2]),
        (steps.Retype(columns="size"), "size", ["1", "2", None, "4", "13", "2"]),
        (steps.FillGaps(columns="size"), "size", [1, 2, 2, 4, 13, 2]),
        (steps.FillGaps(columns="size", method="mean"), "size", [1, 2, 4.4, 4, 13, 2]),
        (
            steps.FillGaps(columns="size", method="value", value="1,200.5"),
            "size",
            [1, 2, 1200.5, 4, 13, 2],
        ),
        (
            steps.FillGaps(columns="plan"),
            "plan",
            ["basic", "gold", "basic", "basic", "silver", "gold"],
        ),
        (
            steps.FillGaps(columns="plan", method="value", value="GOLD"),
            "plan",
            ["basic", "gold", "basic", "gold", "silver", "gold"],
        ),
        (
            steps.GroupRare(columns="plan", fewest=2),
            "plan",
            ["basic", "gold", "basic", None, "Other", "gold"],
        ),
        (
            steps.EditLevels(
                columns="plan", names=(("gold", "top"), ("silver", "top"), ("basic", ""))
            ),
            "plan",
            [None, "top", None, None, "top", "top"],
        ),
        (
            steps.Bin(columns="size", bins=2),
            "size",
            ["up to 2", "up to 2", None, "over 2", "over 2", "up to 2"],
        ),
        (
            steps.Bin(columns="size", method="limits", limits="4; 1 2"),
            "size",
            ["up to 1", "2", None, "3 to 4", "over 4", "2"],
        ),
        (steps.DropDuplicates(columns="y"), "size", [1, 2]),
        (
            steps.Bin(columns="size", method="width", bins=3),
            "size",
            ["up to 5", "up to 5", None, "up to 5", "over 9", "up to 5"],
        ),
        (
            steps.DateParts(columns="day"),
            "day (weekday)",
            ["Friday", "Monday", None, "Sunday", "Monday", "Monday"],
        ),
        (steps.DateParts(columns="day"), "day (month)", ["Mar", "Dec", None, "Jan", "Mar", "Dec"]),
        (
            steps.DateParts(columns="day", quarter=True),
            "day (quarter)",
            ["Q1", "Q4", None, "Q1", "Q1", "Q4"],
        ),
        (steps.Compute(name="twice", formula="size * 2"), "twice", [2, 4, None, 8, 26, 4]),
        (steps.Filter(columns="size", test=">=", value="4"), "size", [4, 13]),
        (steps.Filter(columns="size", test=">", value="1", action="drop"), "size", [1, None]),
        (
            steps.Filter(columns="plan", test="<>", value="Gold"),
            "plan",
            ["basic", "basic", None, "silver"],
        ),
        (
            steps.Filter(columns="plan", test="contains", value="L"),
            "plan",
            ["gold", "silver", "gold"],
        ),
        (steps.Filter(columns="day", test="<", value="2 March 2024"), "size", [1, 4]),
        (steps.Filter(columns="day", test="missing"), "plan", ["basic"]),
        (steps.DropDuplicates(), "size", [1, 2, None, 4, 13]),
    ],
    ids=str,
)
def test_each_step_by_hand(step, name, expected):
    frame = after(step)
    assert cells(frame[name]) == expected
    assert frame.columns[-1] == "y"


def test_levels_take_the_order_given_and_numbers_their_own():
    ordered = after(
        steps.EditLevels(columns="plan", names=(("silver", "silver"), ("gold", "gold")))
    )
    assert ordered.plan.cat.categories.tolist() == ["silver", "gold", "basic"]
    assert after(steps.Retype(columns="size"))["size"].cat.categories.tolist() == [
        "1",
        "2",
        "4",
        "13",
    ]


def test_retyping_uses_the_readers_rules_and_counts_what_is_lost():
    table = as_table(pd.DataFrame({"price": ["$1,200", "(35)", "n.k."]})).then(
        steps.Retype(columns="price", kind="numeric")
    )
    assert cells(table.frame.price) == [1200, -35, None]
    assert table.stages[0].effect == "1 cell became missing"


def test_a_sample_is_seeded_and_keeps_the_order():
    first, second = (as_table(random_frame(0, 100)).then(steps.Sample(rows=30)) for _ in range(2))
    assert first.row_numbers.tolist() == sorted(set(second.row_numbers))
    assert len(first.frame) == 30


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (steps.Remove(columns="gone"), "no column “gone”"),
        (steps.Remove(columns=tuple(FRAME)), "leave no"),
        (steps.Rename(columns="size", name="plan"), "already a column"),
        (steps.Bin(columns="plan"), "category column, not a number"),
        (steps.Bin(columns="size", method="mdl"), "needs a target"),
        (steps.Filter(columns="size", value="99"), "leave no rows"),
        (steps.Filter(columns="size", value="big"), "not a number"),
        (steps.Filter(columns="day", value="03/04/2024"), "either way round"),
        (steps.Filter(columns="plan", test="<", value="a"), "holds words"),
        (steps.FillGaps(), "Choose a column"),
    ],
    ids=str,
)
def test_a_step_that_cannot_be_done_says_why(step, cause):
    with pytest.raises(wb.InputError, match=cause):
        after(step)


def test_an_edited_cell_follows_its_row_in_a_changed_file():
    table = as_table(FRAME).then(steps.Filter(columns="y", value="a"))
    table = steps.with_cell(table, 2, "plan", "bronze")
    assert cells(table.frame.plan) == ["basic", "basic", "bronze"]
    assert cells(as_table(FRAME[::-1]).with_recipe(*table.recipe).frame.plan) == [
        "bronze",
        "basic",
        "basic",
    ]
    with pytest.raises(wb.InputError, match="no longer there"):
        as_table(FRAME[:4]).with_recipe(*table.recipe)


def test_appended_rows_are_matched_by_name_and_read_as_the_tables_kinds(tmp_path):
    (tmp_path / "a.csv").write_text("zip,plan,n\n00501,Gold,1\n02134,Basic,2\n")
    (tmp_path / "b.csv").write_text("PLAN;Zip;extra\ngold;10001;x\nnew;94105;y\n")
    table = wb.read_table(tmp_path / "a.csv")
    step = steps.AppendRows.from_file(tmp_path / "b.csv", table)
    frame = table.then(step).frame
    assert [cells(frame[name]) for name in frame] == [
        ["00501", "02134", "10001", "94105"],
        ["Gold", "Basic", "Gold", "new"],
        [1, 2, None, None],
    ]
    assert "lacks “n”" in str(step.notices[0])
    assert "“extra”" in str(step.notices[1])


def plain_mdl(x, y):
    def entropy(part):
        return stats.entropy(np.bincount(part), base=2)

    cuts = np.unique(x)[:-1]
    left = [np.mean(x <= c) * entropy(y[x <= c]) + np.mean(x > c) * entropy(y[x > c]) for c in cuts]
    if not left:
        return []
    cut = cuts[np.argmax(np.array(left) <= min(left) + 1e-11)]
    low, spread = x <= cut, lambda part: len(set(part)) * entropy(part)
    delta = math.log2(3 ** len(set(y)) - 2) - (spread(y) - spread(y[low]) - spread(y[~low]))
    if entropy(y) - min(left) <= (math.log2(len(x) - 1) + delta) / len(x) + 1e-12:
        return []
    return [*plain_mdl(x[low], y[low]), cut, *plain_mdl(x[~low], y[~low])]


@given(st.integers(0, 999), st.integers(2, 4))
def test_mdl_cuts_equal_the_papers_recursion(seed, n_classes):
    lots = np.random.default_rng(seed)
    x = lots.integers(0, 15, 120)
    y = np.where(lots.random(120) < 0.15, lots.integers(0, n_classes, 120), x // 4 % n_classes)
    assert mdl_cuts(x, y).tolist() == plain_mdl(x, y)


def test_mdl_cuts_iris_petals_into_three():
    binned = sample("iris.csv").then(
        steps.Bin(columns="Petal width", method="mdl", target="Species")
    )
    assert binned.frame["Petal width"].value_counts(sort=False).tolist() == [50, 54, 46]


def test_the_recipe_travels_with_the_model_and_scoring_keeps_every_row():
    table = sample("churn.xlsx").then(
        steps.Filter(columns="Region", test="<>", value="North"),
        steps.Rename(columns="Monthly charge", name="Charge"),
        steps.Compute(name="Paid", formula="Charge * (1 - Discount)"),
        steps.FillGaps(columns="Satisfaction"),
        steps.Bin(columns=("Charge", "Satisfaction")),
        steps.DateParts(columns="Signed up"),
        steps.Remove(columns="Region"),
        steps.Balance(method="under"),
    )
    model = wb.C45().fit(table, "Churned")
    raw = model.predict_proba(table.source.astype({"Contract": str}))
    assert len(raw) == 1000
    assert np.array_equal(raw[table.row_numbers], model.predict_proba(table.frame))
    assert len(model.steps) == 8
    assert all(step.replays for step in model.recipe)


def test_each_fold_refits_the_steps_on_its_training_rows_alone():
    frame, folds = random_frame(1, 300, gaps=0.2).drop(columns="w"), np.arange(300) % 3
    recipe = (
        steps.FillGaps(columns=("smooth", "flag"), method="mean"),
        steps.Compute(name="double", formula="smooth * 2"),
        steps.Bin(columns=("smooth", "coarse"), method="mdl", target="y"),
        steps.GroupRare(columns="colour", fewest=33),
        steps.Balance(method="over"),
    )
    scores = wb.evaluate(wb.C45(), as_table(frame).then(*recipe), "y", folds=folds)
    for fold in range(3):
        alone = wb.C45().fit(as_table(frame[folds != fold]).then(*recipe), "y")
        assert scores.answers[folds == fold] == pytest.approx(
            alone.predict_proba(frame[folds == fold])
        )


def noise(seed, rows, columns, rate):
    lots = np.random.default_rng(seed)
    return pd.DataFrame(lots.normal(size=(rows, columns))).assign(
        y=lots.permutation(rows) < rate * rows
    )


def test_supervised_bins_find_nothing_in_noise_unless_they_are_let_see_every_row():
    honest, leaked = [], []
    for seed in range(4):
        table = as_table(noise(seed, 60, 250, 0.5))
        binned = table.then(steps.Bin(columns=tuple(table.columns)[:-1], method="mdl", target="y"))
        honest.append(wb.evaluate(wb.C45(), binned, "y", folds=4).auc)
        leaked.append(wb.evaluate(wb.C45(), binned.frame, "y", folds=4).auc)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.08)
    assert np.mean(leaked) > 0.65


@pytest.mark.parametrize("method", ["weights", "over", "under"])
def test_balancing_evens_the_training_rows_and_finds_nothing_in_noise(method):
    table = as_table(noise(0, 2000, 5, 0.1)).then(steps.Balance(method=method))
    first, second = wb.CART(max_depth=1).fit(table, "y").to_dict()["counts"]
    assert first == pytest.approx(second)
    scores = wb.evaluate(wb.CART(prune="none"), table, "y")
    assert len(scores.predictions) == 2000
    assert scores.auc == pytest.approx(0.5, abs=0.05)


def test_a_fold_encodes_again_only_what_a_step_changed():
    table = as_table(random_frame(0, 100)).then(steps.Bin(columns="smooth"))
    dataset = wb.CART().dataset_for(table, "y", None, None, None)
    fold = dataset.refitted(dataset.all_rows[:50], Progress())
    assert [a is b for a, b in zip(fold.predictors, dataset.predictors, strict=True)] == [False] + [
        True
    ] * 6


def test_a_correction_reaches_the_steps_that_use_the_cell():
    table = as_table(FRAME).then(
        steps.Rename(columns="size", name="a"), steps.Compute(name="b", formula="a * 2")
    )
    assert steps.with_cell(table, 0, "a", "50").frame.loc[0, ["a", "b"]].tolist() == [50, 100]
    assert steps.with_cell(table, 0, "b", "7").frame.loc[0, ["a", "b"]].tolist() == [1, 7]


def test_a_correction_made_in_the_file_too_changes_no_other_row():
    twins = pd.DataFrame({"n": [1.0, 1.0, 1.0], "y": list("aaa")})
    recipe = steps.with_cell(as_table(twins), 1, "n", "9").recipe
    assert as_table(twins.assign(n=[1.0, 9.0, 1.0])).with_recipe(*recipe).frame.n.tolist() == [
        1,
        9,
        1,
    ]


@pytest.mark.parametrize(
    "later",
    [
        steps.Filter(columns="a", value="over 2"),
        steps.EditLevels(columns="a"),
        steps.Compute(name="n", formula="len(a)"),
    ],
    ids=str,
)
def test_no_step_goes_by_the_labels_of_bins_that_move(later):
    renaming = steps.Rename(columns="size", name="a")
    with pytest.raises(wb.InputError, match="move with the rows"):
        after(steps.Bin(columns="size", bins=2), renaming, later)
    assert len(after(steps.Bin(columns="size", method="limits", limits="2"), renaming, later))


def test_new_rows_are_read_as_the_kinds_that_the_steps_expect():
    frame = pd.DataFrame({"n": np.arange(40.0) % 8, "y": np.arange(40) % 8 > 3})
    table = as_table(frame).then(
        steps.FillGaps(columns="n", method="value", value="7"),
        steps.Compute(name="m", formula="10 - n"),
        steps.Remove(columns="n"),
        steps.Rename(columns="m", name="n"),
    )
    model = wb.CART().fit(table, "y")
    assert model.predict(pd.DataFrame({"n": ["1", "6", "", "k.A."], "m": 0})).tolist() == [
        False,
        True,
        True,
        True,
    ]
    assert model.predict(table.frame[5:]).tolist() == frame.y[5:].tolist()


def test_steps_follow_the_files_way_of_writing(tmp_path):
    (tmp_path / "a.csv").write_text(
        'day,n,code\n13/01/2024,"1,5",1.250\n14/01/2024,-999,x\n15/01/2024,"2,5",y\n'
    )
    (tmp_path / "b.csv").write_text('day,n,code\n01/04/2024,"1,250",z\n02/04/2024,-999,z\n')
    table = wb.read_table(tmp_path / "a.csv", missing=["-999"])
    joined = table.then(steps.AppendRows.from_file(tmp_path / "b.csv", table))
    assert cells(joined.frame.n) == [1.5, None, 2.5, 1.25, None]
    assert len(joined.then(steps.Filter(columns="day", value="01/04/2024")).frame) == 1
    assert joined.frame.day[3].month == 4
    assert table.then(steps.Retype(columns="code", kind="numeric")).frame.code[0] == 1250
    with pytest.raises(wb.InputError, match="two ways"):
        steps.with_cell(table, 0, "n", "1.250")
    with pytest.raises(wb.InputError, match="read from it"):
        wb.save_table(joined, tmp_path / "b.csv")


def test_levels_that_are_moved_and_renamed_at_once_are_in_order():
    table = as_table(pd.DataFrame({"size": ["hi", "lo", "mid"] * 2}))

    def edited(*names):
        return table.then(wb.steps.EditLevels(columns="size", names=names)).frame["size"].cat

    assert edited(("lo", "low"), ("mid", "mid"), ("hi", "high")).ordered
    assert not edited(("hi", "high"), ("lo", "low"), ("mid", "mid")).ordered
