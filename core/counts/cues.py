"""What the tracker listens to: where sounds start in each register, the timbre, and the notes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.audio import spectrum
from core.audio.song import Samples
from core.base.model import Span
from core.base.progress import SILENT, Progress

HOP = spectrum.HOP // 2
RATE = spectrum.RATE / HOP
"""Frames a second, of everything in `Cues`."""

_WINDOW = 1024
_BAND_EDGES = np.concatenate([np.arange(21.5, 170, 21.5), np.geomspace(172, 10_500, 55)])
_REGISTER_EDGES = (0, 140, 450, 1500, 4500)
"""Hertz: the kick and the bass, the snare's body, chords and voices, the snare's crack, cymbals."""
_LOWEST_NOTE, _OCTAVES = 33, 5
_NOTE_WINDOW = 4096
_NOTE_STRIDE = 4
_FRAMES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Cues:
    """Frame i is centred on i / `RATE` seconds."""

    onsets: Samples
    """(frames, 5): how sharply sound starts in each register, from the lowest."""
    levels: Samples
    """(frames, 5): each register's amplitude."""
    timbre: Samples
    """(frames, 60): the spectrum, on a logarithmic scale of both pitch and amplitude."""
    notes: Samples
    """(frames / 4, 60): how strongly each semitone from A1 stands out of the spectrum."""

    @cached_property
    def punches(self) -> Samples:
        """(frames, 5): each register's rise in amplitude, which tells a hard hit from a soft one."""
        padded = np.pad(self.levels, ((2, 1), (0, 0)))
        return np.maximum(padded[3:] - padded[:-3], 0)

    @cached_property
    def sounding(self) -> Span:
        """From the first sound to the last, in seconds."""
        level = self.levels.mean(axis=1)
        heard = np.flatnonzero(level >= np.quantile(level, 0.9) / 50 + level.max() / 1000) / RATE
        return float(heard[0]), float(heard[-1])

    @property
    def frames(self) -> int:
        return len(self.onsets)

    def part(self, frames: slice) -> "Cues":
        """The cues of a stretch, which starts on a multiple of four frames."""
        notes = self.notes[frames.start // _NOTE_STRIDE : frames.stop // _NOTE_STRIDE + 1]
        return Cues(self.onsets[frames], self.levels[frames], self.timbre[frames], notes)

    def notes_between(self, edges: ArrayLike) -> Samples:
        """(spans, 5 octaves, 12): the notes between successive frames `edges`."""
        return means(self.notes, np.asarray(edges) / _NOTE_STRIDE).reshape(-1, _OCTAVES, 12)

    def fresh_notes(self, edges: ArrayLike) -> Samples:
        """(spans, 2): how much sounds in each span that did not in the last, in the bass and above it."""
        notes = self.notes_between(edges)
        rises = (np.maximum(np.diff(notes, axis=0, prepend=notes[:1]), 0) ** 2).sum(axis=2)
        return np.sqrt(np.add.reduceat(rises, [0, 2], axis=1))


def listen(mono: Samples, progress: Progress = SILENT) -> Cues:
    """The cues of a song at `spectrum.RATE`. They are the same however loud it is played."""
    timbre = _amplitudes(mono, _BAND_EDGES, _WINDOW, HOP, progress.part(0, 0.45))
    pitches = _LOWEST_NOTE + np.arange(-1, 12 * _OCTAVES + 1)
    semitones = 440 * 2 ** ((pitches - 69) / 12)
    notes = _amplitudes(mono, semitones, _NOTE_WINDOW, HOP * _NOTE_STRIDE, progress.part(0.45, 0.9))

    register = np.searchsorted(_REGISTER_EDGES, _BAND_EDGES[1:-1]) - 1
    members = np.eye(len(_REGISTER_EDGES), dtype=np.float32)[register]
    members /= members.sum(axis=0)
    levels = timbre @ members
    onsets, recent = np.empty_like(levels), np.zeros((2, timbre.shape[1]), np.float32)
    for first in range(0, len(timbre), _FRAMES_AT_ONCE):
        block = slice(first, first + _FRAMES_AT_ONCE)
        timbre[block] = np.log1p(10 * timbre[block])
        onsets[block] = _rises(np.vstack([recent, timbre[block]])) @ members
        recent = timbre[block][-2:]
        # Drums and hiss lift all semitones alike; a note stands above its neighbours.
        block = slice(first // _NOTE_STRIDE, block.stop // _NOTE_STRIDE)
        heard = np.log1p(3 * notes[block])
        notes[block] = np.maximum(heard - running_mean(heard.T, 4).T, 0)
        progress.report(0.9 + 0.1 * first / len(timbre), "Listening")
    # An excerpt starts from nothing, which is no stronger a beat than any other.
    onsets[:3] = np.minimum(onsets[:3], np.quantile(onsets[:_FRAMES_AT_ONCE], 0.98, axis=0))
    return Cues(onsets, levels, timbre, notes)


def means(values: NDArray[np.floating], edges: ArrayLike) -> Samples:
    """The mean of the rows of `values` between successive `edges`, which are rounded and kept within them."""
    bounds = np.clip(np.round(np.asarray(edges)), 0, len(values) - 1).astype(int)
    sums = np.add.reduceat(values, bounds, axis=0)[:-1]
    return (sums / np.maximum(np.diff(bounds), 1)[:, None]).astype(np.float32)


def running_mean(values: NDArray[np.floating], reach: int) -> Samples:
    """The mean of each row and the `reach` rows to either side."""
    sums = np.cumsum(np.concatenate([np.zeros_like(values[:1]), values]), axis=0, dtype=np.float64)
    index = np.arange(len(values))
    start, end = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return ((sums[end] - sums[start]).T / (end - start)).T.astype(np.float32)


def sharpened(rises: Samples) -> Samples:
    """(frames, registers): rises above their surroundings, about as strong in soft passages as in loud."""
    peaks = np.maximum(rises - running_mean(rises, 12), 0)
    power = running_mean(peaks**2, round(3 * RATE))
    return peaks / np.sqrt(power + 0.1 * power.mean(axis=0) + 0.1 * power.mean() + 1e-12)


def peaks_at(values: Samples, frames: ArrayLike) -> Samples:
    """The highest row values within 25 ms of each of `frames`."""
    around = np.round(np.asarray(frames)).astype(int)[None] + np.arange(-2, 3).reshape(
        -1, *[1] * np.ndim(frames)
    )
    return values[np.clip(around, 0, len(values) - 1)].max(axis=0)


def unit(rows: NDArray[np.floating], floor: float = 1e-6) -> Samples:
    """Rows of length 1, or less for those not much longer than `floor`."""
    return (rows / np.sqrt((rows * rows).sum(axis=-1, keepdims=True) + floor**2)).astype(np.float32)


def _amplitudes(
    mono: Samples, edges: NDArray[np.floating], window: int, hop: int, progress: Progress
) -> Samples:
    """(frames, len(edges) − 2), about 1 where the song is loud. A band peaks at each inner edge."""
    hertz = np.fft.rfftfreq(window, 1 / spectrum.RATE)
    filters = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(len(edges) - 2)]
    bands = spectrum.band_power(mono, np.array(filters, np.float32), hop=hop, progress=progress)
    np.sqrt(bands, out=bands)
    bands /= max(float(np.quantile(bands.mean(axis=1), 0.9)), float(bands.max()) / 1000, 1e-12)
    return bands


def _rises(timbre: Samples) -> Samples:
    """Each band's gain over two frames. Its neighbours count too: a note that bends is no new sound."""
    before = np.pad(timbre[:-2], ((0, 0), (1, 1)))
    own, beside = before[:, 1:-1], np.maximum(before[:, :-2], before[:, 2:])
    return np.maximum(timbre[2:] - np.maximum(own, (own + beside) / 2), 0)
