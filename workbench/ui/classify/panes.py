"""The panes, side by side."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from workbench.learners.ensembles.base import Ensemble
from workbench.state.workspace import Workspace
from workbench.ui.classify.pane import Pane
from workbench.ui.widgets.parts import GAP


class Panes(QSplitter):
    export_requested = Signal(str)
    copy_requested = Signal(str)
    prune_requested = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=GAP, childrenCollapsible=False)
        self._workspace = workspace
        self.by_name: dict[str, Pane] = {}
        self._run: object = None
        self.maximised: str | None = None
        workspace.board.changed.connect(self._refresh)

    def _refresh(self) -> None:
        board, results = self._workspace.board, self._workspace.results
        names = [result.name for result in board.shown]
        if names != list(self.by_name) or not all(map(self._is_current, self.by_name.values())):
            self._rearrange()
        for result in board.shown:
            self.by_name[result.name].show_result(
                result, results.is_running, bool(results.staleness)
            )

    def _is_current(self, pane: Pane) -> bool:
        board = self._workspace.board
        view = board.views.get(pane.result.name)
        return board.run is self._run and (not pane.canvas or pane.canvas.tree_view is view)

    def _rearrange(self) -> None:
        board, old = self._workspace.board, self.by_name
        kept = {
            r.name: old.pop(r.name)
            for r in board.shown
            if r.name in old and self._is_current(old[r.name])
        }
        for gone in old.values():
            gone.discard()
        self.by_name, self._run, self.maximised = {}, board.run, None
        for place, result in enumerate(board.shown):
            if not (pane := kept.get(result.name)):
                pane = Pane(result, self._workspace)
                pane.export_requested.connect(self.export_requested)
                pane.copy_requested.connect(self.copy_requested)
                pane.prune_requested.connect(self.prune_requested)
                pane.maximise_requested.connect(self._maximise)
                self.insertWidget(place, pane)
            self.by_name[result.name] = pane
        self._share_width()

    def _maximise(self, name: str) -> None:
        self.maximised = None if self.maximised else name
        self._share_width()

    def _share_width(self) -> None:
        # One pane is enough to say why some learners sit out, and to offer bands.
        repeats = [name for name, pane in self.by_name.items() if pane.result.refusal][1:]
        for name, pane in self.by_name.items():
            pane.setVisible(self.maximised in (None, name) and name not in repeats)
            pane.set_maximised(self.maximised == name)
        self.setSizes([1000 if _has_no_tree(pane) else 5000 for pane in self.by_name.values()])


def _has_no_tree(pane: Pane) -> bool:
    return bool(pane.result.refusal) or isinstance(pane.result.learner.origin, Ensemble)
