"""What to try when a method prunes everything away."""

from functools import partial

from workbench.evaluation.shaping import Shaping
from workbench.state.pruner import Pruner
from workbench.ui.prune.curve_panel import has_cost
from workbench.ui.widgets.banner import Banner

_SAID = "Every split was cut, so all rows get one answer."


class LoneLeafNote(Banner):
    def __init__(self, pruner: Pruner) -> None:
        super().__init__(closable=False)
        self._pruner = pruner

    def show_shaping(self, shaping: Shaping) -> None:
        path = shaping.path
        is_advised = shaping.stop in (path.own_stop, *path.marks.values())
        if shaping.n_leaves > 1 or shaping.is_by_hand or not shaping.stop or not is_advised:
            self.hide()
        elif has_cost(shaping) and shaping.learner.cost == "errors":
            self.say(
                f"{_SAID} Judging by impurity also keeps splits that only change the odds.",
                "note",
                "By impurity",
                partial(self._pruner.configure, cost="impurity"),
            )
        else:
            self.say(_SAID, "note", "Cut less", partial(self._pruner.move_to, shaping.stop - 1))
