"""Work for `core.base.pool` that a spawned process can import."""

import os
import time
import warnings

from core.base.errors import EightcountError, Notice


def work(task, progress):
    progress.report(0)
    if task.endswith("notice"):
        warnings.warn("Mind the gap.", Notice, stacklevel=1)
    if task.startswith("die"):
        os._exit(3)
    if task.startswith("refuse"):
        raise EightcountError("Not this one.")
    if task.startswith("sleep"):
        time.sleep(600)
    return {"bug": lambda: 1 / 0, "threads": lambda: os.environ["OPENBLAS_NUM_THREADS"]}.get(
        task, os.getpid
    )()


def shared_work(parent, helped, in_helper, task, progress):
    """The parent keeps at its first task until a helper has begun one."""
    if os.getpid() != parent:
        helped.touch()
        work(in_helper, progress)
    while not helped.exists():
        progress.report(0.5)
        time.sleep(0.01)
    return task, os.getpid()
