"""A tree being pruned and shaped by hand. Each change gives a new `Shaping`, so undo is exact."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Indices, Mask
from workbench.core.progress import Progress
from workbench.data.dataset import Rows
from workbench.data.notices import Notice
from workbench.evaluation.leads import imbalance
from workbench.evaluation.plans import Plan
from workbench.evaluation.pruning_path import Ground, PruningPath, path_for
from workbench.evaluation.scores import Scores
from workbench.evaluation.scoring import run_trials
from workbench.evaluation.shaped import Shaped
from workbench.learners.base import Learner
from workbench.learners.by_hand import Site
from workbench.learners.greedy import TreeLearner
from workbench.learners.growth import Part
from workbench.trees.counterparts import carried, counterparts
from workbench.trees.evidence import Evidence
from workbench.trees.kernels.layout import Stop
from workbench.trees.merging import merged, unanimous
from workbench.trees.model import Model
from workbench.trees.tree import Tree

CUT, FREE, KEPT = -1, 0, 1


@dataclass(frozen=True, eq=False)
class Shaping:
    plan: Plan
    """Its test rows choose nothing here."""
    ground: Ground
    path: PruningPath
    full: Model
    """The tree before pruning, with any splits made by hand."""
    stop: int
    pins: NDArray[np.int8]
    """What the user has said of each split, whatever the method says."""
    original: Model
    """The learner's own full tree."""
    grown_by: TreeLearner
    """With the way of pruning that it began with, which may have set rows aside."""
    merges: bool = False

    @classmethod
    def begin(cls, learner: TreeLearner, plan: Plan, progress: Progress) -> Shaping:
        dataset = plan.drawn
        learner = learner.with_validation_read()
        learner.require_able(dataset)
        learner.require_apart(dataset, plan.tested)
        ground = Ground.grown(learner, learner.training_for(dataset, plan.drawn_rows, progress))
        path = path_for(learner, ground)
        pins = np.zeros(len(ground.tree), np.int8)
        full = replace(learner.model_of(ground.tree, dataset, ground.notices), changes=())
        return cls(plan, ground, path, full, path.opening, pins, full, learner, learner.merge)

    def resumed(
        self, learner: TreeLearner, full: Tree, is_reshaped: bool, progress: Progress
    ) -> Shaping:
        """From a fresh start to a saved full tree, and the way that it was being pruned."""
        is_same = len(full) == len(self.tree) and np.array_equal(full.asked, self.tree.asked)
        shaping = self if is_same and not is_reshaped else self._on(full, progress)
        if learner == shaping.learner:
            return shaping
        # A pin keeps the tree from being grown anew for other validation rows.
        return shaping._pinned(0, KEPT * (learner.validation_source != self.ground.source)).by(
            learner, progress
        )

    @property
    def is_reshaped(self) -> bool:
        return self.full is not self.original

    @property
    def learner(self) -> TreeLearner:
        return self.path.learner

    @property
    def tree(self) -> Tree:
        return self.ground.tree

    @property
    def rows(self) -> Rows:
        """Those that grew it."""
        return self.ground.training.rows

    def by(self, learner: TreeLearner, progress: Progress) -> Shaping:
        """With another way of pruning. Work by hand stays, unless rows must be set aside for it."""
        learner = learner.with_validation_read()
        ground = self.ground.under(progress)
        if (source := learner.validation_source) != ground.source:
            if not self.is_by_hand or isinstance(source, tuple):
                return replace(self.begin(learner, self.plan, progress), merges=self.merges)
            if source:
                learner.require_apart(self.plan.drawn, self.plan.tested)
                parts = learner.validation_for(ground.training)
                ground = replace(
                    ground, validation=parts.judging, notices=parts.notices, source=source
                )
        path = path_for(learner.without_raising() if self.is_by_hand else learner, ground)
        return replace(self, ground=ground, path=path, stop=path.opening)

    @property
    def is_by_hand(self) -> bool:
        return self.is_reshaped or bool(self.pins.any())

    @cached_property
    def spared(self) -> Mask:
        """The splits that were made or restored by hand, and the way to them."""
        is_wanted = (self.pins == KEPT) | self.tree.is_split_by_hand
        return np.asarray(self.tree.subtree_sums(is_wanted[:, None])[:, 0] > 0)

    @cached_property
    def cuts(self) -> Mask:
        """The full tree's nodes that are not splits now."""
        cuts = self.path.cuts(self.stop)
        spared = self.spared if self.is_by_hand else np.False_
        cuts = cuts & ~spared | (self.pins == CUT)
        is_merging = self.merges and not self.path.raised
        return np.asarray(cuts | unanimous(self.tree, cuts) & ~spared if is_merging else cuts)

    @cached_property
    def standing(self) -> Mask:
        """The splits that are left."""
        return ~self.cuts if self.path.raised else self.tree.standing(self.cuts)

    @cached_property
    def ghosts(self) -> Mask:
        """The nodes that are gone."""
        if not self.path.raised:
            return np.append(False, ~self.standing.take(self.tree.parents[1:]))
        ghosts = np.ones(len(self.tree), np.bool_)
        origins = self.path.origins[self.stop]
        ghosts[origins[origins >= 0]] = False
        return ghosts

    @property
    def n_leaves(self) -> int:
        """Before any leaves of a multiway split are merged."""
        if self.path.raised:
            return self.path.raised[self.stop].n_leaves
        return int(np.count_nonzero(~self.ghosts & ~self.standing))

    @cached_property
    def unmerged(self) -> Tree:
        if self.path.raised:
            return self.path.raised[self.stop]
        plain = replace(self, merges=False).cuts
        return self.tree.cut(plain, np.where(self.pins == CUT, Stop.BY_HAND, self.learner.why_cut))

    @cached_property
    def model(self) -> Model:
        tree = self.unmerged
        if self.merges:
            spared = carried(self.spared, counterparts(self.tree, tree)) & self.is_by_hand
            tree = merged(tree, self.learner.criterion, spared)
        model = (self.automatic or self.learner).model_of(
            tree, self.plan.drawn, self.ground.notices
        )
        return model if self.automatic else replace(model, changes=("shaped by hand",))

    @property
    def automatic(self) -> TreeLearner | None:
        """The learner that gives this very tree, if there is one."""
        learner = None if self.is_by_hand else self.path.learner_at(self.stop)
        return learner and learner.with_options(merge=self.merges)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.ground.notices, *self.plan.notices, *imbalance(self.plan.dataset, self.plan))

    def step_from(self, other: Shaping) -> int | None:
        """The node of one cut of reduced-error pruning, made or taken back."""
        if not (self.path.duels and abs(self.stop - other.stop) == 1):
            return None
        changed = np.flatnonzero(self.standing != other.standing)
        return int(changed[0]) if len(changed) else None

    def as_learner(self) -> Learner:
        return self.automatic or Shaped(self.model, self.rows)

    def test(self, model: Model, progress: Progress) -> Scores | None:
        """On the rows held out from the start, if any were."""
        return (
            run_trials(self.learner, self.plan, progress, drawn=model)
            if self.plan.has_test_set
            else None
        )

    def evidence(self, model: Model) -> Evidence:
        return Evidence(model, self.plan.drawn.columns, self.plan.drawn.targets, self.rows)

    def site(self, node: int, progress: Progress) -> Site:
        part = Part(*self.evidence(self.full).rows_of(node), int(self.tree.nodes["depth"][node]))
        return Site(self.learner, self.ground.under(progress).training, part)

    def settled(self, progress: Progress) -> Shaping:
        """Ready for a change by hand, which cannot be laid over subtrees that were raised."""
        if not self.path.raised:
            return self
        path = path_for(self.learner.without_raising(), self.ground.under(progress))
        plain = replace(self, path=path, stop=path.stop_like(self.path, self.stop))
        return plain._standing_as(self.tree.subtree_sums(self.standing[:, None])[:, 0] > 0)

    def cut(self, node: int) -> Shaping:
        return self._pinned(node, CUT)

    def restored(self, node: int) -> Shaping:
        """The node comes back with the way to it, and as a split if it was one."""
        way = self.tree.path(node)[: None if self.tree.is_split[node] else -1]
        freed = self._pinned([each for each in way if self.pins[each] == CUT], FREE)
        return freed if freed.standing[way[-1]] else freed._pinned(way[-1], KEPT)

    def grafted(self, node: int, subtree: Tree, progress: Progress) -> Shaping:
        """In place of a node and all below it. The method prunes it; the rest stays as it is."""
        tree = self.tree.graft({node: subtree})
        origins = counterparts(self.tree, tree)
        below = tree.preorder - tree.preorder[node]
        is_new = (below >= 0) & (below < tree.sizes[node])
        origins[is_new] = -1
        shaping = self._on(tree, progress)
        stop = shaping.path.stop_like(self.path, self.stop)
        pins = carried(self.pins, origins)
        pins[node] = KEPT
        shaping = replace(shaping, stop=stop, pins=pins)
        before, now = (replace(each, merges=False).standing for each in (self, shaping))
        return shaping._standing_as(np.where(is_new, now, carried(before, origins)))

    def bare(self, progress: Progress) -> Shaping:
        return self._on(self.tree.cut(self.tree.is_split, Stop.BY_HAND), progress)

    def _on(self, tree: Tree, progress: Progress) -> Shaping:
        ground = replace(self.ground.under(progress), tree=tree, trials=())
        path = path_for(self.learner.without_raising(), ground)
        pins = np.zeros(len(tree), np.int8)
        full = replace(self.full, body=replace(tree, policy=self.full.policy))
        return replace(self, ground=ground, path=path, full=full, stop=0, pins=pins)

    def _standing_as(self, wanted: Mask) -> Shaping:
        """With a pin wherever the method would have it otherwise."""
        kept = self._pinned(np.flatnonzero(wanted & ~replace(self, merges=False).standing), KEPT)
        is_reached = np.append(True, wanted[self.tree.nodes["parent"][1:]])
        extra = replace(kept, merges=False).standing & ~wanted & is_reached
        return kept._pinned(np.flatnonzero(extra), CUT)

    def _pinned(self, nodes: int | list[int] | Indices, pin: int) -> Shaping:
        pins = self.pins.copy()
        pins[nodes] = pin
        return replace(self, pins=pins)
