"""Values worked out by hand in the textbooks."""

import pandas as pd
import pytest

import workbench as wb
from tests.tables import nodes_of, sample


def gain(node):
    below = sum(child["n"] * child["impurity"] for child in node["children"])
    return node["impurity"] - below / node["n"]


def test_entropy_of_two_against_three():
    frame = pd.DataFrame({"x": list("aabbb"), "y": list("ppnnn")})
    assert wb.ID3().fit(frame).to_dict()["impurity"] == pytest.approx(0.971, abs=5e-4)


def test_id3_fits_the_bus_table():
    table = sample("bus.csv")
    model = wb.ID3().fit(table)
    assert len(model.predictors) == 6
    assert model.predict(table).tolist() == ["yes", "no", "no", "no", "yes"]


def test_weather_gains():
    table = sample("weather.csv")
    names = table.frame.columns[:-1]
    roots = {name.lower(): wb.ID3().fit(table, predictors=[name]).to_dict() for name in names}
    expected = {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029}
    assert {name: gain(root) for name, root in roots.items()} == pytest.approx(expected, abs=5e-4)
    assert roots["outlook"]["impurity"] == pytest.approx(0.940, abs=5e-4)
    assert wb.ID3().fit(table).n_leaves == wb.C45().fit(table).n_leaves == 5


def test_cart_on_the_pets():
    root = wb.CART().fit(sample("pets.csv")).to_dict()
    splits = [(n["attribute"].lower(), n["threshold"]) for n in nodes_of(root) if "children" in n]
    assert splits == [("weight", 12), ("height", 8.5)]
    assert (root["impurity"], gain(root)) == pytest.approx((0.48, 0.213), abs=5e-4)
    assert [n["impurity"] for n in nodes_of(root) if "children" not in n] == [0, 0, 0]


@pytest.mark.parametrize(
    ("alpha", "leaves"), [(0, 3), (0.124, 3), (0.125, 2), (0.249, 2), (0.25, 1)]
)
def test_the_pruning_path(alpha, leaves):
    frame = pd.DataFrame({"x": range(1, 9), "y": list("AAAABBBA")})
    assert wb.CART(cost="errors", alpha=alpha).fit(frame).n_leaves == leaves
