"""A tree as indented text, in the form that Weka prints, and as DOT."""

from collections.abc import Iterator
from itertools import count, islice

from workbench.core.progress import watched
from workbench.core.wording import counted, percent, shortened
from workbench.data.schema import Predictor
from workbench.trees.branches import Condition, all_branches, child_conditions
from workbench.trees.model import Model
from workbench.trees.rules import rules_by_leaf
from workbench.trees.words import caption, mean_and_spread, other_answers

_LONGEST = 10_000


def indented(model: Model, most_lines: int | None = None, root: int = 0) -> str:
    """A leaf ends in its answer, its weight, and the weight that it gets wrong."""
    tree = model.tree
    lines = list[str]()
    n_leaves = 0
    if tree.is_list and not root:
        return f"{rules_by_leaf(model, most_lines)}\n\nNumber of Leaves  : \t{tree.n_leaves}\n"
    waiting = _branches(model, root, 0) if tree.is_split[root] else [(0, root, root, "")]
    for _ in watched(count()):
        if not waiting or len(lines) == most_lines:
            break
        depth, parent, node, text = waiting.pop()
        if node is not None and tree.is_split[node]:
            waiting += _branches(model, node, depth + 1)
        else:
            text += f": {_outcome(model, parent if node is None else node, is_empty=node is None)}"
            text = "; ".join([text, *other_answers(model, parent if node is None else node)])
            n_leaves += 1
        lines.append("|   " * depth + shortened(text, _LONGEST))
    size = len(lines) + int(tree.is_split[root])
    ending = (
        ["…"]
        if waiting
        else ["", f"Number of Leaves  : \t{n_leaves}", "", f"Size of the tree : \t{size}"]
    )
    return "\n".join([*lines, *ending, ""])


def _branches(model: Model, node: int, depth: int) -> list[tuple[int, int, int | None, str]]:
    """The last first, as they come off a stack."""
    branches = reversed(all_branches(model.tree, node, model.predictors))
    return [
        (depth, node, child, _test(each, model.predictors[each.column])) for child, each in branches
    ]


def _test(condition: Condition, predictor: Predictor) -> str:
    if condition.is_gap:
        return f"{predictor.name} = ?"
    if condition.levels is not None:
        levels = " | ".join(predictor.levels[level] for level in condition.levels)
        return f"{predictor.name} = {levels}" + " | ?" * condition.or_gap
    limits = ((">", condition.low), ("<=", condition.high))
    tests = [
        f"{sign} {predictor.write(limit)}" for sign, limit in limits if abs(limit) != float("inf")
    ]
    return f"{predictor.name} {' and '.join(tests) or '!= ?'}" + " or ?" * condition.or_gap


def _outcome(model: Model, node: int, *, is_empty: bool) -> str:
    tree = model.tree
    weight = 0.0 if is_empty else float(tree.nodes["weight"][node])
    if tree.is_regression:
        return f"{mean_and_spread(model, tree.answers[node, 0], 0)} ({round(weight, 2)})"
    best = int(tree.choices[node])
    wrong = weight * (1 - float(tree.shares[node, best]))
    mistakes = f"/{round(wrong, 2)}" if wrong > 1e-6 else ""
    return f"{model.target.class_names[best]} ({round(weight, 2)}{mistakes})"


def dot(model: Model, name: str, root: int = 0, most_lines: int | None = None) -> str:
    head = [
        f"digraph {_quoted(name)} {{",
        '  node [shape=box, style="rounded", fontname="sans-serif"];',
    ]
    statements = _statements(model, root)
    lines = [*islice(statements, most_lines), "  …" if next(statements, None) else "}"]
    return "\n".join([*head, '  edge [fontname="sans-serif"];', *lines, ""])


def _statements(model: Model, root: int) -> Iterator[str]:
    tree = model.tree
    for node in watched(tree.order_below(tree.nodes, root).tolist()):
        if tree.is_regression:
            answer = mean_and_spread(model, tree.answers[node, 0], tree.nodes["impurity"][node])
        else:
            best = int(tree.choices[node])
            answer = f"{model.target.class_names[best]} ({percent(tree.answers[node, best])})"
        style = "" if tree.is_split[node] else ', style="rounded,filled", fillcolor="#eef0f3"'
        rows = counted(tree.nodes["rows"][node], "row")
        yield f"  n{node} [label={_quoted(answer, *other_answers(model, node), rows)}{style}];"
        if tree.is_split[node]:
            for child, condition in zip(
                tree.children(node), child_conditions(tree, node), strict=True
            ):
                label = _quoted(caption(condition, model.predictors))
                yield f"  n{node} -> n{child} [label={label}];"


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash codes and HTML entities even in plain labels."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\N{NO-BREAK SPACE}": " "})
    return '"' + "\\n".join(shortened(line, _LONGEST).translate(escapes) for line in lines) + '"'
