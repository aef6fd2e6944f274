"""Running a growth kernel: its buffers, more room when it needs it, and threads within a tree."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.core.jit import Array, Record
from workbench.core.kernels.impurity import ENTROPY, SQUARED_ERROR
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.kernels.layout import LEVELS, Columns, Targets
from workbench.learners.kernels import layout
from workbench.learners.kernels.layout import Levels, Search, Work
from workbench.trees.kernels.layout import ENTRY, NODE, TEST, TreeArrays
from workbench.trees.policy import PLAIN_POLICY, Policy
from workbench.trees.tree import Tree

GrowthKernel = Callable[[Columns, Targets, TreeArrays, Work, Search, Levels], None]

_CELLS_WORTH_DIVIDING = 150_000
_PARTS_PER_THREAD, _FEWEST_PARTS = 3, 6
_FEWEST_CELLS_TO_DEFER = 10_000
_FIRST_TREE_CELLS = 4_000_000


@dataclass(frozen=True)
class Training:
    """The rows that a tree may learn from."""

    dataset: Dataset
    targets: Targets
    """The dataset's, unless the learner has changed the weights."""
    rows: Rows
    progress: Progress
    policy: Policy = PLAIN_POLICY

    def only(self, chosen: Array) -> Training:
        return replace(self, rows=self.rows[chosen])


