from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage

import workbench as wb
from tests.tables import random_frame, sample
from workbench.core.resources import SAMPLES
from workbench.drawing.picture import PictureOptions
from workbench.state.exporter import Order
from workbench.ui.classify.chips import OptionsPopup
from workbench.ui.results.export_dialog import ExportDialog


def export(analyst, path, *, format, trees=None):
    analyst.press("Export image…")
    dialog = analyst.shown(ExportDialog)
    analyst.choose(dialog.format, format)
    if trees:
        analyst.choose(dialog.which, trees)
    assert not dialog.picture.pixmap().isNull()
    analyst.press("Save…", dialog)
    analyst.give_file_name(path)


def test_from_the_churn_workbook_to_pictures(analyst, tmp_path):
    analyst.press("Open a spreadsheet…")
    analyst.give_file_name(SAMPLES / "churn.xlsx")
    assert analyst.area.header.target.currentText() == "Churned"
    assert "“Customer ID”" in analyst.classify.invitation.notices.text()

    panes = analyst.grow()
    assert list(panes) == ["ID3", "C4.5", "CART"]
    for pane in panes.values():
        canvas = pane.canvas
        assert canvas.zoom >= 1
        assert len(canvas.scene().items()) >= 7
        assert all(
            canvas.visible_rect.contains(item.boundingRect()) for item in canvas.scene().items()
        )
    rows = analyst.cells(analyst.classify.details.results.view)
    assert [row[0] for row in rows] == ["ID3", "C4.5", "CART", "Always “No”"]
    assert rows[2][1].startswith(f"{wb.evaluate(wb.CART(), sample('churn.xlsx')).accuracy:.1%}")
    assert analyst.classify.verdict.text().startswith("All three beat")

    export(analyst, tmp_path / "all.png", format="PNG image")
    export(analyst, tmp_path / "C4.5", format="SVG drawing", trees="C4.5")
    export(analyst, tmp_path / "all", format="PDF document")
    assert QImage(str(tmp_path / "all.png")).size().toTuple() == (2560, 1440)
    words = " ".join(ElementTree.parse(tmp_path / "C4.5.svg").getroot().itertext())
    assert "C4.5 on 1,000 rows of churn.xlsx" in words
    assert "CART" not in words
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")

    QGuiApplication.clipboard().clear()
    analyst.press("Export image…")
    analyst.press("Copy", analyst.shown(ExportDialog))
    assert QGuiApplication.clipboard().image().width() == 2560


def test_samples_drops_and_recent_files(analyst, tmp_path):
    analyst.press("Titanic")
    assert "2,201 rows" in analyst.area.header.facts.text()
    own = tmp_path / "R&D.csv"
    own.write_text("x,y\na,p\nb,q\n")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(own)])
    event = QDropEvent(
        QPointF(),
        Qt.DropAction.CopyAction,
        dropped,
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
    )
    analyst.window.dropEvent(event)
    analyst.settle()
    assert analyst.window.windowTitle() == "R&D.csv[*]"
    assert analyst.window.preferences.recent_files == [own]


def test_options_make_results_stale_until_grown_again(analyst):
    analyst.grow("iris.csv")
    analyst.click(analyst.classify.chips.chips[2].options_button)
    popup = analyst.shown(OptionsPopup)
    analyst.type(popup.form.fields["min_leaf"], "x")
    assert "must be a whole number" in popup.form.error.text()
    analyst.type(popup.form.fields["max_depth"], "1")
    analyst.press("Done", popup)
    assert "options changed" in analyst.classify.stale.message.text()
    assert not analyst.classify.verdict.isVisible()
    analyst.press("Grow again")
    assert analyst.cells(analyst.classify.details.results.view)[2][::4] == [
        "CART (depth 1)",
        "2",
    ]
    assert not analyst.classify.stale.isVisible()


def test_learners_can_be_switched_off_and_added(analyst):
    analyst.open("iris.csv")
    chips = analyst.classify.chips
    analyst.click(chips.chips[0].switch)
    analyst.pick(chips.add_button.menu(), "CART")
    analyst.type(analyst.shown(OptionsPopup).form.fields["min_leaf"], "9")
    analyst.press("Done", analyst.shown(OptionsPopup))
    analyst.pick(analyst.classify.plan_button.choices, "5-fold cross-validation")
    assert list(analyst.grow()) == ["C4.5", "CART", "CART (leaf 9)"]
    assert analyst.workspace.results.report.comparison.plan.n_folds == 5


