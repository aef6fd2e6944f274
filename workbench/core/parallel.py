"""One way to use every core: threads over work that releases the GIL."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ROUNDS_BETWEEN_TRIES = 16
_thread = threading.local()


def free_threads() -> int:
    """How many threads the caller may use: one if it is already on a pool's thread."""
    if getattr(_thread, "pooled", False):
        return 1
    if chosen := os.environ.get("TREE_WORKBENCH_THREADS"):
        return max(1, int(chosen))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True
) -> list[Outcome]:
    """Apply `work` to each item, in order of result; serially if threads are not `worthwhile`."""
    items = list(items)
    threads = min(free_threads(), len(items)) if worthwhile and len(items) > 1 else 1
    if threads < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads, initializer=_mark_pooled) as pool:
        return list(pool.map(work, items))


def _mark_pooled() -> None:
    _thread.pooled = True


class Crew:
    """Threads that stay ready, for parts of work too short to start threads for."""

    def __init__(self) -> None:
        self.size = free_threads()
        self._pool = ThreadPoolExecutor(max(self.size - 1, 1), initializer=_mark_pooled)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def map(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        """Each thread, the caller too, takes the next item when it is free."""
        turns = iter(range(len(items)))
        outcomes = dict[int, Outcome]()

        def take_turns() -> None:
            for index in turns:
                outcomes[index] = work(items[index])

        self.run(take_turns, [()] * self.size)
        return [outcomes[index] for index in range(len(items))]

    def run(self, work: Callable[..., object], calls: Sequence[tuple[Any, ...]]) -> None:
        """The caller does the first part itself."""
        others = [self._pool.submit(work, *arguments) for arguments in calls[1:]]
        work(*calls[0])
        for other in others:
            other.result()


class Pace:
    """Whether to share each round of some work among threads, by which way has lately been quicker.

    Threads that wait for each other lose time when another program has one of the cores.
    """

    def __init__(self) -> None:
        self._seconds, self._turn = dict[bool, float](), 0

    @contextmanager
    def round(self) -> Iterator[bool]:
        """The first round is not timed, as it warms the caches."""
        if len(self._seconds) < 2:
            is_shared = True not in self._seconds
        else:
            is_quicker = self._seconds[True] < self._seconds[False]
            is_shared = is_quicker == bool(self._turn % _ROUNDS_BETWEEN_TRIES)
        started = time.perf_counter()
        yield is_shared
        seconds = time.perf_counter() - started
        if self._turn:
            self._seconds[is_shared] = (2 * self._seconds.get(is_shared, seconds) + seconds) / 3
        self._turn += 1
