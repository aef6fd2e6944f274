"""Prompt cancelling of work that spends long stretches inside libraries or kernels."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context

from workbench.core.progress import Progress

_POLL_SECONDS = 0.03


def cancellable[Outcome](work: Callable[[], Outcome], progress: Progress) -> Outcome:
    """Run `work` on its own thread. Once cancelled, it is left to stop at its next check."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(copy_context().run, work)
    pool.shutdown(wait=False)
    try:
        while not wait([future], _POLL_SECONDS).done:
            progress.check()
    except KeyboardInterrupt:
        progress.cancel()
        raise
    return future.result()
