"""What lights up across the panes: a node's rows, one row's path, or a column's splits."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Signal

from workbench.core.arrays import Floats, Mask
from workbench.data.dataset import Dataset, Rows
from workbench.state.board import Board
from workbench.state.tree_view import Selection, TreeView
from workbench.trees.paths import Path, path_of

Glows = dict[TreeView, Floats]
_GLOW = "glow"


class Highlights(QObject):
    traced = Signal()
    """One row's values, and its `paths`, have changed."""

    def __init__(self, board: Board, selection: Selection) -> None:
        super().__init__(board.parent())
        self._board, self._selection = board, selection
        self.values: Floats | None = None
        self.row: int | None = None
        """The dataset's row that the values came from."""
        self.paths: dict[str, Path] = {}
        self._run = board.run
        self._search, self._times_sought = "", 0
        self._views: list[TreeView] = []
        selection.changed.connect(self._follow_selection)
        board.changed.connect(self._follow_board)

    def light_rows(self, rows: Rows) -> None:
        """Of those that are tested."""
        self._selection.select(None)
        views = list(self._board.views.values())
        self._light(lambda: {x: (x.held_out or x.evidence).spread_of(rows) for x in views})

    def trace_row(self, dataset: Dataset, row: int) -> None:
        columns = dataset.columns
        values = columns.values[np.arange(len(columns.codes)), columns.codes[:, row]]
        self.trace(values, row if dataset.table is self._board.dataset.table else None)

    def trace(self, values: Floats | None, row: int | None = None) -> None:
        """A number or level for each predictor, NaN where it is missing; None for no row."""
        self.values, self.row = values, row
        self._find_paths()
        self._selection.select(None)
        self._light(None)
        for name, path in self.paths.items():
            self._board.views[name].reveal(path.node)

    def _find_paths(self) -> None:
        views, values = self._board.views, self.values
        self.paths = {} if values is None else {n: path_of(views[n].model, values) for n in views}
        self.traced.emit()

    def search(self, text: str) -> int:
        """Outline the branches on columns whose name holds `text`, and count their splits."""
        self._search = text.strip().casefold()
        self._times_sought = 0
        n_splits = 0
        for view in self._board.views.values():
            tree = view.model.tree
            asks = self._asks(view)
            found = np.append(False, asks[tree.nodes["parent"][1:]])
            below = tree.subtree_sums(found[:, None])[:, 0] > 0
            view.wear(found=found if self._search else None, found_below=below)
            n_splits += int(asks.sum())
        return n_splits

    def seek_next(self) -> None:
        """Bring each tree's next match into sight, those with most rows first."""
        for view in self._board.views.values():
            tree = view.model.tree
            splits = np.flatnonzero(self._asks(view))
            if len(splits):
                order = np.argsort(-tree.nodes["rows"][splits], kind="stable")
                view.reveal(tree.children(splits[order[self._times_sought % len(splits)]]).start)
        self._times_sought += 1

    def _asks(self, view: TreeView) -> Mask:
        names = (each.name.casefold() for each in view.model.predictors)
        matches = [bool(self._search) and self._search in name for name in names]
        return np.array([*matches, False])[view.model.tree.asked]

    def _follow_board(self) -> None:
        if self._views != list(self._board.views.values()):
            self._views = list(self._board.views.values())
            if self._board.run is not self._run:
                self._run, self.values, self.row = self._board.run, None, None
            self._find_paths()
            self._follow_selection()
            if self._search:
                self.search(self._search)

    def _follow_selection(self) -> None:
        source, node = self._selection.tree_view, self._selection.node
        others = [view for view in self._board.views.values() if view is not source]

        def spread() -> Glows:
            assert source
            rows, shares = source.evidence.rows_of(node)
            return {view: view.evidence.spread_of(rows, shares) for view in others}

        self._light(spread if source and node else None)

    def _light(self, work: Callable[[], Glows] | None) -> None:
        """A traced row keeps its values, and its path returns when nothing else is lit."""
        if work:
            self._board.ask(_GLOW, lambda _: work(), self._wear)
        else:
            self._board.drop(_GLOW)
            views = self._board.views
            self._wear({views[n]: path.shares for n, path in self.paths.items() if n in views})

    def _wear(self, glows: Glows) -> None:
        for view in self._board.views.values():
            view.wear(glow=glows.get(view))
