"""Progress reports and cancellation, shared by Python code and kernels."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

import numpy as np

from workbench.core.errors import Cancelled

Listener = Callable[[float, str], None]

_ITEMS_BETWEEN_CHECKS = 32


class Progress:
    """Passed down through long work. Safe to use from any thread."""

    def __init__(
        self, listener: Listener | None = None, give_way: Callable[[], None] | None = None
    ) -> None:
        self._listener, self._give_way = listener, give_way
        # An array, so that a kernel can watch it without the GIL.
        self.cancel_flag = np.zeros(1, np.int32)

    def cancel(self) -> None:
        self.cancel_flag[0] = 1

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop. It may first wait for the window."""
        if self._give_way and not self.cancel_flag[0]:
            self._give_way()
        if self.cancel_flag[0]:
            raise Cancelled

    def report(self, fraction: float, text: str) -> None:
        """Say how far the work has come, from 0 to 1, and stop if it was cancelled."""
        self.check()
        if self._listener is not None:
            self._listener(fraction, text)


of_this_thread: ContextVar[Progress | None] = ContextVar("progress", default=None)
"""The window's job that this thread is doing, if any."""


def watched[Item](items: Iterable[Item]) -> Iterable[Item]:
    """For a long loop too deep to be handed a `Progress`: it ends if its job is cancelled."""
    progress = of_this_thread.get()
    return items if progress is None else _checked(items, progress)


def _checked[Item](items: Iterable[Item], progress: Progress) -> Iterator[Item]:
    for count, item in enumerate(items, 1):
        if not count % _ITEMS_BETWEEN_CHECKS:
            progress.check()
        yield item
