"""The pictures of a pruning: the full tree with its ghosts, and the tree that is left."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.arrays import Indices
from workbench.core.progress import Progress
from workbench.drawing.dress import PLAIN, Dress, Pruned
from workbench.drawing.panel import Panel
from workbench.evaluation.scores import Scores
from workbench.evaluation.shaping import Shaping
from workbench.evaluation.shaping_words import Change, changed_rules, duel_words
from workbench.state.jobs import Jobs
from workbench.state.pruner import Bench, Pruner
from workbench.state.tree_view import Selection, TreeView
from workbench.trees.counterparts import raised_from
from workbench.trees.model import Model

_LEAST_ZOOM = 0.85  # Shape matters here as much as text.
_PAUSE_MILLISECONDS = 90  # While the user drags, only the ghosts follow.


@dataclass(frozen=True, eq=False)
class Outcome:
    """What takes time to work out about a shaping."""

    shaping: Shaping
    original: Scores | None
    before: Scores | None
    after: Scores | None
    changes: list[Change]

    def panels(self, source: str) -> list[Panel]:
        pairs = (
            ("Before pruning", self.shaping.full, self.before),
            ("After pruning", self.shaping.model, self.after),
        )
        return [
            Panel(
                model,
                f"{source} {name.lower()}",
                scores.headline if scores else "",
                training=self.shaping.evidence(model),
            )
            for name, model, scores in pairs
        ]


class PrunedViews(QObject):
    arrived = Signal()
    """A view has been made, or the outcome has changed."""

    def __init__(self, jobs: Jobs, pruner: Pruner) -> None:
        super().__init__(pruner.parent())
        self._jobs, self._pruner = jobs, pruner
        self.before: TreeView | None = None
        self.after: TreeView | None = None
        self.selection = Selection(self)
        self.outcome: Outcome | None = None
        self._known: Indices | None = None
        self._bench: Bench | None = None
        self._drawn: tuple[Model, object] | None = None
        self._sought: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._work_out)
        pruner.changed.connect(self._follow)

    @property
    def is_current(self) -> bool:
        return bool(self.outcome and self._bench and self.outcome.shaping is self._bench.shaping)

    @property
    def node(self) -> int | None:
        """The selected one, in the full tree."""
        view, bench = self.selection.tree_view, self._bench
        if not view or not bench:
            return None
        if view is self.before:
            return self.selection.node if view.model is bench.shaping.full else None
        is_shown = self.is_current and view.model is bench.shaping.model
        origin = self._origins(bench.shaping)[self.selection.node] if is_shown else -1
        return None if origin < 0 else int(origin)

    def go_to(self, node: int) -> None:
        if self.before and self._bench and self.before.model is self._bench.shaping.full:
            self.selection.select(self.before, node)
            children = self.before.model.tree.children(node)
            if self.before.layout.place_of(children.start if children else node) is None:
                self.before.reveal(children.start if children else node)

    def _origins(self, shaping: Shaping) -> Indices:
        if self._known is None:
            self._known = raised_from(shaping.tree, shaping.model.tree)
        return self._known

    def _follow(self) -> None:
        if not (bench := self._pruner.bench) or bench is self._bench:
            return
        is_other = not self._bench or self._bench.shaping.original is not bench.shaping.original
        self._bench, shaping, self._known = bench, bench.shaping, None
        dress = Dress(pruned=Pruned.of(shaping.tree, shaping.ghosts))
        drawn = shaping.full, shaping.path.duels and shaping.path
        if (
            self.before
            and self._drawn
            and all(a is b for a, b in zip(drawn, self._drawn, strict=True))
        ):
            self.before.wear(pruned=dress.pruned)
            if bench.touched is not None:
                self.go_to(bench.touched)
        else:
            notes = partial(duel_words, shaping.path, shaping.full) if shaping.path.duels else None
            self._drawn, self._sought = drawn, bench.touched
            self.selection.select(None)
            self.before = self._showing(
                self.before,
                Panel(shaping.full, "Full", notes=notes, minor=~shaping.standing),
                dress,
                refit=is_other,
            )
        self._jobs.cancel(self)
        self._pause.start()
        self.arrived.emit()

    def _showing(
        self, view: TreeView | None, panel: Panel, dress: Dress, *, refit: bool
    ) -> TreeView:
        if view:
            view.replace_tree(panel, dress, refit=refit)
            return view
        view = TreeView(panel, self._jobs, _LEAST_ZOOM)
        view.wear(pruned=dress.pruned)
        view.laid_out.connect(self._seek)
        view.laid_out.connect(self.arrived)
        return view

    def _seek(self) -> None:
        if (
            self._sought is not None
            and self._drawn
            and self.before
            and self.before.model is self._drawn[0]
        ):
            node, self._sought = self._sought, None
            QTimer.singleShot(0, self, partial(self.go_to, node))

    def _work_out(self) -> None:
        assert self._bench
        shaping, last = self._bench.shaping, self.outcome

        def work(progress: Progress) -> Outcome:
            known = (
                {last.shaping.original: last.original, last.shaping.full: last.before}
                if last
                else {}
            )
            for model in {shaping.original, shaping.full} - set(known):
                known[model] = shaping.test(model, progress)
            outcome = Outcome(
                shaping,
                known[shaping.original],
                known[shaping.full],
                shaping.test(shaping.model, progress),
                changed_rules(shaping),
            )
            outcome.panels("")  # Measures the scores here rather than on the window's thread.
            return outcome

        self._jobs.run(self, "", work, self._adopt)

    def _adopt(self, outcome: Outcome) -> None:
        self.outcome = outcome
        if self.after and self.selection.tree_view is self.after:
            self.selection.select(None)
        self.after = self._showing(
            self.after, Panel(outcome.shaping.model, "Pruned"), PLAIN, refit=True
        )
        if self.before and self.before.is_ready:
            self.after.run_like(self.before.layout.view.direction)
        self.arrived.emit()
