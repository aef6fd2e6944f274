"""What the user has said about the open table. Whatever is not said takes its default."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.data.reading_options import ReadingOptions
from workbench.data.recipe import Step
from workbench.data.steps import Rename

ROLES = ("predictor", "ignored", "target", "weight")


@dataclass(frozen=True)
class Choices:
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    target: str | None = None
    task: str | None = None
    weight: str | None = None
    keep: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()

    def with_role(self, names: Sequence[str], role: str) -> Choices:
        """A column has one role, and only one can be the target or the weight."""
        keep, ignore = self.keep.difference(names), self.ignore.difference(names)
        freed = replace(
            self, keep=keep, ignore=ignore, weight=None if self.weight in names else self.weight
        )
        if role == "target":
            return replace(freed, target=names[0], task=None)
        if role == "weight":
            return replace(freed, weight=names[0])
        if role == "predictor":
            return replace(freed, keep=keep.union(names))
        return replace(freed, ignore=ignore.union(names))

    def following(
        self, old: Sequence[Step], new: Sequence[Step], present: Collection[str]
    ) -> Choices:
        """Across a change of recipe: renamed columns keep their roles; absent ones lose them."""
        undone = [
            {str(s.name).strip(): s.columns[0]} for s in reversed(old) if isinstance(s, Rename)
        ]
        done = [{s.columns[0]: str(s.name).strip()} for s in new if isinstance(s, Rename)]
        renamings: list[Mapping[str, str]] = [*undone, *done]

        def follow(name: str | None) -> str | None:
            for renaming in renamings:
                name = renaming.get(name, name) if name else None
            return name if name in present else None

        keep, ignore = (
            frozenset(filter(None, map(follow, names))) for names in (self.keep, self.ignore)
        )
        target = follow(self.target)
        task = self.task if target else None
        return Choices(self.reading, target, task, follow(self.weight), keep, ignore)
