import gc

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit, QPushButton

from workbench.core.resources import SAMPLES
from workbench.ui.app import create_window


class Analyst:
    """Uses the window as a person does: by clicks and keys."""

    def __init__(self, qtbot, window):
        self.bot, self.window = qtbot, window
        self.area = window.work_area
        self.classify, self.preprocess = self.area.classify, self.area.preprocess
        self.workspace = self.area.workspace

    def settle(self):
        for _ in range(2):
            self.bot.waitUntil(lambda: self.window.jobs.is_idle, timeout=60_000)
            self.bot.wait(60)

    def click(self, widget, at=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.bot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        return next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName()))

    def press(self, text, within=None):
        self.click(self.button(text, within))
        self.settle()

    def choose(self, combo, text):
        self.click(combo)
        view, index = combo.view(), combo.model().index(combo.findText(text), 0)
        view.setCurrentIndex(index)
        self.bot.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def pick(self, menu, text):
        next(
            action for action in menu.actions() if action.text().replace("&", "").startswith(text)
        ).trigger()
        self.settle()

    def type(self, field, text):
        field.selectAll()
        self.bot.keyClicks(field, text)

    def shown(self, kind):
        return next(each for each in self.window.findChildren(kind) if each.isVisible())

    def give_file_name(self, path):
        dialog = self.shown(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.click(dialog.findChild(QDialogButtonBox).buttons()[0])
        self.settle()

    def open(self, path):
        self.pick(self.window.menus.file, "Open…")
        self.give_file_name(SAMPLES / path)

    def go_to(self, name):
        tabs = self.area.header.tabs
        self.click(tabs, tabs.tabRect(self.area.tab_names.index(name)).center())
        self.settle()

    def grow(self, path=None):
        if path:
            self.open(path)
        self.press("Grow and compare")
        return self.classify.panes.by_name

    def cells(self, view):
        model = view.model()
        return [
            [model.index(r, c).data() for c in range(model.columnCount())]
            for r in range(model.rowCount())
        ]

    def click_cell(self, view, row, column, *, checkbox=False):
        rect = view.visualRect(view.model().index(row, column))
        point = rect.center()
        if checkbox:
            point.setX(rect.left() + 14)
        self.click(view.viewport(), point)
        self.settle()


@pytest.fixture
def analyst(qtbot, tmp_path):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    window = create_window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 720)
    with qtbot.waitSignal(window.warmed_up, timeout=120_000):
        window.show()
    yield Analyst(qtbot, window)
    window.close()
    window.deleteLater()
    qtbot.wait(1)
    gc.unfreeze()
    gc.collect()
    gc.enable()
