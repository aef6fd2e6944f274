"""The panes, side by side."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from workbench.drawing.figure import Panel
from workbench.evaluation.plans import Plan
from workbench.state.workspace import Workspace
from workbench.ui.classify.pane import Pane
from workbench.ui.widgets.parts import GAP


class Panes(QSplitter):
    export_requested = Signal(str)
    copy_requested = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=GAP, childrenCollapsible=False)
        self._workspace = workspace
        self.by_name: dict[str, Pane] = {}
        self._plan: Plan | None = None  # Each run has its own, which tells runs apart.
        self._maximised: str | None = None
        workspace.results.changed.connect(self._refresh)

    @property
    def panels(self) -> list[Panel]:
        return [panel for pane in self.by_name.values() if (panel := pane.panel)]

    def _refresh(self) -> None:
        results = self._workspace.results
        comparison = results.report.comparison if results.report else None
        plan = comparison.plan if comparison else None
        if plan is not self._plan:
            self._plan = plan
            self._rebuild()
        for result in comparison.results if comparison else ():
            self.by_name[result.name].show_result(
                result, results.is_running, bool(results.staleness)
            )

    def _rebuild(self) -> None:
        for pane in self.by_name.values():
            pane.discard()
        self.by_name, self._maximised = {}, None
        if (report := self._workspace.results.report) is None:
            return
        for result in report.comparison.results:
            pane = Pane(result, report.comparison.dataset.target, self._workspace)
            pane.export_requested.connect(self.export_requested)
            pane.copy_requested.connect(self.copy_requested)
            pane.maximise_requested.connect(self._maximise)
            self.by_name[result.name] = pane
            self.addWidget(pane)
        self._share_width()

    def _share_width(self) -> None:
        self.setSizes([1000 if pane.result.refusal else 4000 for pane in self.by_name.values()])

    def _maximise(self, name: str) -> None:
        self._maximised = None if self._maximised else name
        for other, pane in self.by_name.items():
            pane.setVisible(self._maximised in (None, other))
            pane.set_maximised(self._maximised == other)
        self._share_width()
