"""The tree that is being pruned, and the undoable changes to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from workbench.core.progress import Progress
from workbench.evaluation.leads import is_imbalanced
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.shaping import Shaping
from workbench.learners.base import Learner
from workbench.learners.by_hand import Site
from workbench.learners.cart import CART
from workbench.learners.catalogue import learner_of
from workbench.learners.greedy import TreeLearner
from workbench.state.compiler import Compiler
from workbench.state.data import DataState
from workbench.state.jobs import Jobs
from workbench.state.lineup import Lineup
from workbench.state.reports import Setup
from workbench.state.results import ResultsState
from workbench.state.runs import Run
from workbench.state.warmup import load_first_ready
from workbench.trees.tree import Tree

_PRUNING = "pruning"
_MOST_UNDOS = 100
_FEWEST_ROWS_TO_HOLD_OUT = 20
NO_TEST = PlanOptions(plan="training")


@dataclass(frozen=True, eq=False)
class Bench:
    setup: Setup
    source: str
    """The name of the tree that it began with."""
    shaping: Shaping
    touched: int | None = None
    """The node that the last change was about."""


class _Change(QUndoCommand):
    """Those of one drag are undone together."""

    def __init__(self, text: str, pruner: Pruner, new: Bench, drag: int) -> None:
        super().__init__(text)
        assert pruner.bench
        self._show, self._old, self.new, self._drag = pruner.show, pruner.bench, new, drag

    def id(self) -> int:
        return self._drag

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Change)
        self.new = other.new
        return True

    def redo(self) -> None:
        self._show(self.new)

    def undo(self) -> None:
        self._show(replace(self._old, touched=None))


class Pruner(QObject):
    changed = Signal()
    """The bench has, or whether it is busy or stale."""
    noticed = Signal(str)
    """Of a change that took more than was asked for. It comes just before the change."""
    failed = Signal(object)

    def __init__(
        self, jobs: Jobs, compiler: Compiler, data: DataState, lineup: Lineup, results: ResultsState
    ) -> None:
        super().__init__(data.parent())
        self._jobs, self._compiler, self._data = jobs, compiler, data
        self._lineup, self._results = lineup, results
        self.bench: Bench | None = None
        self.history = QUndoStack(self, undoLimit=_MOST_UNDOS)
        self._kept: dict[Learner, Bench] = {}
        self._drag, self._was_busy = 0, False
        data.changed.connect(lambda: jobs.cancel(_PRUNING))
        results.changed.connect(self.changed)
        jobs.changed.connect(self._on_jobs_changed)

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_busy(_PRUNING)

    @property
    def is_stale(self) -> bool:
        if not (bench := self.bench) or not (prepared := self._data.current):
            return False
        is_same = bench.setup == Setup.of(prepared, bench.setup.testing)
        return not is_same or bench.shaping.plan.dataset.stakes != self._lineup.stakes

    @property
    def obstacle(self) -> str | None:
        if not (prepared := self._data.current):
            return "Open a file first."
        if prepared.question.others:
            return "This tab works on one target. With several, prune in CART’s options."
        return prepared.obstacle

    @property
    def sources(self) -> dict[str, Learner]:
        """The trees that can be pruned: the results in the list, and the chips' learners."""
        prepared, report = self._data.current, self._results.report
        found: dict[str, Learner] = dict(
            zip(self._lineup.names, (x.learner for x in self._lineup.entries), strict=True)
        )
        for result in (
            report.comparison.trees if report and not self._results.is_outdated(report) else ()
        ):
            assert result.model
            found[result.name] = (
                result.learner if result.learner in self._kept else learner_of(result.model)
            )
        asked = prepared.question if prepared else None
        able = {
            name: each
            for name, each in found.items()
            if isinstance(each.origin, TreeLearner)
            and asked
            and not each.cannot_predict(asked.goal)
        }
        return able or {CART.name: CART()}

    @property
    def usual_test(self) -> PlanOptions:
        """Classify's, if that holds one set of rows out; else a split that keeps its groups."""
        testing = PlanOptions(**self._lineup.testing.changed())
        prepared = self._data.current
        if testing.plan in ("split", "time", "file"):
            return testing.with_options(repeats=1, regrow=False)
        if prepared and len(prepared.table.frame) < _FEWEST_ROWS_TO_HOLD_OUT:
            return NO_TEST
        return PlanOptions(plan="split", group=testing.group, seed=testing.seed)

    def begin(self, source: str | None = None, testing: PlanOptions | None = None) -> None:
        """Grow a source's full tree. What is not given stays, as far as the data allows."""
        prepared, sources, last = self._data.current, self.sources, self.bench
        if prepared is None or self.obstacle:
            return
        name = next(x for x in (source, last and last.source, CART.name, *sources) if x in sources)
        assert name
        if source and last and source == last.source and not self.is_stale:
            return
        if source and (kept := self._kept.get(sources[name])):
            self._push(f"open {name}", replace(kept, source=name, touched=None))
            return
        is_same_data = last and last.setup.prepared == prepared
        testing = testing or (last.setup.testing if last and is_same_data else self.usual_test)
        setup = Setup.of(prepared, testing)
        learner = sources[name].origin
        learner = last.shaping.learner if last and is_same_data and not source else learner
        assert isinstance(learner, TreeLearner)
        name = name if sources[name].can_relearn else learner.name
        is_as_named = bool(source or not is_same_data)
        run = Run.of(setup, self._lineup.stakes, (), self._results.history, joins=False)
        compiler = self._compiler

        def work(progress: Progress) -> Bench:
            plan = run.plan(progress)
            load_first_ready(compiler, [learner], progress)
            progress.report(0.1, "Growing the full tree, and one for each fold")
            is_own = learner.prune not in ("none", "merge")
            first = learner if is_own else learner.with_options(prune="cost-complexity")
            is_free = is_as_named and not {"cost", "alpha", "within_se"} & set(first.changed())
            if is_free and not is_imbalanced(plan.dataset):
                first = first.with_options(cost="errors")
            shaping = Shaping.begin(first, plan, progress)
            stop = shaping.path.own_stop if is_as_named and is_own else shaping.stop
            return Bench(setup, name, _ready_to_show(replace(shaping, stop=stop)))

        self._run("Growing the full tree", work, lambda x: self._push(f"begin with {name}", x))

    def configure(self, **options: Any) -> None:
        """The way of pruning."""
        self._work(
            "change the pruning",
            "Trying the pruning",
            lambda x, p: (x.by(x.learner.with_options(**options), p), None),
        )

    def move_to(self, stop: int, *, is_dragging: bool = False) -> None:
        if (
            (bench := self.bench)
            and not self.is_busy
            and stop != bench.shaping.stop
            and 0 <= stop < len(bench.shaping.path)
        ):
            moved = replace(bench.shaping, stop=stop)
            touched = moved.step_from(bench.shaping) if not is_dragging else None
            self._push(
                "move along the curve",
                replace(bench, shaping=moved, touched=touched),
                self._drag if is_dragging else -1,
            )

    def end_drag(self) -> None:
        self._drag += 1

    def set_merging(self, merges: bool) -> None:
        self._work("merge like leaves", "", lambda x, _: (replace(x, merges=merges), None))

    def cut(self, node: int) -> None:
        self._by_hand("cut a branch", node, lambda x, at, _: x.cut(at))

    def restore(self, node: int) -> None:
        self._by_hand("restore a branch", node, lambda x, at, _: x.restored(at))

    def graft(self, text: str, node: int, make: Callable[[Site], Tree]) -> None:
        self._by_hand(text, node, lambda x, at, p: x.grafted(at, make(x.site(at, p)), p))

    def clear(self) -> None:
        self._work("start from the root", "Starting from the root", lambda x, p: (x.bare(p), 0))

    def examine(self, node: int, on_site: Callable[[Site], None]) -> None:
        """Weigh every column at a node."""
        assert self.bench
        shaping = self.bench.shaping

        def work(progress: Progress) -> Site:
            return shaping.site(node, progress).weighed()

        self._run("Weighing the columns", work, on_site)

    def keep(self) -> None:
        """It joins the results, beside the trees in sight, all tested on its held-out rows."""
        assert self.bench
        bench = self.bench
        learner = self.bench.shaping.as_learner()
        if not learner.can_relearn:
            self._kept[learner] = bench
        self._lineup.set_testing(bench.setup.testing)
        self._results.adopt(learner, bench.setup.testing)

    def adopt(self, bench: Bench | None) -> None:
        """With nothing to undo."""
        self._jobs.cancel(_PRUNING)
        self.history.clear()
        self.bench, self._kept = bench, {}
        self.changed.emit()

    def show(self, bench: Bench) -> None:
        self.bench = bench
        self.changed.emit()

    def _by_hand(
        self, text: str, node: int, change: Callable[[Shaping, int, Progress], Shaping]
    ) -> None:
        def work(shaping: Shaping, progress: Progress) -> tuple[Shaping, int]:
            return change(shaping.settled(progress), node, progress), node

        self._work(text, "Changing the tree", work)

    def _work(
        self,
        text: str,
        label: str,
        change: Callable[[Shaping, Progress], tuple[Shaping, int | None]],
    ) -> None:
        if not (bench := self.bench):
            return

        def commit(outcome: tuple[Shaping, int | None]) -> None:
            if self.bench is bench:  # Else it was undone meanwhile.
                self._push(text, replace(bench, shaping=outcome[0], touched=outcome[1]))

        def work(progress: Progress) -> tuple[Shaping, int | None]:
            shaping, touched = change(bench.shaping, progress)
            return _ready_to_show(shaping), touched

        self._run(label, work, commit)

    def _run[Outcome](
        self, label: str, work: Callable[[Progress], Outcome], then: Callable[[Outcome], None]
    ) -> None:
        self._jobs.run(_PRUNING, label, work, then, self.failed.emit)

    def _push(self, text: str, bench: Bench, drag: int = -1) -> None:
        if self.bench is None:
            self.show(bench)
        else:
            old, new = self.bench.shaping, bench.shaping
            if old.is_by_hand and old.original is not new.original:
                self.noticed.emit("The tree was grown anew, without your changes by hand.")
            elif old.path.raised and new.is_by_hand and old.original is new.original:
                self.noticed.emit(
                    "Subtree raising is off for changes by hand, so raised splits are back."
                )
            self.history.push(_Change(text.replace("&", "&&"), self, bench, drag))

    def _on_jobs_changed(self) -> None:
        if self._was_busy != self.is_busy:
            self._was_busy = self.is_busy
            self.changed.emit()


def _ready_to_show(shaping: Shaping) -> Shaping:
    """Works out in the job what the window's thread would, which is slow for a large tree."""
    _ = shaping.ghosts, shaping.tree.line_places, shaping.path.tree.is_weighted
    return shaping
