"""A performance's close shot, which goes with one dancer."""

from collections.abc import Callable
from operator import itemgetter
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from core.base.arrays import Floats, Indices
from core.score.floor.wings import wing_of
from core.score.model import Score
from core.score.parts import TICKS
from core.score.playing import by_identity
from core.score.relations import SOLOIST
from renderers.body.camera import looking_at
from renderers.body.following import followed, in_view
from renderers.body.setups import Setup
from renderers.body.shot import Shot, lit
from renderers.body.sight import HIDING, REACH, STRIDE, Angles, moments_of, places_in, sight_of, toward_camera

_CLOSE = Angles(((0, -12, -24), (0, 12, 24)), (15, 23))
_CLOSE_WIDTHS, _CLOSE_HEIGHT, _SLACK = (3.1, 2.4), 3.4, 0.25
"""Metres across a close shot, in turn, and up it at least; and how far its dancer may leave its middle."""
_COMPANY = 0.12
"""What each dancer around adds to a close shot, where its own dancer counts 1."""
_NEARLY_AS_GOOD = 0.8
"""Close shots go round the dancers who make a picture at least this good, as a share of the best."""
_MOST_STARS = 9


def close_shot(score: Score, setup: Setup, t: float, aspect: float, highlight: int | None) -> Shot:
    shot, path = _planned(score, setup, aspect, highlight)
    x, z = followed(path, t, _SLACK)
    return shot._replace(target=(x, 0, z))


@cached(LRUCache(64), key=by_identity, lock=Lock())
def _planned(
    score: Score, setup: Setup, aspect: float, highlight: int | None
) -> tuple[Shot, Callable[[Floats], Floats]]:
    """On the highlighted dancer, the soloist or one who is well seen; and their (x, z) at any times."""
    places = places_in(score, setup)
    # Those who walk in from a wing are followed on their way, and not waited for at their spot.
    walked = score.floor.places(TICKS * np.arange(setup.counts[0], setup.counts[1] + 1))
    places[..., ::2] = np.where(np.isnan(places[..., ::2]), np.nan, in_view(score, walked))
    is_seen = ~np.isnan(places[..., 0]) & (wing_of(walked, score.stage) == 0)
    zoom = min(aspect / _CLOSE_WIDTHS[setup.number % len(_CLOSE_WIDTHS)], 1 / _CLOSE_HEIGHT)

    def framed(star: int, turn: float, tilt: float) -> tuple[float, Shot]:
        around = places - places[:, [star]]
        nearer = around @ toward_camera(looking_at((0, 0, 0), turn=turn, tilt=tilt, distance=1))
        distance = 5 + 1.5 * float(np.nanmax(nearer))
        sight = sight_of(looking_at((0, 0, 0), turn=turn, tilt=tilt, distance=distance), moments_of(around))
        plain = (np.abs(sight.across) < aspect / zoom / 2) * np.nan_to_num(np.exp(-HIDING * sight.hidden))
        # Whoever stands well in front would take the eye, even where they hide nobody.
        reaches_in = np.abs(sight.across) < aspect / zoom / 2 + REACH
        upstaging = (reaches_in & (moments_of(nearer) > STRIDE)).any(1)
        worth = plain[:, star] * (1 - upstaging / 2) * (1 + _COMPANY * np.minimum(plain.sum(1) - 1, 4))
        drop = min(0.17 + 0.55 * zoom, 0.36)
        shot = Shot(score.stage, (0, 0, 0), turn, tilt, distance, zoom, drop, still=False)
        return float(worth.mean()), lit(shot, "front", behind=1.6 - float(np.nanmin(nearer)), pool=2.2)

    shots = {
        star: max((framed(star, *angles) for angles in _CLOSE.for_shot(setup.number)), key=itemgetter(0))
        for star in _stars(score, setup, places, is_seen.sum(0), highlight)
    }
    best = max(worth for worth, _ in shots.values())
    good = [star for star, (worth, _) in shots.items() if worth >= _NEARLY_AS_GOOD * best]
    star = good[setup.number % len(good)]
    is_on = ~np.isnan(places[:, star, 0])
    counts = np.array(score.beats[setup.counts[0] : setup.counts[1] + 1])[is_on]
    xs, _, zs = places[is_on, star].T
    return shots[star][1], lambda times: np.column_stack([np.interp(times, counts, way) for way in (xs, zs)])


def _stars(score: Score, setup: Setup, places: Floats, on_stage: Indices, highlight: int | None) -> list[int]:
    """The columns of `places` that a close shot may be about. `on_stage` is each one's counts in sight."""
    relation = score.relation_on(TICKS * sum(setup.counts) / 2)
    soloists = [one for one in score.present if relation.kind == "solo" and relation.part(one) == SOLOIST]
    for chosen in ([highlight], soloists):
        if columns := [at for at, one in enumerate(score.present) if one in chosen and on_stage[at]]:
            return columns
    staying = np.flatnonzero((on_stage == on_stage.max()) & ~np.isnan(places[..., 0]).all(0))
    front_first = np.argsort(-np.nanmean(places[:, staying, 2], axis=0), kind="stable")
    return staying[front_first[:_MOST_STARS]].tolist()
