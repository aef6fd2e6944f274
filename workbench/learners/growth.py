"""Running a growth kernel: more room when it needs it, and threads within a tree."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.core.jit import Array, Kernel, Record
from workbench.core.kernels.impurity import SQUARED_ERROR
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.kernels.layout import Columns, Targets
from workbench.learners.buffers import Buffers, Needs
from workbench.learners.kernels import layout
from workbench.learners.kernels.grower import begin
from workbench.learners.kernels.layout import Levels, Search, Work
from workbench.learners.kernels.reweighing import note_leaves
from workbench.trees.kernels.layout import TreeArrays
from workbench.trees.members import Member
from workbench.trees.policy import PLAIN_POLICY, Policy
from workbench.trees.tree import Loose, Tree

GrowthKernel = Callable[[Columns, Targets, TreeArrays, Work, Search, Levels], None]

_CELLS_WORTH_DIVIDING = 150_000
# A forest's tree reads few of its columns, so copying a part's rows pays only in a long table.
_ROWS_BEYOND_THE_CACHE, _COPIES_A_TRY = 100_000, 10
_PARTS_PER_THREAD, _FEWEST_PARTS = 3, 6
_FEWEST_CELLS_TO_DEFER = 10_000
_NO_RULES = dict.fromkeys(layout.RULES.names or (), 0)


@dataclass(frozen=True)
class Training:
    """The rows that a tree may learn from."""

    dataset: Dataset
    targets: Targets
    """The dataset's, unless the learner has changed the weights."""
    rows: Rows
    progress: Progress
    policy: Policy = PLAIN_POLICY
    shelf: list[Buffers] | None = None
    """Where each of many trees leaves its buffers for the next."""

    def only(self, chosen: Array) -> Training:
        return replace(self, rows=self.rows[chosen])


class Part(NamedTuple):
    """The rows that reach a node."""

    rows: Rows
    shares: Array
    depth: int = 0


class _Waiting(NamedTuple):
    node: int
    rows: Rows
    template: int


class _Grown(NamedTuple):
    tree: Tree
    waiting: list[_Waiting]
    candidates: Array


