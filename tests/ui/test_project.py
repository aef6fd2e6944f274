import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

import workbench as wb
from tests.tables import sample
from workbench.core.resources import SAMPLES
from workbench.evaluation.plan_options import PlanOptions
from workbench.state import edits

FIXTURES = Path(__file__).parent.parent / "fixtures"


def save(analyst, path):
    analyst.pick(analyst.window.menus.file, "Save the project as")
    analyst.give_file_name(path)


def use(analyst, result, text):
    menu = analyst.window.menus.model
    menu.aboutToShow.emit()
    analyst.pick(next(x for x in menu.actions() if x.text() == result).menu(), text)


def facts(analyst):
    space = analyst.workspace
    return (
        [
            (report.table.rows, report.verdict, report.remarks, report.shown, report.setup.testing)
            for report in space.results.history
        ],
        space.lineup.choices,
        space.data.current.question,
        space.data.current.notices,
        space.data.current.table.frame.to_csv(),
        [repr(dtype) for dtype in space.data.current.table.frame.dtypes],
    )


def prepare_churn(analyst):
    analyst.open("churn.xlsx")
    data = analyst.workspace.data
    for step in (wb.steps.FillGaps(columns="Satisfaction"), wb.steps.Bin(columns="Discount")):
        data.edit(edits.put_step(step))
    analyst.settle()
    data.edit(edits.edit_cell(data.current.table, 3, "Signed up", "2024-02-03"))
    data.set_role(["Autopay"], "ignored")
    analyst.settle()


def test_a_project_brings_everything_back(analyst, tmp_path):
    space, window = analyst.workspace, analyst.window
    prepare_churn(analyst)
    sample("churn.xlsx").frame[:60].assign(Discount=0.01).to_csv(tmp_path / "test.csv", index=False)
    for testing in (
        PlanOptions(plan="file", test=str(tmp_path / "test.csv")),
        PlanOptions(plan="training"),
        PlanOptions(plan="groups", group="Support calls", folds=3),
        PlanOptions(folds=2, repeats=2),
    ):
        space.lineup.set_testing(testing)
        analyst.grow()
    space.results.add(wb.Tuned(wb.C45()))
    analyst.settle()
    space.ensembler.configure(wb.RandomForest(n_trees=4))
    space.ensembler.train()
    analyst.settle()
    analyst.go_to("Prune")
    space.pruner.graft("split", 2, lambda site: site.best_split(0))
    analyst.settle()
    space.pruner.cut(1)
    analyst.settle()
    analyst.press("Keep")
    space.board.views["CART (by hand)"].unfold_to(1)
    analyst.go_to("Prune")
    before, shaped = facts(analyst), space.pruner.bench.shaping.model.to_dict()
    assert window.isWindowModified()
    save(analyst, tmp_path / "work.twp")
    assert (window.isWindowModified(), window.windowTitle()) == (False, "work.twp[*]")

    (tmp_path / "test.csv").unlink()
    analyst.open("iris.csv")
    analyst.go_to("Classify")
    analyst.open(tmp_path / "work.twp")
    analyst.press("Don’t save", analyst.shown(QMessageBox))
    assert not window.banner.isVisible(), window.banner.message.text()
    assert facts(analyst) == before
    assert space.pruner.bench.shaping.model.to_dict() == shaped
    assert analyst.area.prune.isVisible()
    analyst.go_to("Classify")
    assert space.board.views["CART (by hand)"].layout.n_levels == 2
    assert not window.isWindowModified()
    assert not space.results.staleness


def test_quitting_asks_only_about_unsaved_work(analyst, tmp_path):
    window = analyst.window
    analyst.open("iris.csv")
    assert not window.isWindowModified()
    analyst.grow()
    analyst.pick(window.menus.file, "Quit")
    analyst.press("Cancel", analyst.shown(QMessageBox))
    assert window.isVisible()
    analyst.pick(window.menus.file, "Quit")
    analyst.press("Save", analyst.shown(QMessageBox))
    analyst.give_file_name(tmp_path / "iris.twp")
    assert (window.isVisible(), (tmp_path / "iris.twp").exists()) == (False, True)
    assert not list(window.preferences.recovery_folder.glob("*.twp"))


