"""The tempo through a song, from how its onsets repeat."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.audio.song import Samples
from core.base.progress import SILENT, Progress
from core.base.viterbi import best_path
from core.counts.cues import RATE, Cues, running_mean, sharpened
from core.counts.grid import Times
from core.counts.joins import STRIDE, find_joins

DIVISIONS = np.array([1 / 4, 1 / 3, 1 / 2])
"""The parts of a beat at which music puts notes."""

_OCTAVES = np.linspace(-1.1, 0.9, 240)
"""The tempos tried, in octaves from the usual one: 56 to 224 counts a minute."""
_USUAL = 120.0
_PERIODS = 60 * RATE / (_USUAL * 2**_OCTAVES)
_WINDOW, _LAGS = 1024, 768
"""Frames: 12 s of music is judged every 1.5 s."""
_WINDOWS_AT_ONCE = 256
# What a change of tempo costs, where a window of typical music at its best tempo earns 1.
_BEND, _JUMP, _REGROUPING = 12.0, 8.0, 16.0
_WIDEST_BEND = 0.1
"""Octaves. A greater change from one window to the next is a jump."""
_MESSAGE = "Finding the tempo"
_FEWEST_BEATS = 3
_CHANCE = 0.06
_FAINTEST = 0.01
"""Onsets that stand out less than this are the ripple of a held tone."""


class Stretch(NamedTuple):
    """Music whose tempo never jumps: most songs, or one song of a mix. The arrays have a row a frame."""

    frames: slice
    periods: NDArray[np.float64]
    """Frames a beat."""
    divisions: Samples
    """How much like the beat each of `DIVISIONS` sounds, from 0 to 1."""
    is_joined: bool
    """It starts another song. Other stretches only change pace."""


def find_tempo(cues: Cues, progress: Progress = SILENT) -> tuple[list[Stretch], float]:
    """The song's stretches, and how well its clearer half repeats: 0.02 for noise, 0.6 for a drum machine."""
    pulses = running_mean(sharpened(cues.onsets), 1)
    progress.report(0, _MESSAGE)
    pulses -= running_mean(pulses, round(RATE))
    repeats = _repeats(pulses, progress)
    joins = find_joins(cues, pulses, repeats)
    stretches, clarities = [], []
    for start, stop in pairwise([0, *joins, cues.frames]):
        progress.report(1, _MESSAGE)
        # Each song is heard alone, so that it takes nothing from its neighbours.
        own, clarity = _stretches(_repeats(pulses[start:stop], SILENT) if joins else repeats, start, stop)
        stretches += own
        clarities.append(clarity)
    sounding = np.sort(np.concatenate(clarities))
    return stretches, float(sounding[len(sounding) // 2 :].mean())


def _stretches(repeats: Samples, start: int, stop: int) -> tuple[list[Stretch], Samples]:
    """Those of one song, between two frames, and how well each of its sounding windows repeats."""
    clarity, salience = _salience(repeats)
    scores = salience * np.exp(-0.5 * _OCTAVES**2)
    path = best_path(scores / (scores.max(axis=1).mean() + 1e-9), -_change_costs())
    windows, periods = np.arange(len(path)), _PERIODS[path]

    def heard(*multiples: float) -> Samples:
        return repeats[windows[:, None], np.round(np.outer(periods, multiples)).astype(int)]

    # Measured up from the trough beside the beat, since centred onsets correlate below zero there.
    floor = np.minimum(heard(1 / 8, 7 / 8).min(axis=1, keepdims=True), 0)
    divisions = (heard(*(1 - DIVISIONS)) - floor) / (np.maximum(heard(1), 0.05) - floor)
    divisions = np.clip(running_mean(divisions, 2), 0, 1)

    window = np.minimum((np.arange(stop - start) + STRIDE // 2) // STRIDE, len(path) - 1)
    jumps = np.flatnonzero(np.abs(np.diff(_OCTAVES[path])) > _WIDEST_BEND) * STRIDE + STRIDE // 2
    edges = [0]
    for jump in jumps.tolist():
        if min(jump - edges[-1], len(window) - jump) > _WINDOW:
            edges.append(jump)
    stretches = [
        Stretch(slice(start + first, start + after), periods[own], divisions[own], start > 0 and first == 0)
        for first, after in pairwise([*edges, len(window)])
        for own in [window[first:after]]
    ]
    return stretches, clarity[windows, path][repeats[:, 0] >= repeats[:, 0].max() / 2]


def has_pulse(cues: Cues, beats: Times, clarity: float) -> bool:
    """Whether the onsets repeat better than by chance, which favours those that are few and stark.

    Beats that keep even time need less proof.
    """
    if len(beats) < _FEWEST_BEATS:
        return False
    rises = cues.onsets.mean(axis=1)[4:-4]
    starkness = float(np.maximum(rises - running_mean(rises, 12), 0).std())
    gaps = np.diff(beats)
    even = np.mean(np.abs(gaps / np.median(gaps) - 1)) < 0.02
    return starkness > _FAINTEST and clarity > (_CHANCE + min(starkness, 0.25) / 2) * (0.7 if even else 1)


def _repeats(pulses: Samples, progress: Progress) -> Samples:
    """(windows, lags): the autocorrelation of the onsets, summed over the registers."""
    padded = np.pad(pulses.T, ((0, 0), (_WINDOW // 2, _WINDOW // 2)))
    windows = sliding_window_view(padded, _WINDOW, axis=1)[:, ::STRIDE]
    repeats = np.empty((windows.shape[1], _LAGS), np.float32)
    for first in range(0, len(repeats), _WINDOWS_AT_ONCE):
        block = slice(first, first + _WINDOWS_AT_ONCE)
        power = (np.abs(scipy.fft.rfft(windows[:, block], 2 * _WINDOW)) ** 2).sum(axis=0)
        repeats[block] = scipy.fft.irfft(power)[:, :_LAGS]
        progress.report(first / len(repeats), _MESSAGE)
    return repeats / (repeats[:, :1] + 0.1 * repeats[:, 0].mean() + 1e-9)


def _salience(repeats: Samples) -> tuple[Samples, Samples]:
    """(windows, tempos) twice: how well the beat and its bars repeat, and how much it feels like the beat."""

    def mean_at(*multiples: float) -> Samples:
        gaps = np.arange(_LAGS)[:, None] - np.multiply.outer(multiples, _PERIODS)[:, None]
        return repeats @ np.maximum(1 - np.abs(gaps), 0).mean(axis=0).astype(np.float32)

    bars = np.maximum(mean_at(1, 2, 4, 8), mean_at(1, 3, 6))
    # A beat splits in two or in three. 4/3 and 2/3 of the tempo give themselves away by splitting badly.
    parts = np.maximum(mean_at(1 / 2), mean_at(1 / 3, 2 / 3) / 2)
    # Whatever repeats each beat also repeats each bar; only the beat has a Fourier component as well.
    beats = np.arange(_LAGS)[:, None] / _PERIODS
    waves = np.cos(2 * np.pi * beats) * np.cos(np.pi * np.minimum(beats, 8) / 16) ** 2 / _PERIODS
    waves[0] /= 2
    wave = np.maximum(repeats @ waves.astype(np.float32), 0) ** 0.25
    return bars, np.maximum(bars + parts / 2, 0) * wave


def _change_costs() -> NDArray[np.float64]:
    """(tempos, tempos). A jump by a simple ratio is more often a new rhythm at the old tempo."""
    octaves = np.abs(_OCTAVES - _OCTAVES[:, None])
    simple = (np.abs(octaves[..., None] - np.log2([4 / 3, 3 / 2, 2, 3])) < 0.05).any(axis=-1)
    return np.where(simple, _REGROUPING, np.minimum(_BEND * octaves, _JUMP))
