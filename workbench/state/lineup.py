"""Which learners are compared, with what options, and how they are tested."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from workbench.core.wording import distinct_names
from workbench.evaluation.plans import DEFAULT_FOLDS
from workbench.learners.base import Learner
from workbench.learners.catalogue import LEARNERS

MOST_COMPARED = 4
MOST_ENTRIES = 5


@dataclass(frozen=True)
class Entry:
    learner: Learner
    is_on: bool = True


class Lineup(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.entries = [Entry(learner()) for learner in LEARNERS]
        self.n_folds = DEFAULT_FOLDS

    @property
    def names(self) -> list[str]:
        return distinct_names([entry.learner.name for entry in self.entries])

    @property
    def chosen(self) -> dict[str, Learner]:
        named = zip(self.names, self.entries, strict=True)
        return {name: entry.learner for name, entry in named if entry.is_on}

    @property
    def is_full(self) -> bool:
        return len(self.chosen) >= MOST_COMPARED

    def add(self, learner: Learner) -> None:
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

    def set_folds(self, n_folds: int) -> None:
        self.n_folds = n_folds
        self.changed.emit()
