"""The tempo through a song, from how its onsets repeat."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from core.audio.song import Samples
from core.counts.cues import RATE, Cues, smoothed
from core.counts.viterbi import best_path

_TEMPOS = np.geomspace(55, 220, 240)
_PERIODS = 60 * RATE / _TEMPOS
_WINDOW, _STRIDE, _LAGS = 1024, 128, 700
_USUAL, _SPREAD = 120.0, 1.0
_BEND, _JUMP = 12.0, 3.0

_BARS = ((1, 2, 4, 8), (1, 3, 6))
_DIVISIONS = ((1 / 2, 1 / 4), (1 / 3, 2 / 3))


def sharpened(cues: Cues) -> Samples:
    """(frames, 5): onsets above their surroundings, equally strong in loud and in soft passages."""
    peaks = np.maximum(cues.onsets - smoothed(cues.onsets, 12), 0)
    power = smoothed(peaks**2, round(3 * RATE))
    return peaks / np.sqrt(power + 0.1 * power.mean(axis=0) + 0.1 * power.mean() + 1e-12)


def repeats(onsets: Samples) -> Samples:
    soft = smoothed(onsets, 1)
    soft -= smoothed(soft, round(RATE))
    padded = np.pad(soft.T, ((0, 0), (_WINDOW // 2, _WINDOW // 2)))
    windows = sliding_window_view(padded, _WINDOW, axis=1)[:, ::_STRIDE]
    power = sum(np.abs(fft.rfft(register, 2 * _WINDOW)) ** 2 for register in windows)
    found = fft.irfft(power)[:, :_LAGS]
    return found / (found[:, :1] + 0.1 * found[:, 0].mean() + 1e-9)


def salience(found: Samples) -> Samples:
    def at(multiple: float) -> Samples:
        lags = np.minimum(_PERIODS * multiple, _LAGS - 2)
        whole = lags.astype(int)
        return found[:, whole] + (lags - whole) * (found[:, whole + 1] - found[:, whole])

    bars = np.array([(at(1) + at(2) + at(4)) / 3, (at(1) + at(3) + at(6)) / 3])
    divisions = np.array([at(1 / 2), (at(1 / 3) + at(2 / 3)) / 2])
    return np.maximum(bars.max(axis=0) + 0.25 * divisions.max(axis=0), 0)


def periods(onsets: Samples) -> tuple[NDArray[np.float64], float]:
    strength = salience(repeats(onsets))
    octaves = np.log2(_TEMPOS / _USUAL)
    scores = strength * np.exp(-0.5 * (octaves / _SPREAD) ** 2)
    scores /= scores.max(axis=1).mean() + 1e-9
    path = best_path(scores, -np.minimum(_BEND * np.abs(octaves - octaves[:, None]), _JUMP))
    clarity = float(strength[np.arange(len(path)), path].mean())
    return np.interp(np.arange(len(onsets)), np.arange(len(path)) * _STRIDE, _PERIODS[path]), clarity
