"""A seeded walk of clicks on whatever is in sight, often while work is still running.

For a long one: TREE_WORKBENCH_WALK="3000 7" pytest -n0 -s tests/ui/test_random_walk.py, which is
the number of actions and the seed.
"""

import gc
import os
import random
from collections import Counter

import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QWidget,
)

from workbench.core.resources import SAMPLES
from workbench.state.jobs import Failure

N_ACTIONS, SEED = map(int, os.environ.get("TREE_WORKBENCH_WALK", "250 0").split())
TABLES = ["iris.csv", "weather.csv", "penguins.csv", "bus.csv", "pets.csv", "puzzles.xlsx"]
TYPED = ["", "0", "1", "2", "3", "-1", "0.5", "abc", "<b>", "[Species]", "1e999", "2024-02-30"]
KEYS = [Qt.Key.Key_Space, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_3]
LEFT_ALONE = ("&Quit", "&Full screen")
CONTROLS = (
    QAbstractButton,
    QTabBar,
    QComboBox,
    QSlider,
    QLineEdit,
    QAbstractItemView,
    QGraphicsView,
)


class Walker:
    def __init__(self, analyst, folder):
        self.analyst, self.window, self.space = analyst, analyst.window, analyst.workspace
        self.lots, self.folder, self.trail = random.Random(SEED), folder, []

    def step(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if isinstance(top, QFileDialog):
            self.answer(top)
        elif top and self.lots.random() < 0.15:
            self.note("close", top)
            top.close()
        elif top or self.lots.random() < 0.65:
            self.use(top or self.window)
        else:
            self.lots.choice(
                [
                    self.open,
                    self.grow,
                    self.grow,
                    self.change_tab,
                    self.command,
                    self.command,
                    self.delete,
                ]
            )()
        self.analyst.bot.wait(self.lots.choice([1, 1, 10, 60]))

    def note(self, *words):
        self.trail.append(
            " ".join(type(x).__name__ if isinstance(x, QWidget) else str(x) for x in words)
        )

    def answer(self, dialog):
        is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        known = [*sorted(self.folder.glob("saved*")), *(SAMPLES / name for name in TABLES)]
        path = self.folder / f"saved {len(self.trail)}" if is_saving else self.lots.choice(known)
        self.note("file", path.name)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def open(self):
        self.note("open", name := self.lots.choice(TABLES))
        self.window.open_file(SAMPLES / name)

    def grow(self):
        self.note("grow")
        self.analyst.classify.grow_action.trigger()

    def change_tab(self):
        self.note("tab", index := self.lots.randrange(4))
        self.analyst.area.header.tabs.setCurrentIndex(index)

    def command(self):
        self.pick_from(
            self.lots.choice(
                [
                    self.window.menus.edit,
                    *self.window.menuBar().findChildren(
                        QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly
                    ),
                ]
            )
        )

    def delete(self):
        if (report := self.space.results.report) and (
            done := [x for x in report.results if x.scores]
        ):
            self.note("delete a result")
            self.space.results.delete(report, self.lots.choice(done))

    def pick_from(self, menu):
        menu.aboutToShow.emit()
        actions = [x for x in menu.actions() if x.isEnabled() and x.text() not in ("", *LEFT_ALONE)]
        if actions:
            self.note("pick", (action := self.lots.choice(actions)).text())
            self.pick_from(action.menu()) if action.menu() else action.trigger()

    def use(self, within):
        if isinstance(within, QMenu):
            within.close()
            self.pick_from(within)
            return
        controls = [
            each
            for each in within.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        ]
        if not controls:
            within.close()
            return
        control = self.lots.choice(controls)
        self.note("use", control, control.accessibleName(), getattr(control, "text", str)())
        match control:
            case QAbstractButton() if getattr(control, "menu", str)():
                self.pick_from(control.menu())
            case QAbstractButton():
                control.click()
            case QComboBox() if control.count():
                control.setCurrentIndex(index := self.lots.randrange(control.count()))
                control.activated.emit(index)
            case QLineEdit():
                control.selectAll()
                QTest.keyClicks(control, self.lots.choice(TYPED))
                QTest.keyClick(control, Qt.Key.Key_Tab)
            case _:
                self.point_at(control)

    def point_at(self, control):
        area = control.viewport() if hasattr(control, "viewport") else control
        at = QPoint(*(self.lots.randrange(max(x, 1)) for x in (area.width(), area.height())))
        QTest.mouseClick(area, Qt.MouseButton.LeftButton, pos=at)
        if isinstance(control, QGraphicsView):
            QTest.keyClick(control, self.lots.choice(KEYS))
        elif not isinstance(control, QHeaderView) and self.lots.random() < 0.2:
            QTest.mouseDClick(area, Qt.MouseButton.LeftButton, pos=at)

    def rest(self):
        """Nothing hangs, and nothing old passes for current."""
        self.analyst.settle()
        report, current = self.space.results.report, self.space.data.current
        if report and not self.space.results.staleness:
            grown_on = report.comparison.dataset
            assert grown_on.table.frame.equals(current.table.frame)
            assert grown_on.target.name == current.question.target
            assert tuple(x.name for x in grown_on.predictors) == current.question.predictors
        for name, view in self.space.board.views.items():
            assert view.model.tree.arrays is report.named(name).model.tree.arrays

    def held(self):
        """Widgets and megabytes, with the work that is meant to pile up cleared away."""
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.reject() if isinstance(top, QDialog) else top.close()
        self.space.results.adopt_history([], None)
        self.space.data.history.clear()
        self.space.pruner.history.clear()
        self.rest()
        gc.collect()
        return len(QApplication.allWidgets()), psutil.Process().memory_info().rss >> 20


def test_no_walk_crashes_hangs_misleads_or_leaks(analyst, tmp_path, monkeypatch):
    faults, explain = [], Failure.of

    def watched(error):
        faults.extend([details] if (details := (failure := explain(error)).details) else [])
        return failure

    monkeypatch.setattr(Failure, "of", watched)
    analyst.open("iris.csv")
    walker, held = Walker(analyst, tmp_path), []
    try:
        for done in range(1, N_ACTIONS + 1):
            walker.step()
            if done % 25 == 0:
                walker.rest()
            assert not faults, faults[0]
            if done % (N_ACTIONS // 4) == 0:
                held.append(walker.held())
    finally:
        print(
            held,
            Counter(" ".join(x.split()[:2]) for x in walker.trail).most_common(),
            *walker.trail[-25:],
            sep="\n",
        )
    (widgets, megabytes), (last_widgets, last_megabytes) = held[1], held[-1]
    assert last_widgets < widgets + 600
    assert last_megabytes < megabytes + 100

    walker.grow()
    analyst.window.close()
    assert not any(job.isRunning() for job in analyst.window.jobs._running)
