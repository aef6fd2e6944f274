import multiprocessing
import threading

import pytest

from workbench.core.errors import Cancelled
from workbench.core.parallel import free_threads, map_in_threads
from workbench.core.progress import Progress, of_this_thread, watched


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("TREE_WORKBENCH_THREADS", "3")


def on_each_thread(work):
    meeting = threading.Barrier(3, timeout=20)
    return map_in_threads(lambda item: (meeting.wait(), work(item))[1], range(3))


def test_outcomes_keep_the_order_of_their_items():
    assert map_in_threads(lambda item: item * item, range(500)) == [n * n for n in range(500)]


def test_a_share_of_work_is_not_shared_again():
    assert on_each_thread(lambda _: free_threads()) == [1, 1, 1]
    assert free_threads() == 3


def test_the_earliest_error_is_raised_and_the_rest_is_not_begun():
    meeting, begun = threading.Barrier(3, timeout=20), []

    def fail(item):
        begun.append(item)
        meeting.wait()
        raise ValueError(item)

    with pytest.raises(ValueError, match="0"):
        map_in_threads(fail, range(50))
    assert sorted(begun) == [0, 1, 2]
    assert free_threads() == 3


def test_every_thread_sees_that_its_job_was_cancelled():
    def is_stopped(_):
        try:
            list(watched(range(100)))
        except Cancelled:
            return True
        return False

    token = of_this_thread.set(progress := Progress())
    progress.cancel()
    stopped = on_each_thread(is_stopped)
    of_this_thread.reset(token)
    assert stopped == [True] * 3
    assert on_each_thread(is_stopped) == [False] * 3


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="cannot fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_starts_threads_of_its_own():
    on_each_thread(str)
    child = multiprocessing.get_context("fork").Process(target=on_each_thread, args=[str])
    child.start()
    child.join(30)
    assert child.exitcode == 0
