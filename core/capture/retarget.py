"""From a capture's skeleton to ours.

Limbs are aimed at where the capture's elbows, wrists, knees and ankles are, so its rest pose does not
matter. Its joints' rotations settle only what places cannot: the twist of a straight limb, the trunk, the
head, the hands and the feet.
"""

import numpy as np

from core.base.arrays import Floats, smoothed
from core.base.progress import SILENT, Progress
from core.capture.anatomy import LimbJoints
from core.capture.geometry import X, Y, Z, aiming, inverse, length, nearest_rotations, turned
from core.capture.source import Source
from core.motion.geometry import about, cross, dot, unit
from core.motion.skeleton import FEET, NAMES, Poses, posed

_MESSAGE = "Fitting the capture to the body"
_JITTER_SECONDS = 0.012
_SPIKE = 0.15
"""Metres, or radians, by which a frame must stand out from those round it to be a fault."""
_TWIST_SECONDS = 0.05
_FASTEST_SPIN = np.radians(1500)
"""A second, against the pelvis."""


def retarget(source: Source, progress: Progress = SILENT) -> Poses:
    """(frames, 22, ...) at the source's rate. The floor is still wherever the capture has it."""
    body, rate = source.body, source.rate
    source = source._replace(places={joint: _steady(place, rate) for joint, place in source.places.items()})
    progress.report(0.15, _MESSAGE)
    pelvis, chest, head = (
        nearest_rotations(_steady(source.turns[joint] @ source.standing[joint].T, rate))
        for joint in (body.pelvis, body.chest, body.head)
    )
    pelvis = _under_the_trunk(source, pelvis)
    waist, chest = _waist(source, pelvis, chest), _behind_the_shoulders(source, chest)
    progress.report(0.3, _MESSAGE)
    spine = (pelvis, waist, _blend(waist, chest, 0.5), chest, _blend(chest, head, 0.5), head)
    turns = dict(zip(NAMES, spine, strict=False))
    for side, sign, arm, leg in zip(("Left", "Right"), (1, -1), body.arms, body.legs, strict=True):
        progress.report(0.6 - 0.15 * sign, _MESSAGE)
        upper, lower = _limb(source, arm, chest, sign * X, -sign * Y)
        thigh, shin = _limb(source, leg, pelvis, -Y, X)
        progress.report(0.7 - 0.15 * sign, _MESSAGE)
        foot = _foot(source, leg, shin)
        turns |= {
            f"{side}Shoulder": _collarbone(source, arm, chest, sign),
            f"{side}Arm": upper,
            f"{side}ForeArm": lower,
            f"{side}Hand": _hand(source, arm, lower),
            f"{side}UpLeg": thigh,
            f"{side}Leg": shin,
            f"{side}Foot": foot,
            f"{side}ToeBase": foot,
        }
    progress.report(0.9, _MESSAGE)
    rotations = np.stack([_without_flips(turns[name], pelvis, rate) for name in NAMES], axis=1)
    return posed(_hips(source, rotations), rotations)


def _steady(values: Floats, rate: float, seconds: float = _JITTER_SECONDS) -> Floats:
    """Without jitter, or flips of a frame or two."""
    reach = 2 if rate > 45 else 1
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0)
    median = np.sort(windows, axis=-1)[..., reach]
    spikes = np.abs(values - median).max(axis=tuple(range(1, values.ndim)), keepdims=True) > _SPIKE
    return smoothed(np.where(spikes, median, values), seconds * rate)


def _steady_on(carrier: Floats, vectors: Floats, rate: float) -> Floats:
    """Smoothed as seen from `carrier`, so that a fast turn of the whole body is not blurred."""
    return turned(carrier, _steady(turned(inverse(carrier), vectors), rate, _TWIST_SECONDS))


def _without_flips(rotations: Floats, pelvis: Floats, rate: float) -> Floats:
    """Where a bone spins faster than a body can, it goes the short way between the frames on either side."""
    seen = inverse(pelvis) @ rotations
    cosines = (np.einsum("tij,tij->t", seen[1:], seen[:-1]) - 1) / 2
    flips = cosines < np.cos(min(_FASTEST_SPIN / rate, 2))
    if not flips.any():
        return rotations
    good = np.convolve(flips, np.ones(2 * int(0.08 * rate) + 2))[int(0.08 * rate) :][: len(seen)] == 0
    good[[0, -1]] = True
    from scipy.spatial.transform import Rotation, Slerp

    return (
        pelvis @ Slerp(np.flatnonzero(good), Rotation.from_matrix(seen[good]))(range(len(seen))).as_matrix()
    )


def _under_the_trunk(source: Source, pelvis: Floats) -> Floats:
    """Without the constant tilt that comes from where the markers sat on the pelvis."""
    shoulders, hips = (
        sum(source.places[limb.root] for limb in limbs) for limbs in (source.body.arms, source.body.legs)
    )
    return pelvis @ aiming(X, Y, X, np.median(turned(inverse(pelvis), np.subtract(shoulders, hips)), axis=0))


