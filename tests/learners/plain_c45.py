"""C4.5 written for clarity alone: recursive, with no buckets and no shared buffers."""

from itertools import pairwise
from statistics import NormalDist

import numpy as np

M, CONFIDENCE, EPSILON = 2, 0.25, 1e-6


def bits(weights):
    weights = np.asarray(weights, float)
    weights = weights[weights > 1e-12]
    return -(weights * np.log2(weights / weights.sum())).sum()


def estimate(counts):
    n, z = counts.sum(), NormalDist().inv_cdf(1 - CONFIDENCE)
    errors = n - counts.max()

    def upper(errors):
        if errors + 0.5 >= n:
            return max(n, errors)
        f = (errors + 0.5) / n
        return (
            n
            * (f + z * z / 2 / n + z * np.sqrt(f / n - f * f / n + z * z / 4 / n / n))
            / (1 + z * z / n)
        )

    if n == 0:
        return 0
    none = n * (1 - CONFIDENCE ** (1 / n))
    return upper(errors) if errors >= 1 else none + errors * (upper(1) - none)


def leaves(node):
    return (
        [leaf for child in node["children"] for leaf in leaves(child)]
        if "children" in node
        else [node]
    )


class PlainC45:
    """A set of rows is a weight for every row of the table; absent rows weigh nothing."""

    def __init__(self, frame, names):
        self.y, self.n_classes = frame.y.cat.codes.to_numpy(), len(frame.y.cat.categories)
        nominal = [name for name in names if frame[name].dtype == "category"]
        self.levels = {name: len(frame[name].cat.categories) for name in nominal}
        self.x = {
            name: frame[name].cat.codes.replace(-1, np.nan) if name in nominal else frame[name]
            for name in names
        }
        self.x = {name: column.to_numpy(float) for name, column in self.x.items()}

    def counts(self, w):
        return np.bincount(self.y, w, self.n_classes)

    def branches(self, name, threshold):
        x = self.x[name]
        if name in self.levels:
            return [x == level for level in range(self.levels[name])]
        return [x <= threshold, x > threshold]

    def divide(self, node, w):
        masks, gaps = (
            self.branches(node["attribute"], node["at"]),
            np.isnan(self.x[node["attribute"]]),
        )
        return [w * mask + w * gaps * w[mask].sum() / w[~gaps].sum() for mask in masks]

    def gain(self, name, threshold, w):
        parts = [self.counts(w * mask) for mask in self.branches(name, threshold)]
        return (bits(sum(parts)) - sum(map(bits, parts))) / w.sum(), [part.sum() for part in parts]

    def rate(self, name, w):
        x, threshold = self.x[name], None
        if name in self.levels:
            gain, sizes = self.gain(name, None, w)
            if sum(size >= M - EPSILON for size in sizes) < 2:
                return None
        else:
            known = (w > 0) & ~np.isnan(x)
            values, gain, n_cuts = np.unique(x[known]), 0, 0
            least = np.clip(0.1 * w[known].sum() / self.n_classes, M, 25)
            for low, high in pairwise(values):
                cut_gain, cut_sizes = self.gain(name, low, w)
                if low + 1e-5 < high and min(cut_sizes) >= least - EPSILON:
                    n_cuts += 1
                    if cut_gain > gain + EPSILON:
                        gain, sizes, threshold = cut_gain, cut_sizes, (low + high) / 2
            gain -= np.log2(max(n_cuts, 1)) / w.sum()
            if gain <= EPSILON:
                return None
        return name, threshold, gain, gain * w.sum() / bits([*sizes, w[np.isnan(x)].sum()])

    def grow(self, w):
        node = {"counts": self.counts(w)}
        if w.sum() < 2 * M - EPSILON or np.count_nonzero(node["counts"]) < 2:
            return node
        rated = [rating for name in self.x if (rating := self.rate(name, w))]
        ordinary = [gain for name, _, gain, _ in rated if self.levels.get(name, 0) < 0.3 * len(w)]
        best = 0
        for name, threshold, gain, ratio in rated if ordinary else []:
            if gain >= np.mean(ordinary) - 1e-3 and ratio > best + EPSILON:
                best, node["attribute"], node["at"] = ratio, name, threshold
        if best:
            node["children"] = [self.grow(part) for part in self.divide(node, w)]
        return node

    def collapse(self, node):
        errors = [each["counts"].sum() - each["counts"].max() for each in [node, *leaves(node)]]
        if sum(errors[1:]) >= errors[0] - 1e-3:
            return {"counts": node["counts"]}
        return node | {"children": [self.collapse(child) for child in node["children"]]}

    def recount(self, node, w):
        if "children" not in node:
            return {"counts": self.counts(w)}
        children = list(map(self.recount, node["children"], self.divide(node, w), strict=True))
        return node | {"counts": self.counts(w), "children": children}

    def prune(self, node, w):
        if "children" not in node:
            return node
        node = node | {
            "children": list(map(self.prune, node["children"], self.divide(node, w), strict=True))
        }
        heaviest = max(child["counts"].sum() for child in node["children"])
        largest = [c for c in node["children"] if c["counts"].sum() >= heaviest - EPSILON][-1]
        raised = self.recount(largest, w)
        as_tree, as_raised = (
            sum(estimate(leaf["counts"]) for leaf in leaves(n)) for n in (node, raised)
        )
        if estimate(node["counts"]) <= min(as_tree, as_raised) + 0.1 + EPSILON:
            return {"counts": node["counts"]}
        return self.prune(raised, w) if as_raised <= as_tree + 0.1 + EPSILON else node


def plain_c45(frame, names, prune):
    learner, weights = PlainC45(frame, names), frame.w.to_numpy()
    tree = learner.collapse(learner.grow(weights))
    return learner.prune(tree, weights) if prune else tree
