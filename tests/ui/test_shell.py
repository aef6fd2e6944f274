"""What surrounds the tabs: the manual, About, faults, and the window's place."""

from PySide6.QtCore import QSettings, QSize, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from docs.make_screenshots import IMAGES, take_all
from workbench import __version__
from workbench.ui.main_window import MainWindow
from workbench.ui.manual import Manual
from workbench.ui.style import current_theme


def test_help_opens_the_manual_and_follows_its_links(analyst):
    analyst.pick(analyst.window.menus.help, "Manual")
    manual = analyst.shown(Manual)
    assert manual.page.toPlainText().startswith("Five minutes")
    manual.page.anchorClicked.emit(QUrl("learners.md#several-targets"))
    assert manual.contents.currentItem().text() == "Algorithms"
    assert manual.page.verticalScrollBar().value() > 0


def test_the_manual_is_searched_and_follows_the_theme(analyst):
    analyst.pick(analyst.window.menus.help, "Manual")
    manual = analyst.shown(Manual)
    analyst.type(manual.search, "bare root")
    assert manual.contents.currentItem().text() == "Prune"
    assert manual.contents.isRowHidden(0)
    assert manual.page.textCursor().selectedText() == "Bare root"
    light = manual.page.toHtml()
    analyst.pick(analyst.window.menus.view, "Dark theme")
    assert manual.page.toHtml() != light
    assert current_theme().line in manual.page.toHtml()
    analyst.pick(analyst.window.menus.view, "Dark theme")


def test_about_names_the_version(analyst):
    analyst.pick(analyst.window.menus.help, "About")
    assert __version__ in analyst.shown(QMessageBox).text()


def test_a_fault_offers_its_details_and_the_work_survives(analyst):
    analyst.grow("iris.csv")
    report = analyst.workspace.results.report
    for _ in range(2):
        analyst.window.jobs.run("faulty", "Working", lambda _: {}["<b>key"], print)
        analyst.settle()
    assert len(analyst.window.findChildren(QMessageBox)) == 1
    analyst.press("Copy details", analyst.shown(QMessageBox))
    assert "KeyError: '<b>key'" in QGuiApplication.clipboard().text()
    assert analyst.workspace.results.report is report
    assert analyst.workspace.project.is_unsaved


def test_the_window_opens_at_the_size_that_it_had(qtbot, tmp_path):
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    first = MainWindow(settings)
    first.showNormal()
    first.resize(size := QSize(770, 700))
    qtbot.wait(50)
    first.close()
    second = MainWindow(settings)
    assert (second.size(), second.isMaximized()) == (size, False)
    second.close()


def test_the_screenshot_script_takes_every_picture_of_the_manual(analyst, tmp_path):
    take_all(analyst.window, tmp_path)
    assert {x.name for x in tmp_path.glob("*.png")} == {x.name for x in IMAGES.iterdir()}
