"""All of the window's state, wired together."""

from importlib import import_module

from PySide6.QtCore import QObject

from workbench.core.progress import Progress
from workbench.learners.catalogue import CLASSICS
from workbench.state.board import Board
from workbench.state.compiler import Compiler
from workbench.state.data import DataState
from workbench.state.ensembler import Ensembler
from workbench.state.explorer import Explorer
from workbench.state.exporter import Exporter
from workbench.state.highlights import Highlights
from workbench.state.jobs import Jobs
from workbench.state.lineup import Lineup
from workbench.state.preferences import Preferences
from workbench.state.project import Project
from workbench.state.pruned_views import PrunedViews
from workbench.state.pruner import Pruner
from workbench.state.results import ResultsState
from workbench.state.tree_view import Selection
from workbench.state.warmup import load_first_ready


class Workspace(QObject):
    def __init__(self, jobs: Jobs, compiler: Compiler, preferences: Preferences) -> None:
        super().__init__(jobs.parent())
        self.jobs, self.preferences = jobs, preferences
        self.data = DataState(jobs, self)
        # First to hear of a change, so that it drops old questions before new ones are asked.
        self.explorer = Explorer(jobs, self.data)
        self.exporter = Exporter(jobs, preferences, self)
        self.lineup = Lineup(self.data)
        self.results = ResultsState(jobs, compiler, self.data, self.lineup)
        self.selection = Selection(self)
        self.board = Board(jobs, self.results, self.selection)
        self.pruner = Pruner(jobs, compiler, self.data, self.lineup, self.results)
        self.pruned_views = PrunedViews(jobs, self.pruner)
        self.ensembler = Ensembler(jobs, compiler, self.data, self.lineup, self.results)
        self.highlights = Highlights(self.board, self.selection)
        self.project = Project(self, preferences.recovery_folder)


def load_everything(compiler: Compiler, progress: Progress) -> None:
    """Load what the first comparison needs, so that the first click need not wait for it."""
    for module in ("workbench.data.reading", "scipy.special"):
        progress.check()
        import_module(module)
    waiting = [learner() for learner in CLASSICS]
    while waiting:
        del waiting[load_first_ready(compiler, waiting, progress)]
        progress.check()
