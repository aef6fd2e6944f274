"""A beam search over lists of rules, and the dropping of those that do not pay."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Mask
from workbench.core.jit import Array
from workbench.core.parallel import map_in_threads
from workbench.data.dataset import Rows
from workbench.data.kernels.layout import Targets
from workbench.learners.binning import in_bins
from workbench.learners.growth import Part, Training
from workbench.learners.kernels.rules import RULE, TERMS, Bench, bits_of_each, find_rules
from workbench.trees.kernels.layout import Stop

MOST_CUTS = 255
DOUBTS = (0.7, 0.5, 0.85, 0.3, 1.0)
_CLASS_PRICE = 0.25  # Of a logarithm of the rows, for each class in a rule.
_PATIENCE = 2
_CELLS_WORTH_THREADS = 100_000


@dataclass(frozen=True, eq=False)
class Rule:
    column: int
    taken: Mask
    """For each of the column's codes."""
    naming: float


@dataclass(frozen=True, eq=False)
class _Draft:
    rules: tuple[Rule, ...]
    rows: Rows
    """Those that were left before its last rule."""
    bits: float
    rest: float


class ListSearch:
    def __init__(
        self, training: Training, part: Part, price: float, min_leaf: int, are_counts: bool
    ) -> None:
        self._progress = training.progress
        self._n_rows = len(part.rows)
        columns, labels = training.dataset.columns, training.targets.classes
        columns = in_bins(columns, part.rows, MOST_CUTS + 1, training.progress, labels)
        self._columns = columns._replace(codes=columns.codes.take(part.rows, axis=1))
        present, classes = np.unique(training.targets.classes[part.rows], return_inverse=True)
        weights = training.targets.weights[part.rows] * part.shares
        # Other weights add no evidence: together they count as Kish's effective number of rows.
        weights = weights if are_counts else weights * (weights.sum() / (weights @ weights))
        self._sizes = weights if are_counts else np.ones(len(weights))
        self._targets = Targets(classes.astype(np.uint32), self._sizes, weights)
        self._width = len(present) + 1
        counts = np.arange(self._n_rows + 2)
        self._terms = np.array([(price, min_leaf, _CLASS_PRICE, 0)], TERMS)
        self._logs = counts * np.log2(np.maximum(counts, 1))

    def run(self, width: int, most_rules: int, deadline: float) -> tuple[Sequence[Rule], Stop]:
        """The best list, and why it ends."""
        everyone = np.arange(self._n_rows, dtype=np.uint32)
        best = _Draft((), everyone, 0.0, self._bits(self._counts(everyone, everyone * 0, 1))[0])
        beam = [best]
        is_large = self._columns.codes.size > _CELLS_WORTH_THREADS
        for count in range(most_rules):
            if time.monotonic() > deadline:
                return best.rules, Stop.OUT_OF_TIME
            longer = [
                x
                for each in map_in_threads(self._extended, beam, worthwhile=is_large)
                for x in each
            ]
            self._progress.check()
            best = min([best, *longer], key=lambda each: round(each.bits + each.rest, 9))
            beam = _most_promising([x for x in longer if x.bits < best.bits + best.rest], width)
            if not beam or count >= len(best.rules) + _PATIENCE:
                return best.rules, Stop.NO_GAIN
        return best.rules, Stop.DEEP_ENOUGH if len(best.rules) == most_rules else Stop.NO_GAIN

    def pruned(self, rules: Sequence[Rule]) -> list[Rule]:
        """From the last up, drops each rule whose rows do as well under the later ones."""
        rules = list(rules)
        everyone = np.arange(self._n_rows, dtype=np.uint32)
        places = self._first_to_hold(rules, everyone, 0)
        counts = self._counts(everyone, places, len(rules) + 1)
        for index in reversed(range(len(rules))):
            self._progress.check()
            rows = everyone[places == index]
            moved = self._first_to_hold(rules, rows, index + 1)
            without = counts + self._counts(rows, moved, len(counts))
            without[index] = 0
            if self._bits(without).sum() <= self._bits(counts).sum() + rules[index].naming:
                counts, places[rows] = without, moved
                rules[index] = Rule(rules[index].column, np.zeros_like(rules[index].taken), 0)
        return [each for each in rules if each.taken.any()]

    def holds(self, rule: Rule, rows: Rows | slice = slice(None)) -> Mask:
        return np.asarray(rule.taken[self._columns.codes[rule.column][rows]])

    def _first_to_hold(self, rules: Sequence[Rule], rows: Rows, start: int) -> Array:
        places = np.full(len(rows), len(rules))
        for index in reversed(range(start, len(rules))):
            places[self.holds(rules[index], rows)] = index
        return places

    def _counts(self, rows: Rows, places: Array, n_places: int) -> Array:
        """(place, class) weights, with the rows last."""
        cells = places.astype(np.intp) * self._width + self._targets.classes[rows]
        flat = np.bincount(cells, self._targets.weights[rows], n_places * self._width)
        counts = flat.reshape(n_places, self._width).astype(np.float64)
        counts[:, -1] = np.bincount(places, self._sizes[rows], n_places)
        return counts

    def _bits(self, counts: Array) -> Array:
        bits_of_each(counts, self._terms, self._logs, bits := np.empty(len(counts)))
        return bits

    def _extended(self, draft: _Draft) -> list[_Draft]:
        rows = draft.rows[~self.holds(draft.rules[-1], draft.rows)] if draft.rules else draft.rows
        n_codes = int(self._columns.facts["size"].max()) + 1
        found = np.zeros(len(DOUBTS), RULE)
        found["doubt"] = DOUBTS
        bench = Bench(
            self._terms.copy(),
            self._logs,
            np.empty((n_codes, self._width)),
            np.empty((3, self._width)),
            np.empty(n_codes + 1, np.int64),
            np.empty(n_codes),
            found,
            np.zeros((len(DOUBTS), n_codes), np.bool_),
        )
        find_rules(self._columns, self._targets, rows, bench, self._progress.cancel_flag)
        return [
            _Draft(
                (*draft.rules, Rule(column, taken, naming)), rows, draft.bits + naming + own, rest
            )
            for (_, _, naming, own, rest, column, *_), taken in zip(
                found.tolist(), bench.taken, strict=True
            )
            if column >= 0
        ]


def _most_promising(drafts: list[_Draft], width: int) -> list[_Draft]:
    """The best at each doubt in turn. Of those that leave the same rows, only the shortest."""
    drafts = sorted(drafts, key=lambda each: each.bits, reverse=True)
    distinct = list({round(each.rest, 7): each for each in drafts}.values())
    scores = np.array([[x.bits + doubt * x.rest for doubt in DOUBTS] for x in distinct])
    turns = dict.fromkeys(np.argsort(scores, axis=0, kind="stable").ravel().tolist())
    return [distinct[place] for place in list(turns)[:width]]
