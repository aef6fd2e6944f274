"""Adding another file's rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.limits import check_table_size
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, quoted
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.labels import coded, relabelled, respelt
from workbench.data.notices import Notice
from workbench.data.reading import read_table
from workbench.data.reading.retyping import retyped
from workbench.data.recipe import Step
from workbench.data.table import Table


@dataclass(frozen=True, kw_only=True, eq=False)
class AppendRows(Step):
    """Columns match by name, forgiving case and spaces. It belongs before the other steps."""

    title = "Append rows from a file"
    summary = "Adds the rows of a file with the same columns; the other steps apply to them too."
    most_columns = 0
    replays = False

    other: Table
    notices: tuple[Notice, ...] = ()

    @classmethod
    def from_file(
        cls, path: str | PathLike[str], to: Table, progress: Progress | None = None
    ) -> AppendRows:
        """Reads the file's columns as the kinds that the table has."""
        other = read_table(path, progress=progress)
        ours = to.source
        matched = _matched(other.source, ours)
        kinds = {theirs: kind_of(ours[name]) for name, theirs in matched.items()}
        differing = {n: kind for n, kind in kinds.items() if kind is not kind_of(other.source[n])}
        # Where the file itself leaves a doubt, it is taken to be written like the table's own.
        in_doubt = any(notice.is_guess for notice in other.notices)
        habits = asdict(to.habits) if in_doubt else {}
        if differing or habits or to.markers is not None:
            other = read_table(
                path, kinds=differing, missing=to.markers, progress=progress, **habits
            )
        unmatched = {
            "It lacks {}, so those cells are missing.": [n for n in ours if n not in matched],
            "Left out {}, which the table lacks.": [n for n in other.source if n not in kinds],
        }
        texts = [
            text.format(listed(list(map(quoted, names)), 4))
            for text, names in unmatched.items()
            if names
        ]
        if matched and (repeats := _repeats(ours, cls(other=other).apply(ours))):
            texts.append(f"{counted(repeats, 'row')} repeat earlier ones, which flatters scores.")
        notices = tuple(Notice(f"{other.name}: {text}") for text in (*texts, *other.notices))
        return cls(other=other, notices=notices)

    def fit(self, frame: pd.DataFrame) -> Sequence[Step]:
        if not _matched(self.other.source, frame):
            raise InputError(f"{quoted(self.other.name)} has none of this table’s columns.")
        check_table_size(len(frame) + len(self.other.source), frame.shape[1])
        return [self]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        added = self.other.source
        matched = _matched(self.other.source, frame)
        joined = {
            name: _joined(
                column, added[matched[str(name)]] if name in matched else None, len(added)
            )
            for name, column in frame.items()
        }
        numbers = np.append(frame.index, frame.index.max() + 1 + np.arange(len(added)))
        return pd.DataFrame(joined, copy=False).set_axis(numbers)

    @property
    def files(self) -> Sequence[Path]:
        return self.other.files

    def notices_for(self, target: str) -> Sequence[Notice]:
        return self.notices

    def __str__(self) -> str:
        return f"Append the rows of {quoted(self.other.name)}"


def _repeats(ours: pd.DataFrame, joined: pd.DataFrame) -> int:
    """Added rows that the table has already, unless its own rows repeat anyway."""
    repeats = joined.duplicated().to_numpy()
    return 0 if repeats[: len(ours)].mean() > 0.05 else int(repeats[len(ours) :].sum())


def _matched(theirs: pd.DataFrame, ours: pd.DataFrame) -> dict[str, str]:
    """For each of our columns that they have, their name for it."""
    names = zip(respelt(list(theirs.columns), list(ours.columns)), theirs.columns, strict=True)
    return {name: original for name, original in names if name in ours}


def _joined(first: Series, second: Series | None, n_added: int) -> Any:
    if second is None:
        return first.reset_index(drop=True).reindex(range(len(first) + n_added)).array
    second = pd.Series(retyped(second, kind_of(first)))
    if kind_of(first) is not Kind.NOMINAL:
        return pd.concat([first, second]).array
    (codes, levels), (more_codes, more_levels) = coded(first), coded(second)
    codes = np.append(codes, np.where(more_codes < 0, -1, more_codes + len(levels)))
    return relabelled(codes, [*levels, *respelt(more_levels, levels)], ())
