import threading

import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

import workbench as wb
from workbench.export.scored import writers
from workbench.state import scorer
from workbench.ui.results.score_dialog import ScoreDialog
from workbench.ui.widgets.option_form import OptionForm

OLD = pd.DataFrame({"Shade": ["red", "blue", "blue"] * 6, "Buy": ["yes", "no", "no"] * 6})


@pytest.fixture
def score(analyst, tmp_path):
    """Opens the dialog, with no table open, and gives it a file of this text."""
    models = {"Bag": wb.Bagging(n_trees=3).fit(OLD, "Buy"), "R&D": wb.CART().fit(OLD, "Buy")}

    def start(text):
        (tmp_path / "new.csv").write_text(text)
        dialog = ScoreDialog(analyst.workspace, models, analyst.window, "R&D")
        dialog.open()
        analyst.give_file_name(tmp_path / "new.csv")
        return dialog

    return start


def predictions(analyst, dialog):
    return [cells[1] for cells in analyst.cells(dialog.outcome.preview)]


def test_a_file_is_scored_looked_over_and_saved(analyst, score, tmp_path):
    dialog = score("Id,SHADE,Buy\n007,red,yes\n008,<b>teal,yes\n")
    outcome = dialog.outcome
    assert dialog.pickers.boxes["Shade"].currentText() == "SHADE"
    assert "“&lt;b&gt;teal” (1 row)" in outcome.notes.text()
    assert ["Accuracy", "50.0%"] in analyst.cells(outcome.scores)
    first = ["007", "yes", "0.0%", "100.0%", "", "Shade is red", "red", "yes"]
    assert analyst.cells(outcome.preview)[0] == first
    analyst.click(outcome.only_flagged, QPoint(8, outcome.only_flagged.height() // 2))
    assert [cells[4] for cells in analyst.cells(outcome.preview)] == ["unseen: Shade"]

    analyst.choose(dialog.which, "Bag")
    assert [len(cells) for cells in analyst.cells(outcome.preview)] == [7, 7]

    analyst.press("Save…", dialog)
    analyst.give_file_name(tmp_path / "out.xlsx")
    assert dialog.banner.message.text() == f"Saved {tmp_path / 'out.xlsx'}"
    assert list(wb.read_table(tmp_path / "out.xlsx").frame["prediction"]) == ["yes", "no"]

    dialog.scorer.save(tmp_path / "new.csv")
    analyst.settle()
    assert "choose another name" in dialog.banner.message.text()
    assert dialog.save_button.isEnabled()


def test_a_lacking_column_is_left_unknown_or_mapped(analyst, score):
    dialog = score("Id,Colour\n1,red\n2,blue\n")
    assert "needs “Shade”" in dialog.banner.message.text()
    assert not dialog.save_button.isEnabled()
    analyst.press("Treat as unknown", dialog)
    assert predictions(analyst, dialog) == ["no", "no"]
    analyst.choose(dialog.pickers.boxes["Shade"], "Colour")
    assert predictions(analyst, dialog) == ["yes", "no"]
    assert not dialog.banner.isVisible()
    assert not dialog.outcome.scores.isVisible()


def test_a_bad_file_is_explained_and_another_can_be_read_another_way(analyst, score, tmp_path):
    dialog = score("")
    assert "It is empty" in dialog.banner.message.text()
    (tmp_path / "next.csv").write_text("Id,Shade\n1,red\n2,blue\n")
    analyst.press("Choose another…", dialog)
    analyst.give_file_name(tmp_path / "next.csv")
    assert predictions(analyst, dialog) == ["yes", "no"]
    analyst.press("How to read…", dialog)
    analyst.type(analyst.shown(OptionForm).fields["missing"], "red")
    analyst.settle()
    assert predictions(analyst, dialog) == ["no", "no"]
    analyst.press("Done", dialog)


def held(work, gate):
    def when_let_go(*arguments):
        assert gate.wait(20)
        return work(*arguments)

    return when_let_go


def test_scoring_can_be_cancelled_and_a_save_outlasts_the_dialog(
    analyst, score, tmp_path, monkeypatch
):
    dialog, gate = score("Id,Colour\n1,red\n2,blue\n"), threading.Event()
    monkeypatch.setattr(scorer, "score_rows", held(scorer.score_rows, gate))
    analyst.click(analyst.button("Treat as unknown", dialog))
    analyst.bot.waitUntil(lambda: not dialog.scorer.matching.lacking)
    assert dialog.bar.isVisible()
    analyst.click(dialog.cancel_button)
    gate.set()
    analyst.settle()
    assert not dialog.save_button.isEnabled()
    analyst.press("Start again", dialog)

    gate.clear()
    monkeypatch.setitem(writers.WRITERS, ".csv", held(writers.WRITERS[".csv"], gate))
    analyst.press("Save…", dialog)
    analyst.shown(QFileDialog).accept()
    analyst.click(analyst.button("Close", dialog))
    analyst.bot.wait(30)
    with analyst.bot.waitSignal(analyst.workspace.exporter.finished):
        gate.set()
    assert len(pd.read_csv(tmp_path / "new scored.csv")) == 2
