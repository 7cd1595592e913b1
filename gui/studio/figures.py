"""Scores and dance matrices, worked out in the background when something first wants to show them."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from PySide6.QtCore import QObject, Signal

from core.audio.song import Samples
from core.generate import dance_overview
from core.metrics.scores import Scores, score
from core.take import Take
from gui.studio import tasks
from gui.studio.studio import Studio
from gui.work.lane import Job

_KEPT = 48
_MOST_WAITING = 30


class Figures(QObject):
    """Each getter gives None until `ready` has fired for it."""

    ready = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self.reference: Path | None = None
        """A folder of captured dancing, for FID."""
        # Each result is kept with its subjects, which keeps their ids from being used again.
        self._results: LRUCache[Hashable, tuple[Any, object]] = LRUCache(_KEPT)
        self._pending: dict[Hashable, Job] = {}
        studio.song_changed.connect(self._results.clear)

    def scores(self, take: Take) -> Scores | None:
        return self._get(score, take, self._studio.counts)

    def matrix(self, take: Take) -> Samples | None:
        return self._get(dance_overview, take, self._studio.song and self._studio.song.duration)

    def against_reference(self, takes: list[Take]) -> tasks.ReferenceFigures | None:
        return self._get(tasks.reference_figures, self.reference, *takes, title="Measuring FID")

    def _get(self, function: Callable[..., Any], *subjects: object, title: str = "") -> Any:
        key = (function, *(id(subject) if hasattr(subject, "but") else subject for subject in subjects))
        if key in self._results:
            return self._results[key][0]
        if key in self._pending or None in subjects:
            return None

        def done(result: object) -> None:
            self._results[key] = result, subjects
            self.ready.emit()

        def failed(error: Exception) -> None:
            done(None)
            self._studio.failed.emit(error)

        lane = self._studio.figures
        self._pending[key] = job = Job(title, lambda: partial(function, *subjects), done, failed=failed)
        job.ended = lambda: self._pending.pop(key)
        # The newest request is for what is on screen now.
        lane.submit(job, first=True)
        lane.cancel(*list(self._pending.values())[:-_MOST_WAITING])
        return None
