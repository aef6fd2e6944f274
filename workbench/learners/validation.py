"""The rows by which reduced-error pruning judges a tree."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from workbench.core.errors import InputError
from workbench.core.wording import counted, listed, quoted
from workbench.data.dataset import Dataset
from workbench.data.folds import hold_out
from workbench.data.new_rows import encode_other
from workbench.data.notices import Notice
from workbench.data.overlap import repeated_rows
from workbench.data.reading import read_table
from workbench.data.table import Table
from workbench.learners.growth import Training

FEWEST_TRUSTED_ROWS = 30


@dataclass(frozen=True, eq=False)
class Validation:
    growing: Training
    judging: Training
    remarks: tuple[Notice, ...] = ()

    @classmethod
    def split_from(cls, training: Training, percent: float, seed: int) -> Validation:
        if len(training.rows) < 2:
            raise InputError("One row is too few to set any aside for validation.")
        held = hold_out(training.dataset, training.rows, percent / 100, seed)
        return cls(training.only(~held), training.only(held))

    @property
    def notices(self) -> tuple[Notice, ...]:
        count = len(self.judging.rows)
        target = self.growing.dataset.target
        texts = [
            f"Only {counted(count, 'validation row')} judged the pruning, so it is largely luck, "
            "and cuts every split that none of them reaches."
        ] * (count < FEWEST_TRUSTED_ROWS)
        grown, judged = (np.unique(x.targets.classes[x.rows]) for x in (self.growing, self.judging))
        if absent := [quoted(target.class_names[label]) for label in np.setdiff1d(grown, judged)]:
            names = listed(absent, 4, "or")
            texts.append(f"No validation row is {names}, so the splits that find it are cut.")
        return (*self.remarks, *map(Notice, texts))


def validation_dataset(dataset: Dataset, source: str | Table) -> Dataset:
    """Rows of a class that training lacked are wrong however it is pruned, and weigh nothing."""
    other = encode_other(dataset, table_of(source), "validation")
    repeated = repeated_rows(other, dataset)
    if repeated.all():
        raise InputError("The validation rows are training rows, by which nothing is pruned.")
    if repeated.any():
        count = counted(int(repeated.sum()), "validation row")
        text = f"Left out {count}, found in training too."
        other = replace(other.only(~repeated), notices=(*other.notices, Notice(text)))
    classes, _, weights = other.targets
    is_known = classes < max(len(dataset.target.classes), 1)
    targets = other.targets._replace(classes=classes * is_known, weights=weights * is_known)
    return replace(other, target=dataset.target, targets=targets)


def shares_rows(source: str | Table, dataset: Dataset, test: Dataset) -> bool:
    return bool(repeated_rows(encode_other(dataset, table_of(source), "validation"), test).any())


def table_of(source: str | Table) -> Table:
    if isinstance(source, Table):
        return source
    path = Path(source).expanduser()
    return _read(path, path.stat().st_mtime_ns) if path.is_file() else read_table(path)


@lru_cache(1)
def _read(path: Path, _written: int) -> Table:
    """Every fold asks for the same file."""
    return read_table(path)
