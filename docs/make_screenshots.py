"""Takes the manual's pictures from the real window: xvfb-run python docs/make_screenshots.py"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.resources import SAMPLES
from workbench.ui.app import create_window
from workbench.ui.main_window import MainWindow

IMAGES = Path(__file__).with_name("images")
SIZE = QSize(1440, 900)


def wait(milliseconds: int) -> None:
    """QTest's own wait holds Python's lock, and would starve the jobs."""
    QTimer.singleShot(milliseconds, (loop := QEventLoop()).quit)
    loop.exec()


def take_all(window: MainWindow, folder: Path) -> None:
    area = window.work_area

    def settle() -> None:
        for _ in range(3):
            wait(100)
            while not window.jobs.is_idle:
                wait(20)

    def take(name: str, subject: QWidget = window) -> None:
        settle()
        assert subject.grab().save(str(folder / f"{name}.png"))

    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(SIZE)
    window.open_file(SAMPLES / "churn.xlsx")
    settle()
    area.header.tabs.setCurrentIndex(0)
    take("preprocess")
    area.classify.grow_action.trigger()
    take("classify")
    area.classify.export_button.click()
    take("export", dialog := QApplication.activeModalWidget())
    dialog.close()
    area.header.tabs.setCurrentIndex(2)
    take("prune")
    area.header.tabs.setCurrentIndex(3)
    area.ensemble.train_button.click()
    take("ensemble")


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        shown = create_window(QSettings(f"{scratch}/settings.ini", QSettings.Format.IniFormat))
        shown.show()
        shown.warmed_up.connect((loop := QEventLoop()).quit)
        loop.exec()
        take_all(shown, IMAGES)
        shown.close()
