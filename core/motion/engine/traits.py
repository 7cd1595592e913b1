"""What the search and the staging need to know about a move, measured by dancing it."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.motion.engine.cell import Cell, Row
from core.motion.engine.footwork import Footwork
from core.motion.engine.passage import Passage
from core.motion.moves.move import Foot, Move
from core.motion.moves.rhythm import retimed
from core.motion.skeleton import HANDS, JOINT, OFFSETS, OTHER_SIDE, TOES, Poses, tips

_PERIOD = 0.5
_SAMPLES = 8
_FEET: tuple[Foot, Foot] = ("left", "right")
_ACROSS = np.array([-1, 1, 1])


class Traits(NamedTuple):
    first_foot: Foot | None
    """The foot that must be free; None if either will do."""
    free_foot: Foot | None
    """The foot left free; None if the weight ends on both."""
    energy: float
    """Mean joint speed, in metres a count."""
    features: Floats
    """For likeness by Euclidean distance; each is about 0 to 1, and the same to either side."""
    first_pose: Floats
    """(22, 3) on count 1, from the cell's spot."""
    last_pose: Floats
    """(22, 3) on the last count, from the next cell's spot."""
    first_velocity: Floats
    last_velocity: Floats
    """(22, 3) in metres a count, leaving count 1 and entering the last count."""
    first_contact: NDArray[np.bool_]
    last_contact: NDArray[np.bool_]
    """(2,): whether the left and right feet are on the floor."""
    reach: float
    """The farthest that the body gets from the line that it travels, in metres."""
    extent: tuple[float, float, float, float]
    """The same as a box: least and most x, least and most z."""


def first_foot(move: Move, mirrored: bool = False) -> Foot | None:
    moving = [step for step in move.steps if step.kind != "shift" and step.time <= 0]
    feet = {step.foot for step in moving}
    if not moving or (len(feet) == 2 and all(step.kind == "jump" for step in moving)):
        return None
    landing = [step for step in moving if step.kind != "lift"]
    return _FEET[(landing or moving)[0].foot ^ mirrored]


def free_foot(
    move: Move, mirrored: bool = False, counts: float | None = None, rhythm: tuple[float, ...] = ()
) -> Foot | None:
    """The foot that is free after a cell of so many `counts` in this `rhythm`; by default, the whole move."""
    on_left, timed = 0.5, retimed(move, rhythm, counts or inf)
    for step in timed.steps:
        if step.kind != "lift" or step.time < timed.last + 0.1:
            weight = 0 if step.kind == "lift" else step.weight
            on_left = 1 - weight if step.foot else weight
    return None if on_left == 0.5 else _FEET[(on_left > 0.5) ^ mirrored]


@lru_cache(maxsize=2048)
def traits(move: Move, mirrored: bool = False) -> Traits:
    if mirrored:
        return _mirrored(move, traits(move, False))
    cells = [Cell(move.key, start=1, counts=move.counts)]
    moves, beats = {move.key: move}, [count * _PERIOD for count in range(move.counts + 2)]
    counts = np.arange(move.counts * _SAMPLES + 1) / _SAMPLES
    poses = Passage([Footwork(Row(cells), moves, beats)], 0, move.counts).poses(counts)
    travel = np.array([move.travel[0], 0, move.travel[1]])
    line = np.maximum(counts - 0.5, 0)[:, None, None] / (move.counts - 0.5) * travel
    around = (np.concatenate([poses.positions, tips(poses)], axis=1) - line)[_SAMPLES:, :, ::2]

    velocity = np.diff(poses.positions, axis=0) * _SAMPLES
    speed = np.linalg.norm(velocity, axis=-1).reshape(move.counts, _SAMPLES, -1).mean(axis=1)
    # The way into count 1 depends on the move before, so it is taken to be like the rest.
    speed[0] = speed[1:].mean(axis=0) if move.counts > 1 else speed[0]
    first, last = poses.positions[_SAMPLES], poses.positions[-1]
    quarter = _SAMPLES // 4
    (left, back), (right, front) = around.min(axis=(0, 1)).tolist(), around.max(axis=(0, 1)).tolist()
    return Traits(
        first_foot(move),
        free_foot(move),
        float(speed.mean()),
        _features(move, Poses(*(part[_SAMPLES:] for part in poses)), speed.mean(axis=0)),
        first,
        last - travel,
        velocity[min(_SAMPLES, len(velocity) - quarter) :][:quarter].mean(axis=0),
        velocity[-quarter:].mean(axis=0),
        first[TOES, 1] < 0.04,
        last[TOES, 1] < 0.04,
        float(np.linalg.norm(around, axis=-1).max()),
        (left, right, back, front),
    )


def _features(move: Move, poses: Poses, speed: Floats) -> Floats:
    hips, hands, toes = poses.positions[:, 0], poses.positions[:, HANDS], poses.positions[:, TOES]
    forward, spine = poses.rotations[:, 0, :, 2], poses.rotations[:, JOINT["Spine2"], :, 1]
    facing = np.unwrap(np.arctan2(forward[:, 0], forward[:, 2]))
    measures = [
        speed[0] / 0.4,
        speed[HANDS].mean() / 0.9,
        speed[TOES].mean() / 0.7,
        (OFFSETS[0, 1] - hips[:, 1].mean()) / 0.3,
        np.ptp(hips[:, 1]) / 0.4,
        np.ptp(hips[:, 0]) / 0.8,
        np.ptp(hips[:, 2]) / 0.8,
        (hands[..., 1].mean() - hips[:, 1].mean()) / 0.8,
        np.linalg.norm(hands[:, 0] - hands[:, 1], axis=-1).mean() / 1.3,
        toes[..., 1].max() / 0.8,
        np.linalg.norm(toes[:, 0] - toes[:, 1], axis=-1).mean() / 0.9,
        np.linalg.norm(spine[:, ::2], axis=-1).mean() / 0.5,
        np.ptp(facing) / 5,
        {"sharp": 0, "flowing": 0.6}.get(move.attack, 0.3),
    ]
    return np.minimum(np.array(measures), 1.3)


def _mirrored(move: Move, plain: Traits) -> Traits:
    left, right, back, front = plain.extent
    bodies = ("first_pose", "last_pose", "first_velocity", "last_velocity")
    return plain._replace(
        first_foot=first_foot(move, True),
        free_foot=free_foot(move, True),
        first_contact=plain.first_contact[::-1],
        last_contact=plain.last_contact[::-1],
        extent=(-right, -left, back, front),
        **{name: getattr(plain, name)[OTHER_SIDE] * _ACROSS for name in bodies},
    )
