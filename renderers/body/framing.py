"""Where the camera stands. It stays close to a few dancers, and holds still for a larger group."""

from itertools import product
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from PySide6.QtCore import QRectF

from core.base.arrays import Floats
from core.compose.take import Take
from core.score.model import Score
from core.score.playing import by_identity, traced
from core.score.units import unit
from renderers.body.camera import VIEW_TURNS, looking_at
from renderers.body.directing import directed_shot
from renderers.body.following import BOX_RATE, eased_above, followed, in_view, spots_over_time
from renderers.body.inset import INSET_HEIGHT
from renderers.body.lighting import gel_at
from renderers.body.setups import held_spots
from renderers.body.shot import Shot, lit
from renderers.scene import Look, View

ORBIT_SECONDS = 40
_MOST_FOLLOWED, _MOST_FOLLOWED_UPRIGHT = 5, 12
_AGENT_STAGE = (6.0, 5.0)
_SOLO_WIDTH, _SOLO_HEIGHT = 2.25, 2.85
"""The least metres that a soloist's picture holds."""
_ROOM = np.array(list(product((-1.1, 1.1), (0, 2.25), (-1.0, 1.0))))
"""The corners of the space that a dancer may fill, from their spot."""


def shot_at(take: Take, t: float, look: Look, aspect: float) -> Shot:
    """`aspect` is the picture's width over its height."""
    score = take.score
    if not score:
        shot = _solo_shot(look.stage or _AGENT_STAGE, look.view, aspect)
    elif len(score.present) == 1 and look.view != "top":
        shot = _solo_shot(look.stage or score.stage, look.view, aspect)
        slack = min((aspect / shot.zoom - _SOLO_WIDTH) / 2 + 0.12, 0.7)
        x, z = followed(lambda times: in_view(score, traced(score, times)[:, 1:]), t, slack)
        shot = shot._replace(target=(x, 0, z), still=False)
    elif look.stage:
        held = np.array(list(product((-0.5, 0.5), (0, 2.25), (-0.5, 0.5)))) * np.insert(look.stage, 1, 1)
        shot = _holding(held, look.stage, len(score.present), look.view, aspect, look.inset)
    elif look.sections and look.view == "front" and not look.inset:
        shot = directed_shot(score, t, look.sections, aspect, look.highlight)
    else:
        shot = _group_shot(score, look.view, aspect, look.inset)
        few = len(score.present) <= (_MOST_FOLLOWED if aspect > 0.8 else _MOST_FOLLOWED_UPRIGHT)
        if few and look.view not in ("top", "orbit") and not look.inset:
            shot = _closer(shot, _boxes(score, shot), t, aspect)
    if look.view == "orbit":
        shot = shot._replace(turn=shot.turn + 360 * t / ORBIT_SECONDS, still=False)
    lights = shot.lights._replace(gel=gel_at(look.sections, t))
    return shot._replace(lights=lights, mirror=look.mirror, unit=unit(), clean=look.clean)


def _solo_shot(stage: tuple[float, float], view: View, aspect: float) -> Shot:
    zoom = min(1 / _SOLO_HEIGHT, aspect / _SOLO_WIDTH)
    tilt, drop = (90, 0) if view == "top" else (10, 1.09 * zoom)
    unlit = Shot(stage, (0, 0, 0), VIEW_TURNS[view], tilt, 11, zoom, drop)
    return lit(unlit, view, behind=4, pool=1.9)


@cached(LRUCache(64), key=by_identity, lock=Lock())
def _group_shot(score: Score, view: View, aspect: float, inset: bool) -> Shot:
    """The closest shot that holds every dancer from the first count to the last."""
    return _holding(_held(score, view), score.stage, len(score.present), view, aspect, inset)


def _holding(
    held: Floats, stage: tuple[float, float], dancers: int, view: View, aspect: float, inset: bool
) -> Shot:
    x, _, z = ((held.min(0) + held.max(0)) / 2).tolist()
    # A large cast, or a tall picture, is seen from higher up, so that the rows do not hide each other.
    tilt = min(15 + 0.4 * dancers + 16 * max(1.5 - aspect, 0), 42)
    # From further off the back rows shrink less, which counts where the picture is narrow.
    distance = (4 + 1.5 * max(stage)) * (1 + max(1.5 - aspect, 0))
    if view == "top":
        tilt, distance = 90, 10 * distance
    turns = np.arange(0, 360, 15) if view == "orbit" else np.array([VIEW_TURNS[view]])
    cameras = [looking_at((x, 0, z), turn=float(turn), tilt=tilt, distance=distance) for turn in turns]
    across, down = np.vstack([camera.project(held) for camera in cameras]).T

    # From the front, the strip before the audience's edge is free for the inset anyway.
    kept = INSET_HEIGHT * min(aspect, 1) * {"front": 0.5, "top": 0}.get(view, 0.8) * inset
    room, top, bottom = 0.92 - kept, float(down.min()), float(down.max())
    zoom = min(room / (bottom - top), 0.5 * aspect / float(np.abs(across).max()))
    drop = -(zoom * (top + bottom) + kept) / 2
    if view != "top":
        drop += 0.2 * (room - zoom * (bottom - top))  # Spare height looks better as sky than as floor.

    away = -np.column_stack([np.sin(np.radians(turns)), np.cos(np.radians(turns))])
    far_edge = float((np.abs(away) @ stage / 2 - away @ (x, z)).max())
    unlit = Shot(stage, (x, 0, z), VIEW_TURNS[view], tilt, distance, zoom, drop)
    return lit(unlit, view, behind=far_edge + 0.3, pool=0.46 * max(stage))


@cached(LRUCache(32), key=by_identity, lock=Lock())
def _boxes(score: Score, shot: Shot) -> Floats:
    """(samples, 4): how far the cast reaches left, up, right and down from the picture's centre."""
    seen = shot.camera(QRectF(-0.5, -0.5, 1, 1)).project(spots_over_time(score)[:, :, None] + _ROOM)
    return eased_above(np.hstack([-seen.min((1, 2)), seen.max((1, 2))]))


def _closer(shot: Shot, boxes: Floats, t: float, aspect: float) -> Shot:
    """Zooms in about the horizon, which stays put, so that the same lighting serves."""
    row, share = divmod(min(max(t * BOX_RATE, 0), len(boxes) - 1.001), 1)
    left, up, right, down = ((1 - share) * boxes[int(row)] + share * boxes[int(row) + 1]).tolist()
    horizon = shot.lights.horizon or 0.0
    taken = (
        (left + right) / aspect,
        (up + horizon) / max(0.47 + horizon, 0.05),
        (down - horizon) / (0.47 - horizon),
    )
    closer = 1 / max(*taken, 0.5)
    drop = horizon + closer * (shot.drop - horizon)
    return shot._replace(zoom=closer * shot.zoom, drop=drop, pan=closer * (left - right) / 2, still=False)


def _held(score: Score, view: View) -> Floats:
    """(n, 3): points that must be in the picture."""
    width, depth = score.stage
    before_the_edge = (0, 0, 0.56 * depth + 0.4)
    if view == "top":
        return np.array(
            [*((side * (width / 2 + 0.6), 0, -depth / 2 - 0.5) for side in (-1, 1)), before_the_edge]
        )
    # Centre stage stands in for whoever is in a wing.
    spots = np.unique(np.nan_to_num(held_spots(score)).reshape(-1, 2).round(1), axis=0)
    held = (np.insert(spots, 1, 0, axis=1)[:, None] + _ROOM).reshape(-1, 3)
    return np.vstack([held, before_the_edge]) if view == "front" else held
