"""Either kind of dance as a body or as one number, so that any take can drive any visual."""

from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from core.body.dance import BodyDance
from core.body.performance import perform
from core.body.pose_run import poses_along
from core.body.skeleton import JOINT, Floats, Poses
from core.paper.dance import LineDance
from core.paper.position import position
from core.take import Take

_RATE, _BLOCK = 24, 96
"""A body's level and place are sampled `_RATE` times a second, `_BLOCK` samples at once."""
_HANDS = [JOINT["LeftHand"], JOINT["RightHand"]]
_LIMB_ENDS = [*_HANDS, JOINT["LeftFoot"], JOINT["RightFoot"]]


def poses_at(take: Take, t: float) -> Poses:
    """(dancers, 22, ...): everyone on stage. The paper's agent is one dancer, on a run of poses."""
    if isinstance(take.dance, LineDance):
        return poses_along(position(take.dance, [t]))
    return perform(take.dance).at(t)


def level_at(take: Take, times: ArrayLike) -> Floats:
    """From 0 to 1, shaped like `times`: the agent's state, or how high and open the first dancer is."""
    if isinstance(take.dance, LineDance):
        return position(take.dance, times)
    return _sampled(take.dance, np.asarray(times, float))[..., 0]


def place_at(dance: BodyDance, times: Floats) -> Floats:
    """(..., 2): the (x, z) of the first dancer's hips. Far cheaper than whole poses."""
    return _sampled(dance, times)[..., 1:]


def _sampled(dance: BodyDance, times: Floats) -> Floats:
    samples = np.maximum(times, 0) * _RATE
    before = samples.astype(int)
    blocks, rows = np.divmod(before, _BLOCK)
    needed = np.unique(blocks)
    table = np.array([_block(dance, block) for block in needed.tolist()]).reshape(-1, _BLOCK + 1, 3)
    blocks, share = np.searchsorted(needed, blocks), (samples - before)[..., None]
    return table[blocks, rows] * (1 - share) + table[blocks, rows + 1] * share


@cached(LRUCache(192), key=lambda dance, block: (perform(dance), block), lock=Lock())
def _block(dance: BodyDance, block: int) -> Floats:
    """(_BLOCK + 1, 3): level, x and z."""
    times = (block * _BLOCK + np.arange(_BLOCK + 1)) / _RATE
    joints = perform(dance).poses(times, dance.present[:1]).positions[:, 0]
    hips = joints[:, 0, ::2]
    height = joints[:, _HANDS, 1].mean(-1)
    spread = np.linalg.norm(joints[:, _LIMB_ENDS, ::2] - hips[:, None], axis=-1).mean(-1)
    return np.column_stack([0.5 + 0.5 * np.tanh(2 * (height + spread - 1.55)), hips])
