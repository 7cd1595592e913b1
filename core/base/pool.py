"""Running tasks on all cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

from core.base.progress import SILENT, Progress
from core.base.worker import Worker

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Failed(NamedTuple):
    """In place of a task's result."""

    cause: str


def run_batches(
    work: Callable[[Any], Any],
    batches: Sequence[Sequence[Hashable]],
    *,
    workers: int | None = None,
    progress: Progress = SILENT,
    message: str = "",
) -> dict[Any, Any]:
    """Each task's `work(task)`, or `Failed`, even if its process dies. `work` and the tasks must pickle.

    A batch's first task prepares for the rest, which are left out if it fails. A process keeps to one
    batch for as long as it can, so what `work` remembers is used again.
    """
    waiting = {index: deque(batch) for index, batch in enumerate(batches)}
    total = sum(map(len, batches))
    results: dict[Any, Any] = {}
    last_batch = {Worker(): -1 for _ in range(workers or _cores())}
    busy: dict[Worker, Hashable] = {}
    reached: dict[Hashable, float] = {}

    def next_batch(last: int) -> int | None:
        left = [index for index, tasks in waiting.items() if tasks]
        fresh = [index for index in left if len(waiting[index]) == len(batches[index])]
        prepared = [index for index in left if batches[index][0] in results]
        return next(iter([last] if last in prepared else fresh + prepared), None)

    try:
        while True:
            # Processes that are running already get the first choice.
            for worker in sorted(last_batch.keys() - busy.keys(), key=lambda idle: -last_batch[idle]):
                if (batch := next_batch(last_batch[worker])) is not None:
                    last_batch[worker], busy[worker] = batch, waiting[batch].popleft()
                    with _single_threaded():
                        worker.begin(partial(work, busy[worker]))
            if not busy:
                return results
            unfinished = sum(1 - reached.get(task, 0) for task in busy.values())
            progress.report(1 - (sum(map(len, waiting.values())) + unfinished) / total, message)
            answered = wait([worker.connection for worker in busy], timeout=0.1)
            for worker in [worker for worker in busy if worker.connection in answered]:
                kind, content = worker.receive()
                if kind == "report":
                    reached[busy[worker]] = content
                    continue
                task, batch = busy.pop(worker), last_batch[worker]
                results[task] = content if kind == "done" else Failed(str(content))
                if kind != "done" and task == batches[batch][0]:
                    waiting[batch].clear()
    finally:
        for worker in last_batch:
            worker.stop()


def run_in_order(
    work: Callable[[_Task, Progress], _Result],
    tasks: Sequence[_Task],
    *,
    helpers: int,
    resident: tuple[type, ...] = (),
    progress: Progress = SILENT,
    message: str = "",
) -> Generator[_Result, None, None]:
    """Each task's `work(task, progress)`, as soon as those before it are done.

    This process works too, so that it loses no time while up to `helpers` others start. It looks after them
    whenever `work` reports, and takes over from one that fails. Close the generator to stop them.
    See `Pipe` for `resident`.
    """
    waiting = deque(range(len(tasks)))
    results: dict[int, _Result] = {}
    reached = [0.0] * len(tasks)
    workers = [Worker(resident=resident) for _ in range(min(helpers, _cores() - 1, len(tasks) - 1))]
    busy: dict[Worker, int | None] = dict.fromkeys(workers)

    def attend(timeout: float) -> None:
        answered = wait([worker.connection for worker in busy], timeout) if busy else []
        for worker in [worker for worker in busy if worker.connection in answered]:
            (kind, content), index = worker.receive(), busy.pop(worker)
            if index is not None:
                reached[index] = max(reached[index], content if kind == "report" else kind == "done")
                if kind == "done":
                    results[index] = content
                elif kind == "failed":
                    waiting.appendleft(index)
            if kind == "report":
                busy[worker] = index
            elif kind == "done" and waiting:
                busy[worker] = index = waiting.popleft()
                worker.begin(partial(work, tasks[index]))
        progress.report(sum(reached) / len(tasks), message)

    def report(index: int, fraction: float, _: str) -> None:
        reached[index] = max(reached[index], fraction)
        attend(0)

    try:
        with _single_threaded():
            for worker in workers:
                # To unpickle `work` is to import all that it needs. Only then is a helper given a task.
                worker.begin(partial(callable, work))
        for index in range(len(tasks)):
            while index not in results:
                if waiting:
                    own = waiting.popleft()
                    results[own], reached[own] = work(tasks[own], Progress(partial(report, own))), 1
                else:
                    attend(0.1)
            yield results.pop(index)
    finally:
        for worker in workers:
            worker.stop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _single_threaded() -> Iterator[None]:
    """BLAS reads its thread count as it loads, so a process must be born with it."""
    before = {name: os.environ[name] for name in _THREAD_COUNTS if name in os.environ}
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    try:
        yield
    finally:
        for name in _THREAD_COUNTS:
            del os.environ[name]
        os.environ.update(before)
