"""Where one song of a mix gives way to the next.

A song's onsets repeat at the same lags from start to end, whatever its sections do. So a join is where a
steady pattern of lags gives way to another steady one. Music in free time has no steady pattern.
"""

import numpy as np

from core.audio.song import Samples
from core.counts.cues import RATE, Cues, means, running_mean, unit
from core.counts.grid import Indices

STRIDE = 128
"""Frames from one row of repeats to the next."""
_LAGS = slice(20, 520)
"""Frames: from a quick beat to two slow bars."""
_NEAR, _FAR = 5, 11
"""Rows to either side of a join. The nearer just clears it, and the farther hears mostly other music."""
_APART = 0.4
"""How much more each side's pattern must correlate with itself than with the other's."""
_ALIKE = 1.4
_MOST = 150
"""Rows compared on either side of a join: a song's worth."""
_REACH = round(9 * RATE)
"""Frames by which a join may lie off the row at which it shows."""


def find_joins(cues: Cues, pulses: Samples, repeats: Samples) -> list[int]:
    """Frames, in multiples of four. `repeats` (rows, lags) is the autocorrelation of `pulses`."""
    patterns = running_mean(repeats[:, _LAGS], 1)
    patterns = unit(patterns - patterns.mean(axis=1, keepdims=True), 0.1)
    rows = np.arange(_FAR - 1, len(patterns) - _FAR + 1)
    sides = patterns[np.clip(rows + np.array([[-_FAR], [-_NEAR], [_NEAR], [_FAR]]), 0, len(patterns) - 1)]
    alike = np.einsum("aij,bij->abi", sides, sides)
    apart = np.minimum(alike[0, 1], alike[2, 3]) - alike[:2, 2:].max(axis=(0, 1))
    joins = []
    while len(rows) and apart.max() > _APART:
        best = int(apart.argmax())
        joins.append(
            _placed(
                cues, pulses, rows[best] * STRIDE, sides[:2, best].mean(axis=0), sides[2:, best].mean(axis=0)
            )
        )
        apart[np.abs(rows - joins[-1] / STRIDE) < _FAR] = 0
        apart[best] = 0
    return sorted(joins)


def sounds_alike(cues: Cues, before: slice, after: slice) -> bool:
    """Whether the shorter of two spans of frames finds its sound in the other nearly as well as in itself."""
    own, other = sorted(
        (
            means(cues.timbre, np.arange(span.start, span.stop, STRIDE)[part])
            for span, part in ((before, slice(-_MOST, None)), (after, slice(_MOST)))
        ),
        key=len,
    )
    within, across = (np.linalg.norm(own[:, None] - rows, axis=2) for rows in (own, other))
    index = np.arange(len(own))
    within[np.abs(index - index[:, None]) < 3] = np.inf
    return bool(np.median(across.min(axis=1)) < _ALIKE * np.median(within.min(axis=1)))


def _placed(cues: Cues, pulses: Samples, near: int, before: Samples, after: Samples) -> int:
    """The frame up to which onsets follow from earlier ones, and from which they lead to later ones.

    Between two onsets, the change of sound decides.
    """
    frames = np.arange(max(near - 2 * _REACH, 0), min(near + 2 * _REACH, cues.frames))
    earlier, later = frames < near - _REACH, frames >= near + _REACH
    old, new = _foretold(pulses, frames, before, -1), _foretold(pulses, frames, after, 1)
    rhythm = old / (abs(old[earlier].mean()) + 1e-6) - new / (abs(new[later].mean()) + 1e-6)
    # The spectrum's shape, since a song may be soft for a while.
    shapes = unit(cues.timbre[frames], 1.0)
    first, last = shapes[earlier].mean(axis=0), shapes[later].mean(axis=0)
    sound = (shapes - (first + last) / 2) @ (first - last) / (np.sum((first - last) ** 2) + 0.01)
    sums = np.cumsum(rhythm + np.clip(sound, -0.5, 0.5))
    return int(frames[np.where(earlier | later, -np.inf, sums).argmax()]) // 4 * 4


def _foretold(pulses: Samples, frames: Indices, pattern: Samples, direction: int) -> Samples:
    """How well each frame's onsets agree with those at the pattern's best lags, before or after it."""
    lags = np.argsort(pattern)[-12:] + _LAGS.start
    others = pulses[np.clip(frames + direction * lags[:, None], 0, len(pulses) - 1)]
    return (pulses[frames] * others.mean(axis=0)).sum(axis=1)
