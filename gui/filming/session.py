"""One video on its way to being danced: the work that is under way, and what the user has chosen."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.base.arrays import Floats
from core.base.errors import EightcountError
from core.base.model import Span
from core.capture.cues import cues
from core.capture.files import FASTEST, SLOWEST, named_tempo
from core.capture.film import model_files
from core.capture.film.counting import Counting, as_heard, as_marked, as_moved, phrases_in
from core.capture.film.film import Film
from core.capture.film.hearing import Place
from core.capture.film.video import Video
from core.capture.film.watching import Person
from core.capture.phrases import Cutter
from core.compose.moves.listening import count_times
from gui.filming.projector import Projector
from gui.playback.player import Player
from gui.studio import film_tasks
from gui.studio.studio import Studio
from gui.work.lane import Call, Job, Lane

Source = int | Literal["moved", "marked"]
"""Where the counts come from. A number is one of the places at which the song is heard."""


@dataclass(frozen=True)
class Choices:
    trim: Span = (0.0, 0.0)
    mirrored: bool = False
    turn: float = 0.0
    source: Source = "moved"
    one: float = 0.0
    tempo: float = 110.0
    """With `one`, the user's own marks."""


class Session(QObject):
    changed = Signal()
    moved = Signal()
    """Another picture is shown."""

    def __init__(self, parent: QObject, studio: Studio, path: Path) -> None:
        super().__init__(parent)
        self.path, self._song, self.counts = path, studio.song, studio.counts
        self.video: Video | None = None
        self.needs_model, self.error = False, ""
        self.people: list[Person] = []
        self.places: list[Place] = []
        self.who, self.choices = 0, Choices()
        self.film: Film | None = None
        """Turned and mirrored as it will be danced."""
        self.counting: Counting | None = None
        self.phrases: list[tuple[int, int]] = []
        self.time, self.picture = 0.0, QImage()
        self._watched: film_tasks.Watched | None = None
        self._live: Floats | None = None
        self._cues: dict[int, tuple[str, ...]] = {}
        self.lane, self.player = Lane(self, lasting=False), Player(self)
        self._projector = Projector(self, path)
        studio.player.close()  # There is one sound device.
        self.player.delay = studio.player.delay
        self.player.moved.connect(self._projector.want)
        self._projector.shown.connect(self._show)
        self.run("Opening the video", partial(film_tasks.open_video, path), self._opened)

    @property
    def marks(self) -> Floats | None:
        """(33, 2): what the pose model made of the picture that is shown."""
        if not self._watched:
            return self._live
        marks = self._watched.marks[np.abs(self._watched.times - self.time).argmin()]
        return marks if marks.any() else None

    @property
    def unseen_now(self) -> str | None:
        spans = self.film.unseen if self.film else ()
        return next((cause for start, end, cause in spans if start <= self.time <= end), None)

    @property
    def count_now(self) -> tuple[int, str] | None:
        """Its number and its cue, if the picture that is shown will be danced."""
        if not (self.film and self.counting):
            return None
        count = int(self.counting.beats.searchsorted(self.time + 0.03)) - 1
        for first, after in self.phrases:
            if first <= count < after:
                if first not in self._cues:
                    cutter = Cutter(self.film.capture, self.counting.beats)
                    self._cues[first] = cues(cutter.phrase(first, after - first))
                return self.counting.number(count), self._cues[first][count - first]
        return None

    def run(self, title: str, call: Call, done: Callable[[Any], object], **more: Any) -> None:
        self.error = ""
        self.lane.submit(Job(title, lambda: call, done, failed=self.fail, **more))
        self.changed.emit()

    def fail(self, error: EightcountError) -> None:
        self.error = str(error)
        self.changed.emit()

    def fetch_model(self) -> None:
        self.run("Downloading the pose model", partial(model_files.fetch, model_files.FILES), self._survey)

    def adopt_model(self, folder: Path) -> None:
        self.run("Checking the files", partial(model_files.adopt, folder, model_files.FILES), self._survey)

    def follow(self, who: int) -> None:
        assert self.video
        self.lane.cancel(*self.lane.jobs)
        self.player.pause()
        self.who, self._watched, self.film, self.counting, self.phrases = who, None, None, None, []
        call = partial(film_tasks.follow, self.video, self.people, who)
        self.run("Watching the dancer", call, self._followed, preview=self._follow_along)

    def choose(self, **changes: Any) -> None:
        before, self.choices = self.choices, replace(self.choices, **changes)
        if "source" in changes and before.trim == self._piece(before.source):
            self.choices = replace(self.choices, trim=self._piece(self.choices.source))
        choices, self.error = self.choices, ""
        if self._watched:
            if not self.film or (before.mirrored, before.turn) != (choices.mirrored, choices.turn):
                self.film = self._watched.film.facing(mirrored=choices.mirrored, turn=choices.turn)
            self.counting = self._counted(self.film, self._watched.arrivals)
            self.phrases, self._cues = phrases_in(self.film, self.counting, choices.trim), {}
        if choices.trim != before.trim:
            self.player.set_loop(choices.trim)
        self.changed.emit()

    def mark(self, **marks: float) -> None:
        """Count 1 or the tempo. The other stays as it is shown."""
        if self.counting and self.choices.source != "marked":
            first = self.phrases[0][0] if self.phrases else 0
            one = next((one for one in self.counting.ones if one >= first), first)
            marks = {
                "one": max(self.counting.beats[one], 0.0),
                "tempo": round(self.counting.tempo, 1),
            } | marks
        self.choose(source="marked", **marks)

    def trim(self, start: float | None = None, end: float | None = None) -> None:
        """An end that passes the other sends that back to the video's own."""
        if not self.video:
            return
        first, last = self.choices.trim
        if start is not None:
            first, last = start, last if last > start + 0.2 else self.video.duration
        if end is not None:
            first, last = first if first < end - 0.2 else 0.0, end
        self.choose(trim=(first, last))

    def close(self) -> None:
        self.lane.close()
        self._projector.close()
        self.player.close()

    def _piece(self, source: Source) -> Span:
        """A video that was cut together has a piece for each place in the song."""
        start, end = self.places[source].span if isinstance(source, int) else (0.0, math.inf)
        return start, min(end, self.video.duration if self.video else 0.0)

    def _counted(self, film: Film, arrivals: Floats) -> Counting:
        choices, counts = self.choices, self.counts
        eight = counts.phrase if counts else 8
        if choices.source == "marked":
            return as_marked(film, choices.one, choices.tempo, eight)
        if choices.source == "moved" or not counts:
            return as_moved(film, arrivals, choices.trim[0], counts.tempo if counts else None, eight)
        return as_heard(
            self.places[choices.source], count_times(counts), [eight.first for eight in counts.eights]
        )

    def _opened(self, opened: film_tasks.Opened) -> None:
        self.video, self.needs_model = opened.video, opened.needs_model
        self.player.load(opened.sound)
        self.choose(trim=(0.0, opened.video.duration))
        if not self.needs_model:
            self._survey()

    def _survey(self, _: object = None) -> None:
        assert self.video
        self.needs_model = False
        song = self._song if self.counts else None
        self.run("Looking and listening", partial(film_tasks.survey, self.video, song), self._surveyed)

    def _surveyed(self, surveyed: film_tasks.Surveyed) -> None:
        self.people, who, self.places = surveyed
        if self.places:
            self.choose(source=0)
        elif SLOWEST <= (tempo := named_tempo(self.path) or 0) <= FASTEST:
            self.choose(source="marked", tempo=tempo)
        self.follow(who)

    def _follow_along(self, news: tuple[float, Floats | None]) -> None:
        time, self._live = news
        self._projector.want(time)

    def _followed(self, watched: film_tasks.Watched) -> None:
        self._watched, self._live = watched, None
        self.choose()
        self.player.seek(self.choices.trim[0])
        self.player.play()

    def _show(self, time: float, picture: QImage) -> None:
        self.time, self.picture = time, picture
        self.moved.emit()
