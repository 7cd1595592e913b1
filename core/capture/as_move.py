"""A phrase of motion capture as a `Move`: the inverse of `core.motion.engine.solver`."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats, runs
from core.motion.engine.solver import SIDED, SIDED_ROTATION, STANDING, collarbone_lift
from core.motion.geometry import ARM, LEG, UPRIGHT, Limb, about, clamp, dot, unit
from core.motion.moves.channels import SIDES, pack
from core.motion.moves.move import Move, Step
from core.motion.skeleton import JOINT, TOES, Poses

RATE = 16
"""Samples a count."""
_QUICKEST_TWIST = 0.34
"""Radians a sample."""
_TRUNK = [JOINT[name] for name in ("Hips", "Spine", "Spine2", "Head")]


def captured_move(
    poses: Poses, contacts: NDArray[np.bool_], *, counts: int, front: float | None = None, **fields: Any
) -> Move:
    """`poses` and `contacts` (left, right) run from one count before count 1 to the end of the last count.

    Each run of contact becomes a footfall, pinned at its mean place. `fields` are the other fields of `Move`.
    `front` is the heading of the audience, in radians; by default, the one that its ends face.
    """
    times = np.arange(len(contacts)) / RATE - 1
    facing = np.unwrap(_lean(poses.rotations[:, 0])[:, 1])
    ends = np.exp(1j * facing[[RATE, -RATE // 2 - 1]])
    front = float(np.angle(ends.sum() + 0.1 * ends[0])) if front is None else front
    placing = about(1, np.array(-front))
    positions = (poses.positions - poses.positions[0, 0] * [1, 0, 1]) @ placing.T
    turn = about(1, facing).transpose(0, 2, 1)
    rotations, local = turn[:, None] @ poses.rotations, poses.positions @ turn.transpose(0, 2, 1)
    facing -= front
    facing -= 2 * np.pi * np.round(facing[RATE] / (2 * np.pi))

    travel = positions[-RATE - 1, 0] * [1, 0, 1]
    line = clamp((times + 0.5) / (counts - 0.5), 0.0, 1.0)[:, None] * travel
    shift = (positions[:, 0] - line)[:, ::2]
    tracks = {
        "facing": facing[:, None],
        "level": positions[:, 0, 1:2] - STANDING,
        "torso": np.hstack([shift, _lean(rotations[:, _TRUNK]).reshape(len(times), -1)]),
    }
    for foot, side in enumerate(SIDES):
        sided = Poses(local * SIDED[foot], rotations * SIDED_ROTATION[foot])
        tracks[f"{side}_arm"] = _arm(sided, side.title())
        tracks[f"{side}_leg"], tracks[f"{side}_foot"] = _leg(sided, side.title())
    toes = positions[:, TOES, ::2]
    stance, steps = _footfalls(toes, contacts, times, counts)
    return Move(
        counts=counts,
        given=1,
        exact_steps=True,
        travel=tuple(travel[::2].round(3).tolist()),
        stance=stance,
        steps=steps,
        tracks={layer: pack(np.column_stack([times, values])) for layer, values in tracks.items()},
        **fields,
    )


def usual_front(poses: Poses) -> float:
    """The heading of the wall that the dancer mostly faces; where that is in doubt, the file's +Z."""
    ahead = poses.rotations[:, 0, :, 2].mean(axis=0)
    return float(np.round(np.arctan2(ahead[0], ahead[2] + 0.5) / (np.pi / 2)) * np.pi / 2)


def _lean(rotations: Floats) -> Floats:
    """Pitch, yaw and roll (..., 3), as `leaning` takes them."""
    pitch, roll = UPRIGHT.point(rotations[..., 1])
    return np.stack([pitch, -UPRIGHT.swivel(rotations[..., 1], rotations[..., 2]), roll], axis=-1)


