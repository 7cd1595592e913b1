"""A dance in motion: every dancer's pose as a pure function of time."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from core.body.dance import BodyDance
from core.body.footwork import Footwork
from core.body.passage import Passage
from core.body.phrasing import Phrasing
from core.body.skeleton import NAMES, Floats, Poses

_PLAYING_COUNTS = 2
_BATCH_COUNTS = 64
_BATCH_POSES = 1024


class Performance:
    """Compiles only the counts that are asked for, so it costs the same for a dance of any length."""

    def __init__(self, dance: BodyDance) -> None:
        self._dance = dance
        self._beats = np.array(dance.beats)
        self._counts = np.arange(len(dance.beats), dtype=float)
        self._rows = [Footwork(dancer.cells, dance.moves, dance.beats) for dancer in dance.cast]
        self._present = dance.present
        self._playing: tuple[int, Callable[[Floats], Poses]] | None = None

    def poses(self, times: ArrayLike, dancers: Sequence[int] | None = None) -> Poses:
        """(len(times), len(dancers), 22, ...). `dancers` index the cast; by default, all who are present."""
        rows = [self._rows[index] for index in (self._present if dancers is None else dancers)]
        counts = np.interp(np.asarray(times, float).ravel(), self._beats, self._counts)
        shape = (len(counts), len(rows), len(NAMES))
        poses = Poses(np.empty((*shape, 3)), np.empty((*shape, 3, 3)))
        if not poses.positions.size:
            return poses
        order = np.argsort(counts, kind="stable")
        for batch in np.split(order, np.flatnonzero(np.diff(counts[order] // _BATCH_COUNTS)) + 1):
            posed = self._compiled(rows, counts[batch[0]], counts[batch[-1]])
            for frames in np.array_split(batch, min(len(batch) * len(rows) // _BATCH_POSES + 1, len(batch))):
                for whole, part in zip(poses, posed(counts[frames]), strict=True):
                    whole[frames] = part.reshape(len(frames), *whole.shape[1:])
        return poses

    def at(self, time: float) -> Poses:
        """(present dancers, 22, ...), quickly when the times follow one another."""
        count = np.interp([time], self._beats, self._counts)
        first, playing = int(count[0] // _PLAYING_COUNTS) * _PLAYING_COUNTS, self._playing
        if playing is None or playing[0] != first:
            rows = [self._rows[index] for index in self._present]
            playing = self._playing = first, self._compiled(rows, first, first + _PLAYING_COUNTS)
        return playing[1](count)

    def _compiled(self, rows: Sequence[Footwork], first: float, last: float) -> Callable[[Floats], Poses]:
        passage = Passage(rows, self._dance.moves, first, last)
        phrasing = Phrasing(rows, self._dance.moves, first, last)
        return lambda counts: passage.poses(phrasing.timing(counts))


class _Itself:
    """A cache key that compares by identity: hashing a whole dance on every frame would be too slow."""

    def __init__(self, dance: BodyDance) -> None:
        self.dance = dance

    def __hash__(self) -> int:
        return id(self.dance)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.dance is self.dance


@lru_cache(maxsize=48)
def _performance(key: _Itself) -> Performance:
    return Performance(key.dance)


def perform(dance: BodyDance) -> Performance:
    return _performance(_Itself(dance))
