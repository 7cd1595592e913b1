"""Beats at a known tempo."""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples

_STEADINESS = 400.0
_LEEWAY = 0.2


def follow(strength: Samples, periods: NDArray[np.float64]) -> NDArray[np.intp]:
    """The frames with the highest sum of `strength`, less a cost for gaps that stray from `periods`."""
    frames, margin = len(strength), int(2 * periods.max()) + 1
    totals = np.zeros(margin + frames)
    origins = np.empty(frames, np.intp)
    first = 0
    while first < frames:
        period = periods[first]
        gaps = np.arange(int(period * (1 - _LEEWAY)), int(period * (1 + _LEEWAY)) + 2)
        # No frame of a block this short can follow another of the same block.
        block = np.arange(first, min(first + gaps[0], frames))
        options = totals[margin + block[:, None] - gaps] - _STEADINESS * np.log(gaps / period) ** 2
        totals[margin + block] = strength[block] + options.max(axis=1)
        origins[block] = block - gaps[options.argmax(axis=1)]
        first += len(block)
    last = min(int(periods[-1]) + 1, frames)
    beats = [frames - last + int(totals[-last:].argmax())]
    while origins[beats[-1]] >= 0:
        beats.append(origins[beats[-1]])
    return np.array(beats[::-1])
