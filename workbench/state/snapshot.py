"""All of the user's work at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workbench.data.reading_options import ReadingOptions
from workbench.data.stakes import Stakes
from workbench.drawing.layout import View
from workbench.drawing.picture import Look
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.ensembles.base import Ensemble
from workbench.state.choices import Choices
from workbench.state.lineup import Entry
from workbench.state.prepared import Prepared
from workbench.state.pruner import Bench
from workbench.state.reports import Report


@dataclass(frozen=True)
class Sight:
    """How the work is being looked at. Changing it leaves nothing unsaved."""

    tab: str
    look: Look
    unfolded: Mapping[str, View]
    """Of the trees in sight that the user has folded or unfolded."""


@dataclass(frozen=True)
class Snapshot:
    prepared: Prepared
    history: tuple[Report, ...]
    report: Report | None
    entries: tuple[Entry, ...]
    testing: PlanOptions
    stakes: Mapping[tuple[str, ...], Stakes]
    ensembles: tuple[Ensemble, ...]
    """Each method's settings, the chosen one last."""
    bench: Bench | None
    sight: Sight

    @property
    def work(self) -> object:
        """Equal for snapshots with the same table, settings, results and tree being pruned."""
        finished = [(x.setup, [r for r in x.results if r.scores]) for x in self.history]
        shaping = self.bench.shaping if self.bench else None
        settings = self.entries, self.testing, dict(self.stakes), self.ensembles
        return self.prepared, settings, [each for each in finished if each[1]], shaping

    @property
    def has_steps(self) -> bool:
        """Whether the table is other than opening its file again would give."""
        choices = replace(self.prepared.choices, reading=ReadingOptions())
        return choices != Choices() or bool(self.prepared.table.recipe)
