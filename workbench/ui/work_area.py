"""The tabs, once a file is open."""

from functools import cached_property, partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QStackedWidget

from workbench.data.reading.formats import inapplicable_overrides
from workbench.export.saved.models import MODEL_SUFFIX
from workbench.state.edits import reread
from workbench.state.project import PROJECT_SUFFIX
from workbench.state.workspace import Workspace
from workbench.ui.classify.tab import ClassifyTab
from workbench.ui.ensemble.tab import EnsembleTab
from workbench.ui.header import Header
from workbench.ui.preprocess.tab import PreprocessTab
from workbench.ui.project_actions import ProjectActions
from workbench.ui.prune.tab import PruneTab
from workbench.ui.results.stakes_dialog import StakesButton
from workbench.ui.results.uses import Uses
from workbench.ui.widgets.legend import LegendStrip
from workbench.ui.widgets.status import StatusStrip


class WorkArea(QStackedWidget):
    import_requested = Signal(object)
    tab_names = ("Preprocess", "Classify", "Prune", "Ensemble")

    def __init__(
        self,
        workspace: Workspace,
        preprocess: PreprocessTab,
        classify: ClassifyTab,
        status: StatusStrip,
    ) -> None:
        super().__init__()
        self.workspace = workspace
        self.preprocess, self.classify = preprocess, classify
        self.header = Header(workspace.data, self.tab_names)
        self.legend = LegendStrip()
        self.addWidget(self.preprocess)
        self.addWidget(self.classify)
        self.histories = QUndoGroup(self)
        for history in (workspace.data.history, workspace.pruner.history):
            self.histories.addStack(history)
        self.project_actions = ProjectActions(workspace, self)
        self.uses = Uses(workspace, self)
        workspace.project.tab_wanted.connect(self._go_to)
        self.stakes_button = StakesButton(workspace)
        self.header.add(self.stakes_button)
        status.add_legend(self.legend)

        self.header.tabs.currentChanged.connect(self._show_tab)
        self.currentChanged.connect(self._follow_tab)
        self.classify.panes.prune_requested.connect(self._prune)
        workspace.board.changed.connect(self._show_legend)
        workspace.board.look_changed.connect(self._show_legend)
        self.classify.side_changed.connect(self._show_legend)
        workspace.results.forgot.connect(status.say)
        workspace.exporter.finished.connect(status.say)
        self.classify.columns_requested.connect(lambda: self.setCurrentWidget(self.preprocess))
        self.classify.grow_action.triggered.connect(lambda: self.setCurrentWidget(self.classify))
        for asker in (self.preprocess.toolbar, self.classify.invitation):
            asker.import_requested.connect(self._request_import_settings)
        self.setCurrentWidget(self.classify)

    @cached_property
    def prune(self) -> PruneTab:
        """Built when first asked for, which spares the launch."""
        self.addWidget(made := PruneTab(self.workspace))
        made.kept.connect(self._show_kept)
        self.workspace.pruned_views.arrived.connect(self._show_legend)
        return made

    @cached_property
    def ensemble(self) -> EnsembleTab:
        self.addWidget(made := EnsembleTab(self.workspace))
        return made

    def open_file(self, path: Path) -> None:
        """A table, a project, or a model to score with."""
        if path.suffix.lower() == PROJECT_SUFFIX:
            self.project_actions.leave(partial(self.workspace.project.open, path))
        elif path.suffix.lower() == MODEL_SUFFIX:
            self.uses.open_model(path)
        else:
            self.project_actions.leave_table(partial(self.workspace.data.open, path))

    def paste(self, text: str) -> None:
        self.project_actions.leave_table(partial(self.workspace.data.paste, text))

    def reload(self) -> None:
        self.workspace.data.edit(reread())

    @staticmethod
    def settings_could_help(path: Path) -> bool:
        return not {"header_row", "encoding"}.issubset(inapplicable_overrides(path))

    def _request_import_settings(self) -> None:
        assert self.workspace.data.current
        self.import_requested.emit(self.workspace.data.current.table.path)

    @property
    def _tab(self) -> PreprocessTab | ClassifyTab | PruneTab | EnsembleTab:
        return cast("PreprocessTab | ClassifyTab | PruneTab | EnsembleTab", self.currentWidget())

    def _go_to(self, name: str) -> None:
        if name in self.tab_names:
            self._show_tab(self.tab_names.index(name))

    def _show_tab(self, index: int) -> None:
        self.setCurrentWidget(getattr(self, self.tab_names[index].lower()))

    def _follow_tab(self) -> None:
        """Undo is for what the tab in sight changes."""
        self.header.tabs.setCurrentIndex(self.tab_names.index(self._tab.title))
        self.workspace.project.tab = self._tab.title
        owner = self.workspace.pruner if isinstance(self._tab, PruneTab) else self.workspace.data
        self.histories.setActiveStack(owner.history)
        self._show_legend()

    def _prune(self, name: str) -> None:
        self.workspace.pruner.begin(name)
        self.setCurrentWidget(self.prune)

    def _show_kept(self) -> None:
        self.classify.switch.choose(0)
        self.setCurrentWidget(self.classify)

    def _show_legend(self) -> None:
        key, shown = self._tab.legend_key, self.legend.key
        if key != shown or (key and shown and list(key.classes) != list(shown.classes)):
            self.legend.show_key(key)
