"""Running each kernel once on a tiny table, which compiles it or loads it from the cache."""

import gc
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from workbench.core.kernel_cache import remove_unused_caches
from workbench.core.kernels.impurity import GINI, impurities_of
from workbench.core.progress import Progress
from workbench.data.reading.grid import text_of
from workbench.data.reading.tally import Tally
from workbench.drawing.kernels.tidy import PLACE, list_places, spread_places
from workbench.learners.base import Learner
from workbench.learners.catalogue import by_command
from workbench.learners.ensembles.base import Ensemble
from workbench.learners.pruning import pessimistic_cuts
from workbench.state.compiler import Compiler, ready_marker
from workbench.trees.packed import Packed


def load_first_ready(compiler: Compiler, learners: Sequence[Learner], progress: Progress) -> int:
    """Loading comes before the clock starts, so it is not reported as a tree's time."""
    place = compiler.first_ready(learners, progress)
    _exercise(type(learners[place]))
    return place


@cache
def _exercise(learner: type[Learner]) -> None:
    Tally.of_few_labels(text_of(["label"]).text)
    frame = pd.DataFrame({"x": np.arange(40) / 2, "y": np.arange(40) // 14})
    usual = learner()
    model = (usual.cut_to(2) if isinstance(usual, Ensemble) else usual).fit(frame)
    model.predict(frame)
    tree = model.trees[0]
    # What the window's own thread may call must be here, or compiling it would stall the window.
    tree.standing(tree.gains > 0)
    pessimistic_cuts(tree, 0.25)
    impurities_of(GINI, np.ones((1, 2)), np.zeros(0), np.empty(1))
    if model.committee:
        Packed(tree.arrays, 1)
    shown = np.zeros_like(tree.preorder, np.int32)
    places = np.zeros(1, PLACE)
    list_places(tree.nodes, shown, shown, tree.is_mirrored, 0, 0, places)
    spread_places(places, 0.0, 0.0)


def compile_all(commands: Sequence[str]) -> None:
    """The work of a child process."""
    gc.disable()  # The compiler makes millions of objects, and this process is short-lived.
    for command in commands:
        _exercise(by_command(command))
        ready_marker(command).touch()
    remove_unused_caches()