class Part(NamedTuple):
    """The rows that reach a node."""

    rows: Rows
    shares: Array
    depth: int = 0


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
    likely_nodes: int = _FIRST_TREE_CELLS
    """Room to begin with, where trees like this one have been grown before."""

    def grow(self, rows: Rows, template: Tree | None = None) -> Tree:
        """A large tree's top is grown first, then its subtrees side by side.

        Given a `template`, the rows go down its splits instead, for the kernel to rework them.
        """
        if len(rows) * len(self.columns.facts) < _CELLS_WORTH_DIVIDING:
            return self._run(rows, template=template)[0]
        most = len(rows) // max(_PARTS_PER_THREAD * free_threads(), _FEWEST_PARTS)
        span = max(most // 16, _FEWEST_CELLS_TO_DEFER // len(self.columns.facts), 2), most
        top, work, order = self._run(rows, defer=span, template=template)
        tasks = work.deferred[: work.cursor["n_deferred"][0]]
        tasks = tasks[np.argsort(tasks["start"] - tasks["end"])]
        places = np.empty(order.max() + 1, np.intp)
        places[order] = np.arange(len(order))
        nodes = places[tasks["node"]].tolist()

        def grow_below(index: int) -> Tree:
            part = work.ids[tasks["start"][index] : tasks["end"][index]]
            depth = top.nodes["depth"][nodes[index]]
            below = template.below(tasks["template"][index]) if template else None
            renumbered = np.arange(len(part), dtype=np.uint32)
            return self._narrowed(part)._run(renumbered, depth=depth, template=below)[0]

        parts = map_in_threads(grow_below, range(len(tasks)))
        return top.graft(dict(zip(nodes, parts, strict=True))) if parts else top

    def grow_part(self, part: Part, template: Tree | None = None) -> Tree:
        """The subtree of a node."""
        return self._run(part.rows, shares=part.shares, depth=part.depth, template=template)[0]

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
        )
        stump, work, _ = alone._run(part.rows, shares=part.shares, depth=part.depth)
        work.candidates["many_levels"] = has_many_levels
        tests = stump.arrays.tests.copy()
        tests["column"] = column
        return replace(stump, arrays=stump.arrays._replace(tests=tests)), work.candidates[0]

    def _narrowed(self, rows: Rows) -> Grower:
        """With a copy of just these rows, which fits the processor's cache."""
        places = rows.astype(np.intp)
        columns = self.columns._replace(codes=self.columns.codes.take(places, axis=1))
        targets = Targets(*(array.take(places) for array in self.targets))
        return replace(self, columns=columns, targets=targets)

    def _run(
        self,
        rows: Rows,
        *,
        shares: Array | float = 1.0,
        depth: int = 0,
        defer: tuple[int, int] = (1, 0),
        template: Tree | None = None,
    ) -> tuple[Tree, Work, Array]:
        """Returns the tree, the final state, and the kernel's number for each node."""
        facts = self.columns.facts
        most_levels = int(facts["size"][facts["kind"] == LEVELS].max(initial=self.most_bins))
        widest = max(min(most_levels, len(rows)), self.most_bins) + 2
        search, levels = self._scratch(len(rows), max(most_levels + 1, layout.MOST_BUCKETS), widest)
        root = len(template) if template else 0
        room = 1
        while True:
            tree = self._empty_tree(len(rows), widest, room, template)
            work = self._work(rows, len(tree.nodes), widest, room, defer)
            work.shares[: len(rows)] = shares
            first = work.tasks[0]
            first["node"] = root
            first["template"] = 0 if template else -1
            first["end"] = first["top"] = len(rows)
            tree.nodes["depth"][root] = depth
            used = (
                (len(template.arrays.tests), len(template.arrays.entries)) if template else (0, 0)
            )
            work.cursor[0] = (layout.FINISHED, root + 1, *used, 1, 0, widest)
            self.kernel(self.columns, self.targets, tree, work, search, levels)
            self.progress.check()
            if work.cursor["status"][0] == layout.FINISHED:
                tree = tree._replace(nodes=tree.nodes[: work.cursor["n_nodes"][0]])
                order = Tree.order_below(tree.nodes, root)
                is_regression = self.rules["criterion"] == SQUARED_ERROR
                return Tree.gather(tree, is_regression, self.policy, order), work, order
            room *= 4

    def _empty_tree(self, n_rows: int, widest: int, room: int, template: Tree | None) -> TreeArrays:
        """Roomy, since pages that are never written take no memory."""
        width = max(self.n_classes, 1)
        tests = 1 + int(self.rules.get("surrogates", 0))
        n_nodes = min(2 * n_rows, _FIRST_TREE_CELLS // width, self.likely_nodes) + 2 * widest
        n_nodes = room * (n_nodes + (4 * len(template) if template else 0))
        n_entries = tests * (min(widest, 6) * n_nodes // 2 + widest)
        tree = TreeArrays(
            np.empty(n_nodes, NODE),
            np.empty((n_nodes, width)),
            np.empty((n_nodes, width)),
            np.empty(tests * n_nodes, TEST),
            np.empty(n_entries + (2 * len(template.arrays.entries) if template else 0), ENTRY),
        )
        for target, source in zip(tree, template.arrays if template else (), strict=False):
            target[: len(source)] = source
        return tree

    def _work(
        self, rows: Rows, n_nodes: int, widest: int, room: int, defer: tuple[int, int]
    ) -> Work:
        count = len(rows)
        rules = np.zeros(1, layout.RULES)
        for name, value in self.rules.items():
            rules[name] = value
        rules["unweighted"] = np.all(self.targets.weights[rows] == 1)
        rules["defer_from"], rules["defer_to"] = defer
        # Blending copies a node's rows at each level.
        arena = count * (16 * room if self.columns.facts["has_gaps"].any() else 2 * room)
        ids, shares = np.empty(arena, np.uint32), np.empty(arena)
        ids[:count] = rows
        tasks = np.empty(min(n_nodes, room * (16_384 + 8 * widest)), layout.TASK)
        tasks[:1] = 0
        given = self.candidates
        return Work(
            rules=rules,
            cursor=np.zeros(1, layout.CURSOR),
            cancel_flag=self.progress.cancel_flag,
            tasks=tasks,
            deferred=np.empty(count // defer[0] if defer[1] else 0, layout.TASK),
            ids=ids,
            shares=shares,
            spare_ids=np.empty(count, np.uint32),
            spare_shares=np.empty(count),
            branches=np.empty(count, np.int32),
            offsets=np.empty(widest + 1, np.int64),
            branch_weights=np.empty(widest + 1),
            slot_of_class=np.zeros(max(self.n_classes, 1), np.uint32),
            column_order=np.arange(len(self.columns.facts), dtype=np.uint32),
            candidates=(
                np.zeros(len(self.columns.facts), layout.CANDIDATE)
                if given is None
                else given.copy()
            ),
            estimates=np.empty(n_nodes),
        )

    def _scratch(self, n_rows: int, n_buckets: int, widest: int) -> tuple[Search, Levels]:
        width = max(self.n_classes, 2)
        counts = np.arange(n_rows + 1 if self.rules["criterion"] == ENTROPY else 0)
        search = Search(
            state=np.zeros(1, layout.SEARCH),
            slots=np.empty(n_rows, np.uint32),
            loads=np.empty((n_rows, 4)),
            keys=np.empty((2, n_rows), np.uint64),
            buckets=np.empty(n_buckets * (layout.FIRST_SLOT + width)),
            sums=np.empty((3, width)),
            counts=np.empty(1 << layout.RADIX_BITS, np.int32),
            logs=counts * np.log2(np.maximum(counts, 1)),
        )
        codes, sides, order = np.empty((3, widest), np.int64)
        return search, Levels(codes, sides, order, np.empty(widest))
