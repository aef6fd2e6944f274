"""Which learners are compared, with what options, and how they are tested."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from workbench.core.wording import distinct_names
from workbench.data.stakes import Stakes
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.base import Learner
from workbench.learners.catalogue import CLASSICS
from workbench.state.data import DataState
from workbench.state.reports import MOST_COMPARED
from workbench.trees.model import Model

MOST_ENTRIES = 5


@dataclass(frozen=True)
class Entry:
    learner: Learner
    is_on: bool = True


class Lineup(QObject):
    changed = Signal()

    def __init__(self, data: DataState) -> None:
        super().__init__(data.parent())
        self.entries = [Entry(learner()) for learner in CLASSICS]
        self.testing = PlanOptions()
        self._data = data
        self._target = tuple[str, ...]()
        self._stakes: dict[tuple[str, ...], Stakes] = {}
        data.opened.connect(self._forget_columns)
        data.changed.connect(self._follow_target)

    @property
    def stakes(self) -> Stakes:
        """They belong to a target and its classes, and come back with them."""
        return self._stakes.get(self._target, Stakes())

    @property
    def all_stakes(self) -> dict[tuple[str, ...], Stakes]:
        """By the target's name and classes."""
        return dict(self._stakes)

    @property
    def choices(self) -> object:
        """All that a run depends on, besides the data."""
        return self.chosen, self.testing.changed(), self.stakes

    @property
    def names(self) -> list[str]:
        return distinct_names([entry.learner.name for entry in self.entries])

    @property
    def chosen(self) -> list[Learner]:
        return [entry.learner for entry in self.entries if entry.is_on]

    @property
    def has_other_targets(self) -> bool:
        return bool(self._data.current and self._data.current.question.others)

    @property
    def is_full(self) -> bool:
        return len(self.chosen) >= MOST_COMPARED

    def adopt(
        self,
        entries: Sequence[Entry],
        testing: PlanOptions,
        stakes: Mapping[tuple[str, ...], Stakes],
    ) -> None:
        self.entries = list(entries)
        self.testing = testing
        self._stakes = dict(stakes)
        self.changed.emit()

    def add(self, learner: Learner) -> None:
        """Where there is no room, one that is switched off gives way."""
        if len(self.entries) >= MOST_ENTRIES:
            del self.entries[[entry.is_on for entry in self.entries].index(False)]
        self.entries.append(Entry(learner, not self.is_full))
        self.changed.emit()

    def remove(self, index: int) -> None:
        del self.entries[index]
        self.changed.emit()

    def switch(self, index: int, is_on: bool) -> None:
        self.entries[index] = replace(self.entries[index], is_on=is_on and not self.is_full)
        self.changed.emit()

    def configure(self, index: int, learner: Learner) -> None:
        self.entries[index] = replace(self.entries[index], learner=learner)
        self.changed.emit()

    def exchange(self, old: Learner, new: Learner, *, quietly: bool = False) -> None:
        self.entries = [replace(x, learner=new) if x.learner == old else x for x in self.entries]
        if not quietly:
            self.changed.emit()

    def set_testing(self, testing: PlanOptions) -> None:
        self.testing = testing
        self.changed.emit()

    def set_stakes(self, stakes: Stakes) -> None:
        self._stakes[self._target] = stakes
        self.changed.emit()

    def restore(self, learner: Learner | None, testing: PlanOptions, model: Model) -> None:
        """Into the first chip of its kind. What was set for another target stays with that."""
        target = (model.target.name, *model.target.class_names)
        self.testing, self._stakes[target] = testing, model.stakes
        if learner:
            self._place(learner if target == self._target else learner.undecided)
        self.changed.emit()

    def _place(self, learner: Learner) -> None:
        if not any(entry.learner.name == learner.name for entry in self.entries):
            self.entries[MOST_ENTRIES - 1 :] = []
            self.entries.append(Entry(learner, is_on=False))
        index = [entry.learner.name for entry in self.entries].index(learner.name)
        self.entries[index] = Entry(learner, self.entries[index].is_on or not self.is_full)

    def _forget_columns(self) -> None:
        """Another file has other columns, and other rows to be tested on."""
        is_general = self.testing.plan not in ("file", "groups", "time")
        kept = self.testing if is_general else PlanOptions()
        self.set_testing(kept.with_options(group=None, time=None, test=None, test_sheet=None))

    def _follow_target(self) -> None:
        assert self._data.current
        target = (self._data.current.question.target, *self._data.current.class_names)
        if target != self._target:
            self._target = target
            self.entries = [replace(x, learner=x.learner.undecided) for x in self.entries]
            self.changed.emit()