def _limb(limb: Limb, upper: Floats, lower: Floats, pole: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Direction (two), bend and swivel. `pole` is where the middle joint points when the limb is straight."""
    reach = upper + lower
    direction = unit(reach)
    swivel = _unhurried(np.unwrap(limb.chart.swivel(direction, upper + 0.02 * pole)))
    swivel -= 2 * np.pi * np.round(np.median(swivel) / (2 * np.pi))
    return *limb.chart.point(direction), limb.bend(np.sqrt(dot(reach, reach))), swivel


def _unhurried(angles: Floats) -> Floats:
    """A flip is spread over the samples round it. Slower turning is left as it is."""
    for _ in range(4 * RATE):
        steps = np.diff(angles)
        excess = steps - clamp(steps, -_QUICKEST_TWIST, _QUICKEST_TWIST)
        if np.abs(excess).max() < 0.02:
            break
        angles = angles + np.diff(excess, prepend=0, append=0) / 2
    return angles


def _arm(poses: Poses, side: str) -> Floats:
    chest = poses.rotations[:, JOINT["Spine2"]]
    joints = [JOINT[side + part] for part in ("Shoulder", "Arm", "ForeArm", "Hand")]
    collar, upper, lower = (np.diff(poses.positions[:, joints], axis=1) @ chest).transpose(1, 0, 2)
    frames = chest.transpose(0, 2, 1)[:, None] @ poses.rotations[:, joints]
    a, b, bend, swivel = _limb(ARM, upper, lower, -frames[:, 1, :, 2])
    hand = ARM.bones(upper + lower, swivel)[:, 1].transpose(0, 2, 1) @ frames[:, 3]
    wrist, palm = (
        np.arctan2(-hand[:, 0, 1], hand[:, 0, 0]),
        np.unwrap(np.arctan2(-hand[:, 1, 2], hand[:, 2, 2])),
    )
    shrug = np.arcsin(unit(collar)[:, 1]) + 0.07 - collarbone_lift(upper + lower)
    return np.column_stack([a, b, bend, swivel, clamp(wrist, -1.0, 1.0), palm, clamp(shrug, -0.4, 0.5)])


def _leg(poses: Poses, side: str) -> tuple[Floats, Floats]:
    joints = [JOINT[side + part] for part in ("UpLeg", "Leg", "Foot")]
    upper, lower = np.diff(poses.positions[:, joints], axis=1).transpose(1, 0, 2)
    thigh, _, foot = poses.rotations[:, joints].transpose(1, 0, 2, 3)
    a, b, bend, swivel = _limb(LEG, upper, lower, thigh[..., 2])
    turnout = _unhurried(clamp(np.arctan2(-foot[:, 2, 0], foot[:, 0, 0]), -1.2, 1.7))
    heel = clamp(np.arctan2(-foot[:, 1, 2], foot[:, 1, 1]), 0.0, 1.2)
    along, _, third = (foot[:, None, :, 2] @ LEG.bones(upper + lower, swivel)[:, 1])[:, 0].T
    point = clamp(np.arctan2(along, -third), -0.6, 1.1)
    # The leg has a shape at every moment, so it takes it whenever the footwork has it off the floor.
    return np.column_stack([np.ones_like(a), a, b, bend, swivel - turnout, point]), np.column_stack(
        [turnout, heel]
    )


def _footfalls(
    toes: Floats, contacts: NDArray[np.bool_], times: Floats, counts: int
) -> tuple[Any, tuple[Step, ...]]:
    stance, steps = toes[RATE].round(3).tolist(), []
    feet: tuple[Literal[0, 1], ...] = (0, 1)
    for foot in feet:
        left_at = -0.5
        for first, end in runs(contacts[:, foot]):
            x, z = toes[first:end, foot].mean(axis=0).round(3).tolist()
            if first < RATE <= end - 1:
                stance[foot] = [x, z]
            elif first >= RATE and times[first] < counts - 0.2:
                steps += [Step(left_at, foot, "lift"), Step(times[first], foot, "step", x, z, 0.8)]
            elif first >= RATE:
                break
            left_at = max(float(times[end - 1]), -0.5)
        if left_at < counts - 0.5:
            steps.append(Step(left_at, foot, "lift"))
    return stance, tuple(sorted(steps, key=lambda step: step.time))
