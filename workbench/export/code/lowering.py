"""From a model to the expressions that every format renders."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.core.errors import InputError
from workbench.core.progress import watched
from workbench.core.wording import counted, names_apart, quoted, shortened
from workbench.data.columns import Kind
from workbench.export.code.answers import answer_of
from workbench.export.code.expressions import Expr, Input, Op, parts_of
from workbench.export.code.splits import ways_out
from workbench.export.code.steps import predictor_values
from workbench.trees.kernels.layout import BLEND
from workbench.trees.model import Model


@dataclass(frozen=True)
class Program:
    title: str
    """On one line."""
    answers: dict[str, Expr]
    """By target."""
    inputs: dict[str, Input]
    required: frozenset[str]
    """The inputs that splits ask about. Only surrogates use the rest."""

    def headings(self, taken: list[str]) -> list[str]:
        """Of the columns of predictions, unlike those that are `taken`."""
        each = [f"prediction of {target}" for target in self.answers]
        return names_apart(each if each[1:] else ["prediction"], taken, str.casefold)


def lower(model: Model, form: str, most_columns: float = math.inf) -> Program:
    """`form` names the format in a refusal, and it has room for `most_columns` of working."""
    if model.committee:
        raise InputError(
            f"Only a single tree can be written as {form}, and {model.learner} has "
            f"{counted(len(model.trees), 'tree')}."
        )
    tree = model.tree
    values = predictor_values(model)
    for column in np.unique(tree.arrays.tests["column"]).tolist():
        if values[column].op is Op.REFUSED:
            raise InputError(
                f"This tree cannot be written as {form}: {values[column].detail}, which code "
                "cannot do in the same way. Save the prepared table, and grow the tree on that."
            )
    nodes = np.flatnonzero(tree.is_split).tolist()
    # Blending takes a column for each split below the root, which is known before any is made.
    if len(nodes) - 1 > most_columns and BLEND in tree.nodes["gap_branch"][nodes]:
        raise InputError(
            f"As {form} this tree needs over {len(nodes) - 1:,} working columns, and the limit is "
            f"{most_columns:,}. Prune it, or export it as Python."
        )
    splits = {node: ways_out(model, values, node) for node in watched(nodes)}
    answers = {name: answer_of(each, splits) for name, each in model.per_target.items()}
    asked = _inputs(*(values[column] for column in np.unique(tree.asked[nodes]).tolist()))
    used = _inputs(*answers.values())
    inputs = {name: source for name, source in _inputs(*values).items() if name in used}
    targets = ", ".join(quoted(shortened(name, 60)) for name in answers)
    title = f"{model.learner} tree for {targets}, {counted(tree.n_leaves, 'leaf', 'leaves')}"
    return Program(title, answers, inputs, frozenset(asked))


def _inputs(*roots: Expr) -> dict[str, Input]:
    sources = [part.detail for part in parts_of(*roots) if part.op is Op.READ]
    found: dict[str, Input] = {}
    for source in sources:
        # A number may be read as text too, to see whether it is infinite.
        if source.name not in found or found[source.name].kind is Kind.TEXT:
            found[source.name] = source
    return found
