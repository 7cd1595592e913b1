"""Where a performance's camera stands between two cuts: still for the whole cast, or with one dancer."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import product
from math import radians, sin
from operator import itemgetter
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from core.base.arrays import Floats
from core.counts.model import Section
from core.score.model import Score
from core.score.parts import TICKS
from core.score.playing import by_identity
from core.score.relations import SOLOIST
from renderers.body.camera import Camera, looking_at
from renderers.body.following import followed
from renderers.body.setups import Setup, held_spots, setups_of, widest_seen_well
from renderers.body.shot import Shot, lit


class _Angles(NamedTuple):
    """Degrees."""

    turns: tuple[tuple[float, ...], ...]
    """Shots take these in turn, so that no cut looks like a jump."""
    tilts: tuple[float, ...]

    def for_shot(self, number: int) -> Iterator[tuple[float, float]]:
        return product(self.turns[number % len(self.turns)], self.tilts)


_WIDE = _Angles(((0, -6, 6), (-14, -22, -30), (0, -6, 6), (14, 22, 30)), (9, 15, 22))
_UPRIGHT = _Angles(((-30, -45, -60), (30, 45, 60)), (28, 38))
"""From a corner and above, a wide cast runs up the picture, where there is room."""
_CLOSE = _Angles(((0, -12, -24), (0, 12, 24)), (15, 23))
_STANDING, _TALLEST, _SHOULDERS, _REACH, _STRIDE = 1.7, 2.3, 0.6, 1.15, 0.7
"""Metres: a dancer's height, that with raised arms, their width, and how far a hand and a foot reach."""
_FILLED = 0.96
"""The share of the picture's height that the dancers' room may take."""
_CLOSE_WIDTHS, _CLOSE_HEIGHT, _SLACK = (3.1, 2.4), 3.4, 0.25
"""Metres across a close shot, in turn, and up it at least; and how far its dancer may leave its middle."""
_HIDING = 3
"""To hide a tenth of a dancer is about as bad as to show them this many tenths smaller."""
_COMPANY = 0.12
"""What each dancer around adds to a close shot, where its own dancer counts 1."""
_NEARLY_AS_GOOD = 0.8
"""Close shots go round the dancers who make a picture at least this good, as a share of the best."""
_MOMENTS, _MOST_STARS = 8, 9


class _Sight(NamedTuple):
    """(moments, dancers), in the camera's units. NaN for those in a wing."""

    across: Floats
    heights: Floats
    clear: Floats
    """From 1 where nobody covers them to 0."""


def directed_shot(
    score: Score, t: float, sections: tuple[Section, ...], aspect: float, highlight: int | None
) -> Shot:
    setups = setups_of(score, sections, widest_seen_well(aspect))
    setup = setups[max(bisect(setups, t, key=lambda setup: setup.start) - 1, 0)]
    if not setup.close:
        return _wide_shot(score, setup, aspect)
    shot, path = _close_shot(score, setup, aspect, highlight)
    x, z = followed(path, t, _SLACK)
    return shot._replace(target=(x, 0, z))


@cached(LRUCache(64), key=by_identity, lock=Lock())
def _wide_shot(score: Score, setup: Setup, aspect: float) -> Shot:
    """From the angle at which the most of the dancers is seen."""
    places = _places(score, setup)
    if np.isnan(places[..., 0]).all():
        places = np.array([[(x * score.stage[0] / 4, 0, 0) for x in (-1, 1)]])
    spots = places[~np.isnan(places[..., 0])]
    x, _, z = ((spots.min(0) + spots.max(0)) / 2).tolist()
    is_too_wide = aspect < 1 and np.ptp(spots[:, 0]) + 2 * _REACH > widest_seen_well(aspect)
    # Well clear of the nearest dancer, but near enough for depth to show, which an upright picture lives on.
    radius = float(np.linalg.norm(spots - (x, 0, z), axis=-1).max())
    distance = 3 + 1.1 * radius if is_too_wide else 5 + 1.5 * radius

    def fitted(turn: float, tilt: float) -> tuple[float, Shot]:
        camera = looking_at((x, 0, z), turn=turn, tilt=tilt, distance=distance)
        right, toward = camera.matrix[0, :3], _toward(camera)
        room = [hand * right + (0, y, 0) for hand, y in product((-_REACH, _REACH), (0.4, 1.6))]
        seen = camera.project(spots[:, None] + [*room, (0, _TALLEST, 0), _STRIDE * toward]).reshape(-1, 2)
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
        sight = _sight(camera, _moments(places))
        plain = np.nan_to_num(sight.heights * sight.clear).mean()
        return zoom * float(plain), lit(shot, "front", behind=behind, pool=pool)

    # The closing picture is made for the middle of the house.
    number = 0 if TICKS * setup.counts[1] >= score.ticks else setup.number
    tried = (fitted(*angles) for angles in (_UPRIGHT if is_too_wide else _WIDE).for_shot(number))
    return max(tried, key=itemgetter(0))[1]


