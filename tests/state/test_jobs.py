import threading
import time

import pytest

import workbench as wb
from tests.tables import fit, random_frame
from workbench.core.errors import InputError
from workbench.core.progress import watched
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


def test_a_watched_loop_ends_with_its_job(jobs, qtbot):
    seen, outcomes = [], []

    def work(progress):
        for number in watched(range(10_000)):
            seen.append(number)
            progress.cancel()

    jobs.run("a", "Counting", work, outcomes.append)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert 0 < len(seen) < 100
    assert not outcomes
    assert len(list(watched(range(10_000)))) == 10_000


@pytest.mark.parametrize("suffix", [".sql", ".py", ".xlsx", ".txt", ".dot"])
def test_saving_a_tree_as_code_or_text_can_be_cancelled(jobs, qtbot, tmp_path, suffix):
    model, outcomes = fit(wb.CART(prune="none"), random_frame(0, 400)), []

    def work(progress):
        progress.cancel()
        wb.export(model, tmp_path / f"tree{suffix}")

    jobs.run("a", "Saving", work, outcomes.append, outcomes.append)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert not outcomes
    assert not list(tmp_path.iterdir())
