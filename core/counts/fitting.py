"""Beats at a tempo that the user gave, fitted to the music's accents."""

from collections.abc import Sequence

import numpy as np

from core.audio.song import Samples, Song
from core.audio.spectrum import FRAME_RATE
from core.audio.spectrum import RATE as SAMPLE_RATE
from core.base.model import Span
from core.counts.beats import evened, follow
from core.counts.cues import RATE, listen, running_mean, sharpened
from core.counts.grid import Times, covering, even_grid, halved, nearest

_PHASES = 48
_TEMPOS = 2001
_LAGS = np.linspace(-0.1, 0.1, 201)
_TAP_ERROR = 0.2
"""Counts by which taps may miss the beat."""
_LEAD = 0.016
"""Seconds by which an accent is measured before its sound, the analysis window being long."""


def fitted_beats(
    old: Times, span: Span, accents: Samples, tempo: float, tolerance: float, *, taps: Sequence[float] = ()
) -> Times:
    """Beats over `span`, within `tolerance` counts a minute of `tempo`. `accents` has the analysis's frames.

    They are an even grid, unless beats that drift meet the music much better, and as well as the `old` ones.
    They pass close to `taps`.
    """
    start, duration = span[0], span[1] - span[0]
    times = start + np.arange(int(duration * RATE) + 1) / RATE
    rises = np.maximum(accents - running_mean(accents, 6), 0)
    strength = np.interp(times, np.arange(len(rises)) / FRAME_RATE + _LEAD, rises).astype(np.float32)
    strength /= strength.std() + 1e-9

    def met(beats: Times) -> float:
        return float(np.interp(beats, times, strength).mean())

    def tapped(beats: Times) -> bool:
        return not taps or bool(np.median(np.abs(beats[nearest(beats, taps)] - taps)) < _TAP_ERROR * period)

    period = 60 / _trimmed(strength, tempo, tolerance)
    grids = [start + even_grid(period, duration, through=period * step / _PHASES) for step in range(_PHASES)]
    drifting = follow(strength, np.full(len(strength), period * RATE)) / RATE
    if len(drifting) > 16:
        drifting = evened(drifting)
        on_tempo = abs(np.median(drifting[8:] - drifting[:-8]) / (8 * period) - 1) < 0.03
        if on_tempo and met(start + drifting) > max(1.3 * max(map(met, grids)), 0.9 * met(old)):
            grids = [start + covering(halved(drifting)[half::2], duration) for half in (0, 1)]
    return max(grids, key=lambda grid: (tapped(grid), met(grid)))


def lag_behind(beats: Sequence[float], song: Song) -> float:
    """Seconds by which the onsets of `song` come after `beats` that were found on it, within `_LAGS`."""
    strength = sharpened(listen(song.mono(SAMPLE_RATE)).onsets).mean(axis=1)
    # The half counts too, for counts that the user has shifted onto them.
    frames = np.add.outer(_LAGS, halved(np.array(beats))) * RATE
    return float(_LAGS[np.interp(frames, np.arange(len(strength)), strength).mean(axis=1).argmax()])


def _trimmed(strength: Samples, tempo: float, tolerance: float) -> float:
    """The nearby tempo that is strongest with its overtones. Only a clear gain overrules the user."""
    size = 1 << (8 * len(strength)).bit_length()
    spectrum = np.abs(np.fft.rfft(strength - strength.mean(), size))
    tempos = tempo + np.linspace(-tolerance, tolerance, _TEMPOS)
    bins = np.outer([1, 2, 4], tempos) * size / (60 * RATE)
    scores = np.interp(bins, np.arange(len(spectrum)), spectrum, right=0).sum(axis=0)
    noise = len(bins) * np.median(spectrum[: int(bins.max()) + 2])
    clear = scores.max() > max(1.05 * scores[_TEMPOS // 2], 3 * noise)
    return float(tempos[scores.argmax()]) if clear else tempo
