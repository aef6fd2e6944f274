from types import SimpleNamespace

import pytest

from workbench.core import parallel


@pytest.mark.parametrize("is_better", [True, False])
def test_the_quicker_way_is_taken_and_a_change_is_noticed(is_better, monkeypatch):
    clock, pace, taken = [0.0], parallel.Pace(), []
    monkeypatch.setattr(parallel, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    for turn in range(200):
        with pace.round() as is_shared:
            taken.append(is_shared == (is_better == (turn < 100)))
            clock[0] += 1 if taken[-1] else 3
    assert sum(taken[:100]) > 90
    assert sum(taken[150:]) > 45
