"""Steps that prepare a table. A model keeps them, and replays them on new rows."""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd


class Step(Protocol):
    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A new frame with the step done. A column that the frame lacks is passed over."""

    def __str__(self) -> str:
        """What the step does, as a sentence."""


def replay(recipe: Sequence[Step], frame: pd.DataFrame) -> pd.DataFrame:
    for step in recipe:
        frame = step.apply(frame)
    return frame
