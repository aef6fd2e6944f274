"""A node's impurity and its split's gain, worked out as in a textbook."""

from workbench.core.wording import amount, rounded
from workbench.trees.model import Model

_MOST_TERMS = 8


def criterion_name(model: Model) -> str:
    names = {"entropy": "Entropy", "did": "Entropy", "error": "Error"}
    return (
        "Variance" if model.tree.is_regression else names.get(model.settings["criterion"], "Gini")
    )


def score_text(model: Model, value: float) -> str:
    if model.tree.is_regression:
        return rounded(value, 4)
    return rounded(value, 1) if 0 < value < 0.0005 else f"{value:.3f}"


def worked_out(model: Model, node: int) -> list[str]:
    tree = model.tree
    name = criterion_name(model)
    total = amount(tree.nodes["weight"][node])
    impurity = tree.nodes["impurity"][node]
    weights = tree.arrays.values[node]
    shares = [f"{amount(weight)}/{total}" for weight in weights[weights > 0]]
    squares = score_text(model, impurity * tree.nodes["weight"][node])
    formulas = {
        "Entropy": "−" + _joined([f"{share} × log₂({share})" for share in shares], " − "),
        "Gini": "1 − " + _joined([f"({share})²" for share in shares], " − "),
        "Error": f"1 − {amount(weights.max())}/{total}",
        "Variance": f"{squares} (squared deviations) / {total}",
    }
    lines = [f"{name} = {formulas[name]} = {score_text(model, impurity)}"]
    if tree.is_split[node]:
        children = tree.nodes[tree.children(node).start : tree.children(node).stop]
        terms = [
            f"{amount(each['weight'])}/{total} × {score_text(model, each['impurity'])}"
            for each in children
        ]
        gain = tree.gains[node] / tree.nodes["weight"][node]
        before, after = score_text(model, impurity), score_text(model, max(impurity - gain, 0))
        lines += [f"After the split = {_joined(terms, ' + ')} = {after}"]
        lines += [f"Gain = {before} − {after} = {score_text(model, gain)}"]
    return lines


def _joined(terms: list[str], sign: str) -> str:
    return sign.join(terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 1], "…"])
