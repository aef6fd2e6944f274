"""What the user has said about the open table. Whatever is not said takes its default."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.data.reading_options import ReadingOptions
from workbench.data.recipe import Step
from workbench.data.steps import Rename

ROLES = ("predictor", "ignored", "target", "further target", "weight")


@dataclass(frozen=True)
class Choices:
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    target: str | None = None
    task: str | None = None
    weight: str | None = None
    keep: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    others: tuple[str, ...] = ()
    """Further targets."""

    def with_role(self, names: Sequence[str], role: str) -> Choices:
        """A column has one role, and only one can be the weight."""
        keep, ignore = self.keep.difference(names), self.ignore.difference(names)
        freed = replace(
            self, keep=keep, ignore=ignore, weight=None if self.weight in names else self.weight
        )
        freed = replace(freed, others=tuple(name for name in self.others if name not in names))
        if role == "target":
            return replace(freed, target=names[0], task=None, others=tuple(names[1:]))
        if role == "further target":
            return replace(freed, others=(*freed.others, *names))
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
        others = tuple(filter(None, map(follow, self.others)))
        return Choices(self.reading, target, task, follow(self.weight), keep, ignore, others)
