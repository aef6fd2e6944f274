"""Filling a cold kernel cache in child processes, where compiling cannot stall the window."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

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
_CHILD = (
    "import os, sys; sys.path.insert(0, sys.argv[1]);"
    "hasattr(os, 'nice') and os.nice(10);"  # The window comes first, from the first import.
    "from workbench.state.warmup import compile_all; compile_all(sys.argv[2:])"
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
                self._children |= dict.fromkeys(missing, _start_child(missing))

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


def _start_child(commands: list[str]) -> subprocess.Popen[bytes]:
    home = Path(__file__).resolve().parents[2]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _CHILD, str(home), *commands],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TREE_WORKBENCH_CACHE": str(cache_folder().parent)},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
