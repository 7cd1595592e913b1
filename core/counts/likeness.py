"""How alike two bars are, in their notes and in their sound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.counts.cues import Cues, means, unit

_REACH = 200
"""Bars further apart are not compared, so that time and memory grow only as the song's length does."""
_NOTES_SHARE = 0.7
"""A verse often returns with more instruments, so the notes count for more than the sound."""
_SLICES = 2


@dataclass(frozen=True, eq=False)
class Likeness:
    """Each array has a row a bar."""

    notes: Samples
    """The pitch classes of bass and chords through the bar, against the song's usual. At most 1 long."""
    sound: Samples
    """The spectrum and how percussive it is, against the song's usual. About 1 long."""
    by_lag: Samples
    """Column `reach + lag` compares the bar with the one `lag` bars later: 1 is the same, 0 unrelated."""

    @property
    def reach(self) -> int:
        return self.by_lag.shape[1] // 2

    @property
    def lags(self) -> NDArray[np.intp]:
        return np.arange(-self.reach, self.reach + 1)


def compare_bars(cues: Cues, edges: NDArray[np.float64]) -> Likeness:
    """`edges` are the frames at which the bars start, and the one at which the last ends."""
    notes, sound = _notes(cues, edges), _sound(cues, edges)
    reach = min(_REACH, len(notes))
    by_lag = np.zeros((len(notes), 2 * reach + 1), np.float32)
    for lag in range(1, reach):
        same_notes = np.einsum("ij,ij->i", notes[lag:], notes[:-lag])
        same_sound = np.exp(-((sound[lag:] - sound[:-lag]) ** 2).sum(axis=1))
        same = _NOTES_SHARE * same_notes + (1 - _NOTES_SHARE) * same_sound
        by_lag[:-lag, reach + lag] = by_lag[lag:, reach - lag] = same
    return Likeness(notes, sound, by_lag)


def _notes(cues: Cues, edges: NDArray[np.float64]) -> Samples:
    bars = len(edges) - 1
    octaves = cues.notes_between(
        np.interp(np.arange(_SLICES * bars + 1) / _SLICES, np.arange(bars + 1), edges)
    )
    bass, chords = unit(octaves[:, :2].sum(axis=1), 0.3), unit(octaves[:, 1:].sum(axis=1), 0.3)
    classes = np.hstack([0.6 * bass, chords])
    return unit((classes - classes.mean(axis=0)).reshape(bars, -1), 0.3)


def _sound(cues: Cues, edges: NDArray[np.float64]) -> Samples:
    # Bands are joined in fours, to hear the instruments and not their notes.
    timbre = means(cues.timbre, edges).reshape(len(edges) - 1, -1, 4).mean(axis=2)
    sound = np.hstack([timbre, np.log(means(cues.onsets, edges) + 0.02)])
    sound -= sound.mean(axis=0)
    return sound / (np.sqrt(np.median((sound**2).sum(axis=1))) + 0.3)
