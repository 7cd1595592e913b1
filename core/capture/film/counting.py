"""The counts of a film, and the moves that it makes on them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats, runs
from core.base.model import Span
from core.capture.files import FASTEST, SLOWEST, one_line
from core.capture.film.film import Film
from core.capture.film.hearing import Place
from core.capture.film.unseen import is_seen
from core.capture.overhead import legs_aside
from core.capture.phrase_move import phrase_move
from core.capture.phrases import Cutter
from core.capture.rhythm import own_counts
from core.motion.moves.move import MAX_COUNTS, Move
from core.motion.posing.keeping import MAX_NAME
from core.motion.skeleton import FPS

FILMED = "film:"
"""What the keys of filmed moves start with."""
_EARLY, _NEEDED = 0.25, 0.5
"""Counts: how long before the video a count may fall, and how much must follow it."""


class Counting(NamedTuple):
    beats: Floats
    """The video's time at each count, and last at the end of the final one."""
    ones: Sequence[int]
    """The counts, from 0, that start an eight."""
    speed: float = 1.0
    """Seconds of the music in a second of the video."""

    @property
    def tempo(self) -> float:
        """Counts a minute, in the video."""
        return float(60 / np.median(np.diff(self.beats)))

    def number(self, count: int) -> int:
        """What the count is called: from 1 to 8."""
        return count + 1 - max((one for one in self.ones if one <= count), default=0)


class Filmed(NamedTuple):
    first: int
    """The count on which it starts, in its `Counting`."""
    move: Move


def as_heard(place: Place, beats: Sequence[float], ones: Sequence[int]) -> Counting:
    """The song's own counts, so a count's index is the song's too."""
    return Counting(place.in_video(np.array(beats)), ones, place.speed)


def as_marked(film: Film, one: float, tempo: float, eight: int = MAX_COUNTS) -> Counting:
    """Count 1 is `one` seconds into the video."""
    beats = one + np.arange(max((film.video.duration - one) * tempo / 60, 0) + 2) * 60 / tempo
    return Counting(beats, range(0, len(beats), eight), 1 / film.video.slowed)


def arrivals(film: Film) -> Floats:
    """The video's times at which the body arrives, at the tempo that its movement repeats at."""
    beats = own_counts(film.capture._replace(rate=FPS))
    return (beats if len(beats) > 1 else np.array([0, 0.5])) * film.video.slowed


def as_moved(
    film: Film, beats: Floats, start: float, tempo: float | None, eight: int = MAX_COUNTS
) -> Counting:
    """`beats` from the first that is seen after `start`, in the time, half or double, nearest to `tempo`."""
    beats = np.pad(beats, (0, 2), mode="reflect", reflect_type="odd")
    beats = beats[min(np.argmax(is_seen(film.unseen, beats) & (beats > start - 0.1)), len(beats) - 3) :]
    own = 60 * film.video.slowed / np.diff(beats).mean()
    step = 2.0 ** np.clip(np.round(np.log2(own / (tempo or own))), -1, 1)
    beats = np.interp(np.arange(0, len(beats) - 0.9, step), np.arange(len(beats)), beats)
    return Counting(beats, range(0, len(beats), eight), 1 / film.video.slowed)


def phrases_in(film: Film, counting: Counting, trim: Span | None = None) -> list[tuple[int, int]]:
    """The first count of each move and the one after its last: all that is seen in `trim`, eight by eight."""
    start, end = trim or (0.0, film.video.duration)
    beats, periods = counting.beats[:-1], np.diff(counting.beats)
    kept = (beats > start - _EARLY * periods) & (beats + _NEEDED * periods <= end)
    for first, last, _ in film.unseen:
        kept &= (beats + _NEEDED * periods < first) | (beats > last)
    found = []
    for first, after in runs(kept):
        for one, later in pairwise([first, *(one for one in counting.ones if first < one < after), after]):
            found += [(at, min(at + MAX_COUNTS, later)) for at in range(one, later, MAX_COUNTS)]
    return found


def filmed_moves(
    film: Film, counting: Counting, name: str, trim: Span | None = None, *, styles: Sequence[str] = ()
) -> list[Filmed]:
    """One for each of `phrases_in`. Several are numbered: `Chorus 1`, `Chorus 2`."""
    cutter, phrases = Cutter(legs_aside(film.capture), counting.beats), phrases_in(film, counting, trim)
    made = []
    for number, (first, after) in enumerate(phrases, 1):
        phrase = cutter.phrase(first, after - first)
        called = f"{name} {number}" if phrases[1:] else name
        move = phrase_move(
            phrase._replace(tempo=float(np.clip(phrase.tempo / counting.speed, SLOWEST, FASTEST))),
            front=0.0,
            key=FILMED + "-".join(called.casefold().split()),
            name=called,
            styles=tuple(styles),
            metre=3 if max(np.diff(counting.ones), default=8) == 6 else 4,
        )
        made.append(Filmed(first, move))
    return made


def name_for(stem: str) -> str:
    """A file's name as a move's, which a count sheet can read back."""
    name = one_line(re.sub(r"[+;,()\[\]&_]", " ", stem))[: MAX_NAME - 10].strip()
    name = name + " phrase" * name.upper().endswith((" R", " L"))
    return name[:1].upper() + name[1:] if any(map(str.isalnum, name)) else "Filmed phrase"
