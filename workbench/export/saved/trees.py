"""Trees as flat arrays, end to end. Links are not stored, so none can point astray."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from workbench.core.jit import Array
from workbench.data.columns import Kind
from workbench.data.schema import Predictor
from workbench.export.saved.archive import Reader, Record, Writer, require
from workbench.trees.kernels.layout import (
    BLEND,
    EACH_LEVEL,
    EMPTY,
    ENTRY,
    NODE,
    TEST,
    THRESHOLDS,
    Stop,
    TreeArrays,
)
from workbench.trees.policy import PLAIN_POLICY, Policy
from workbench.trees.tree import Tree

# Named here, so that the format stays as it is when the kernels' records change.
_FIELDS = {
    "nodes": {
        **dict.fromkeys(("n_children", "n_tests", "gap_branch", "stop"), "i4"),
        **dict.fromkeys(("rows", "weight", "gap_rows", "impurity"), "f8"),
    },
    "tests": {
        **dict.fromkeys(("column", "kind", "lists_gaps", "df"), "i4"),
        **dict.fromkeys(("statistic", "log_p"), "f8"),
    },
    "entries": {"key": "f8", "branch": "i4"},
}
_RECORDS = {"nodes": NODE, "tests": TEST, "entries": ENTRY}
_BYTES_A_BATCH = 8 << 20


def write_policy(policy: Policy) -> Record:
    costs = None if policy.costs is None else policy.costs.tolist()
    return {"costs": costs, "threshold": policy.threshold, "positive": policy.positive}


def read_policy(record: Record, n_classes: int) -> Policy:
    costs, threshold = record["costs"], record["threshold"]
    if costs is None and threshold is None:
        return PLAIN_POLICY
    if costs is not None:
        costs = np.array(costs, np.float64)
        require(costs.shape == (n_classes, n_classes), "its costs do not fit its classes")
        require((costs >= 0).all() and (costs.sum(axis=1) > 0).all(), "a cost is impossible")
    threshold = None if threshold is None else float(threshold)
    is_sound = n_classes == 2 and record["positive"] in (0, 1) and 0 <= (threshold or 0) <= 1
    require(threshold is None or is_sound, "its threshold is impossible")
    return Policy(costs, threshold, int(record["positive"]))


def write_trees(writer: Writer, trees: Iterable[Tree]) -> list[Record]:
    """In batches, so that a large forest is never unpacked whole."""
    records, batch, size = [], [], 0
    for tree in trees:
        batch.append(tree)
        if (size := size + sum(each.nbytes for each in tree.arrays)) > _BYTES_A_BATCH:
            records.append(_write_batch(writer, batch))
            batch, size = [], 0
    return [*records, _write_batch(writer, batch)] if batch else records


def _write_batch(writer: Writer, trees: Sequence[Tree]) -> Record:
    policies = {policy: at for at, policy in enumerate(dict.fromkeys(x.policy for x in trees))}
    arrays = [each.arrays for each in trees]
    record: Record = {
        "sizes": writer.array([len(each.nodes) for each in arrays], "i4"),
        "policy": writer.array([policies[each.policy] for each in trees], "i4"),
        "policies": [write_policy(each) for each in policies],
    }
    for part, fields in _FIELDS.items():
        record[part] = {
            name: writer.array(np.concatenate([getattr(x, part)[name] for x in arrays]), kind)
            for name, kind in fields.items()
        }
    lengths = [each.tests["end"] - each.tests["start"] for each in arrays]
    record["lengths"] = writer.array(np.concatenate(lengths), "i4")
    for name in ("values", "class_rows"):
        record[name] = writer.array(np.concatenate([getattr(x, name) for x in arrays]), "f8")
    return record


def read_trees(
    reader: Reader, records: Sequence[Record], predictors: Sequence[Predictor], n_classes: int
) -> Iterator[Tree]:
    """Each is checked, so that no kernel can be led out of its arrays."""
    for record in records:
        yield from _read_batch(reader, record, predictors, n_classes)


def _read_batch(
    reader: Reader, record: Record, predictors: Sequence[Predictor], n_classes: int
) -> list[Tree]:
    nodes, tests, entries = (_records(reader, part, record[part]) for part in _FIELDS)
    sizes, lengths, chosen = (reader.array(record[x], "i4") for x in ("sizes", "lengths", "policy"))
    values, class_rows = (
        reader.array(record[name], "f8").reshape(len(nodes), max(n_classes, 1))
        for name in ("values", "class_rows")
    )
    for counts, parts in ((sizes, nodes), (nodes["n_tests"], tests), (lengths, entries)):
        require((counts >= (counts is sizes or counts is lengths)).all(), "a count is impossible")
        require(counts.sum(dtype=np.int64) == len(parts), "its parts do not add up")
    require(len(sizes) and len(lengths) == len(tests), "its parts do not add up")
    _check_nodes(nodes, values, class_rows, n_classes)
    _check_tests(nodes, tests, lengths, entries, predictors)
    policies = dict(enumerate(read_policy(each, n_classes) for each in record["policies"]))
    node_ends = np.cumsum(sizes)[:-1]
    test_ends = np.cumsum(nodes["n_tests"])[node_ends - 1]
    entry_ends = np.append(0, np.cumsum(lengths))[test_ends]
    pieces = zip(
        *(np.split(each, node_ends) for each in (nodes, values, class_rows)),
        np.split(tests, test_ends),
        np.split(entries, entry_ends),
        strict=True,
    )
    return [
        _linked(TreeArrays(*arrays), own, not n_classes, policies[policy])
        for arrays, own, policy in zip(pieces, np.split(lengths, test_ends), chosen, strict=True)
    ]


def _records(reader: Reader, part: str, names: Record) -> Array:
    fields = {name: reader.array(names[name], kind) for name, kind in _FIELDS[part].items()}
    (count,) = {len(each) for each in fields.values()}
    records = np.zeros(count, _RECORDS[part])
    for name, values in fields.items():
        records[name] = values
    return records


def _linked(loose: TreeArrays, lengths: Array, is_regression: bool, policy: Policy) -> Tree:
    arrays = TreeArrays(*(each.copy() for each in loose))
    nodes = arrays.nodes
    reached = 1 + np.cumsum(nodes["n_children"], dtype=np.int64)
    is_whole = reached[-1] == len(nodes) and (reached[:-1] > np.arange(1, len(nodes))).all()
    require(is_whole, "its nodes do not form a tree")
    Tree.link(nodes, arrays.tests, lengths)
    level_ends = [1]
    while level_ends[-1] < len(nodes):
        level_ends.append(int(reached[level_ends[-1] - 1]))
    nodes["depth"] = np.repeat(np.arange(len(level_ends)), np.diff(level_ends, prepend=0))
    return Tree(arrays, is_regression, policy)


def _check_nodes(nodes: Array, values: Array, class_rows: Array, n_classes: int) -> None:
    n_children, gap_branch = nodes["n_children"], nodes["gap_branch"]
    require((n_children >= 0) & ((n_children > 0) == (nodes["n_tests"] > 0)), "a split has no test")
    require((gap_branch >= BLEND) & (gap_branch < n_children), "gaps go to no branch")
    require(np.isin(nodes["stop"], list(Stop)), "a leaf has no known reason")
    amounts = [nodes[name] for name in ("rows", "weight", "gap_rows", "impurity")]
    for each in (*amounts, class_rows, values if n_classes else np.abs(values)):
        require(np.isfinite(each) & (each >= -1e-9), "a count is impossible")
    require(nodes["weight"] > 0, "a node has no weight")
    require(not n_classes or (values.sum(axis=1) > 0).all(), "a node has no weight")


def _check_tests(
    nodes: Array, tests: Array, lengths: Array, entries: Array, predictors: Sequence[Predictor]
) -> None:
    columns, kinds = tests["column"], tests["kind"]
    require((columns >= 0) & (columns < len(predictors)), "a test is of no column")
    is_nominal = np.array([each.kind is Kind.NOMINAL for each in predictors], np.bool_)[columns]
    is_known = (kinds >= THRESHOLDS) & (kinds <= EACH_LEVEL)
    require(is_known & (is_nominal == (kinds != THRESHOLDS)), "a test does not fit its column")
    test_of, ends = np.repeat(np.arange(len(tests)), lengths), np.cumsum(lengths)
    keys, branches, has_levels = entries["key"], entries["branch"], is_nominal[test_of]
    require((keys[1:] > keys[:-1]) | (np.diff(test_of) > 0), "a test is out of order")
    require(is_nominal | (keys[ends - 1] == np.inf), "a test leaves values out")
    n_levels = np.array([len(each.levels) for each in predictors])[columns[test_of]]
    is_level = (keys >= 0) & (keys < n_levels) & (keys == np.floor(keys)) & (branches >= 0)
    require(~has_levels | is_level, "a test is of no category")
    owners = np.repeat(np.arange(len(nodes)), nodes["n_tests"])
    n_children = nodes["n_children"][owners]
    require((branches >= EMPTY) & (branches < n_children[test_of]), "a test leads to no branch")
    # A split lists each of its branches, but for a last one that only gaps take.
    pairs = np.sort((test_of * (1 << 32) + branches)[branches >= 0])  # np.unique holds the GIL.
    n_listed = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=len(tests))
    is_split, gap_branch = np.diff(owners, prepend=-1) > 0, nodes["gap_branch"][owners]
    is_for_gaps = (gap_branch == n_children - 1) & (n_listed == gap_branch) & (n_listed > 0)
    require(~is_split | (n_listed == n_children) | is_for_gaps, "a branch is never taken")
    require(~is_split[test_of] | (branches < n_listed[test_of]), "a branch is never taken")
    n_ranges = np.bincount(test_of, branches >= 0, len(tests))
    require(is_nominal | (n_ranges == n_listed), "a branch has two ranges")
