import multiprocessing
import os
from functools import partial

import pytest

from core.base.errors import Cancelled, Notice
from core.base.pool import Failed, run_batches, run_in_order
from core.base.progress import Progress
from tests.pool_work import shared_work, work


def test_work_goes_on_past_errors_and_dead_processes():
    batches = [["a", "bug", "die", "b"], ["refuse", "never"], ["die first", "nor this"], ["c"]]
    results = run_batches(work, batches, workers=2)
    assert results.keys() == {"a", "bug", "die", "b", "refuse", "die first", "c"}
    assert results["refuse"] == Failed("Not this one.")
    assert "ZeroDivisionError" in results["bug"].cause
    assert "cut short" in results["die"].cause
    assert all(isinstance(results[task], int) for task in "abc")


def test_one_batch_is_shared_among_processes_of_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    results = run_batches(work, [["first", "a", "b", "threads"]], workers=2)
    assert results["first"] == results["a"] != results["b"]
    assert (results["threads"], os.environ["OPENBLAS_NUM_THREADS"]) == ("1", "8")


def test_cancelling_leaves_no_process():
    def stop(fraction, message):
        if fraction > 0:
            raise Cancelled

    before = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        run_batches(work, [["sleep"], ["a", "sleep too"]], workers=2, progress=Progress(stop))
    assert set(multiprocessing.active_children()) <= before


def test_every_notice_reaches_the_parent_even_if_the_work_fails():
    with pytest.warns(Notice) as heard:
        results = run_batches(work, [["notice"], ["a"], ["refuse with a notice"]], workers=1)
    assert [str(warning.message) for warning in heard] == ["Mind the gap."] * 2
    assert results["refuse with a notice"] == Failed("Not this one.")


def test_no_work_gives_no_results():
    assert run_batches(work, []) == {}


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr("core.base.pool._cores", lambda: 2)


@pytest.mark.parametrize("in_helper", ["work", "die"])
def test_results_come_in_order_whoever_did_the_work(two_cores, tmp_path, in_helper):
    fractions = []
    progress = Progress(lambda fraction, _: fractions.append(fraction))
    call = partial(shared_work, os.getpid(), tmp_path / "helped", in_helper)
    tasks, pids = zip(*run_in_order(call, range(4), helpers=3, progress=progress), strict=True)
    assert tasks == (0, 1, 2, 3)
    assert len(set(pids)) == (2 if in_helper == "work" else 1)
    assert fractions == sorted(fractions)


def test_leaving_early_leaves_no_helper(two_cores, tmp_path):
    before = set(multiprocessing.active_children())
    results = run_in_order(
        partial(shared_work, os.getpid(), tmp_path / "helped", "sleep"), range(4), helpers=1
    )
    assert next(results) == (0, os.getpid())
    results.close()
    assert set(multiprocessing.active_children()) <= before
