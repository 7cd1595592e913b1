"""A camera operator's way with a soloist: hold still, glide to a new place, and hurry only if they must."""

import numpy as np

from core.body.dance import BodyDance
from core.motion import place_at

_RATE = 10
_SETTLE, _GLIDE, _REACT = 12, 16, 7
"""How far each of three averages looks before and after, in samples."""
_OFFSETS = np.arange(-_GLIDE, _GLIDE + 1)
_WIDER = np.arange(-_GLIDE - _SETTLE, _GLIDE + _SETTLE + 1)


def followed(dance: BodyDance, t: float, slack: float) -> tuple[float, float]:
    """The (x, z) to look at, which the dancer's path strays from by no more than `slack` metres."""
    now = round(t * _RATE)
    places = place_at(dance, (now + _WIDER) / _RATE)
    ahead = _OFFSETS + (now - t * _RATE)
    rests = np.round(_SETTLING @ places / slack) * slack
    resting = _bell(ahead, _GLIDE) @ rests
    astray = _bell(ahead, _REACT) @ places[_SETTLE:-_SETTLE] - resting
    give = 0.4 * slack
    excess = astray - np.minimum(np.maximum(astray, give - slack), slack - give)
    # Rounding keeps a camera at rest exactly still.
    x, z = (resting + excess - give * np.tanh(excess / give)).round(6).tolist()
    return x, z


def _bell(offsets: np.ndarray, reach: int) -> np.ndarray:
    """Weights that add up to 1 along the last axis, and are 0 from `reach` on."""
    weights = np.maximum(1 - (offsets / reach) ** 2, 0) ** 2
    return weights / weights.sum(-1, keepdims=True)


_SETTLING = _bell(_WIDER - _OFFSETS[:, None], _SETTLE)