@dataclass(frozen=True)
class Grower:
    kernel: GrowthKernel
    columns: Columns
    targets: Targets
    n_classes: int
    rules: Mapping[str, float]
    """Fields of `layout.RULES`."""
    progress: Progress
    policy: Policy
    candidates: Array | None = None
    """What the kernel should know about each column, as `layout.CANDIDATE`."""
    most_bins: int = 0
    shelf: list[Buffers] | None = None

    def grow(self, rows: Rows, template: Tree | None = None) -> Tree:
        """A large tree's top is grown first, then its subtrees side by side.

        Given a `template`, the rows go down its splits instead, for the kernel to rework them.
        """
        if len(rows) * len(self.columns.facts) < _CELLS_WORTH_DIVIDING:
            return self._run(rows, template=template).tree
        # What is drawn by lot must not depend on the number of threads.
        n_threads = 1 if "lots" in self.rules else free_threads()
        most = len(rows) // max(_PARTS_PER_THREAD * n_threads, _FEWEST_PARTS)
        span = max(most // 16, _FEWEST_CELLS_TO_DEFER // len(self.columns.facts), 2), most
        top, waiting, _ = self._run(rows, defer=span, template=template)

        def grow_below(part: _Waiting) -> Tree:
            depth = int(top.nodes["depth"][part.node])
            below = template.below(part.template) if template else None
            renumbered = np.arange(len(part.rows), dtype=np.uint32)
            return self._narrowed(part)._run(renumbered, depth=depth, template=below).tree

        parts = zip(waiting, map_in_threads(grow_below, waiting), strict=True)
        return top.graft({part.node: tree for part, tree in parts}) if waiting else top

    def grow_part(self, part: Part, template: Tree | None = None) -> Tree:
        """The subtree of a node."""
        return self._run(part.rows, shares=part.shares, depth=part.depth, template=template).tree

    def grow_member(self, rows: Rows) -> Member:
        """Without putting its nodes in order, unless it is worth dividing."""
        n_columns, n_tried = len(self.columns.facts), self.rules.get("columns_tried", 0)
        if n_tried:
            is_large = len(rows) > _ROWS_BEYOND_THE_CACHE and n_columns < _COPIES_A_TRY * n_tried
        else:
            is_large = len(rows) * n_columns >= _CELLS_WORTH_DIVIDING
        return Member(self.grow(rows)) if is_large else self.grow_loose(rows)

    def grow_loose(self, rows: Rows, leaves: Rows | None = None) -> Member:
        """If no row is blended, each one's node can be noted among the `leaves`."""
        buffers = self._filled(rows, 1.0, 0, (1, 0), None)
        grown = buffers.grown()
        if leaves is not None:
            note_leaves(grown.nodes, buffers.work.ids, np.empty(len(grown.nodes), np.intp), leaves)
        member = Member(Loose(grown, self.rules["criterion"] == SQUARED_ERROR, self.policy))
        self._put_back(buffers)
        return member

    def try_column(self, column: int, part: Part) -> tuple[Tree, Record]:
        """The split that one column alone would give these rows, and its `layout.CANDIDATE`."""
        only = slice(column, column + 1)
        facts = (
            np.zeros(1, layout.CANDIDATE)
            if self.candidates is None
            else self.candidates[only].copy()
        )
        has_many_levels = facts["many_levels"].copy()
        facts["many_levels"] = False
        rules = {**self.rules, "max_depth": part.depth + 1, "min_split": 0, "surrogates": 0}
        rules["significance"] = 1
        alone = replace(
            self,
            columns=Columns(*(each[only] for each in self.columns)),
            rules=rules,
            candidates=facts,
            shelf=None,
        )
        stump, _, found = alone._run(part.rows, shares=part.shares, depth=part.depth)
        found["many_levels"] = has_many_levels
        tests = stump.arrays.tests.copy()
        tests["column"] = column
        return replace(stump, arrays=stump.arrays._replace(tests=tests)), found[0]

    def _narrowed(self, part: _Waiting) -> Grower:
        """With a copy of just its rows, which fits the processor's cache, and lots of its own."""
        places = part.rows.astype(np.intp)
        rules = {**self.rules, "lots": self.rules.get("lots", 0) + (part.node << 32)}
        columns = self.columns._replace(codes=self.columns.codes.take(places, axis=1))
        targets = Targets(*(array.take(places) for array in self.targets))
        return replace(self, columns=columns, targets=targets, rules=rules)

    def _run(
        self,
        rows: Rows,
        *,
        shares: Array | float = 1.0,
        depth: int = 0,
        defer: tuple[int, int] = (1, 0),
        template: Tree | None = None,
    ) -> _Grown:
        buffers = self._filled(rows, shares, depth, defer, template)
        grown, root = buffers.grown(), len(template) if template else 0
        order = Tree.order_below(grown.nodes, root)
        tree = Tree.gather(grown, self.rules["criterion"] == SQUARED_ERROR, self.policy, order)
        waiting = _waiting(buffers.work, order) if buffers.cursor["n_deferred"] else []
        self._put_back(buffers)
        return _Grown(tree, waiting, buffers.work.candidates)

    def _filled(
        self,
        rows: Rows,
        shares: Array | float,
        depth: int,
        defer: tuple[int, int],
        template: Tree | None,
    ) -> Buffers:
        room, root, rows = (
            1,
            len(template) if template else 0,
            np.ascontiguousarray(rows, np.uint32),
        )
        rules = {**_NO_RULES, **self.rules, "defer_from": defer[0], "defer_to": defer[1]}
        while True:
            buffers = self._buffers(len(rows), room, template)
            work = buffers.begin_with(template, self.progress.cancel_flag)
            work.rules[0], work.shares[: len(rows)] = tuple(rules.values()), shares
            if self.candidates is not None:
                work.candidates[:] = self.candidates
            start: Callable[..., None] = begin
            grow = self.kernel
            if buffers.last_kernel is grow and isinstance(grow, Kernel):
                start, grow = begin.again, grow.again
            start(work, buffers.tree.nodes, self.targets.weights, rows, root, int(depth))
            grow(self.columns, self.targets, buffers.tree, work, buffers.search, buffers.levels)
            buffers.last_kernel = self.kernel
            self.progress.check()
            if buffers.cursor["status"] == layout.FINISHED:
                return buffers
            room *= 4

    def _put_back(self, buffers: Buffers) -> None:
        if self.shelf is not None:
            self.shelf.append(buffers)

    def _buffers(self, n_rows: int, room: int, template: Tree | None) -> Buffers:
        facts, n_surrogates = self.columns.facts, int(self.rules.get("surrogates", 0))
        needs = Needs(self.n_classes, self.most_bins, n_surrogates)
        if self.shelf is None:
            return Buffers(needs, facts, n_rows, room, template)
        with suppress(IndexError):
            while True:
                if (used := self.shelf.pop()).suit(needs, facts, n_rows, template) and room == 1:
                    return used
        return Buffers(needs, facts, n_rows + n_rows // 8, room, template)


def _waiting(work: Work, order: Array) -> list[_Waiting]:
    """The largest first. `order` has the kernel's number for each node of the tree."""
    places = np.empty(order.max() + 1, np.intp)
    places[order] = np.arange(len(order))
    tasks = work.deferred[: work.cursor["n_deferred"][0]][["node", "start", "end", "template"]]
    waiting = (
        _Waiting(int(places[node]), work.ids[start:end].copy(), template)
        for node, start, end, template in tasks.tolist()
    )
    return sorted(waiting, key=lambda each: -len(each.rows))
