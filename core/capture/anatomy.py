"""Which of a capture's joints are the hips, knees, elbows and so on.

Only the head, the hands and the feet are found by name. The rest follows from where the body bends, because
the schemes disagree: `LeftShoulder` is a collarbone in Mixamo and an upper arm in 3ds Max.
"""

import re
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats
from core.capture.bvh_reader import Joint, Unusable
from core.capture.geometry import length
from core.motion.moves.channels import SIDES

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CONTROLS = {"ik", "pole", "target"}
_JAPANESE = {"左": "left", "右": "right", "手首": "wrist", "足首": "ankle", "つま先": "toe", "頭": "head"}
_LONGEST_LIMB = 16
"""Joints."""
_RIGIDITY = 10
"""A bone that bends 7% short is as unlikely as one of half the length."""


class LimbJoints(NamedTuple):
    """Indices of the shoulder, elbow and wrist, or of the hip, knee and ankle."""

    root: int
    middle: int
    end: int
    tip: int | None
    """A leg's toe, or else its end site."""


class Anatomy(NamedTuple):
    pelvis: int
    chest: int
    head: int
    arms: tuple[LimbJoints, LimbJoints]
    legs: tuple[LimbJoints, LimbJoints]
    """Left, then right."""

    @property
    def joints(self) -> set[int]:
        return {*self[:3], *(joint for limb in self.arms + self.legs for joint in limb if joint is not None)}


def anatomy(joints: list[Joint], places: Floats) -> Anatomy:
    """`places` is (joints, some frames, 3). Raises `Unusable` if the skeleton is not a person's."""
    names = [_words(joint.name) for joint in joints]
    pelvis, legs = _limbs(joints, names, places, "foot|ankle")
    chest, arms = _limbs(joints, names, places, "hand|wrist")
    if "neck" in names[chest] and joints[chest].parent >= 0:  # Biped hangs the collarbones from the neck.
        chest = joints[chest].parent
    heads = (index for word in ("head", "neck") for index, name in enumerate(names) if word in name.split())
    return Anatomy(pelvis, chest, next(heads, chest), arms, legs)


def lineage(joints: list[Joint], index: int) -> list[int]:
    """The joint, its parent, and so on to the root."""
    line = [index]
    while (parent := joints[line[-1]].parent) >= 0:
        line.append(parent)
    return line


def _words(name: str) -> str:
    """`mixamorig:LeftHand` as `left hand`; nothing for a rig's controls."""
    name = re.sub("|".join(_JAPANESE), lambda found: f" {_JAPANESE[found[0]]} ", name.rpartition(":")[2])
    words = [word.lower() for word in _WORD.findall(name)]
    return "" if _CONTROLS.intersection(words) else " ".join(words)


def _named(names: list[str], parts: str, side: str) -> int:
    either = f"({side}|{side[0]})"
    pattern = re.compile(rf"\b({either} ?({parts})|({parts})( \d+)? ?{either})\b")
    for index, name in enumerate(names):
        if pattern.search(name):
            return index
    part = parts.partition("|")[0]
    examples = f"{side.title()}{part.title()}, {side[0]}{part.title()} or {part}_{side[0]}"
    raise Unusable(f"it needs a whole body, and no joint is named as a {side} {part} (such as {examples})")


def _limbs(
    joints: list[Joint], names: list[str], places: Floats, ends: str
) -> tuple[int, tuple[LimbJoints, LimbJoints]]:
    """The joint that both arms or both legs hang from, and the limbs."""
    lines = [lineage(joints, _named(names, ends, side)) for side in SIDES]
    fork, limbs = max(set(lines[0]) & set(lines[1])), []
    for line in lines:
        end, chain = line[0], line[: line.index(fork)][:_LONGEST_LIMB]
        if len(chain) < 3:
            raise Unusable(f"{joints[end].name[:40]!r} lacks an upper and a lower bone of its own")
        below = [
            i for i in range(end + 1, len(joints)) if any(joints[i].offset) and end in lineage(joints, i)
        ]
        toes = [index for index in below if re.search("toe|ball", names[index])]
        middle, root = _bends(places[chain])
        limbs.append(LimbJoints(chain[root], chain[middle], end, next(iter(toes + below), None)))
    return fork, (limbs[0], limbs[1])


def _bends(chain: Floats) -> tuple[int, int]:
    """Which of a chain, from the wrist up, make two long bones of like length that stay straight."""
    apart = length(chain[:, None] - chain) + 1e-9
    along = np.cumsum([apart[0, 0], *np.diagonal(apart, 1).T], axis=0)
    bent = (1 - apart / (np.abs(along[:, None] - along) + 1e-9)).max(axis=-1)
    size = np.log(apart.mean(axis=-1))

    def oddness(pair: tuple[int, int]) -> float:
        shorter, longer = sorted([size[0, pair[0]], size[pair]])
        return round(longer - 2 * shorter + _RIGIDITY * (bent[0, pair[0]] + bent[pair]), 4)

    return min(combinations(range(1, len(chain)), 2), key=oddness)
