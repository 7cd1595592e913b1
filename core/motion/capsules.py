"""Whether dancers touch: capsules round their limbs, torsos and heads, tested pair by pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.motion.skeleton import JOINT, TIPS, Poses, tips

_POINT = JOINT | {f"{name}Tip": len(JOINT) + index for index, name in enumerate(TIPS)}
_SIDE = [
    ("{}Arm", "{}ForeArm", 0.05),
    ("{}ForeArm", "{}Hand", 0.045),
    ("{}Hand", "{}HandTip", 0.04),
    ("{}UpLeg", "{}Leg", 0.085),
    ("{}Leg", "{}Foot", 0.06),
    ("{}Foot", "{}ToeBaseTip", 0.045),
]
_CAPSULES = [("Hips", "Spine1", 0.15), ("Spine1", "Neck", 0.15), ("Head", "HeadTip", 0.1)] + [
    (first.format(side), last.format(side), radius)
    for side in ("Left", "Right")
    for first, last, radius in _SIDE
]
_ENDS = np.array([(_POINT[first], _POINT[last]) for first, last, _ in _CAPSULES])
RADII = np.array([radius for _, _, radius in _CAPSULES], np.float32)
_FRAMES_AT_ONCE = 256
_PAIRS_AT_ONCE = 4096


class Contacts(NamedTuple):
    """An entry for each frame and pair of dancers that touch; `first` < `second`."""

    frame: NDArray[np.intp]
    first: NDArray[np.intp]
    second: NDArray[np.intp]


def capsules(poses: Poses) -> Floats:
    """(..., capsules, 2, 3): both ends of every capsule's axis, in the order of `RADII`."""
    points = np.concatenate([poses.positions, tips(poses)], axis=-2)
    return points.astype(np.float32)[..., _ENDS, :]


def floor_boxes(bodies: Floats) -> Floats:
    """(..., 2, 2): the lowest and the highest (x, z) that the capsules (..., capsules, 2, 3) cover."""
    low, high = _bounds(bodies[..., ::2])
    return np.stack([low.min(axis=-2), high.max(axis=-2)], axis=-2)


def overlapping_boxes(boxes: Floats, margin: float = 0.0) -> Contacts:
    """The pairs among `boxes` (frames, dancers, 2, 2) that come within `margin` metres on both axes."""
    first, second = np.triu_indices(boxes.shape[1], 1)
    low, high = boxes[..., 0, :] - margin, boxes[..., 1, :]
    near = np.ones((len(boxes), len(first)), bool)
    for axis in (0, 1):
        near &= low[:, first, axis] < high[:, second, axis]
        near &= low[:, second, axis] < high[:, first, axis]
    frame, pair = near.nonzero()
    return Contacts(frame, first[pair], second[pair])


def contacts(bodies: Floats, margin: float = 0.0) -> Contacts:
    """Who comes within `margin` metres of whom, among capsules (frames, dancers, capsules, 2, 3)."""
    found: list[NDArray[np.intp]] = [np.empty((3, 0), np.intp)]
    for start in range(0, len(bodies), _FRAMES_AT_ONCE):
        block = bodies[start : start + _FRAMES_AT_ONCE]
        near = np.array(overlapping_boxes(floor_boxes(block), margin))
        for offset in range(0, near.shape[1], _PAIRS_AT_ONCE):
            frame, first, second = pairs = near[:, offset : offset + _PAIRS_AT_ONCE]
            touch = touching(block[frame, first], block[frame, second], margin)
            found.append(pairs[:, touch] + np.array([[start], [0], [0]]))
    return Contacts(*np.concatenate(found, axis=1))


def colliding_frames(poses: Poses) -> NDArray[np.bool_]:
    """(frames,): whether any two of the dancers in `poses` (frames, dancers, ...) intersect."""
    return np.bincount(contacts(capsules(poses)).frame, minlength=len(poses.positions)) > 0


def closest_approach(poses: Poses) -> float:
    """The least distance over the floor between two dancers' hips, in metres; infinite for a soloist."""
    hips = poses.positions[:, :, JOINT["Hips"], ::2]
    gaps = (np.linalg.norm(hips[:, step:] - hips[:, :-step], axis=-1) for step in range(1, hips.shape[1]))
    return min((float(gap.min(initial=np.inf)) for gap in gaps), default=np.inf)


def segment_distances(ones: Floats, others: Floats) -> Floats:
    """(n,): the least distance between each of two lists of segments, (n, 2, 3)."""
    u, v, w = ones[:, 1] - ones[:, 0], others[:, 1] - others[:, 0], ones[:, 0] - others[:, 0]
    uu, uv, vv, uw, vw = (np.einsum("ij,ij->i", *pair) for pair in ((u, u), (u, v), (v, v), (u, w), (v, w)))
    tiny = 1e-9
    # The nearest point of the first to the second's line, clamped; then each to the other's, in turn.
    s = np.clip((uv * vw - vv * uw) / np.maximum(uu * vv - uv * uv, tiny), 0, 1)
    t = np.clip((uv * s + vw) / np.maximum(vv, tiny), 0, 1)
    s = np.clip((uv * t - uw) / np.maximum(uu, tiny), 0, 1)
    return np.linalg.norm(w + s[:, None] * u - t[:, None] * v, axis=1)


def _bounds(bodies: Floats) -> tuple[Floats, Floats]:
    one, other = bodies[..., 0, :], bodies[..., 1, :]
    return np.minimum(one, other) - RADII[:, None], np.maximum(one, other) + RADII[:, None]


def touching(ones: Floats, others: Floats, margin: float) -> NDArray[np.bool_]:
    """(n,) for two lists of bodies. Only capsules whose own boxes meet are measured."""
    (low, high), (other_low, other_high) = _bounds(ones), _bounds(others)
    low, high = low - margin, high + margin
    reaches = (low < other_high.max(axis=1, keepdims=True)) & (high > other_low.min(axis=1, keepdims=True))
    pair, mine = reaches.all(axis=-1).nonzero()
    meets = (low[pair, mine, None] < other_high[pair]) & (high[pair, mine, None] > other_low[pair])
    row, theirs = meets.all(axis=-1).nonzero()
    pair, mine = pair[row], mine[row]
    gaps = segment_distances(ones[pair, mine], others[pair, theirs]) - RADII[mine] - RADII[theirs]
    return np.bincount(pair[gaps < margin], minlength=len(ones)) > 0