def test_opening_another_table_asks_about_unsaved_steps(analyst):
    analyst.open("iris.csv")
    analyst.workspace.data.edit(edits.put_step(wb.steps.Sample(rows=50)))
    analyst.settle()
    analyst.open("churn.xlsx")
    analyst.press("Cancel", analyst.shown(QMessageBox))
    assert len(analyst.workspace.data.current.table.frame) == 50


def test_changed_settings_leave_a_project_unsaved(analyst, tmp_path):
    analyst.open("iris.csv")
    save(analyst, tmp_path / "iris.twp")
    analyst.workspace.lineup.configure(2, wb.CART(max_depth=2))
    assert analyst.window.isWindowModified()


KILLED = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
from workbench.ui.app import create_window
application = QApplication([])
window = create_window(QSettings(sys.argv[1], QSettings.Format.IniFormat))
window.open_file(Path(sys.argv[2]))
def act():
    if list(window.preferences.recovery_folder.glob("*.origin")):
        os._exit(9)
    if window.work_area and window.work_area.workspace.data.current and window.jobs.is_idle:
        window.work_area.workspace.results.grow()
timer = QTimer(interval=300, timeout=act)
timer.start()
application.exec()
"""


def test_work_is_restored_after_the_process_dies(request, tmp_path):
    source = shutil.copy(SAMPLES / "iris.csv", tmp_path)
    arguments = [sys.executable, "-c", KILLED, tmp_path / "settings.ini", source]
    assert subprocess.run(arguments, timeout=120).returncode == 9
    Path(source).unlink()
    analyst = request.getfixturevalue("analyst")
    analyst.press("Restore", analyst.shown(QMessageBox))
    (result,) = (x for x in analyst.workspace.results.report.results if x.name == "ID3")
    assert result.scores.accuracy == wb.evaluate(wb.ID3(), sample("iris.csv")).accuracy
    assert analyst.window.isWindowModified()


def test_version_1_still_opens(analyst):
    analyst.open(FIXTURES / "version-1.twp")
    space = analyst.workspace
    lines = [line[:-1] for report in space.results.history for line in report.table.rows]
    assert "\n".join("\t".join(line) for line in lines) == (
        FIXTURES / "version-1-scores.txt"
    ).read_text("utf-8")
    assert space.pruner.bench.shaping.is_by_hand
    assert len(space.data.current.table.recipe) == 3


def test_a_damaged_project_leaves_the_open_work(analyst, tmp_path):
    analyst.open("iris.csv")
    (tmp_path / "bad.twp").write_bytes((FIXTURES / "version-1.twp").read_bytes()[:-500])
    analyst.open(tmp_path / "bad.twp")
    assert "damaged" in analyst.window.banner.message.text()
    assert analyst.workspace.data.current.table.name == "iris.csv"


@pytest.mark.parametrize("testing", [PlanOptions(folds=4, seed=3), PlanOptions(plan="split")])
def test_the_copied_script_and_the_saved_model_give_the_result(analyst, testing, tmp_path):
    prepare_churn(analyst)
    lineup = analyst.workspace.lineup
    lineup.configure(2, wb.CART(max_depth=4, threshold=0.3))
    lineup.set_testing(testing)
    lineup.set_stakes(type(lineup.stakes)(costs={("Yes", "No"): 3.0}))
    result = list(analyst.grow().values())[-1].result
    use(analyst, result.name, "Copy as Python (a script that grows it)")
    exec(QGuiApplication.clipboard().text(), made := {})
    assert made["model"].to_dict() == result.model.to_dict()
    assert np.array_equal(made["scores"].answers, result.scores.answers)
    use(analyst, result.name, "Save the model")
    analyst.give_file_name(tmp_path / "tree.twm")
    assert wb.load_model(tmp_path / "tree.twm").to_dict() == result.model.to_dict()
