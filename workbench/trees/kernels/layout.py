"""A tree as flat arrays. A node's children are adjacent, and stand after it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array


class Stop(IntEnum):
    """Why a node is a leaf."""

    SPLIT = 0
    PURE = 1
    TOO_FEW_ROWS = 2
    DEEP_ENOUGH = 3
    NO_GAIN = 4
    COLLAPSED = 5
    PRUNED = 6
    DEFERRED = 7  # Only while growing: another thread will continue from here.
    BY_HAND = 8  # On a split too, where it says who made it.
    MERGED = 9
    LIMITED = 10
    NOT_SIGNIFICANT = 11
    RULE = 12  # Of a decision list.
    OPTIMAL = 13  # This and the next two are on every leaf of a search for the best tree.
    OUT_OF_TIME = 14
    BEST_TRIED = 15


# How a test finds a value's branch among its entries, whose keys ascend.
THRESHOLDS = 0  # The first entry whose key is not below the value; the last key is infinity.
GROUPS = 1  # The entry of that level. A level with none counts as a gap.
EACH_LEVEL = 2  # The same, but a level with none has an empty branch.

# In place of a branch.
EMPTY = -1  # No training row went this way: the node itself answers.
BLEND = -2  # Down every branch, in proportion to their weights.
UNKNOWN = -3  # This test cannot tell.

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("depth", np.int32),
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("first_test", np.int32),
        ("n_tests", np.int32),  # The split itself, then its surrogates, best first.
        ("gap_branch", np.int32),  # For a row that no test can place.
        ("stop", np.int32),
        ("rows", np.float64),  # Fractional where rows were blended.
        ("weight", np.float64),
        ("gap_rows", np.float64),  # Training rows that lacked the split's column.
        ("impurity", np.float64),  # By the learner's criterion; the variance in regression.
    ],
    align=True,
)
TEST = np.dtype(
    [
        ("column", np.int32),
        ("kind", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("lists_gaps", np.bool_),  # The node's `gap_branch` was learnt, and is part of its rule.
        ("df", np.int32),  # This and the rest are of a statistical test; 0 if there was none.
        ("statistic", np.float64),
        ("log_p", np.float64),
    ],
    align=True,
)
ENTRY = np.dtype([("key", np.float64), ("branch", np.int32)], align=True)


@bundled
class TreeArrays(NamedTuple):
    nodes: Array
    values: Array
    """(node, class) weights; in regression one column, the mean."""
    class_rows: Array
    """(node, class) rows."""
    tests: Array
    entries: Array
