"""Where the camera stands. It stays close to a soloist, and holds still for a group."""

from itertools import product
from math import radians, sin, tan
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from PySide6.QtCore import QRectF

from core.body.dance import BodyDance
from core.body.performance import perform
from core.body.skeleton import Floats
from core.paper.dance import LineDance
from core.take import Take
from renderers.body.camera import VIEW_TURNS, Camera, looking_at
from renderers.body.following import followed
from renderers.body.inset import INSET_HEIGHT
from renderers.scene import Look, View

ORBIT_SECONDS = 40
_AGENT_STAGE = (6.0, 5.0)
_SOLO_WIDTH, _SOLO_HEIGHT = 2.25, 2.7
"""The least metres that a soloist's picture holds."""
_ROOM = np.array(list(product((-1.1, 1.1), (0, 2.25), (-0.8, 0.8))))
"""The corners of the space that a dancer may fill, from their spot."""


class Shot(NamedTuple):
    """A camera for a picture of any size. Lengths in the picture are shares of its height."""

    stage: tuple[float, float]
    target: tuple[float, float, float]
    turn: float
    tilt: float
    distance: float
    zoom: float
    """The length of a metre at the target."""
    drop: float
    """How far below the picture's centre the target is."""
    horizon: float
    """How far below the picture's centre the floor meets the back cloth."""
    pool: tuple[float, float]
    """The light on the floor around the target: half its width and half its height."""
    still: bool = True
    mirror: bool = False

    def camera(self, rect: QRectF) -> Camera:
        centre, height = rect.center(), rect.height()
        return looking_at(self.target, turn=self.turn, tilt=self.tilt, distance=self.distance).placed(
            self.zoom * height, centre.x(), centre.y() + self.drop * height, mirror=self.mirror
        )


def shot_at(take: Take, t: float, look: Look, aspect: float) -> Shot:
    """`aspect` is the picture's width over its height."""
    dance = take.dance
    if isinstance(dance, LineDance):
        shot = _solo_shot(_AGENT_STAGE, look.view, aspect)
    elif len(dance.present) == 1 and look.view != "top":
        shot = _solo_shot(dance.stage, look.view, aspect)
        x, z = followed(dance, t, slack=min((aspect / shot.zoom - _SOLO_WIDTH) / 2 + 0.12, 0.7))
        shot = shot._replace(target=(x, 0, z), still=False)
    else:
        shot = _group_shot(dance, look.view, aspect, look.inset)
    if look.view == "orbit":
        shot = shot._replace(turn=shot.turn + 360 * t / ORBIT_SECONDS, still=False)
    return shot._replace(mirror=look.mirror)


def _solo_shot(stage: tuple[float, float], view: View, aspect: float) -> Shot:
    zoom = min(1 / _SOLO_HEIGHT, aspect / _SOLO_WIDTH)
    tilt, drop = (90, 0) if view == "top" else (10, 1.0 * zoom)
    return _lit(stage, (0, 0, 0), view, tilt, 11, zoom, drop, behind=5, pool=1.9)


@cached(LRUCache(64), key=lambda dance, *view: (perform(dance), *view), lock=Lock())
def _group_shot(dance: BodyDance, view: View, aspect: float, inset: bool) -> Shot:
    """The closest shot that holds every dancer from the first count to the last."""
    width, depth = dance.stage
    spots = np.array(list({cell.at for index in dance.present for cell in dance.cast[index].cells}))
    held = (np.insert(spots, 1, 0, axis=1)[:, None] + _ROOM).reshape(-1, 3)
    # A large cast, or a tall picture, is seen from higher up, so that the rows do not hide each other.
    tilt = min(15 + 0.4 * len(dance.present) + 14 * max(1.5 - aspect, 0), 42)
    distance = 4 + 1.5 * max(width, depth)
    if view == "top":
        tilt, distance = 90, 10 * distance
        held = np.array(
            list(product((-width / 2 - 0.5, width / 2 + 0.5), (0,), (-depth / 2 - 0.4, depth / 2)))
        )
    if view in ("front", "top"):
        held = np.vstack([held, (0, 0, depth / 2 + 0.06 * depth + 0.4)])
    x, _, z = (held.min(0) + held.max(0)) / 2
    target = (float(x), 0.0, float(z))
    turns = range(0, 360, 15) if view == "orbit" else [VIEW_TURNS[view]]
    seen = np.vstack(
        [looking_at(target, turn=turn, tilt=tilt, distance=distance).project(held) for turn in turns]
    )
    top, bottom = float(seen[:, 1].min()), float(seen[:, 1].max())
    # From the front, the strip before the audience's edge is free for the inset anyway.
    kept = INSET_HEIGHT * min(aspect, 1) * {"front": 0.5, "top": 0}.get(view, 0.8) * inset
    zoom = min((0.92 - kept) / (bottom - top), 0.5 * aspect / float(np.abs(seen[:, 0]).max()))
    behind = _farthest(dance.stage, target, turns) + 0.5
    drop = -(zoom * (top + bottom) + kept) / 2
    drop += 0.25 * (0.92 - kept - zoom * (bottom - top)) * (view != "top")
    return _lit(
        dance.stage, target, view, tilt, distance, zoom, drop, behind=behind, pool=0.46 * max(dance.stage)
    )


def _farthest(stage: tuple[float, float], target: tuple[float, float, float], turns: Floats) -> float:
    """Metres from the target to the stage's far edge."""
    angles = np.radians(turns)
    away = np.column_stack([-np.sin(angles), -np.cos(angles)])
    return float((np.abs(away) @ stage / 2 - away @ target[::2]).max())


def _lit(
    stage: tuple[float, float],
    target: tuple[float, float, float],
    view: View,
    tilt: float,
    distance: float,
    zoom: float,
    drop: float,
    *,
    behind: float,
    pool: float,
) -> Shot:
    """Hangs the back cloth `behind` metres beyond the target, and lights `pool` metres around it."""
    rise = sin(radians(tilt))
    horizon = (
        -9.0
        if view == "top"
        else drop - zoom * behind * rise / (1 + behind * rise / tan(radians(tilt)) / distance)
    )
    lit = (pool * zoom, pool * zoom * max(rise, 0.26))
    return Shot(stage, target, VIEW_TURNS[view], tilt, distance, zoom, drop, horizon, lit)
