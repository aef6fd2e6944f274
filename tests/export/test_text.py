import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest

import workbench as wb
from tests.tables import sample

IRIS = """C4.5 tree for Species
---------------------

Petal width <= 0.6: setosa (50.0)
Petal width > 0.6
|   Petal width <= 1.7
|   |   Petal length <= 4.9: versicolor (48.0/1.0)
|   |   Petal length > 4.9
|   |   |   Petal width <= 1.5: virginica (3.0)
|   |   |   Petal width > 1.5: versicolor (3.0/1.0)
|   Petal width > 1.7: virginica (46.0/1.0)

Number of Leaves  : \t5

Size of the tree : \t9
"""


def test_indented_text_is_wekas(tmp_path):
    assert (
        wb.export(wb.C45().fit(sample("iris.csv")), tmp_path / "t.txt").read_text("utf-8") == IRIS
    )


def test_empty_branches_and_a_single_leaf(tmp_path):
    frame = pd.DataFrame({"x": pd.Categorical(list("aaabb"), list("abc")), "y": list("pppqq")})
    text = wb.export(
        [wb.ID3().fit(frame), wb.ID3(max_depth=0).fit(frame)], tmp_path / "t.txt"
    ).read_text("utf-8")
    assert {"x = c: p (0.0)", ": p (5.0/2.0)"} <= set(text.splitlines())


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_shows_users_text_literally(tmp_path):
    labels = ["<b>x</b>", "R&amp;D", 'say "hi"', "a\\N", "年龄"]
    model = wb.ID3().fit(pd.DataFrame({"x": labels * 2, "y": labels * 2}))
    drawn = subprocess.check_output(["dot", "-Tsvg", wb.export(model, tmp_path / "t.dot")])
    texts = {
        each.text for each in ElementTree.fromstring(drawn).iter("{http://www.w3.org/2000/svg}text")
    }
    assert {form.format(label) for label in labels for form in ("x: {}", "{} (100%)")} <= texts
