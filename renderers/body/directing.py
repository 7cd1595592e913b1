"""Where a performance's camera stands. On the whole cast it holds still, so little of a video changes."""

from bisect import bisect
from itertools import product
from math import radians, sin
from operator import itemgetter
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from core.counts.model import Section
from core.score.model import Score
from core.score.parts import TICKS
from core.score.playing import by_identity
from renderers.body.camera import looking_at
from renderers.body.close_shot import close_shot
from renderers.body.setups import Setup, setups_of, widest_seen_well
from renderers.body.shot import Shot, lit
from renderers.body.sight import HIDING, REACH, STRIDE, Angles, moments_of, places_in, sight_of, toward_camera

_WIDE = Angles(((0, -6, 6), (-14, -22, -30), (0, -6, 6), (14, 22, 30)), (9, 15, 22))
_UPRIGHT = Angles(((-30, -45, -60), (30, 45, 60)), (28, 38))
"""From a corner and above, a wide cast runs up the picture, where there is room."""
_TALLEST = 2.3
"""Metres: a dancer with raised arms."""
_FILLED = 0.96
"""The share of the picture's height that the dancers' room may take."""


def directed_shot(
    score: Score, t: float, sections: tuple[Section, ...], aspect: float, highlight: int | None
) -> Shot:
    setups = setups_of(score, sections, widest_seen_well(aspect))
    setup = setups[max(bisect(setups, t, key=lambda setup: setup.start) - 1, 0)]
    return close_shot(score, setup, t, aspect, highlight) if setup.close else _wide_shot(score, setup, aspect)


@cached(LRUCache(64), key=by_identity, lock=Lock())
def _wide_shot(score: Score, setup: Setup, aspect: float) -> Shot:
    """From the angle at which the most of the dancers is seen."""
    places = places_in(score, setup)
    if np.isnan(places[..., 0]).all():
        places = np.array([[(x * score.stage[0] / 4, 0, 0) for x in (-1, 1)]])
    spots = places[~np.isnan(places[..., 0])]
    x, _, z = ((spots.min(0) + spots.max(0)) / 2).tolist()
    is_too_wide = aspect < 1 and np.ptp(spots[:, 0]) + 2 * REACH > widest_seen_well(aspect)
    # Well clear of the nearest dancer, but near enough for depth to show, which an upright picture lives on.
    radius = float(np.linalg.norm(spots - (x, 0, z), axis=-1).max())
    distance = 3 + 1.1 * radius if is_too_wide else 5 + 1.5 * radius

    def fitted(turn: float, tilt: float) -> tuple[float, Shot]:
        camera = looking_at((x, 0, z), turn=turn, tilt=tilt, distance=distance)
        right, toward = camera.matrix[0, :3], toward_camera(camera)
        room = [hand * right + (0, y, 0) for hand, y in product((-REACH, REACH), (0.4, 1.6))]
        seen = camera.project(spots[:, None] + [*room, (0, _TALLEST, 0), STRIDE * toward]).reshape(-1, 2)
        (left, top), (far_right, bottom) = seen.min(0).tolist(), seen.max(0).tolist()
        zoom = min(_FILLED / (bottom - top), aspect / (far_right - left))
        # Spare height looks better as sky than as floor.
        drop = -zoom * (top + bottom) / 2 + 0.12 * (_FILLED - zoom * (bottom - top))
        pan = -zoom * (left + far_right) / 2
        shot = Shot(score.stage, (x, 0, z), turn, tilt, distance, zoom, drop, pan)
        behind = float(((x, 0, z) - spots).dot(toward).max()) + 1.6
        pool = max(
            0.5 * min(aspect / zoom, 1.2 * (far_right - left)) + 0.5,
            bottom / sin(radians(tilt)) * is_too_wide,
        )
        sight = sight_of(camera, moments_of(places))
        plain = np.nan_to_num(sight.heights).mean() * np.exp(-HIDING * np.nan_to_num(sight.hidden).mean())
        return zoom * float(plain), lit(shot, "front", behind=behind, pool=pool)

    # The closing picture is made for the middle of the house.
    number = 0 if TICKS * setup.counts[1] >= score.ticks else setup.number
    tried = (fitted(*angles) for angles in (_UPRIGHT if is_too_wide else _WIDE).for_shot(number))
    return max(tried, key=itemgetter(0))[1]
