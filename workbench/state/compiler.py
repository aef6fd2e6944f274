"""Filling a cold kernel cache in child processes, where compiling cannot stall the window."""

import subprocess
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core.children import start_child
from workbench.core.kernel_cache import cache_folder
from workbench.core.progress import Progress

if TYPE_CHECKING:
    from workbench.learners.base import Learner

PREPARING = "Preparing the learners for this computer (first launch only)"

# Two processes' shares, of about equal length. Drawing's kernels come with the first of them.
_SHARES = (
    ("id3", "c45", "chaid", "ctree"),
    ("cart", "forest", "adaboost", "boosting", "optimal", "list"),
)


def ready_marker(command: str) -> Path:
    return cache_folder() / f"{command}.ready"


class Compiler:
    """Starts compiling whatever is missing as soon as it is made."""

    def __init__(self, only: Collection[str] | None = None) -> None:
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        for share in _SHARES:
            wanted = [command for command in share if only is None or command in only]
            if missing := [command for command in wanted if not ready_marker(command).exists()]:
                child = start_child("workbench.state.warmup", "compile_all", missing)
                self._children |= dict.fromkeys(missing, child)

    def is_ready(self, command: str) -> bool:
        """Also true if its process failed: the learner then compiles where it runs."""
        child = self._children.get(command)
        return child is None or child.poll() is not None or ready_marker(command).exists()

    @property
    def is_finished(self) -> bool:
        return all(map(self.is_ready, self._children))

    def first_ready(self, learners: Sequence[Learner], progress: Progress) -> int:
        while True:
            for place, learner in enumerate(learners):
                if self.is_ready(learner.command) and self.is_ready(_SHARES[0][0]):
                    return place
            progress.report(
                sum(map(self.is_ready, self._children)) / len(self._children), PREPARING
            )
            time.sleep(0.05)

    def close(self) -> None:
        """What was compiled so far is kept for the next launch."""
        for child in set(self._children.values()):
            child.kill()
            child.wait()
