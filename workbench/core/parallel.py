"""One way to use every core: threads over work that releases the GIL."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any

_ROUNDS_BETWEEN_TRIES = 16
_MOST_THREADS = 4_096  # One is started only when none is idle.
_is_shared_out = ContextVar("is_shared_out", default=False)


def free_threads() -> int:
    """How many threads the caller may use: one if it is doing a share of some work."""
    if _is_shared_out.get():
        return 1
    if chosen := os.environ.get("TREE_WORKBENCH_THREADS"):
        return max(1, int(chosen))
    return os.process_cpu_count() or 1


def map_in_threads[Item, Outcome](
    work: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True
) -> list[Outcome]:
    """Apply `work` to each item, in order of result; serially if threads are not `worthwhile`.

    Each thread, the caller too, takes the next item when it is free. The earliest error is raised.
    """
    items = list(items)
    threads = min(free_threads(), len(items)) if worthwhile and len(items) > 1 else 1
    if threads < 2:
        return [work(item) for item in items]
    turns = iter(range(len(items)))
    outcomes, errors = dict[int, Outcome](), dict[int, BaseException]()

    def take_turns() -> None:
        while not errors and (index := next(turns, None)) is not None:
            try:
                outcomes[index] = work(items[index])
            except BaseException as error:
                errors[index] = error

    try:
        run_together(take_turns, [()] * threads)
    finally:
        list(turns)  # After Ctrl+C, none is left for the others to take.
    if errors:
        raise errors[min(errors)]
    return [outcomes[index] for index in range(len(items))]


def run_together(work: Callable[..., object], calls: Sequence[tuple[Any, ...]]) -> None:
    """Each call on a thread of its own, the first on the caller's."""
    token = _is_shared_out.set(True)
    pool = _pool_of(os.getpid())
    others = [pool.submit(copy_context().run, work, *arguments) for arguments in calls[1:]]
    try:
        work(*calls[0])
    finally:
        _is_shared_out.reset(token)
    for other in others:
        other.result()


@cache
def _pool_of(process: int) -> ThreadPoolExecutor:
    """Threads stay ready, as new ones cost a small job more than they save. A fork has none."""
    return ThreadPoolExecutor(_MOST_THREADS)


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
