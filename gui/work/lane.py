"""A queue of long work. A thread drives a child process, so that nothing slow ever holds the window's GIL."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from core.analysis.model import Analysis
from core.audio.song import Song
from core.base.errors import EightcountError
from core.base.files import remove_drafts
from core.base.worker import Call, News, Worker, fault

_PATIENCE = 1.5
"""Seconds that a cancelled job has to end by itself."""


@dataclass(eq=False)
class Job:
    """No callback of a cancelled job runs, except `ended`."""

    title: str
    """Shown while it runs; empty for work that the user need not know about."""
    prepare: Callable[[], Call | None]
    """Called when the job's turn comes, so that it sees what earlier jobs did. None skips the job."""
    done: Callable[[Any], object] | None = None
    preview: Callable[[Any], object] | None = None
    failed: Callable[[EightcountError], object] | None = None
    ended: Callable[[], object] | None = None
    output: Path | None = None
    """The file that it will write."""
    is_edit: bool = False
    """Saving and closing wait for it."""
    cancelled: bool = False
    fraction: float = 0.0


class Lane(QObject):
    """Runs its jobs one at a time. A lane that is not `lasting` gives its memory back when idle.

    `on_arrival` sees each result and preview first, on the lane's own thread.
    """

    changed = Signal()
    failed = Signal(object)

    def __init__(
        self, parent: QObject, *, lasting: bool = True, on_arrival: Callable[[Any], None] | None = None
    ) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self.waiting: deque[Job] = deque()
        self._lasting = lasting
        self._driver = _Driver(self, on_arrival)
        self._driver.heard.connect(self._hear)
        self._closed = self._is_advancing = False

    @property
    def jobs(self) -> list[Job]:
        return [job for job in (self.running, *self.waiting) if job and not job.cancelled]

    def submit(self, job: Job, *, first: bool = False) -> Job:
        (self.waiting.appendleft if first else self.waiting.append)(job)
        self._advance()
        return job

    def cancel(self, *jobs: Job) -> None:
        for job in jobs:
            job.cancelled = True
        for job in jobs:
            if job in self.waiting:
                self.waiting.remove(job)
                if job.ended:
                    job.ended()
        self.changed.emit()

    def close(self) -> None:
        """Cancel everything, and return once the thread and its process are gone."""
        self._closed = True
        self.cancel(*self.jobs)
        if self._driver.isRunning():
            self._driver.orders.put(None)
            self._driver.wait()
        self.running = None

    def _advance(self) -> None:
        if self._is_advancing:  # A job that submits another as it prepares must still end first.
            return
        self._is_advancing = True
        try:
            while self.waiting and not self.running and not self._closed:
                job = self.waiting.popleft()
                if call := job.prepare():
                    self.running = job
                    self._driver.orders.put((job, call))
                    self._driver.start()
                elif job.ended:
                    job.ended()
        finally:
            self._is_advancing = False
        self.changed.emit()

    def _hear(self, job: Job, kind: str, content: Any) -> None:
        if self._closed:
            return
        if kind == "report":
            job.fraction = content
            self.changed.emit()
            return
        listeners = {"preview": job.preview, "done": job.done, "failed": job.failed or self.failed.emit}
        try:
            if not job.cancelled and (listener := listeners.get(kind)):
                listener(content)
        except EightcountError as error:
            self.failed.emit(error)
        finally:
            if kind != "preview":
                self._finish(job)

    def _finish(self, job: Job) -> None:
        self.running = None
        if job.ended:
            job.ended()
        self._advance()
        if not self.running and not self._lasting and not self._closed:
            self._driver.orders.put("rest")


class _Driver(QThread):
    heard = Signal(object, str, object)

    def __init__(self, parent: QObject, on_arrival: Callable[[Any], None] | None) -> None:
        super().__init__(parent)
        self._on_arrival = on_arrival
        self.orders: SimpleQueue[tuple[Job, Call] | str | None] = SimpleQueue()
        self._worker = Worker(resident=(Song, Analysis), niceness=5)  # The picture and the sound come first.

    def run(self) -> None:
        while order := self.orders.get():
            if isinstance(order, str):
                self._worker.stop()
            else:
                self.heard.emit(order[0], *self._carry_out(*order))
            del order
        self._worker.stop()

    def _carry_out(self, job: Job, call: Call) -> News:
        worker, deadline = self._worker, math.inf
        outcome: News = "cancelled", None
        if job.cancelled:
            return outcome
        try:
            worker.begin(call, previews=job.preview is not None)
            while time.monotonic() < deadline:
                if job.cancelled and deadline == math.inf:
                    worker.cancel()
                    deadline = time.monotonic() + _PATIENCE
                if wait([worker.connection], 0.02):
                    kind, content = worker.receive()
                    if self._on_arrival and not job.cancelled:
                        self._on_arrival(content)
                    if kind not in ("report", "preview"):
                        return kind, content
                    self.heard.emit(job, kind, content)
            worker.stop()
        except Exception as error:  # The lane must go on whatever happens.
            worker.stop()
            outcome = "failed", fault(error)
        finally:
            if job.output and worker.process:
                remove_drafts(job.output, worker.process.pid)
        return outcome
