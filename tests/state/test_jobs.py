import threading
import time

import pytest

from workbench.core.errors import InputError
from workbench.state import pulse
from workbench.state.jobs import Jobs


@pytest.fixture
def jobs(qapp):
    made = Jobs()
    yield made
    made.close()


def until_cancelled(progress):
    while True:
        progress.report(0.5, "Waiting")
        time.sleep(0.002)


def test_work_runs_elsewhere_and_its_outcome_arrives_here(jobs, qtbot):
    seen = []
    jobs.run(
        "a",
        "",
        lambda _: threading.get_ident(),
        lambda there: seen.append((there, threading.get_ident())),
    )
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert seen[0][0] != seen[0][1] == threading.get_ident()


def test_a_newer_job_silences_the_older_even_if_it_has_finished(jobs, qtbot):
    seen, done = [], threading.Event()
    jobs.run("a", "", lambda _: done.set(), seen.append)
    done.wait()
    jobs.run("a", "", lambda _: "new", seen.append)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert seen == ["new"]


@pytest.mark.parametrize(
    ("error", "is_ours"), [(InputError("Bad file."), False), (KeyError("k"), True)]
)
def test_errors_are_forwarded(jobs, qtbot, error, is_ours):
    def fail(_):
        raise error

    with qtbot.waitSignal(jobs.failed) as caught:
        jobs.run("a", "", fail, pytest.fail)
    assert str(error) in caught.args[0].message
    assert ("Traceback" in caught.args[0].details) == is_ours


def test_progress_and_cancel(jobs, qtbot):
    jobs.run("a", "Starting", until_cancelled, pytest.fail)
    qtbot.waitUntil(lambda: (jobs.current.label, jobs.current.fraction) == ("Waiting", 0.5))
    jobs.cancel_visible()
    assert jobs.current is None
    qtbot.waitUntil(lambda: jobs.is_idle)


def test_closing_waits_for_the_threads(jobs):
    jobs.run("a", "Starting", until_cancelled, pytest.fail)
    job = jobs.current
    jobs.close()
    assert job.isFinished()


def test_a_job_waits_until_the_window_has_a_moment(jobs, qtbot, monkeypatch):
    monkeypatch.setattr(pulse, "_LONGEST_WAIT", 60)
    started = threading.Event()
    jobs.run("a", "", lambda _: started.set(), lambda _: None)
    assert not started.wait(0.1)
    qtbot.waitUntil(started.is_set)


def test_a_job_does_not_wait_for_a_window_that_never_has_one(jobs):
    started = threading.Event()
    jobs.run("a", "", lambda _: started.set(), lambda _: None)
    assert started.wait(30)
