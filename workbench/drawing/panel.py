"""One tree as it is to be drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from workbench.core.arrays import Mask
from workbench.core.errors import InputError
from workbench.core.wording import quoted
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model

if TYPE_CHECKING:
    from workbench.drawing.layout import View
    from workbench.evaluation.comparison import Comparison, Result


@dataclass(frozen=True)
class Panel:
    model: Model
    name: str
    score: str = ""
    view: View | None = None
    """How the tree is unfolded on screen, if it is there."""
    root: int = 0
    training: Evidence | None = None
    test: Evidence | None = None
    scored_on: str = "held-out rows"
    is_named_by_settings: bool = False
    notes: Callable[[int], str] | None = None
    """One more line for each node's card."""
    minor: Mask | None = None
    """Nodes that are unfolded last where there is not room for all."""

    @classmethod
    def of(cls, result: Result, comparison: Comparison) -> Panel:
        assert result.model
        training, test = comparison.evidence_for(result)
        return cls(
            result.model,
            result.name,
            result.scores.headline if result.scores else "",
            training=training,
            test=test,
            scored_on="the training rows" if comparison.plan.is_optimistic else "held-out rows",
            is_named_by_settings=not result.is_renamed and result.learner.origin is result.learner,
        )

    @property
    def remarks(self) -> list[str]:
        return [*(() if self.is_named_by_settings else self.model.changes), *self.model.remarks]

    def at_branch(self, steps: str | None) -> Panel:
        """`steps` counts branches from 1 at each level, as in '2.1'."""
        tree, node = self.model.tree, self.root
        for step in (steps or "").replace(",", ".").split(".") if steps else ():
            children = tree.children(node)[:: -1 if tree.is_mirrored[node] else 1]
            if not step.strip().isdecimal() or not 1 <= int(step) <= len(children):
                raise InputError(f"The {self.name} tree has no branch {quoted(steps)}.")
            node = children[int(step) - 1]
        return replace(self, root=node)
