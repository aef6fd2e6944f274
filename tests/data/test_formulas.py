import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.data.formulas.operations import FUNCTIONS
from workbench.data.frames import as_table
from workbench.data.steps import Compute

TABLE = as_table(
    pd.DataFrame(
        {
            "a": [1.0, -2.5, np.nan],
            "Cost [€]": [10.0, 0.0, 4.0],
            "plan": ["Gold", "basic", None],
            "day": pd.to_datetime(["2024-03-01", "2023-12-31", None]),
        }
    )
)


def computed(formula):
    return [
        None if pd.isna(v) else v
        for v in TABLE.then(Compute(name="new", formula=formula)).frame["new"]
    ]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=1 + 2 * 3 ^ 2 - 8 / 4 / 2", [18] * 3),
        ("-2^2 + 2^-1", [-3.5] * 3),
        ("a / [Cost [€]]]", [0.1, None, None]),
        ("ROUND(a) + round(1.005; 2)", [2.01, -3 + 1.01, None]),
        ("sqrt(a)", [1, None, None]),
        ("a ^ 0", [1, 1, None]),
        ("max(a, 0, -1)", [1, 0, None]),
        ("log(100) + mod(-1, 3)", [4] * 3),
        ("0.1 + 0.2 = 0.3", ["yes"] * 3),
        ("a > 0", ["yes", "no", None]),
        ("(a > 0) * 5", [5, 0, None]),
        ("a > 0 or [Cost [€]]] = 4", ["yes", "no", "yes"]),
        ("and(not a > 0, 1 = 1)", ["no", "yes", None]),
        ('if(plan = "gold", "top", plan)', ["top", "basic", None]),
        ("if(ismissing(a), 0, a)", [1, -2.5, 0]),
        ('left(plan, 1) & "-" & a', ["G-1", "b--2.5", None]),
        ('"say ""hi"""', ['say "hi"'] * 3),
        ('contains(plan, "OL")', ["yes", "no", None]),
        ("len(plan)", [4, 5, None]),
        ('day - "2024-01-01"', [60, -1, None]),
        ("day + 1", [pd.Timestamp("2024-03-02"), pd.Timestamp("2024-01-01"), None]),
        ('day >= "1 Jan 2024"', ["yes", "no", None]),
        ("year(day) * 100 + month(day)", [202403, 202312, None]),
    ],
)
def test_by_hand(formula, expected):
    assert computed(formula) == expected


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "Type a formula"),
        ("(a + 1", "stops short"),
        ("[Cost", "never closed"),
        ("Monthly charge", "square brackets"),
        ("1 < a < 2", "cannot be chained"),
        ("b + 1", "no column “b”"),
        ("plan * 2", "needs a number, not text"),
        ('a = "x"', "cannot mix"),
        ("if(a > 1, 2)", "takes 3 values"),
        ('__import__("os")', "no function"),
        ("(" * 100 + "1" + ")" * 100, "nested over"),
        ("1+" * 2000 + "1", "limit is 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(formula, cause):
    with pytest.raises(wb.InputError, match=cause):
        computed(formula)


atoms = st.sampled_from(["a", "plan", "day", "0", "2.5", "1e308", '"x"', '""', '"2024-01-01"'])
signs = st.sampled_from(["+", "-", "*", "/", "^", "&", "=", "<", "and", "or"])
formulas = st.recursive(
    atoms,
    lambda inner: (
        st.builds("({} {} {})".format, inner, signs, inner)
        | st.builds(
            lambda name, parts: f"{name}({', '.join(parts)})",
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, min_size=1, max_size=3),
        )
    ),
    max_leaves=5,
)


@settings(max_examples=600)
@given(formulas | st.text('a1."[]()+-,<= end', max_size=12))
def test_any_formula_gives_a_column_or_a_message(formula):
    with contextlib.suppress(wb.InputError):
        assert len(computed(formula)) == 3
