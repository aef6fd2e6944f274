"""The buffers and settings that Python hands to the grower."""

from typing import NamedTuple

import numpy as np

from workbench.core.bundles import bundled
from workbench.core.jit import Array

FINISHED, CANCELLED, OUT_OF_ROOM = range(3)

RULES = np.dtype(
    [
        ("criterion", np.int64),
        ("max_depth", np.int64),
        ("min_split", np.float64),
        ("min_leaf", np.float64),
        ("surrogates", np.int64),
        ("all_surrogates", np.bool_),  # Else only for columns with gaps, where growth needs them.
        ("unweighted", np.bool_),
        ("columns_tried", np.int64),  # At each node, drawn by lot; 0 for all, in order.
        ("random_cuts", np.bool_),
        ("lots", np.uint64),
        ("confidence", np.float64),
        ("deviations", np.float64),  # The confidence as a normal quantile.
        ("breadth_bonus", np.float64),  # ID3 adds this much of a column's own entropy to its gain.
        ("significance", np.float64),
        ("merging", np.float64),  # CHAID keeps levels apart at this significance.
        ("bonferroni", np.bool_),
        ("exhaustive", np.bool_),
        ("weights_are_counts", np.bool_),
        ("defer_from", np.int64),  # Nodes with this many rows, up to `defer_to`, wait for a thread.
        ("defer_to", np.int64),
    ],
    align=True,
)

CURSOR = np.dtype(
    [
        ("status", np.int64),
        ("n_nodes", np.int64),
        ("n_tests", np.int64),
        ("n_entries", np.int64),
        ("n_tasks", np.int64),
        ("n_deferred", np.int64),
        ("n_rows", np.int64),
        ("widest", np.int64),  # The most branches or entries that one test can need.
    ],
    align=True,
)

# A node waiting to be grown. Its rows are `ids[start:end]`, plus `gap_share` of each row of
# `ids[gap_start:gap_end]`, which are joined to them beyond `top` only when its turn comes.
TASK = np.dtype(
    [
        ("node", np.int64),
        ("template", np.int64),  # A node whose split this one repeats, or -1.
        ("start", np.int64),
        ("end", np.int64),
        ("gap_start", np.int64),
        ("gap_end", np.int64),
        ("gap_share", np.float64),
        ("top", np.int64),
        ("cut", np.int64),  # The highest code below its threshold, if the search has told it.
        ("phase", np.int64),  # This and the rest are for subtree raising.
        ("on_trial", np.bool_),
        ("heaviest", np.int64),
        ("trial", np.int64),
        ("n_tests", np.int64),
        ("n_entries", np.int64),
    ],
    align=True,
)

CANDIDATE = np.dtype(
    [
        ("gain", np.float64),
        ("ratio", np.float64),
        ("merit", np.float64),  # ID3's: the gain and its bonus.
        ("statistic", np.float64),
        ("df", np.int64),
        ("log_p", np.float64),
        ("cut", np.int64),
        ("flipped", np.bool_),
        ("tolerance", np.float64),  # Values no further apart than this are not separated.
        ("reach", np.int64),  # Values more codes apart than this are beyond the tolerance.
        ("suspects", np.int64),  # A bit, modulo 64, for each code too close to the one before.
        ("spent_from", np.int64),  # The depth from which all rows share one level of it, or 0.
        ("n_close", np.int64),  # At most this many rows are too close to the one before.
        ("many_levels", np.bool_),
    ],
    align=True,
)

SEARCH = np.dtype(
    [
        # The rows being searched.
        ("criterion", np.int64),
        ("width", np.int64),  # Slots in use: the classes present, or 1 in regression.
        ("stride", np.int64),  # The cells of a bucket, a multiple of four.
        ("n_crossed", np.int64),
        ("crossed_to", np.int64),  # The place after theirs, among the columns to search.
        ("most_scale", np.float64),  # The largest amount that a unit of weight has, of any class.
        ("weight", np.float64),
        ("margin", np.float64),  # By how much a later gain must win.
        ("evidence", np.float64),  # For tests: the rows that a unit of weight is worth.
        # What makes a cut allowed.
        ("by_weight", np.bool_),  # Sizes are weights rather than rows.
        ("least", np.float64),
        ("wanted_purity", np.float64),  # Of both sides together. Less is of no interest.
        # The column in hand, over the rows that have a value.
        ("is_whole", np.bool_),  # Those are all the rows, so the next column may reuse the sums.
        ("n_known", np.int64),
        ("lowest", np.int64),
        ("highest", np.int64),
        ("known_weight", np.float64),
        ("purity", np.float64),
        # The best split found in it.
        ("gain", np.float64),
        ("cut", np.int64),  # The highest code on the low side; -1 if there is no split.
        ("low_weight", np.float64),
    ],
    align=True,
)

# A column whose buckets have been counted ahead. It is known by where its codes lie in memory.
CROSSED = np.dtype(
    [("address", np.uint64), ("size", np.int64), ("step", np.int64), ("start", np.int64)]
)

# The cells of a row's load and of a bucket. A number has one slot, and then its squares. With
# more than two classes, a load has one amount, for the slot that `Search.slots` names.
WEIGHT, ROWS, FIRST_SLOT, SPREAD = range(4)
LOAD = 4
# The rows of `Search.sums`.
ALL, KNOWN, BEFORE, LOW, ZEROS = range(5)

MOST_BUCKETS = 1024
MOST_TO_SCREEN = 40
MOST_CROSSED = 4
MOST_DEFERRED = 4096
RADIX_BITS = 11


@bundled
class Search(NamedTuple):
    """Scratch space for finding one node's best split."""

    state: Array
    slots: Array
    """uint32 per row: its class among those present."""
    loads: Array
    """`LOAD` cells per row: what it adds to a bucket."""
    keys: Array
    """uint64 (2, row): code << 32 | place in the node; the second half is for sorting."""
    trail: Array
    """(4, cut): what a scan notes."""
    screen: Array
    """Lines of quads, about four columns of a small node."""
    lined_up: Array
    run_ends: Array
    hopes: Array
    """The most that a cut in each bucket could gain."""
    recoded: Array
    places: Array
    """With `recoded`, a column made up for one node, and its rows."""
    buckets: Array
    chosen: Array
    crossed: Array
    margins: Array
    """The buckets of the `CROSSED` columns."""
    sums: Array
    counts: Array
    """int32, for sorting and for small tables."""
    logs: Array


@bundled
class Levels(NamedTuple):
    """Scratch space about the levels present in a node, in the order of `Search.buckets`."""

    codes: Array
    sides: Array
    order: Array
    scores: Array


@bundled
class Work(NamedTuple):
    """The grower's own state."""

    rules: Array
    cursor: Array
    cancel_flag: Array
    tasks: Array
    deferred: Array
    ids: Array
    """uint32 row numbers, in runs that belong to nodes."""
    shares: Array
    """How much of each of those rows is there: less than 1 after blending."""
    spare_ids: Array
    spare_shares: Array
    branches: Array
    offsets: Array
    branch_weights: Array
    slot_of_class: Array
    column_order: Array
    candidates: Array
    """A `CANDIDATE` for each column."""
    estimates: Array
