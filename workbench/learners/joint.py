"""One tree for several targets, from the grower of one.

The table is stacked, with a layer of rows for each target, and the targets' classes side by side.
A number takes two layers, weighted by how high and how low it is. The Gini gain of a split of the
stack is then a weighted sum of what it gains in each target: in Gini impurity, or in variance.
"""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernels.impurity import CRITERIA, impurities_of
from workbench.core.memory import require_memory
from workbench.core.options import Option
from workbench.data.dataset import Dataset
from workbench.data.kernels.layout import Columns, Targets
from workbench.data.notices import Notice
from workbench.data.schema import Target, Task
from workbench.learners.growth import Training
from workbench.trees.kernels.layout import Stop
from workbench.trees.routing import arrivals
from workbench.trees.tree import Tree

TARGET_SCALE = Option(
    "Several targets count",
    "By their own impurity, a number in large units outweighs the rest. Automatic counts them "
    "equally if their kinds differ, or their spreads more than tenfold.",
    str,
    choices={"automatic": "automatic", "equal": "equally", "own": "by their own impurity"},
    brief="targets count {}",
)
_WIDEST_VARIANCE_RATIO = 100
_tiled: WeakKeyDictionary[Dataset, Columns] = WeakKeyDictionary()


@dataclass(frozen=True)
class Stack:
    plain: Training
    training: Training
    n_layers: int
    criterion: str
    unit: float
    """The stack's gain, for one of the targets' mean gain."""

    @classmethod
    def of(cls, plain: Training, scale: str, criterion: str) -> Stack:
        dataset = plain.dataset
        rows = plain.rows
        layers = list[tuple[np.ndarray, Floats]]()
        impurities = _impurities(plain)
        is_even = is_evened(plain, scale)
        n_classes, total = 0, 0.0
        for (target, (classes, numbers, _)), impurity in zip(
            dataset.all_targets, impurities, strict=True
        ):
            weight = 1 / np.sqrt(impurity) if is_even and impurity else 1.0
            if target.classes:
                layers.append((classes + n_classes, np.full(len(classes), weight)))
            else:
                low = numbers[rows].min()
                span = np.ptp(numbers[rows])
                # Within a quarter of a half, so that no row of the stack is weightless.
                height = 0.25 + 0.5 * (numbers - low) / (span or 1)
                weight *= np.sqrt(2) * span or 1e-9 * (total or 1)
                layers += [
                    (classes + n_classes + i, weight * x)
                    for i, x in enumerate((height, 1 - height))
                ]
            n_classes, total = n_classes + (len(target.classes) or 2), total + weight
        classes, shares = (np.concatenate(each) for each in zip(*layers, strict=True))
        count = len(layers)
        weights = shares / total * np.tile(plain.targets.weights, count)
        targets = Targets(classes.astype(np.uint32), np.zeros(len(classes)), weights)
        stacked = replace(
            dataset,
            target=Target("", Task.CLASSIFY, tuple(range(n_classes))),
            columns=_in_layers(dataset, count),
            targets=targets,
            positions=np.tile(dataset.positions, count),
            groups=np.tile(
                np.arange(dataset.n_rows) if dataset.groups is None else dataset.groups, count
            ),
            others=(),
        )
        all_rows = (rows + dataset.n_rows * np.arange(count)[:, None]).ravel().astype(np.uint32)
        is_entropy = criterion == "entropy" and not is_even and count == len(impurities)
        return cls(
            plain,
            Training(stacked, targets, all_rows, plain.progress),
            count,
            "entropy" if is_entropy else "gini",
            1.0 if is_entropy else len(impurities) / total**2,
        )

    def unstacked(self, tree: Tree) -> Tree:
        """With the counts of the first target. A node that is pure in all of them is a leaf."""
        nodes = tree.nodes.copy()
        nodes["gap_rows"] /= self.n_layers
        tree = replace(tree, arrays=tree.arrays._replace(nodes=nodes))
        first, *others = for_each_target(tree, self.plain, self.criterion)
        is_pure = np.all([each.nodes["impurity"] == 0 for each in (first, *others)], axis=0)
        nodes = first.nodes.copy()
        nodes["stop"][is_pure] = Stop.PURE
        return replace(first, arrays=first.arrays._replace(nodes=nodes)).cut(is_pure, Stop.PURE)


