"""One colour for a result in every chart."""

from itertools import count
from weakref import WeakKeyDictionary

from workbench.evaluation.forecasts import Forecasts
from workbench.state.board import Board


class ResultColours:
    """A result keeps its colour while others are ticked and unticked around it."""

    def __init__(self, board: Board) -> None:
        self._board = board
        # By forecasts, which outlast a new name or threshold.
        self._given: WeakKeyDictionary[Forecasts, int] = WeakKeyDictionary()
        board.changed.connect(self._hand_out)
        self._hand_out()

    def of(self, name: str) -> int:
        """Its place among the series' colours. A result that has just gone has the first."""
        found = (x.scores for x in self._board.shown if x.name == name and x.scores)
        return next((self._given[scores.forecasts] for scores in found), 0)

    def _hand_out(self) -> None:
        shown = [each.scores.forecasts for each in self._board.shown if each.scores]
        given = {each: self._given[each] for each in shown if each in self._given}
        for each in shown:
            if each not in given:
                given[each] = next(colour for colour in count() if colour not in given.values())
        self._given = WeakKeyDictionary(given)