def _waist(source: Source, pelvis: Floats, chest: Floats) -> Floats:
    """It bends so that the chest is carried over the hips as the capture's is."""
    half, body = _blend(pelvis, chest, 0.5), source.body
    rise = source.places[body.chest] - source.places[body.pelvis]
    trunk = rise + max(0.5 - length(rise).mean(), 0) * chest[..., 1]
    # Of our 0.5 m of trunk, 0.1 turns with the pelvis, 0.22 with the chest and 0.18 with the waist.
    sway = turned(inverse(half), trunk - 0.1 * pelvis[..., 1] - 0.22 * chest[..., 1])
    sway = np.clip((sway - np.median(sway, axis=0)) / 0.18, -0.5, 0.5)
    return half @ aiming(Y, X, Y + sway * (1, 0, 1), X)


def _behind_the_shoulders(source: Source, chest: Floats) -> Floats:
    """A move has no channel for a shoulder that comes forward, so the chest turns with it."""
    left, right = (source.places[arm.root] for arm in source.body.arms)
    across = turned(inverse(chest), left - right)
    yaw = np.arctan2(-across[:, 2], np.abs(across[:, 0]))
    return chest @ about(1, yaw - np.median(yaw))


def _blend(first: Floats, second: Floats, share: float) -> Floats:
    return nearest_rotations(first * (1 - share) + second * share)


def _limb(
    source: Source, limb: LimbJoints, trunk: Floats, axis: Floats, hinge: Floats
) -> tuple[Floats, Floats]:
    """The upper and the lower bone, which at rest lie along `axis` and bend about `hinge`."""
    root, middle, end = (source.places[joint] for joint in limb[:3])
    upper, lower = unit(middle - root), unit(end - middle)
    bend = cross(upper, lower)
    bend *= np.maximum(length(bend), -dot(upper, lower))[:, None]
    # A straight limb shows no hinge. It keeps the one that it shows, in its own bone's frame, when bent.
    bone = source.turns[limb.root]
    usual = turned(inverse(bone), bend).mean(axis=0) + 0.003 * source.standing[limb.root].T @ hinge
    hinges = bend + 0.12 * _steady_on(trunk, turned(bone, unit(usual)), source.rate)
    hinges = _steady_on(trunk, unit(hinges), source.rate)
    return aiming(axis, hinge, upper, hinges), aiming(axis, hinge, lower, hinges)


def _collarbone(source: Source, arm: LimbJoints, chest: Floats, sign: int) -> Floats:
    """It shrugs as the capture's shoulder leaves its usual place."""
    shoulder = turned(inverse(chest), source.places[arm.root] - source.places[source.body.chest])
    shrug = np.clip(shoulder - np.median(shoulder, axis=0), -0.05, 0.05)
    return chest @ aiming(sign * X, Y, sign * 0.135 * X + shrug, Y)


def _hand(source: Source, arm: LimbJoints, forearm: Floats) -> Floats:
    """Wrists are the noisiest part of a capture, so the hand is drawn toward the line of the forearm."""
    captured = source.turns[arm.end]
    usual = nearest_rotations((inverse(captured) @ forearm).mean(axis=0))
    wrist = _steady(inverse(forearm) @ captured @ usual, source.rate, _TWIST_SECONDS)
    wrist *= np.clip(np.trace(wrist, axis1=1, axis2=2) / 2, 0, 1)[:, None, None]
    return forearm @ nearest_rotations(wrist + 0.5 * np.eye(3))


def _foot(source: Source, leg: LimbJoints, shin: Floats) -> Floats:
    """The sole is found from the frames in which the foot stands flat: low, under an upright shin."""
    ankle, captured = source.places[leg.end], source.turns[leg.end]
    height = ankle[:, 1] + 0.3 * np.maximum(0.85 - shin[:, 1, 1], 0)
    flat = height <= np.percentile(height, 20)
    ahead = shin[..., 2] if leg.tip is None else source.places[leg.tip] - ankle
    up, forward = (turned(inverse(captured), axis)[flat].mean(axis=0) for axis in (Y, ahead))
    foot = captured @ aiming(Y, Z, up, forward)
    toes = turned(shin, _steady(turned(inverse(shin), foot[..., 2]), source.rate))
    # Half of the roll is the shin's, which hides flips of the ankle.
    across = _steady_on(
        shin, foot[..., 0] * np.maximum(dot(foot[..., 0], shin[..., 0]), 0)[:, None], source.rate
    )
    return aiming(Z, X, toes, across + 0.3 * shin[..., 0])


def _hips(source: Source, rotations: Floats) -> Floats:
    """Where the hips must be for the lower foot to follow the capture's, whatever the proportions."""
    ours = posed(np.zeros(3), rotations).positions[:, FEET]
    theirs = np.stack([source.places[leg.end] for leg in source.body.legs], axis=1)
    left = 0.5 + 0.5 * np.tanh((theirs[:, 1, 1] - theirs[:, 0, 1]) / 0.1)[:, None]
    wanted = (theirs - ours)[:, 0] * left + (theirs - ours)[:, 1] * (1 - left)
    middle = sum(source.places[leg.root] for leg in source.body.legs) / 2
    return middle + smoothed(wanted - middle, _TWIST_SECONDS * source.rate)
