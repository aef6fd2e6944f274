"""A whole job in the window. A step is its name, how it starts, and how to tell that it is done."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication
from shapes import SHAPES

import workbench as wb
from workbench.evaluation.plan_options import PlanOptions
from workbench.state.edits import put_step
from workbench.ui.main_window import MainWindow
from workbench.ui.results.rows_dialog import RowsDialog
from workbench.ui.results.score_dialog import ScoreDialog

Steps = Iterator[tuple[str, Callable[[], object], Callable[[], object]]]
Moves = Iterator[tuple[str, Callable[[], object]]]
_MOST_ROWS_FOR_FOLDS = 100_000


def steps_for(window: MainWindow, shape: str, folder: Path) -> Steps:
    area, (make, rows) = window.work_area, SHAPES[shape]
    space, path = area.workspace, wb.save_table(make(rows), folder / f"{shape}.csv")
    is_large = rows > _MOST_ROWS_FOR_FOLDS

    def is_idle() -> bool:
        rows = area.preprocess.rows
        has_rows = not rows.isVisible() or rows.model.table is space.data.current.table
        return window.jobs.is_idle and space.data.is_settled and has_rows

    def until_idle(moves: Moves) -> Steps:
        return ((name, start, is_idle) for name, start in moves)

    def has_trees() -> bool:
        panes = area.classify.panes.by_name.values()
        is_fresh = not space.results.staleness and len(space.board.views) == 3
        return is_idle() or (is_fresh and all(pane.canvas.cards for pane in panes))

    space.results.adopt_history([], None)
    yield "Open a CSV", partial(window.open_file, path), is_idle
    yield from until_idle(_preparing(window))
    space.lineup.set_testing(PlanOptions(seed=1))
    yield "", area.classify.grow_button.click, _after(0.3)
    yield "Cancel, until every thread ends", window.jobs.cancel_visible, is_idle
    space.results.adopt_history([], None)
    space.lineup.set_testing(PlanOptions.implied(test_percent=30) if is_large else PlanOptions())
    yield "Three trees appear", area.classify.grow_button.click, has_trees
    yield "Their scores follow", lambda: None, is_idle
    yield from until_idle(_reading_trees(window))
    yield from until_idle(_pruning(window))
    yield from until_idle(_using(window, path))
    if not is_large:
        yield from until_idle(_ensembles(window))
    yield "Save the project", partial(space.project.save, folder / "work.twp"), is_idle
    yield "Open it", partial(space.project.open, folder / "work.twp"), is_idle


def _after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def _pages(tabs: object, but: tuple[str, ...] = ()) -> Moves:
    for index in [*range(1, tabs.count()), 0]:
        if tabs.isTabVisible(index) and tabs.tabText(index) not in but:
            yield f"  {tabs.tabText(index)}", partial(tabs.setCurrentIndex, index)


def _preparing(window: MainWindow) -> Moves:
    area = window.work_area
    tab, data = area.preprocess, area.workspace.data
    yield "Preprocess", partial(area.setCurrentWidget, tab)
    bar = tab.rows.view.verticalScrollBar()
    yield "  Scroll", lambda: bar.setValue(bar.maximum() // 2)
    yield "  Sort", partial(tab.rows._sort, 0, True)
    yield "  Search", lambda: (tab.rows.search.setText("0.5"), tab.rows.refresh())
    tab.rows.search.clear()
    yield from _pages(tab.charts.tabs)
    yield "  Add a step", partial(data.edit, put_step(wb.steps.Bin(columns="x0")))
    yield "  Undo", data.history.undo
    yield "", partial(area.setCurrentWidget, area.classify)


def _reading_trees(window: MainWindow) -> Moves:
    tab, space = window.work_area.classify, window.work_area.workspace
    view = list(space.board.views.values())[-2:][0]
    yield "Inspect the root", partial(space.selection.select, view, 0)
    yield "Unfold nine levels", partial(view.unfold_to, 9)
    yield "Fold to fit", view.fold_to_fit
    yield from _pages(tab.details.tabs)
    yield "Evaluation", partial(tab.switch.choose, 1)
    yield from _pages(tab.evaluation.tabs)
    if view.model.classes:
        yield "", partial(tab.evaluation.tabs.setCurrentIndex, 1)
        yield (
            "  Rows of a cell",
            partial(tab.evaluation.confusion.cards[0].view.cell_clicked.emit, 0, 0),
        )
        yield "", lambda: window.findChildren(RowsDialog)[-1].close()
        yield "", partial(tab.evaluation.tabs.setCurrentIndex, 0)
    yield "", partial(tab.switch.choose, 0)
    yield "Export dialog", tab.export_button.click
    yield "", lambda: QApplication.activeModalWidget().close()


def _pruning(window: MainWindow) -> Moves:
    area = window.work_area
    yield "Prune", partial(area.classify.panes.prune_requested.emit, "CART")
    yield "  Move the slider", partial(area.workspace.pruner.move_to, 1)
    yield "", partial(area.setCurrentWidget, area.classify)


def _using(window: MainWindow, path: Path) -> Moves:
    space = window.work_area.workspace
    dialog = ScoreDialog(space, {"CART": space.results.report.named("CART").model}, window)
    yield "Score a file", lambda: (dialog.show(), dialog.scorer.open(path))
    yield "  Save it as CSV", partial(dialog.scorer.save, path.with_name("scored.csv"))
    yield "", dialog.close


def _ensembles(window: MainWindow) -> Moves:
    area = window.work_area
    area.workspace.lineup.set_testing(PlanOptions.implied(test_percent=30))
    yield "Ensemble", partial(area.header.tabs.setCurrentIndex, 3)
    yield "  Train a forest", area.ensemble.train_button.click
    yield from ((f"{name} of it", start) for name, start in _pages(area.ensemble.pages.tabs))
    yield "", partial(area.setCurrentWidget, area.classify)
