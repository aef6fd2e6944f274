import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import pandas as pd
import pytest
from PySide6.QtCore import QThread

import workbench as wb
from tests.tables import random_frame, sample
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.drawing.text import Type
from workbench.evaluation.comparison import compare
from workbench.evaluation.planning import make_plan
from workbench.evaluation.verdict import verdict
from workbench.export.document import outline, paper
from workbench.export.document.blocks import TEXT_WIDTH
from workbench.export.document.save import save_report

pytestmark = pytest.mark.usefixtures("qapp")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


class Page(HTMLParser):
    """An HTML report's tags, its rows of cells, and its text outside the pictures."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.rows, self.texts, self._open = [], [], [], []
        self.source = path.read_text("utf-8")
        self.feed(self.source)
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._open.append(tag)
        if tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        while self._open.pop() != tag:
            pass

    def handle_data(self, data):
        if data.strip() and not {"svg", "head"} & set(self._open):
            self.texts.append(" ".join(data.split()))
            if "tr" in self._open:
                self.rows[-1].append(self.texts[-1])


def compared(data, target, *learners):
    plan = make_plan(learners[0].dataset_for(data, target))
    *_, finished = compare({each.name: each for each in learners}, plan, Progress())
    return finished


def page_of(subject, folder):
    save_report(subject, folder / "report.html", Progress())
    return Page(folder / "report.html")


def pdf_of(subject, folder):
    save_report(subject, folder / "report.pdf", Progress())
    return folder / "report.pdf"


def poppler(*command):
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def churn():
    table = sample("churn.xlsx").then(wb.steps.FillGaps(columns="Region"))
    return compared(table, None, wb.ID3(), wb.CART(max_depth=3), wb.RandomForest(n_trees=3))


@pytest.fixture(scope="module")
def crowded():
    """Hundreds of leaves, 40 classes, 60 columns and a very long name."""
    frame = random_frame(1, 800, classes=40).rename(columns={"smooth": "unbroken" * 60})
    frame = frame.assign(**{f"Spare {number}": 1.0 for number in range(52)})
    return compared(frame, "y", wb.CART(prune="none"))


@pytest.fixture(scope="module")
def stump():
    return wb.CART(max_depth=1).fit(sample("titanic.csv"))


def test_it_holds_the_data_steps_verdict_and_settings(churn, tmp_path):
    page, dataset = page_of(churn, tmp_path), churn.dataset
    sentences = [*dataset.table.notices, *dataset.notices, *dataset.table.recipe, verdict(churn)]
    assert len(sentences) > 5
    assert set(map(str, sentences)) <= set(page.texts)
    assert ["File", "churn.xlsx, sheet “Customers”"] in page.rows
    assert ["Customer ID", "category", "not used", "1,000 different", "0"] in page.rows
    assert "Greatest depth\n3\n" in page.text


def test_the_figures_are_those_of_the_scores(churn, tmp_path):
    page, scores = page_of(churn, tmp_path), churn.results[1].scores
    summary = next(row for row in page.rows if row[0] == "CART")
    assert summary[1].startswith(f"{scores.accuracy:.1%}")
    assert ["Yes", *(f"{count:.0f}" for count in scores.confusion[1])] in page.rows
    precision, recall, f1, rows = scores.per_class.loc["Yes"]
    assert ["Yes", f"{rows:.0f}", f"{precision:.1%}", f"{recall:.1%}", f"{f1:.2f}"] in page.rows


def test_trees_get_pictures_and_ensembles_importances(churn, tmp_path):
    page = page_of(churn, tmp_path)
    assert page.tags.count("svg") == 2
    for name, share in churn.results[2].model.importances.items():
        assert [name, f"{share:.1%}"] in page.rows


def test_leaves_run_from_the_highest_rate_down(tmp_path):
    frame = pd.DataFrame({"x": [1] * 6 + [2] * 4, "y": list("nnnnnyyyyn")})
    rows = page_of([wb.CART().fit(frame)], tmp_path).rows
    start = rows.index(["Rule", "Answer", "Rate of y", "Lift", "Rows"])
    assert rows[start + 1] == ["x > 1.5", "y", "75.0%", "1.88", "4"]
    assert rows[start + 2] == ["x ≤ 1.5", "n", "16.7%", "0.42", "6"]


def test_the_page_runs_and_fetches_nothing(churn, tmp_path):
    page = page_of(churn, tmp_path)
    assert not {"script", "link", "img", "iframe", "a"} & set(page.tags)
    assert not re.findall(r"url\((?!data:|#)|\s(?:src|href)=|@import", page.source)


@needs_poppler
def test_the_pdf_is_a4_with_the_same_words_and_no_bitmaps(churn, tmp_path):
    path = pdf_of(churn, tmp_path)
    printed = "".join(poppler("pdftotext", "-raw", path, "-").split())
    assert [x for x in page_of(churn, tmp_path).texts if x.replace(" ", "") not in printed] == []
    assert "Allrows" in printed
    assert "(A4)" in poppler("pdfinfo", path)
    assert len(poppler("pdfimages", "-list", path).splitlines()) == 2  # Its header alone.


@pytest.mark.parametrize("name", ["churn", "crowded"])
def test_pages_break_well_and_nothing_leaves_them(name, request):
    pages = paper.paginate(outline.of_comparison(request.getfixturevalue(name), Progress()))
    assert len(pages) > 3
    for page in pages:
        (_, first), (top, last) = page[0], page[-1]
        assert first.header is None  # A table that goes on starts with its header again.
        assert not last.keeps_with_next
        assert top + last.height < 1060
        for line in (line for _, strip in page for line in strip.lines):
            assert 0 <= line.left <= TEXT_WIDTH - line.style.width(line.text)


@needs_poppler
def test_users_text_stays_text(tmp_path):
    frame = pd.DataFrame({"<i>a\x07": ["<script>", "b"] * 10, "R&D": ["<b>x</b>", "&lt;"] * 10})
    comparison = compared(frame, "R&D", wb.ID3())
    page = page_of(comparison, tmp_path)
    assert not {"b", "i", "script"} & set(page.tags)
    assert "\x07" not in page.source
    printed = poppler("pdftotext", pdf_of(comparison, tmp_path), "-")
    for text in ("What predicts R&D?", "<b>x</b>", "&lt;", "is <script>"):
        assert text in page.text
        assert text in printed


def test_long_lists_are_cut_and_say_so(crowded, tmp_path):
    page = page_of(crowded, tmp_path)
    assert f"The 25 largest of {crowded.results[0].model.n_leaves} leaves" in page.text
    assert "The 30 commonest of 40 classes." in page.text
    assert "40 classes are too many for a matrix." in page.text
    assert "The first 40 of 60 columns." in page.text
    assert "folded nodes" in page.source
    assert len(page.rows) < 150


def test_a_matrix_of_long_names_is_keyed_by_letters(tmp_path):
    names = [f"The department of long names, floor {floor}" for floor in (1, 2)]
    frame = pd.DataFrame({"x": list("ab") * 10, "y": names * 10})
    rows = page_of(compared(frame, "y", wb.ID3()), tmp_path).rows
    assert rows[rows.index(["Actual class", "A", "B"]) + 2] == [f"B: {names[1]}", "0", "10"]


def test_regression_names_its_own_measures_and_passes_over_who_could_not_run(tmp_path):
    comparison = compared(sample("house-prices.csv"), None, wb.CART(max_depth=2), wb.ID3())
    page = page_of(comparison, tmp_path)
    assert ["Model", "RMSE", "MAE", "R²", "Size"] in page.rows
    assert comparison.results[1].refusal not in page.texts
    assert "Split by\nsquared error" in page.text
    assert "Confusion" not in page.text


def test_each_of_several_targets_is_scored(tmp_path):
    targets = ["Species", "Sex", "Body mass (g)"]
    page = page_of(compared(sample("penguins.csv"), targets, wb.CART(max_depth=2)), tmp_path)
    assert [row[1][:4] for row in page.rows if row[0] == "Model"] == ["Accu", "Accu", "RMSE"]
    assert {"Confusion for “Species”", "Confusion for “Sex”", "Other targets"} <= set(page.texts)


def test_models_alone_have_no_scores_and_keep_their_own_data(tmp_path):
    iris, titanic = sample("iris.csv"), sample("titanic.csv")
    models = [wb.CART(min_split=999).fit(iris), wb.DecisionList().fit(titanic), wb.Vote().fit(iris)]
    page = page_of(models, tmp_path)
    files = [row[1] for row in page.rows if row[0] == "File"]
    assert files == ["iris.csv", "titanic.csv", "iris.csv"]
    assert "Scores" not in page.texts
    assert "This tree is one leaf" in page.source
    assert any(text.startswith("Otherwise") for text in page.texts)
    assert "ID3, C4.5 and CART" in page.texts


def test_a_pdf_warns_of_characters_that_no_font_has(stump, tmp_path):
    rare = "\U00016ad0\U0001e900"
    if not Type(12).lacks(rare):
        pytest.skip("fonts for these rare scripts are installed")
    model = wb.ID3().fit(pd.DataFrame({"x": list("abab"), rare: list("abab")}))
    assert save_report([stump], tmp_path / "r.pdf", Progress()) is None
    assert "No installed font has" in save_report([model], tmp_path / "r.pdf", Progress())


def test_a_worker_thread_can_save(stump, tmp_path):
    class Worker(QThread):
        def run(self):
            pdf_of([stump], tmp_path)

    worker = Worker()
    worker.start()
    assert worker.wait(20_000)
    assert (tmp_path / "report.pdf").read_bytes().rstrip().endswith(b"%%EOF")


def test_a_script_needs_no_display(tmp_path):
    code = (
        "import pathlib, pandas, workbench as wb\n"
        "from workbench.core.progress import Progress\n"
        "from workbench.export.document.save import save_report\n"
        "model = wb.ID3().fit(pandas.DataFrame({'x': list('abab'), 'y': list('cdcd')}))\n"
        f"save_report([model], pathlib.Path({str(tmp_path / 'r.pdf')!r}), Progress())"
    )
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in screens}
    subprocess.run([sys.executable, "-c", code], env=bare, check=True)
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", ["old.html", "old.pdf"])
def test_cancelling_leaves_the_old_file(stump, tmp_path, name):
    (path := tmp_path / name).write_text("old")
    progress = Progress(lambda _, text: progress.cancel() if text.startswith("Writing") else None)
    with pytest.raises(Cancelled):
        save_report([stump], path, progress)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("count", "name", "message"),
    [
        (1, "r.docx", "end in .html or .pdf"),
        (1, "no/r.pdf", "no folder"),
        (0, "r.pdf", "one model"),
    ],
)
def test_what_cannot_be_saved_is_refused(stump, tmp_path, count, name, message):
    with pytest.raises(wb.InputError, match=message):
        save_report([stump] * count, tmp_path / name, Progress())
    assert not list(tmp_path.iterdir())