def is_evened(training: Training, scale: str) -> bool:
    kinds = {target.task for target, _ in training.dataset.all_targets}
    if not training.dataset.others:
        return False
    if scale != "automatic" or kinds != {Task.REGRESS}:
        return scale == "equal" or (scale == "automatic" and len(kinds) > 1)
    variances = _impurities(training)
    return bool(max(variances) > _WIDEST_VARIANCE_RATIO * min(variances))


def notices_about_scale(training: Training, scale: str) -> list[Notice]:
    text = "The targets are on unlike scales, so each was made to count equally."
    return [Notice(text)] * (scale == "automatic" and is_evened(training, scale))


def for_each_target(tree: Tree, training: Training, criterion: str = "gini") -> list[Tree]:
    """The same splits, with each target's counts. No row may be blended."""
    rows, found = training.rows, []
    ends = arrivals(tree, training.dataset.columns, rows, training.progress)
    leaves = np.concatenate([batch["node"] for batch in ends]).astype(np.intp)
    weights = training.targets.weights[rows]
    for target, (classes, numbers, _) in training.dataset.all_targets:
        nodes = tree.nodes.copy()
        width = len(target.classes) or 1
        cells = leaves * width + classes[rows]
        values, class_rows = (
            tree.subtree_sums(np.bincount(cells, x, len(tree) * width).reshape(-1, width))
            for x in (weights, None)
        )
        nodes["rows"], nodes["weight"] = class_rows.sum(axis=1), values.sum(axis=1)
        if target.classes:
            impurities = np.empty(len(tree))
            impurities_of(CRITERIA[criterion], values, np.zeros(0), impurities)
            nodes["impurity"] = impurities * (np.count_nonzero(values, axis=1) > 1)
        else:
            values, nodes["impurity"] = _moments(tree, leaves, numbers[rows], weights, values[:, 0])
        arrays = tree.arrays._replace(nodes=nodes, values=values, class_rows=class_rows)
        found.append(Tree(arrays, not target.classes))
    return found


def _moments(
    tree: Tree, leaves: np.ndarray, numbers: Floats, weights: Floats, totals: Floats
) -> tuple[Floats, Floats]:
    """Each node's mean, and its variance: that within its leaves and that between its branches."""
    origin, parents = numbers[0], tree.nodes["parent"][1:]
    sums = np.bincount(leaves, weights * (numbers - origin), len(tree))
    means = tree.subtree_sums(sums[:, None])[:, 0] / totals
    squares = np.bincount(leaves, weights * (numbers - origin - means[leaves]) ** 2, len(tree))
    squares += np.bincount(parents, totals[1:] * (means[1:] - means[parents]) ** 2, len(tree))
    variances = tree.subtree_sums(squares[:, None])[:, 0] / totals
    return means[:, None] + origin, variances * (variances > 1e-24 * means**2)


def _impurities(training: Training) -> list[float]:
    weights = training.targets.weights[training.rows]
    found = []
    for target, (classes, numbers, _) in training.dataset.all_targets:
        if target.classes:
            shares = np.bincount(classes[training.rows], weights) / weights.sum()
            found.append(float(1 - shares @ shares))
        else:
            found.append(float(np.cov(numbers[training.rows], aweights=weights, ddof=0)))
    return found


def _in_layers(dataset: Dataset, count: int) -> Columns:
    """Every fold and resample shares one copy."""
    if dataset not in _tiled:
        codes = dataset.columns.codes
        require_memory(count * codes.nbytes, "A tree for so many targets", "Choose fewer targets.")
        _tiled[dataset] = dataset.columns._replace(codes=np.tile(codes, count))
    return _tiled[dataset]
