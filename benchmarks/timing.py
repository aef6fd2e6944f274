"""Seconds and peak memory, and the table that they are printed in."""

import ctypes
import gc
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow

_MOST_RUNS = 200
BESIDE = ("Job", "Peer", "Ratio", "Must", "Aim", "Seconds", "Result", "Peak MB")


class Run(NamedTuple):
    seconds: float
    result: Any
    megabytes: float | None = None
    """Above the process as it stood before. Known on Linux, and for work done in this process."""


def measure(work: Callable[[], Any], seconds: float = 2.0) -> Run:
    """The quickest of as many runs as fit in `seconds`, with the first one's result and peak."""
    before, started = _reset_peak(), time.perf_counter()
    result = work()
    times = [time.perf_counter() - started]
    megabytes = None if before is None else _megabytes("VmHWM") - before
    while sum(times) < seconds and len(times) < _MOST_RUNS:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return Run(min(times), result, megabytes)


def _reset_peak() -> float | None:
    if sys.platform != "linux":
        return None
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _megabytes("VmRSS")


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def is_chosen(name: str) -> bool:
    """By the words on the command line."""
    return all(word in name for word in sys.argv[1:])


def print_head(headings: Sequence[str]) -> None:
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_beside(
    job: str, peer: str, goals: tuple[float, float] | None, ours: Run, theirs: Run | None
) -> None:
    """Pairs of figures are ours, then the peer's. A ratio under its must is bold."""
    runs = [ours, *filter(None, [theirs])]
    ratio = f"{theirs.seconds / ours.seconds:.3g}×" if theirs else "absent"
    is_short = goals and theirs and theirs.seconds < goals[0] * ours.seconds
    print_row(
        job,
        peer,
        f"**{ratio}**" if is_short else ratio,
        *([f"{goal:g}×" for goal in goals] if goals else ["", ""]),
        " / ".join(f"{run.seconds:.2g}" for run in runs),
        " / ".join(str(run.result) for run in runs),
        " / ".join("–" if run.megabytes is None else f"{run.megabytes:.0f}" for run in runs),
    )
