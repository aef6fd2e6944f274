"""Each step in the window, as seconds and the longest stall in ms, on each shape of table.

A stall is the longest gap between the ticks of a 2 ms timer. Words choose the shapes, and
`first-launch` starts with nothing compiled.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

STARTED = time.perf_counter()
FOLDER = Path((_SCRATCH := tempfile.TemporaryDirectory()).name)
IS_FIRST_LAUNCH = "first-launch" in sys.argv
os.environ["XDG_STATE_HOME"] = str(FOLDER)  # For the autosaves.
if IS_FIRST_LAUNCH:
    os.environ["TREE_WORKBENCH_CACHE"] = str(FOLDER)

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

from workbench.core.resources import SAMPLES  # noqa: E402
from workbench.ui.app import create_window  # noqa: E402
from workbench.ui.main_window import MainWindow  # noqa: E402


def timed(start: Callable[[], object], is_done: Callable[[], object]) -> str:
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    ticks = [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if len(ticks) > 2 and is_done():  # The second tick comes after the painting.
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    start()
    loop.exec()
    timer.stop()
    stall = max(later - earlier for earlier, later in pairwise(ticks))
    return f"{ticks[-1] - ticks[0]:.2f} ({stall * 1000:.0f})"


def launch(window: MainWindow) -> Iterator[tuple[str, str]]:
    yield "The window appears", f"{time.perf_counter() - STARTED:.2f}"
    yield "The tabs load behind it", timed(lambda: None, lambda: window.work_area)
    if not IS_FIRST_LAUNCH:
        yield "The learners load behind it", timed(lambda: None, lambda: window.jobs.is_idle)
    area = window.work_area
    opening = partial(window.open_file, SAMPLES / "churn.xlsx")
    yield "Open the churn workbook", timed(opening, lambda: area.workspace.data.current)
    yield (
        "Three scored trees on its 1,000 rows",
        timed(area.classify.grow_button.click, lambda: window.jobs.is_idle),
    )
    yield "From the launch to there", f"{time.perf_counter() - STARTED:.1f}"


def main() -> None:
    application = QApplication([])
    window = create_window(QSettings(str(FOLDER / "s.ini"), QSettings.Format.IniFormat))
    window.showNormal()
    application.processEvents()
    first = list(launch(window))
    from shapes import SHAPES
    from timing import print_head, print_row
    from window_steps import steps_for

    print_head(["Step", "Seconds (stall)"])
    for pair in first:
        print_row(*pair)
    shapes = [shape for shape in SHAPES if shape in sys.argv or not sys.argv[1:]]
    runs = [
        {name: timed(start, is_done) for name, start, is_done in steps_for(window, shape, FOLDER)}
        for shape in shapes
    ]
    if runs:
        print()
        print_head(["Step", *shapes])
        for name in filter(None, dict.fromkeys(name for run in runs for name in run)):
            print_row(name, *(run.get(name, "–") for run in runs))
    window.close()


if __name__ == "__main__":
    main()