@cached(LRUCache(64), key=by_identity, lock=Lock())
def _close_shot(
    score: Score, setup: Setup, aspect: float, highlight: int | None
) -> tuple[Shot, Callable[[Floats], Floats]]:
    """On the highlighted dancer, the soloist or one who is well seen; and their (x, z) at any times."""
    places = _places(score, setup)
    zoom = min(aspect / _CLOSE_WIDTHS[setup.number % len(_CLOSE_WIDTHS)], 1 / _CLOSE_HEIGHT)

    def framed(star: int, turn: float, tilt: float) -> tuple[float, Shot]:
        around = places - places[:, [star]]
        nearer = around @ _toward(looking_at((0, 0, 0), turn=turn, tilt=tilt, distance=1))
        distance = 5 + 1.5 * float(np.nanmax(nearer))
        sight = _sight(looking_at((0, 0, 0), turn=turn, tilt=tilt, distance=distance), _moments(around))
        plain = (np.abs(sight.across) < aspect / zoom / 2) * np.nan_to_num(sight.clear)
        # Whoever stands well in front would take the eye, even where they hide nobody.
        upstaging = ((_moments(nearer) > _STRIDE) & (np.abs(sight.across) < aspect / zoom / 2 + _REACH)).any(
            1
        )
        worth = plain[:, star] * (1 - upstaging / 2) * (1 + _COMPANY * np.minimum(plain.sum(1) - 1, 4))
        drop = min(0.17 + 0.55 * zoom, 0.36)
        shot = Shot(score.stage, (0, 0, 0), turn, tilt, distance, zoom, drop, still=False)
        return float(worth.mean()), lit(shot, "front", behind=1.6 - float(np.nanmin(nearer)), pool=2.2)

    shots = {
        star: max((framed(star, *angles) for angles in _CLOSE.for_shot(setup.number)), key=itemgetter(0))
        for star in _stars(score, setup, places, highlight)
    }
    best = max(worth for worth, _ in shots.values())
    good = [star for star, (worth, _) in shots.items() if worth >= _NEARLY_AS_GOOD * best]
    star = good[setup.number % len(good)]
    is_on = ~np.isnan(places[:, star, 0])
    counts = np.array(score.beats[setup.counts[0] : setup.counts[1] + 1])[is_on]
    xs, _, zs = places[is_on, star].T
    return shots[star][1], lambda times: np.column_stack([np.interp(times, counts, way) for way in (xs, zs)])


def _stars(score: Score, setup: Setup, places: Floats, highlight: int | None) -> list[int]:
    """The columns of `places` that a close shot may be about."""
    on_stage = (~np.isnan(places[..., 0])).sum(0)
    relation = score.relation_on(TICKS * sum(setup.counts) / 2)
    soloists = [one for one in score.present if relation.kind == "solo" and relation.part(one) == SOLOIST]
    for chosen in ([highlight], soloists):
        if columns := [at for at, one in enumerate(score.present) if one in chosen and on_stage[at]]:
            return columns
    staying = np.flatnonzero(on_stage == on_stage.max())
    return staying[
        np.argsort(-np.nanmean(places[:, staying, 2], axis=0), kind="stable")[:_MOST_STARS]
    ].tolist()


def _places(score: Score, setup: Setup) -> Floats:
    """(counts, present dancers, 3), NaN in a wing."""
    return np.insert(held_spots(score)[setup.counts[0] : setup.counts[1] + 1], 1, 0, axis=-1)


def _moments(places: Floats) -> Floats:
    return places[:: -(-len(places) // _MOMENTS)]


def _toward(camera: Camera) -> Floats:
    """Along the floor."""
    return np.cross(camera.matrix[0, :3], (0, 1, 0))


def _sight(camera: Camera, places: Floats) -> _Sight:
    """Of dancers who stand at `places` (moments, dancers, 3)."""
    feet, heads = camera.project(places), camera.project(places + np.array([0, _STANDING, 0]))
    x, tops, bottoms = feet[..., 0], heads[..., 1], feet[..., 1]
    widths = _SHOULDERS * camera.scale(places)
    abreast = (1.3 - np.abs(x[:, :, None] - x[:, None]) / widths[:, :, None]).clip(0, 1)
    covered = (bottoms[:, :, None] - tops[:, None]).clip(0) * (bottoms[:, None] > bottoms[:, :, None])
    hidden = np.nan_to_num(abreast * covered).max(-1) / (bottoms - tops)
    return _Sight(x, bottoms - tops, (1 - hidden).clip(0) ** _HIDING)
