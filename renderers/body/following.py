"""A camera operator's way with a few dancers: hold still, glide to a new place, and hurry only if need be."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.base.arrays import Floats
from core.score.model import Score
from core.score.parts import TICKS

BOX_RATE = 8
"""Samples a second of the room that a small group takes."""
_SHORT_OF_THE_WING = 0.5
_EASE = 3 * BOX_RATE
_RATE = 10
_SETTLE, _GLIDE, _REACT = 12, 16, 7
"""How far each of three averages looks before and after, in samples."""
_OFFSETS = np.arange(-_GLIDE, _GLIDE + 1)
_WIDER = np.arange(-_GLIDE - _SETTLE, _GLIDE + _SETTLE + 1)


def followed(path: Callable[[Floats], Floats], t: float, slack: float) -> tuple[float, float]:
    """The (x, z) to look at. `path` takes times to places, and strays from it by `slack` metres at most."""
    now = round(t * _RATE)
    places = path((now + _WIDER) / _RATE)
    ahead = _OFFSETS + (now - t * _RATE)
    rests = np.round(_SETTLING @ places / slack) * slack
    resting = _bell(ahead, _GLIDE) @ rests
    astray = _bell(ahead, _REACT) @ places[_SETTLE:-_SETTLE] - resting
    give = 0.4 * slack
    excess = astray - np.minimum(np.maximum(astray, give - slack), slack - give)
    # Rounding keeps a camera at rest exactly still.
    x, z = (resting + excess - give * np.tanh(excess / give)).round(6).tolist()
    return x, z


def spots_over_time(score: Score) -> Floats:
    """(samples, dancers, 3): where the present dancers' steps take them, from 0 s to the end."""
    times = np.arange(int(score.beats[-1] * BOX_RATE) + 2) / BOX_RATE
    ticks = TICKS * np.interp(times, score.beats, np.arange(len(score.beats)))
    return np.insert(in_view(score, score.floor.places(ticks)), 1, 0, axis=-1)


def in_view(score: Score, places: Floats) -> Floats:
    """Places (..., 2) to keep in the picture: the camera follows nobody into a wing."""
    reach = np.array([score.stage[0] / 2 - _SHORT_OF_THE_WING, np.inf])
    return np.clip(places, -reach, reach)


def eased_above(bounds: Floats) -> Floats:
    """A smooth course (samples, n) that is never below `bounds`, and so makes room before it is needed."""
    padded = np.pad(bounds, ((2 * _EASE, 2 * _EASE), (0, 0)), mode="edge")
    peaks = sliding_window_view(padded, 2 * _EASE + 1, axis=0).max(-1)
    return sliding_window_view(peaks, 2 * _EASE + 1, axis=0) @ _bell(np.arange(-_EASE, _EASE + 1), _EASE)


def _bell(offsets: np.ndarray, reach: int) -> np.ndarray:
    """Weights that add up to 1 along the last axis, and are 0 from `reach` on."""
    weights = np.maximum(1 - (offsets / reach) ** 2, 0) ** 2
    return weights / weights.sum(-1, keepdims=True)


_SETTLING = _bell(_WIDER - _OFFSETS[:, None], _SETTLE)
