import re
from xml.etree import ElementTree

import pandas as pd
import pytest

import workbench as wb
from tests.tables import fit, random_frame, sample
from workbench.export.notebook import svg_of

pytestmark = pytest.mark.usefixtures("qapp")


def texts_of(svg):
    root = ElementTree.fromstring(svg)
    return [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]


def test_a_small_tree_is_whole_and_its_text_is_kept():
    labels = ["<b>x</b>", "R&D", "url(#a)"]
    model = wb.ID3().fit(pd.DataFrame({"Team": list("abc") * 2, "y": labels * 2}))
    assert {"Team: a", "Team: b", "Team: c", *labels} <= set(texts_of(model._repr_svg_()))


def test_a_huge_tree_is_folded_to_fit_a_cell():
    svg = svg_of(fit(wb.CART(prune="none"), random_frame(0, 3000)))
    root = ElementTree.fromstring(svg)
    width = int(root.get("width"))
    assert width <= 960
    assert width / float(root.get("viewBox").split()[2]) > 0.7
    assert any(re.fullmatch(r"\+[\d,]+", text) for text in texts_of(svg))


def test_two_pictures_on_a_page_share_no_gradient():
    houses = sample("house-prices.csv")
    svgs = [svg_of(wb.CART(max_depth=depth).fit(houses)) for depth in (1, 2)]
    ids = [set(re.findall(r' id="([^"]+)"', svg)) for svg in svgs]
    assert not ids[0] & ids[1]
    assert set() < set(re.findall(r"url\(#([^)]+)\)", svgs[0])) <= ids[0]


def test_an_ensemble_has_no_picture():
    assert svg_of(wb.RandomForest(n_trees=2).fit(sample("iris.csv"))) is None