def test_changing_the_target_is_stale_and_undoing_it_is_not(analyst):
    analyst.grow("titanic.csv")
    analyst.choose(analyst.area.header.target, "Sex")
    assert analyst.classify.panes.by_name["CART"].summary.text() == "out of date"
    analyst.pick(analyst.window.menus.edit, "Undo")
    assert analyst.area.header.target.currentText() == "Survived"
    assert not analyst.classify.stale.isVisible()


def test_a_numeric_target_can_be_cut_into_bands(analyst):
    panes = analyst.grow("house-prices.csv")
    assert [pane.canvas is not None for pane in panes.values()] == [False, False, True]
    assert "“Price” is a number" in panes["ID3"].result.refusal
    assert analyst.classify.details.results.view.model().headings[1][0] == "RMSE"
    analyst.pick(panes["ID3"].bands_button.menu(), "3 bands")
    assert [len(panel.model.classes) for panel in analyst.workspace.board.panels] == [3, 3, 3]


def test_a_swamped_class_can_be_balanced(analyst, tmp_path):
    rows = np.arange(400)
    pd.DataFrame(
        {"x": np.where(rows < 100, "a", "b"), "y": np.where(rows < 30, "yes", "no")}
    ).to_csv(tmp_path / "rare.csv", index=False)
    pane = analyst.grow(tmp_path / "rare.csv")["C4.5"]
    assert "“yes” is rare" in pane.remark.message.text()
    analyst.press("Balance", pane)
    assert analyst.classify.panes.by_name["C4.5 (balanced)"].result.model.n_leaves == 2


@pytest.mark.parametrize(
    ("name", "content"), [("empty.csv", b""), ("<b>broken.xlsx", b"PK\x03\x04junk")]
)
def test_an_unreadable_file_loses_nothing(analyst, tmp_path, name, content):
    panes = analyst.grow("iris.csv")
    (tmp_path / name).write_bytes(content)
    analyst.open(tmp_path / name)
    assert analyst.window.banner.isVisible()
    assert name in analyst.window.banner.message.text()
    assert analyst.window.banner.message.textFormat() == Qt.TextFormat.PlainText
    assert analyst.classify.panes.by_name is panes
    assert analyst.window.windowTitle() == "iris.csv[*]"


def test_a_target_with_one_class_says_so_and_another_can_be_chosen(analyst, tmp_path):
    (tmp_path / "t.csv").write_text("x,colour,y\n1.5,red,no\n2.5,blue,no\n3.5,red,no\n")
    analyst.open(tmp_path / "t.csv")
    assert "only one value" in analyst.classify.invitation.advice.text()
    assert not analyst.classify.grow_button.isEnabled()
    analyst.choose(analyst.area.header.target, "colour")
    analyst.grow()
    assert "3 rows cannot fill 10 folds" in analyst.classify.inspector.notes.text()


def test_an_unwritable_path_is_reported(analyst, tmp_path):
    analyst.grow("iris.csv")
    board = analyst.workspace.board
    analyst.workspace.exporter.save(
        Order(board.panels, PictureOptions()), tmp_path / "gone" / "t.png"
    )
    analyst.settle()
    assert "there is no folder" in analyst.window.banner.message.text()
    assert len(board.panels) == 3


@pytest.fixture(scope="module")
def slow_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("slow") / "slow.parquet"
    random_frame(0, 150_000, gaps=0.05).drop(columns="w").to_parquet(path)
    return path


def test_trees_come_first_and_cancel_keeps_them(analyst, slow_file):
    analyst.open(slow_file)
    analyst.click(analyst.classify.grow_button)
    cancel = analyst.window.status.cancel_button
    analyst.bot.waitUntil(
        lambda: bool(analyst.workspace.board.panels) and cancel.isVisible(), timeout=30_000
    )
    analyst.press("Cancel")
    assert analyst.classify.verdict.text().startswith("Stopped")
    assert analyst.workspace.board.panels[0].name == "ID3"
    assert not cancel.isVisible()


def test_opening_another_file_in_mid_run_shows_nothing_of_the_old(analyst, slow_file):
    analyst.open(slow_file)
    analyst.click(analyst.classify.grow_button)
    analyst.window.open_file(SAMPLES / "iris.csv")
    analyst.settle()
    assert analyst.classify.invitation.isVisible()
    assert not analyst.classify.panes.by_name


def test_closing_in_mid_run_stops_the_work(analyst, slow_file):
    analyst.open(slow_file)
    analyst.click(analyst.classify.grow_button)
    job = analyst.window.jobs.current
    analyst.window.close()
    assert job.isFinished()
